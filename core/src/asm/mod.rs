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
//! program from them, and `fixups` fills in the rest. An edit reads only the lines that it touched, and runs the later
//! stages again unless no other byte can change.

mod edit;
mod fixups;
mod layout;
mod limits;
mod names;
mod output;
mod read;
mod report;
mod resolve;
mod scope;
mod state;
mod symbols;
mod trial;
mod written;

pub(crate) use edit::Reach;
pub(crate) use names::{Name, NameKind};
pub(crate) use read::{Element, element};
pub(crate) use trial::{Trial, try_alone};
pub use written::Written;

use crate::code::{Image, Options};
use crate::codec::encode::{encode, quick};
use crate::isa::{Processor, Target};
use crate::syntax::Lines;
use crate::syntax::{Cursor, Diagnostic, Level, lexical};
use alloc::{boxed::Box, string::String, vec::Vec};
use core::cell::OnceCell;
use scope::{Scope, Scratch};
use state::State;

/// Assembles `source`. A line with an error yields a [`Diagnostic`] and no bytes, and the other lines still work. An
/// instruction whose only fault is the value of a label keeps its place.
pub fn assemble(source: impl Into<String>, options: &Options) -> Program {
    let mut program = Program::with_bytes_alone(source.into(), options);
    program.describe();
    program
}

/// The bytes of `.text`, for a caller that wants no more, in less time and memory than [`assemble`] takes. If the source
/// has any diagnostic, this gives the whole program instead.
pub fn assemble_text(source: impl Into<String>, options: &Options) -> Result<Vec<u8>, Box<Program>> {
    let mut program = Program::with_bytes_alone(source.into(), options);
    if program.state.reports.is_empty() {
        program.code.bytes.truncate(program.text().len());
        return Ok(program.code.bytes);
    }
    program.describe();
    Err(program.into())
}

/// Lays the pieces out, and writes their bytes.
fn write_bytes(state: &mut State) -> Image {
    state.reports.retain(|report| !report.is_late);
    layout::run(state);
    // A program that names no target has only data, for which any will do.
    let target = state.target().or_else(|| Processor::all().next().map(Target::from)).expect("there are processors");
    let mut code = Image::new(target);
    code.bytes = output::bytes(state);
    fixups::run(state, &mut code);
    state.reports.sort_by_key(|report| report.site().start);
    code
}

/// Assembles `line` as a program of its own, and appends its bytes to `out`. It is cheap for a plain instruction.
pub fn assemble_line(target: Target, line: &str, out: &mut Vec<u8>) -> Result<(), Box<Diagnostic>> {
    let mut cursor = Cursor::new(line, 0);
    let mut ahead = cursor;
    let is_instruction = ahead.name().is_some_and(|name| !name.starts_with('.')) && !b":=".contains(&ahead.peek());
    if is_instruction && lexical::line_end(line, 0) == line.len() {
        if let Some(instruction) = quick::encode(target, cursor.peek_name(), &mut cursor) {
            out.extend_from_slice(instruction.bytes());
            return Ok(());
        }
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
}

impl Program {
    fn with_bytes_alone(source: String, options: &Options) -> Self {
        let mut state = read::program(&source, options);
        let code = write_bytes(&mut state);
        Self { options: options.clone(), source, lines: OnceCell::new(), state, code }
    }

    /// Completes the model, once it has its bytes.
    fn describe(&mut self) {
        output::describe(&self.state, &self.source, self.options.base.unwrap_or(0), &mut self.code);
    }

    /// `.text` and the other code sections. Those take the addresses after `.text`, so no two items share an address.
    pub fn code(&self) -> &Image {
        &self.code
    }

    /// The bytes of `.text`.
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
