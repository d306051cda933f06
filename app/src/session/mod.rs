//! All that one explorer holds, and how each action changes it. It touches no browser API itself.

mod action;
mod compare;
mod cursor;
mod export;
mod files;
mod links;
mod lookup;
mod reading;
mod rewrite;

pub use action::{Action, Effect};
pub use compare::{Change, Comparison};
pub use cursor::{Inspected, Selection, Subject};
pub use export::Export;
pub use lookup::{Lookup, Section};

use crate::examples::EXAMPLES;
use crate::part::Part;
use crate::settings::Settings;
use std::rc::Rc;
use wavebits_core::document::{Document, Edit, Options};
use wavebits_core::explain::tsflags::Layout;
use wavebits_core::{Processor, Target};

/// What stands beside the editor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Inspect,
    Compare,
    Reference,
}

impl View {
    /// Each with its name in links, and its title.
    pub const ALL: &[(Self, &str, &str)] = &[
        (Self::Inspect, "", "Inspect"),
        (Self::Compare, "compare", "Compare"),
        (Self::Reference, "reference", "Reference"),
    ];
}

/// The switches of the panels, which stay as they are from one instruction to the next.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Switches {
    pub old_layout: bool,
    pub denormals: bool,
    pub same_bytes: bool,
}

impl Switches {
    pub fn layout(self) -> Layout {
        if self.old_layout { Layout::R248657 } else { Layout::LLVM_22 }
    }
}

pub struct Session {
    pub settings: Rc<Settings>,
    pub document: Document,
    /// Whether the editor's text is left unassembled, because it hung the page before.
    pub paused: bool,
    /// The base address, as typed.
    pub base: String,
    pub files: files::Files,
    /// The first line and the name of each kernel.
    pub kernels: Vec<(usize, String)>,

    pub selection: Selection,
    /// Which row of the cursor's line is inspected.
    pub row: usize,
    /// Whether the last thing done was to type.
    pub typing: bool,
    pub inspected: Inspected,
    pointed: Option<Part>,
    /// The lines that show what they expand to.
    pub unfolded: Vec<usize>,
    /// The lines of the branches that were followed.
    pub trail: Vec<usize>,

    pub view: View,
    pub lookup: Lookup,
    pub switches: Switches,
    pub other_target: Option<Target>,
    pub comparison: Option<Comparison>,

    pub notices: Vec<String>,
    pub toast: String,
    /// What long work is going on, and how far it is, from 0 to 1.
    pub progress: Option<(String, f32)>,
    /// What is still to be done to the editor and the platform.
    pub effects: Vec<Effect>,
}

fn usual_target() -> Option<Target> {
    Processor::from_name(EXAMPLES[0].mcpu).map(Target::from)
}

