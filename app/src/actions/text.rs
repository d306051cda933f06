//! The text: putting another in the editor, and following edits to it.

use crate::examples::Example;
use crate::link::Link;
use crate::state::{Action, Effect, Files, Kernels, Origin, Runs, Selection, Session, View};
use crate::state::{Topic, options_for, without_overrides};
use std::ops::RangeInclusive;
use wavebits_core::document::{Document, Edit, Options};

impl Session {
    /// Prepares for another text. The platform keeps the present one.
    pub(super) fn leave(&mut self) {
        self.effects.push(Effect::Leaving { other_text: true });
        self.view = View::Inspect;
        self.files = Files::default();
        self.base.clear();
        self.kernel_pane = Kernels::default();
        self.runs = Runs::default();
        self.notices.clear();
    }

    pub(super) fn load_example(&mut self, example: &Example) {
        let options = options_for(example.target());
        if let Some(&(topic, ..)) = Topic::ALL.iter().find(|topic| topic.2 == example.topic()) {
            self.view = View::Kernel;
            self.kernel_pane.topic = topic;
        }
        if let Some(inputs) = example.run {
            self.view = View::Run;
            self.runs.inputs.read(&Link::parse(inputs));
        }
        self.load(Document::new(example.text, options), Some(Selection::at(example.line)));
    }

    /// Puts `document` in the editor, with the cursor at `selection` or else on the first instruction.
    pub(super) fn load(&mut self, document: Document, selection: Option<Selection>) {
        self.document = document;
        self.paused = false;
        self.progress = None;
        self.unfolded = Vec::new();
        self.trail = Vec::new();
        self.row = 0;
        self.typing = false;
        self.bit_editor = None;
        self.is_edited = false;
        self.runs.is_fresh = false;
        self.kernel_pane.forget_code();
        self.forget_findings();
        self.find_kernels();
        self.selection = selection.unwrap_or_else(|| Selection::at(self.first_line_of_interest()));
        self.effects
            .extend([Effect::Editable(self.can_edit()), Effect::Load(self.document.text().into(), self.selection)]);
        self.effects.push(Effect::Attach(self.files.attachments()));
        self.inspect();
        self.restart_pane();
    }

    fn first_line_of_interest(&self) -> usize {
        if let Some(line) = self.document.marked_line() {
            return line;
        }
        let start = self.kernels.first().map_or(0, |kernel| self.document.items_on(kernel.0).start);
        let problem = self.document.next_problem(0).filter(|_| self.kernels.is_empty());
        self.document.item(start).map(|item| item.line()).into_iter().chain(problem).min().unwrap_or(0)
    }

    pub fn resume(&mut self, text: String) {
        self.load(Document::new(text, self.document.options().clone()), Some(self.selection));
        self.is_edited = true;
    }

    fn find_kernels(&mut self) {
        let kernels = self.document.symbols().iter().filter(|label| label.is_kernel);
        self.kernels = kernels.map(|label| (self.document.line_of_symbol(label), label.name.clone())).collect();
        self.kernels.sort_unstable();
    }

    /// Follows the editor, whose lines `first` to `last` are now `text`. Returns an edit that it must then make too.
    pub fn edit(&mut self, first: usize, last: usize, text: &str) -> Option<Edit> {
        self.note_edit(Origin::Edited);
        if self.paused {
            return None;
        }
        let before = self.document.line_count();
        self.move_lines(first..=last, text);
        let totals = self.document.totals();
        let was_bare = self.document.items_on(first).is_empty();
        let consequence = self.document.edit(first..=last, text);
        self.half_typed = (self.typing && self.view == View::Inspect && first == self.line())
            && (was_bare && self.document.last_edit_was_local() && self.document.totals() == totals);
        if self.document.text().is_empty() {
            self.document.set_options(self.options_for_new_text());
        }
        // Finding kernels scans the whole text, so an ordinary key only shifts the known ones.
        let after = self.document.line_count();
        if after.abs_diff(before) > 1 || self.kernels.iter().any(|kernel| (first..=last).contains(&kernel.0)) {
            self.find_kernels();
        } else {
            let later = self.kernels.iter_mut().filter(|kernel| kernel.0 > last);
            later.for_each(|kernel| kernel.0 = kernel.0 + after - before);
        }
        self.restart_pane();
        if before == 1 && after > 1 && totals.bytes + totals.errors == 0 {
            self.open_marked_line();
        }
        consequence
    }

