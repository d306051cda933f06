//! Assembles whole programs: labels, symbols, macros, sections and data.
//!
//! ```
//! use wavebits_core::code::Options;
//! use wavebits_core::asm::assemble;
//!
//! let program = assemble("size = 2\n.rept size\n.short end - .\n.endr\nend:", &Options::default());
//! assert_eq!(program.text(), [4, 0, 2, 0]);
//! ```
//!
//! There are four stages. `read` expands macros and encodes each statement as a piece, leaving a fixup where an
//! expression has no value yet. `layout` places the pieces until their sizes settle. `output` makes the model of the
//! program from them, and `fixups`, `tasks` and `linkage` fill in the rest. An edit reads only the lines that it
//! touched, and runs the later stages again unless no other byte can change.

mod edit;
mod fixups;
mod layout;
mod leb128;
mod limits;
mod linkage;
mod names;
mod output;
mod predefined;
mod read;
mod report;
mod resolve;
mod scope;
mod state;
mod symbols;
mod tasks;
mod trial;
mod written;

pub(crate) use edit::Reach;
pub(crate) use names::{Name, NameKind};
pub(crate) use read::{Element, element};
pub(crate) use trial::{Trial, try_alone};
pub use written::Written;

use crate::code::{Image, Options};
use crate::codec::encode::encode;
use crate::isa::{Processor, Target};
use crate::pace;
use crate::sorting::CompactSort;
use crate::syntax::Lines;
use crate::syntax::{Cursor, Diagnostic, DiagnosticKind, Level, lexical};
use alloc::{boxed::Box, string::String, string::ToString, vec::Vec};
use core::cell::OnceCell;
use resolve::Resolver;
use scope::{Scope, Scratch};
use state::State;

/// Assembles `source`. A line with an error yields a [`Diagnostic`] and no bytes, and the other lines still work. An
/// instruction whose only fault is the value of a label keeps its place.
pub fn assemble(source: impl Into<String>, options: &Options) -> Program {
    pace::finish(assemble_paced(source.into(), options))
}

pub(crate) async fn assemble_paced(source: String, options: &Options) -> Program {
    let mut program = Program::without_items(source, options).await;
    program.describe().await;
    program
}

/// Like [`assemble`], in less time and memory, for a caller that only wants to [write](crate::formats::write) the
/// program. Its code has no items until a `Document` takes it over.
pub fn assemble_without_items(source: impl Into<String>, options: &Options) -> Program {
    pace::finish(Program::without_items(source.into(), options))
}

/// Lays the pieces out, and gives all that an object file holds.
async fn write_bytes(state: &mut State, source: &str, options: &Options) -> Image {
    state.reports.retain(|report| !report.is_late);
    layout::run(state, options.base);
    pace::pause().await;
    // A program that names no target has only data, for which any will do.
    let target = state.target().or_else(|| Processor::all().next().map(Target::from)).expect("there are processors");
    let mut code = Image::new(target);
    code.bytes = output::bytes(state);
    code.sections = linkage::sections(state);
    code.linkage = state.linkage.clone();
    let mut resolver = Resolver::new(state);
    let mut reports = Vec::new();
    fixups::run(state, &mut resolver, &mut code, &mut reports).await;
    let sizes = tasks::run(state, &mut resolver, &mut code, &mut reports);
    pace::pause().await;
    linkage::add_symbols(state, source, &mut resolver, &sizes, &mut code);
    pace::pause().await;
    linkage::add_header(state, &mut code);
    state.reports.append(&mut reports);
    state.reports.compact_sort_by_key(|report| report.site().start);
    code
}

/// Assembles `line` as a program of its own, and appends its bytes to `out`. It is cheap for a plain instruction.
/// Bytes that are left to a linker are an error.
pub fn assemble_line(target: Target, line: &str, out: &mut Vec<u8>) -> Result<(), Box<Diagnostic>> {
    let mut cursor = Cursor::new(line, 0);
    let mut ahead = cursor;
    let is_instruction = ahead.name().is_some_and(|name| !name.starts_with('.')) && !b":=".contains(&ahead.peek());
    if is_instruction && lexical::line_end(line, 0) == line.len() {
        let state = State::default();
        let mut scratch = Scratch::default();
        let encoded = encode(target, &mut cursor, &mut Scope::new(&state, &mut scratch, Some(target)), None)?;
        if encoded.fixup.is_none() && cursor.at_end() {
            out.extend_from_slice(encoded.instruction.bytes());
            return Ok(());
        }
    }
    let program = assemble(line, &target.into());
    if let Some(error) = program.diagnostics().find(|diagnostic| diagnostic.level == Level::Error) {
        return Err(Box::new(error));
    }
    if let Some((offset, note)) = program.code.notes.iter().find(|(_, note)| !note.leaves_bytes_final()) {
        let line = program.line_of_byte(*offset).unwrap_or(0);
        let mut error =
            Diagnostic::error(DiagnosticKind::Symbol, 0..program.lines().span(line).len(), note.to_string());
        error.line = line;
        return Err(error);
    }
    out.extend_from_slice(program.text());
    Ok(())
}

/// An assembled program. It owns its source.
#[derive(Clone)]
pub struct Program {
    options: Options,
    source: String,
    /// Found at their first use, since a caller that wants only bytes has none for them.
    lines: OnceCell<Lines>,
    state: State,
    code: Image,
    is_described: bool,
}

impl Program {
    async fn without_items(source: String, options: &Options) -> Self {
        let mut state = read::program(&source, options).await;
        let code = write_bytes(&mut state, &source, options).await;
        Self { options: options.clone(), source, lines: OnceCell::new(), state, code, is_described: false }
    }

    /// Gives the model its items, unless it has them.
    pub(crate) async fn describe(&mut self) {
        if !core::mem::replace(&mut self.is_described, true) {
            output::describe(&self.state, &self.source, &mut self.code).await;
        }
    }

    /// The bytes of the code. A change to them lasts until the next edit.
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.code.bytes
    }

    /// All its sections. The others take the addresses after `.text`, unless a listing states theirs.
    pub fn code(&self) -> &Image {
        &self.code
    }

    /// The bytes of `.text`, as an object file has them before it is linked.
    pub fn text(&self) -> &[u8] {
        &self.code.bytes[..self.state.sections[0].size as usize]
    }

    /// The source.
    pub fn source(&self) -> &str {
        &self.source
    }

    pub(crate) fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(&self.source))
    }

    /// The path and the text of a file. File 0 is the source, and the others were included.
    fn file(&self, file: usize) -> (&str, &str) {
        match file.checked_sub(1) {
            None => (&self.options.name, &self.source),
            Some(index) => (&self.state.files[index].path, &self.state.files[index].text),
        }
    }

    /// The target of the first instruction or, without one, the last target named.
    pub fn target(&self) -> Option<Target> {
        self.state.target()
    }

    /// Whether the text names a target itself.
    pub fn names_target(&self) -> bool {
        self.state.names_target
    }
}
