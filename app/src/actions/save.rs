//! Copying and saving.

use crate::export::{Export, export_item, export_lines, refusal};
use crate::state::{Effect, Scope, Session};
use wavebits_core::document::Document;
use wavebits_core::formats::FileType;

impl Session {
    pub(super) fn copy(&mut self, form: Export, everything: bool) {
        let all = |document: &Document| export_lines(document, 0..document.line_count(), form);
        let text = match self.scope().filter(|_| !everything) {
            None => all(&self.document),
            Some(Scope::Entry(examples)) => all(&examples),
            Some(Scope::Selection(lines)) => export_lines(&self.document, lines, form),
            Some(Scope::Line(line)) => export_lines(&self.document, line..line + 1, form),
            Some(Scope::Instruction(item)) => export_item(&self.document, item, form),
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

    pub(super) fn save(&mut self, file_type: FileType) {
        match self.document.save(file_type) {
            Ok(output) if output.bytes.is_empty() => self.tell("There are no bytes to save.".into()),
            Ok(output) => {
                let name = self.file_name(file_type);
                self.notices.extend(output.warnings.iter().map(|warning| format!("Saved {name}, but {warning}.")));
                self.effects.push(Effect::Save(name, output.bytes));
            }
            Err(errors) => self.tell(errors.first().map(|error| refusal("saved", error)).unwrap_or_default()),
        }
    }
}
