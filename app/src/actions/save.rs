//! Copying and saving.

use crate::export::{Export, export_items, export_lines, first_error};
use crate::state::{Effect, Scope, Session};
use wavebits_core::document::Document;

impl Session {
    pub(super) fn copy(&mut self, form: Export, everything: bool) {
        let all = |document: &Document| export_lines(document, 0..document.line_count(), form);
        let text = match self.scope().filter(|_| !everything) {
            None => all(&self.document),
            Some(Scope::Entry(examples)) => all(&examples),
            Some(Scope::Selection(lines)) => export_lines(&self.document, lines, form),
            Some(Scope::Line(line)) => export_lines(&self.document, line..line + 1, form),
            Some(Scope::Instruction(item)) => export_items(&self.document, item..item + 1, form),
        };
        match text {
            Ok(text) => self.effects.push(Effect::Copy(text, "the code")),
            Err(why) => self.tell(why),
        }
    }

    pub(super) fn save_source(&mut self) {
        self.effects.push(Effect::SaveText(self.source_name()));
    }

    pub(super) fn save_included(&mut self, index: usize) {
        let file = self.files.included.0.get(index).cloned();
        self.effects.extend(file.map(|(name, text)| Effect::Save(name, text.into())));
    }

    pub(super) fn save_bytes(&mut self) {
        match first_error(&self.document, 0..self.document.line_count()) {
            Some(line) => self.tell(format!("Nothing was saved, since line {} has an error.", line + 1)),
            None if self.document.bytes().is_empty() => self.tell("There are no bytes to save.".into()),
            None => self.effects.push(Effect::Save(format!("{}.text.bin", self.stem()), self.document.bytes().into())),
        }
    }
}
