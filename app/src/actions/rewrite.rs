//! Edits that the user asks for without typing them.

use crate::state::{Action, CheckAction, Effect, Replacement, Session};
use wavebits_core::Level;
use wavebits_core::document::{BitEditor, Document, Rewrite};

impl Session {
    /// Applies the fix of a problem on `line`: the first that has one, from the `problem`th on.
    pub(super) fn fix(&mut self, line: usize, problem: usize) {
        let fix = self.document.problems_on(line).into_iter().skip(problem).find_map(|problem| problem.fix);
        if fix.is_none() {
            let mut findings = self.findings.on(line).filter(|&index| self.findings.all[index].level > Level::Info);
            let first = findings.find(|&index| self.findings.all[index].fix.is_some());
            first.into_iter().for_each(|index| self.apply(Action::Check(CheckAction::Fix(index))));
        }
        if let Some(fix) = fix.filter(|_| self.can_edit()) {
            let change = Replacement::new(&self.document, line, fix.span, fix.replacement);
            self.effects.extend([Effect::Replace(vec![change]), Effect::Focus]);
        }
    }

    /// Does `action` to the instruction that the inspector holds, as if the cursor were on it.
    pub(super) fn act_on_held(&mut self, action: Action) {
        let Some(source) = self.last_subject.take() else {
            self.go_to(self.line(), 0);
            return self.tell("That instruction is no longer in the text.".into());
        };
        let line = source.line;
        let row = source.row;
        if self.document.line(line) != source.text {
            let change = Replacement::new(&self.document, line, 0..self.document.line(line).len(), source.text);
            self.effects.push(Effect::Replace(vec![change]));
            self.tell("The half-typed line is back to what last assembled. Undo brings your typing back.".into());
        }
        self.effects.extend([Action::Inspect { line, row }, action].map(Effect::Then));
    }

    /// Changes the subject's bits. `change` takes the subject's offset in its item, which may be long data.
    pub(super) fn edit_bits(&mut self, change: &dyn Fn(&mut BitEditor, &Document, usize) -> Rewrite) {
        let Some(subject) = self.subject().filter(|_| self.can_edit()) else { return };
        let Some(item) = self.document.item(subject.item) else { return };
        let offset = subject.explanation.address.wrapping_sub(item.address()) as usize;
        let editor = self.bit_editor.take().filter(|editor| editor.item() == item.index());
        let Some(mut editor) = editor.or_else(|| BitEditor::new(&self.document, item.index())) else {
            return self.tell("These bytes have no line of their own to rewrite.".into());
        };
        let Rewrite { edits, note, .. } = change(&mut editor, &self.document, offset);
        self.bit_editor = Some(editor);
        if edits.is_empty() {
            return;
        }
        let changes =
            edits.into_iter().map(|edit| Replacement::new(&self.document, edit.line, edit.columns, edit.text));
        self.effects.push(Effect::Replace(changes.collect()));
        self.is_editing_bits = true;
        note.into_iter().for_each(|note| self.tell(note));
    }
}
