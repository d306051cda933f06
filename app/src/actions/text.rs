//! The text: putting another in the editor, and following edits to it.

use crate::examples::Example;
use crate::link::Link;
use crate::state::{Action, Effect, Files, Kernels, Origin, Runs, Selection, Session, View};
use crate::state::{Topic, options_for, without_overrides};
use std::{ops::RangeInclusive, rc::Rc};
use wavebits_core::document::{Document, Edit, Options};
use wavebits_core::formats::normalise;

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
        self.load(example.text.into(), options, Some(Selection::at(example.line)));
    }

    /// Puts `text` in the editor, with the cursor at `selection` or else on the first instruction.
    pub(super) fn load(&mut self, text: String, options: Options, selection: Option<Selection>) {
        let text = normalise(text);
        self.backlog = None;
        self.read(Some(text.clone()), options);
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
        self.effects.extend([Effect::Editable(self.can_edit()), Effect::Load(text, self.selection)]);
        self.effects.push(Effect::Attach(self.files.attachments()));
        self.inspect();
        self.restart_pane();
        if selection.is_none() && self.backlog.is_some() {
            let start = self.selection;
            self.when_read_unless_edited(move |session| {
                if session.selection == start {
                    session.go_to(session.first_line_of_interest(), 0);
                }
            });
        }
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
        self.load(text, self.document.options().clone(), Some(self.selection));
        self.is_edited = true;
    }

    pub(super) fn find_kernels(&mut self) {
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
        if self.must_wait(first..=last, text) {
            self.put_off(first..=last, text);
            return None;
        }
        let before = self.document.line_count();
        let was_blank = self.is_blank();
        self.move_lines(first..=last, text);
        let totals = self.document.totals();
        let was_bare = self.document.items_on(first).is_empty();
        let consequence = Rc::make_mut(&mut self.document).edit(first..=last, text);
        self.half_typed = (self.typing && self.view == View::Inspect && first == self.line())
            && (was_bare && self.document.last_edit_was_local() && self.document.totals() == totals);
        self.forget_overrides_if_empty();
        // Finding kernels scans the whole text, so an ordinary key only shifts the known ones.
        let after = self.document.line_count();
        if after.abs_diff(before) > 1 || self.kernels.iter().any(|kernel| (first..=last).contains(&kernel.0)) {
            self.find_kernels();
        } else {
            let later = self.kernels.iter_mut().filter(|kernel| kernel.0 > last);
            later.for_each(|kernel| kernel.0 = kernel.0 + after - before);
        }
        self.restart_pane();
        if was_blank && after > 1 {
            self.open_marked_line();
        }
        consequence
    }

    pub(super) fn is_blank(&self) -> bool {
        let totals = self.document.totals();
        self.document.line_count() == 1 && totals.bytes + totals.errors == 0
    }

    pub(super) fn forget_overrides_if_empty(&mut self) {
        if self.document.text().is_empty() {
            self.document = Rc::new(Document::new(String::new(), self.options_for_new_text()));
        }
    }

    /// Follows the editor, in which the user has put `text` in place of everything.
    pub fn replace(&mut self, text: String) {
        self.note_edit(Origin::Replaced);
        if self.paused {
            return;
        }
        self.backlog = None;
        self.read(Some(text), self.options_for_new_text());
        self.when_read(|session| {
            if session.document.word_kind().is_some() && session.document.holds_no_words() {
                session.read_again(without_overrides(session.document.options().clone()));
            }
        });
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
        self.when_read_unless_edited(Self::open_marked_line);
    }

    /// The target, shape and byte order that were forced on the old text do not apply to a new one. People choose a
    /// descriptor or a register before they paste its value, so that choice stays.
    fn options_for_new_text(&self) -> Options {
        let mut options = without_overrides(self.document.options().clone());
        options.read_as = self.document.word_kind();
        options
    }

    /// After a paste, goes to where the wave stands. The editor is still in the midst of the paste, so this waits.
    pub(super) fn open_marked_line(&mut self) {
        self.effects.extend(self.document.marked_line().map(|line| Effect::Later(Action::GoTo(line))));
    }

    fn note_edit(&mut self, origin: Origin) {
        self.effects.push(Effect::NewText(origin));
        self.half_typed = false;
        self.jobs.stop_readers();
        self.outdate_findings();
        self.outdate_run();
        self.is_edited = true;
        if !std::mem::take(&mut self.is_editing_bits) {
            self.bit_editor = None;
        }
    }

    /// Keeps each remembered place with its line, while `lines` become `text`.
    pub(super) fn move_lines(&mut self, lines: RangeInclusive<usize>, text: &str) {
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
