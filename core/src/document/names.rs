//! The names that a document defines: completing them, and finding where they lead.

use super::assist::{self, Completions};
use super::{Code, Document, Item};
use crate::asm::{Name, NameKind};
use crate::isa::Target;
use alloc::boxed::Box;

impl Document {
    /// What could stand at `column` of a line: all that [`assist::complete`] offers, and the document's own labels,
    /// symbols and macros. The span counts columns of the line.
    pub fn complete(&self, line: usize, column: usize) -> Completions {
        let Some(statement) = self.statement_on(line).filter(|span| span.start <= column) else {
            return Completions::default();
        };
        let text = self.line(line).get(statement.clone()).unwrap_or_default();
        let mut found = assist::complete_among(self.target_on(line), text, column - statement.start, &mut self.names());
        found.span = found.span.start + statement.start..found.span.end + statement.start;
        found
    }

    /// The target in force on a line. One file can hold kernels of both wave sizes.
    pub fn target_on(&self, line: usize) -> Target {
        self.item(self.items_on(line).end.saturating_sub(1)).map_or(self.target(), Item::target)
    }

    fn names(&self) -> Box<dyn Iterator<Item = Name<'_>> + '_> {
        match &self.code {
            Code::Assembly(assembly) => Box::new(assembly.program.names()),
            Code::Machine(machine) => Box::new(
                machine.paste.image.symbols.iter().map(|symbol| Name { text: &symbol.name, kind: NameKind::Label }),
            ),
        }
    }

    /// The line of the last label at `address`.
    pub(super) fn line_of_label(&self, address: u64) -> Option<usize> {
        match &self.code {
            Code::Assembly(assembly) => Some(assembly.lines.line_at(assembly.program.site_of_label(address)?)),
            Code::Machine(machine) => {
                let index = machine.paste.image.symbols.iter().rposition(|symbol| symbol.address == address)?;
                machine.paste.symbol_lines.get(index).copied()
            }
        }
    }
}
