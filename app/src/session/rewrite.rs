//! Edits that the user asks for without typing them.

use super::{Effect, Session};
use crate::editor::Change;
use wavebits_core::assist;

impl Session {
    /// Applies the fix of a problem on `line`: the first that has one, from the `problem`th on.
    pub(super) fn fix(&mut self, line: usize, problem: usize) {
        let fix = self.document.problems_on(line).into_iter().skip(problem).find_map(|problem| problem.diagnostic.fix);
        if let Some(fix) = fix.filter(|_| self.can_edit()) {
            let change = Change::new(&self.document, line, fix.span, fix.replacement);
            self.effects.extend([Effect::Replace(vec![change]), Effect::Focus]);
        }
    }

    pub(super) fn flip_bit(&mut self, bit: u32) {
        let Some(subject) = self.subject() else { return };
        let mut bytes = subject.explanation.bytes.clone();
        match (&subject.instruction, bytes.get_mut(bit as usize / 8)) {
            (Some(instruction), _) if instruction.mnemonic().is_some() => {
                bytes = assist::with_bit_flipped(instruction, bit)
            }
            (_, Some(byte)) => *byte ^= 1 << (bit % 8),
            (_, None) => return,
        }
        self.set_bytes(&bytes);
    }

    /// Rewrites the subject's line so that the subject has the bytes `new`.
    pub(super) fn set_bytes(&mut self, new: &[u8]) {
        let Some(subject) = self.subject().filter(|_| self.can_edit()) else { return };
        let Some(item) = self.document.item(subject.item) else { return };
        // The subject may be one piece of long data.
        let start = subject.explanation.address.wrapping_sub(item.address()) as usize;
        let Some((before, rest)) = item.bytes().split_at_checked(start) else { return };
        let Some((old, after)) = rest.split_at_checked(subject.explanation.size) else { return };
        let mut edits = self.document.rewrite(subject.item, &[before, new, after].concat());
        if edits.is_empty() && new.len() != old.len() {
            // Hex keeps its length, and what follows is read anew.
            let new = [&new[..new.len().min(old.len())], old.get(new.len()..).unwrap_or_default()].concat();
            edits = self.document.rewrite(subject.item, &[before, &new, after].concat());
        }
        if edits.is_empty() && new != old {
            return self.tell("These bytes have no line of their own to rewrite.".into());
        }
        let changes = edits.into_iter().map(|edit| Change::new(&self.document, edit.line, edit.columns, edit.text));
        self.effects.push(Effect::Replace(changes.collect()));
    }
}