    /// Follows the editor, in which the user has put `text` in place of everything.
    pub fn replace(&mut self, text: &str) {
        self.note_edit(Origin::Replaced);
        if self.paused {
            return;
        }
        self.document = Document::new(text, self.options_for_new_text());
        if self.document.word_kind().is_some() && self.document.holds_no_words() {
            self.document.set_options(without_overrides(self.document.options().clone()));
        }
        self.files.forget_objects();
        self.effects.push(Effect::Attach(self.files.attachments()));
        self.unfolded = Vec::new();
        self.trail = Vec::new();
        self.last_subject = None;
        self.runs = Runs { topic: self.runs.topic, ..Runs::default() };
        self.kernel_pane.forget_code();
        self.forget_findings();
        self.find_kernels();
        self.restart_pane();
        self.open_marked_line();
    }

    /// The target, shape and byte order that were forced on the old text do not apply to a new one. People choose a
    /// descriptor or a register before they paste its value, so that choice stays.
    fn options_for_new_text(&self) -> Options {
        let mut options = without_overrides(self.document.options().clone());
        options.read_as = self.document.word_kind();
        options
    }

    /// After a paste, goes to where the wave stands. The editor is still in the midst of the paste, so this waits.
    fn open_marked_line(&mut self) {
        self.effects.extend(self.document.marked_line().map(|line| Effect::Later(Action::GoTo(line))));
    }

    fn note_edit(&mut self, origin: Origin) {
        self.effects.push(Effect::NewText(origin));
        self.half_typed = false;
        self.outdate_findings();
        self.outdate_run();
        self.is_edited = true;
        if !std::mem::take(&mut self.is_editing_bits) {
            self.bit_editor = None;
        }
    }

    /// Keeps each remembered place with its line, while `lines` become `text`.
    fn move_lines(&mut self, lines: RangeInclusive<usize>, text: &str) {
        let first = *lines.start();
        let old_count = lines.clone().count();
        let new_count = text.split('\n').count();
        self.findings.move_lines(first..first + old_count, new_count);
        let document = &self.document;
        let moved = |line: usize| match line {
            _ if line < first || old_count == new_count => Some(line),
            _ if !lines.contains(&line) => Some(line + new_count - old_count),
            _ => {
                let old = document.line(line).trim();
                // Find the new line that holds the old one, or its start if it was split.
                let is_akin = |new: &str| !new.is_empty() && (new.contains(old) || old.starts_with(new));
                let kin = (first..).zip(text.split('\n').map(str::trim)).filter(|(_, new)| is_akin(new));
                kin.min_by_key(|&(at, new)| (new != old, at.abs_diff(line))).map(|(at, _)| at)
            }
        };
        let keep = |line: &mut usize| moved(*line).map(|new| *line = new).is_some();
        self.unfolded.retain_mut(keep);
        self.runs.inputs.breakpoints.retain_mut(keep);
        self.trail.retain_mut(|place| keep(&mut place.0));
        // Forget the last subject if its line was split or joined, since `act_on_held` could not restore it.
        let stays_whole = |line| {
            let is_there = || text.split('\n').any(|new| new.trim() == document.line(line).trim());
            !lines.contains(&line) || (old_count, new_count) == (1, 1) || is_there()
        };
        self.last_subject.take_if(|source| !(stays_whole(source.line) && keep(&mut source.line)));
    }
}
