//! The text: putting another in the editor, and following edits to it.

use super::{Effect, Selection, Session, View, files, reading};
use crate::examples::Example;
use wavebits_core::document::{Document, Edit, Options};

impl Session {
    /// Prepares for another text. The platform keeps the present one.
    pub(super) fn leave(&mut self) {
        self.effects.push(Effect::Leaving { other_text: true });
        (self.view, self.files) = (View::Inspect, files::Files::default());
        self.base.clear();
        self.notices.clear();
    }

    pub(super) fn load_example(&mut self, example: &Example) {
        let options = reading::options_for(example.target());
        self.load(Document::new(example.text, options), Some(Selection::at(example.line)));
    }

    /// Puts `document` in the editor, with the cursor at `selection` or else on the first instruction.
    pub(super) fn load(&mut self, document: Document, selection: Option<Selection>) {
        (self.document, self.paused, self.progress) = (document, false, None);
        (self.unfolded, self.trail, self.row, self.typing) = (Vec::new(), Vec::new(), 0, false);
        self.find_kernels();
        self.selection = selection.unwrap_or_else(|| Selection::at(self.first_line_of_interest()));
        self.effects
            .extend([Effect::Editable(self.can_edit()), Effect::Load(self.document.text().into(), self.selection)]);
        self.inspect();
        self.compare();
    }

    fn first_line_of_interest(&self) -> usize {
        let start = self.kernels.first().map_or(0, |kernel| self.document.items_on(kernel.0).start);
        let problem = self.document.next_problem(0).filter(|_| self.kernels.is_empty());
        self.document.item(start).map(|item| item.line()).into_iter().chain(problem).min().unwrap_or(0)
    }

    pub fn resume(&mut self, text: String) {
        self.load(Document::new(text, self.document.options().clone()), Some(self.selection));
    }

    fn find_kernels(&mut self) {
        let kernels = self.document.labels().into_iter().filter(|label| label.is_kernel);
        self.kernels = kernels.map(|label| (label.line, label.name)).collect();
    }

    /// Follows the editor, whose lines `first` to `last` are now `text`. Returns an edit that it must then make too.
    pub fn edit(&mut self, first: usize, last: usize, text: &str) -> Option<Edit> {
        self.effects.push(Effect::Edited);
        self.half_typed = false;
        if self.paused {
            return None;
        }
        let before = self.document.line_count();
        if last + 1 - first == before && (before > 1 || text.is_empty()) {
            // What was chosen for the old text says nothing about a new one.
            let options = Options::clone(self.document.options());
            self.document = Document::new(text, reading::without_overrides(options));
            self.files.objects.clear();
            (self.unfolded, self.trail) = (Vec::new(), Vec::new());
            self.find_kernels();
            self.compare();
            return None;
        }
        let (totals, was_bare) = (self.document.totals(), self.document.items_on(first).is_empty());
        let consequence = self.document.edit(first..=last, text);
        self.half_typed = (self.typing && self.view == View::Inspect && first == self.line())
            && (was_bare && self.document.last_edit_was_local() && self.document.totals() == totals);
        let after = self.document.line_count();
        let kernels = self.kernels.iter_mut().map(|kernel| &mut kernel.0);
        for line in self.unfolded.iter_mut().chain(&mut self.trail).chain(kernels).filter(|line| **line > first) {
            *line = (*line + after).saturating_sub(before).max(first);
        }
        // Looking for kernels takes time in step with the text, so a plain key does not.
        if after.abs_diff(before) > 1 || self.kernels.iter().any(|kernel| (first..=last).contains(&kernel.0)) {
            self.find_kernels();
        }
        self.compare();
        consequence
    }
}
