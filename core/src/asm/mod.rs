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
//! There are three stages. `read` expands macros and encodes each statement as a piece, leaving a fixup where an
//! expression has no value yet. `layout` places the pieces until their sizes settle. `patch` writes the sections and
//! fills the fixups in. An edit reads only the lines that it touched, and runs the last two stages again unless
//! no other byte can change.

mod edit;
mod image;
mod item;
mod layout;
mod limits;
mod names;
mod patch;
mod read;
mod report;
mod resolve;
mod scope;
mod symbols;
mod trial;

pub(crate) use edit::Reach;
pub use item::{Item, Label};
pub(crate) use names::{Name, NameKind};
pub(crate) use read::{Element, element};
pub use report::{Call, Location, Report};
pub(crate) use trial::{Trial, try_alone};

use crate::code::Options;
use crate::codec::encode::{encode, quick};
use crate::isa::Target;
use crate::syntax::{Cursor, Diagnostic, Level, lexical};
use alloc::{boxed::Box, string::String, vec::Vec};
use core::ops::Range;
use image::{Image, PieceKind};
use scope::{Scope, Scratch};
use symbols::Binding;

/// Assembles `source`. A line with an error yields a [`Report`] and no bytes, and the other lines still work. An
/// instruction whose only fault is the value of a label keeps its place.
pub fn assemble(source: impl Into<String>, options: &Options) -> Program {
    let source = source.into();
    let mut program = Program { image: read::program(&source, options), options: options.clone(), source };
    program.finish();
    program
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
        let image = Image::default();
        let mut scratch = Scratch::default();
        let encoded = encode(target, &mut cursor, &mut Scope::new(&image, &mut scratch, Some(target)), None)?;
        if encoded.fixup.is_none() && cursor.at_end() {
            out.extend_from_slice(encoded.instruction.bytes());
            return Ok(());
        }
    }
    let program = assemble(line, &target.into());
    if let Some(report) = program.reports().iter().find(|report| report.diagnostic.level == Level::Error) {
        return Err(Box::new(report.diagnostic.clone()));
    }
    out.extend_from_slice(program.text());
    Ok(())
}

/// An assembled program. It owns its source.
#[derive(Clone)]
pub struct Program {
    options: Options,
    source: String,
    image: Image,
}

impl Program {
    /// Runs the stages after reading.
    fn finish(&mut self) {
        self.image.reports.retain(|report| !report.is_late);
        layout::run(&mut self.image);
        patch::run(&mut self.image);
        report::sort(&mut self.image.reports);
    }

    /// The bytes of `.text`.
    pub fn text(&self) -> &[u8] {
        &self.image.sections[0].bytes
    }

    /// The source.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The path and the text of a file. File 0 is the source, and the others were included.
    pub fn file(&self, file: usize) -> Option<(&str, &str)> {
        match file.checked_sub(1) {
            None => Some((&self.options.name, &self.source)),
            Some(index) => self.image.files.get(index).map(|file| (&*file.path, &*file.text)),
        }
    }

    /// The target of the first instruction or, without one, the last target named.
    pub fn target(&self) -> Option<Target> {
        let first = self.image.pieces.iter().find(|piece| piece.kind == PieceKind::Code);
        first.map_or_else(|| self.image.barriers.last()?.target, |piece| piece.target)
    }

    /// Whether the text names a target itself.
    pub fn names_target(&self) -> bool {
        self.image.names_target
    }

    /// The items of `.text` and of other code sections, in the order of the source. Other code sections take the
    /// addresses after `.text`, so no two items share an address.
    pub fn items(&self) -> impl ExactSizeIterator<Item = Item<'_>> + DoubleEndedIterator + Clone {
        self.image.items.iter().map(|&piece| Item::new(self, piece))
    }

    /// The item at `index` of [`items`](Self::items).
    pub fn item(&self, index: usize) -> Option<Item<'_>> {
        self.image.items.get(index).map(|&piece| Item::new(self, piece))
    }

    /// The indices of the items whose [`site`](Item::site) starts in this range of the source, such as a line.
    pub fn items_in(&self, source: Range<usize>) -> Range<usize> {
        let start = |piece: u32| self.image.piece(piece).site.start as usize;
        let index = |position| self.image.items.partition_point(|&piece| start(piece) < position);
        index(source.start)..index(source.end)
    }

    /// The named labels of the code sections, in the order of the source.
    pub fn labels(&self) -> impl Iterator<Item = Label<'_>> {
        self.image.symbols.definitions.iter().filter_map(|definition| {
            let Binding::Label(mark) = definition.binding else { return None };
            let symbol = &self.image.symbols[definition.symbol];
            let piece = self.image.piece(mark.piece);
            (self.image.section(piece).is_code && !symbol.is_numeric()).then(|| Label {
                name: &symbol.name,
                address: Item::new(self, mark.piece).address(),
                site: piece.site.range(),
                is_kernel: symbol.is_kernel,
            })
        })
    }

    /// Errors, warnings and the output of `.print`, in the order of the source.
    pub fn reports(&self) -> &[Report] {
        &self.image.reports
    }

    /// Whether any report is an error.
    pub fn has_errors(&self) -> bool {
        self.reports().iter().any(|report| report.diagnostic.level == Level::Error)
    }
}
