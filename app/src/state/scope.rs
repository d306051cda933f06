//! Which part of the code Copy offers.

use super::options::options_for;
use super::session::Session;
use super::view::View;
use crate::deferred;
use crate::export::first_error;
use std::ops::Range;
use wavebits_core::document::Document;

/// The part that Copy offers, beside everything.
pub enum Scope {
    Instruction(usize),
    /// All that one statement gives, such as a macro's call.
    Line(usize),
    Selection(Range<usize>),
    /// The examples of the reference's entry.
    Entry(Box<Document>),
}

impl Session {
    pub fn scope(&self) -> Option<Scope> {
        let document = &self.document;
        if self.view == View::Reference {
            let entry = deferred::run(|| self.lookup.instruction(document.target()))??;
            let examples: Vec<_> = entry.forms.iter().map(|form| form.example.as_str()).collect();
            return Some(Scope::Entry(Box::new(Document::new(examples.join("\n"), options_for(Some(entry.target))))));
        }
        if let Some(lines) = self.selection.lines().filter(|lines| lines.end <= document.line_count()) {
            return Some(Scope::Selection(lines));
        }
        // The inspector may hold an instruction while the cursor is on a new, empty line.
        let source =
            self.last_subject.as_ref().filter(|_| first_error(document, self.line()..self.line() + 1).is_none());
        let line = source.map_or(self.line(), |source| source.line);
        let is_hex = document.statement_on(line).is_none() && first_error(document, line..line + 1).is_none();
        Some(self.subject().filter(|_| is_hex).map_or(Scope::Line(line), |subject| Scope::Instruction(subject.item)))
    }
}