impl Session {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings: Rc::new(settings),
            document: Document::new(String::new(), reading::options_for(usual_target())),
            paused: false,
            base: String::new(),
            files: files::Files::default(),
            kernels: Vec::new(),
            selection: Selection::default(),
            row: 0,
            typing: false,
            inspected: Inspected::Nothing,
            pointed: None,
            unfolded: Vec::new(),
            trail: Vec::new(),
            view: View::Inspect,
            lookup: Lookup::default(),
            switches: Switches::default(),
            other_target: None,
            comparison: None,
            notices: Vec::new(),
            toast: String::new(),
            progress: None,
            effects: Vec::new(),
        }
    }

    pub fn apply(&mut self, action: Action) {
        match action {
            Action::SetTarget(target) => self.set_target(target),
            Action::ReleaseTarget => self.reread(&|options| options.target = None),
            Action::ReadAs(shape) => self.reread(&|options| options.shape = shape),
            Action::Reread(reading) => self.take_reading(reading),
            Action::SetBase(text) => self.set_base(text),
            Action::Show(view) if view == self.view => {}
            Action::Show(view) => {
                self.effects.push(Effect::Leaving { other_text: false });
                self.view = view;
                self.compare();
            }
            Action::Look(lookup) => {
                self.effects.extend((lookup.more == self.lookup.more).then_some(Effect::Leaving { other_text: false }));
                (self.view, self.lookup) = (View::Reference, lookup);
            }
            Action::Search(query) => (self.lookup.query, self.lookup.more) = (query, 0),
            Action::CompareWith(target) => {
                self.other_target = Some(target);
                self.compare();
            }
            Action::ComparePage { first, all } => self.comparison.iter_mut().for_each(|page| page.turn(first, all)),

            Action::Switch(switches) => self.switches = switches,
            Action::Point(part) => self.point(part),
            Action::FlipBit(bit) => self.flip_bit(bit),
            Action::SetBytes(bytes) => self.set_bytes(&bytes),
            Action::Fix { line, problem } => self.fix(line, problem),
            Action::Undo { again } => self.effects.push(Effect::Undo { again }),

            Action::GoTo(line) => self.go_to(line, 0),
            Action::Inspect { line, row } => self.go_to(line, row),
            Action::NextRow => {
                let (line, next) = (self.line(), self.row + 1);
                let row = self.rows(line).nth(next).map_or(0, |_| next);
                self.go_to(line, row);
            }
            Action::ToggleFold(line) => self.toggle_fold(line),
            Action::Follow(line) => self.follow(line),
            Action::Back => self.trail.pop().into_iter().for_each(|line| self.go_to(line, 0)),
            Action::NextProblem => self.next_problem(),

            Action::OpenExample(index) => {
                self.leave();
                self.load_example(&EXAMPLES[index]);
            }
            Action::OpenText(text, target) => {
                self.leave();
                self.load(Document::new(text, reading::options_for(Some(target))), None);
            }
            Action::OpenRecent(index) => self.effects.push(Effect::OpenRecent(index)),
            Action::ChooseObject(index) => self.choose_object(index),
            Action::Resume => self.effects.push(Effect::Resume),
            Action::Share => self.effects.push(Effect::Share),
            Action::Copy { form, everything } => self.copy(form, everything),
            Action::Save => self.save(),

            Action::Tell(message) => self.tell(message),
            Action::Warn(message) => {
                self.progress = None;
                self.notices.push(message);
            }
            Action::Dismiss => self.notices.clear(),
            Action::Continue if self.files.is_loading() => self.continue_loading(),
            Action::Continue => self.continue_comparing(),
            Action::Cancel => {
                self.effects.push(Effect::StopReading);
                self.stop_loading();
                self.comparison.iter_mut().for_each(Comparison::stop);
                self.progress = None;
            }
        }
    }

    pub fn configure(&mut self, editable: bool, theme: String, panels: Option<String>) {
        self.settings = Rc::new(Settings { layout: self.settings.layout, editable, theme, panels });
        self.effects.extend([Effect::Editable(self.can_edit()), Effect::Refresh]);
    }

    /// The start of a long listing stands in for the whole, so an edit to it would be lost.
    pub fn can_edit(&self) -> bool {
        self.settings.editable && !self.files.is_loading()
    }

    fn tell(&mut self, message: String) {
        self.effects.extend((!message.is_empty()).then_some(Effect::FadeToast));
        self.toast = message;
    }

    /// Prepares for another text. The platform keeps the present one.
    fn leave(&mut self) {
        self.effects.push(Effect::Leaving { other_text: true });
        (self.view, self.files) = (View::Inspect, files::Files::default());
        self.base.clear();
        self.notices.clear();
    }

    fn load_example(&mut self, example: &crate::examples::Example) {
        let options = reading::options_for(Processor::from_name(example.mcpu).map(Target::from));
        self.load(Document::new(example.text, options), Some(Selection::at(example.line)));
    }

    /// Puts `document` in the editor, with the cursor at `selection` or else on the first instruction.
    fn load(&mut self, document: Document, selection: Option<Selection>) {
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
        let consequence = self.document.edit(first..=last, text);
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
