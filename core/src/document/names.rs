//! The names that a document defines: completing them, and finding where they lead.

use super::assist::{self, Completions};
use super::{Document, Item};
use crate::asm::{Name, NameKind};
use crate::code::Symbol;
use crate::isa::Target;
use alloc::boxed::Box;

impl Document {
    /// What could stand at `column` of a line, if it were `text`: all that [`assist::complete`] offers, and the document's
    /// own labels, symbols and macros. The span counts columns of the line.
    pub fn complete_in(&self, text: &str, line: usize, column: usize) -> Completions {
        let Some(statement) = self.statement_in(text).filter(|span| span.start <= column) else {
            return Completions::default();
        };
        let text = text.get(statement.clone()).unwrap_or_default();
        let mut found = assist::complete_among(self.target_on(line), text, column - statement.start, &mut self.names());
        found.span = found.span.start + statement.start..found.span.end + statement.start;
        found
    }

    /// The target in force on a line. One file can hold kernels of both wave sizes.
    pub fn target_on(&self, line: usize) -> Target {
        self.item(self.items_on(line).end.saturating_sub(1)).map_or(self.target(), Item::target)
    }

    fn names(&self) -> Box<dyn Iterator<Item = Name<'_>> + '_> {
        match self.program() {
            Some(program) => Box::new(program.names()),
            None => Box::new(self.symbols().iter().map(|symbol| Name { text: &symbol.name, kind: NameKind::Label })),
        }
    }

    /// The named labels, in the order of the bytes.
    pub fn symbols(&self) -> &[Symbol] {
        self.code().symbols()
    }

    /// The line that defines one of the [`symbols`](Self::symbols).
    pub fn line_of_symbol(&self, symbol: &Symbol) -> usize {
        self.line_of(symbol.origin)
    }
}
