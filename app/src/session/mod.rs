//! All that one explorer holds, and how each action changes it. It touches no browser API itself.

mod action;
mod attachments;
mod compare;
mod cursor;
mod export;
mod files;
mod links;
mod lookup;
mod navigation;
mod reading;
mod rewrite;
mod text;

pub use action::{Action, Effect, Origin};
pub use attachments::{Attachments, Saved};
pub use compare::{Change, Comparison};
pub use cursor::{Inspected, Selection, Subject};
pub use export::{Export, Scope};
pub use lookup::{Lookup, Section};

use crate::examples::EXAMPLES;
use crate::part::Part;
use crate::settings::Settings;
use std::rc::Rc;
use wavebits_core::Target;
use wavebits_core::document::{BitEditor, Document};
use wavebits_core::explain::tsflags::Layout;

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
    /// The size of the selected lines, if there are several.
    pub selected_bytes: Option<usize>,
    /// Which row of the cursor's line is inspected.
    pub row: usize,
    /// Whether the last thing done was to type.
    pub typing: bool,
    /// Whether that was one more key in a half-typed line, which changes only its colours and the operand forms.
    pub half_typed: bool,
    pub inspected: Inspected,
    pointed: Option<Part>,
    /// The lines that show what they expand to.
    pub unfolded: Vec<usize>,
    /// The line and the row of each branch that was followed.
    pub trail: Vec<(usize, usize)>,
    /// Where the last subject stands, unless its line is gone.
    last_subject: Option<cursor::Source>,
    /// Goes on from one change of bits to the next, while nothing else changes the document.
    bit_editor: Option<BitEditor>,
    /// Whether the next edit is one that `bit_editor` asked for.
    is_editing_bits: bool,
    /// Whether the text has changed since it was loaded.
    pub is_edited: bool,

    pub view: View,
    pub lookup: Lookup,
    pub switches: Switches,
    pub other_target: Option<Target>,
    pub comparison: Option<Comparison>,

    pub notices: Vec<String>,
    /// Why the text would not survive a reload. It shows for as long as it is true.
    pub unkept: Option<String>,
    pub toast: String,
    /// What long work is going on, and how far it is, from 0 to 1.
    pub progress: Option<(String, f32)>,
    /// What is still to be done to the editor and the platform.
    pub effects: Vec<Effect>,
}

fn usual_target() -> Option<Target> {
    EXAMPLES[0].target()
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
            selected_bytes: None,
            row: 0,
            typing: false,
            half_typed: false,
            inspected: Inspected::Nothing,
            pointed: None,
            unfolded: Vec::new(),
            trail: Vec::new(),
            last_subject: None,
            bit_editor: None,
            is_editing_bits: false,
            is_edited: false,
            view: View::Inspect,
            lookup: Lookup::default(),
            switches: Switches::default(),
            other_target: None,
            comparison: None,
            notices: Vec::new(),
            unkept: None,
            toast: String::new(),
            progress: None,
            effects: Vec::new(),
        }
    }

    pub fn apply(&mut self, action: Action) {
        match action {
            Action::FlipBit(_) | Action::SetBytes(_) if self.is_holding() => self.act_on_held(action),
            Action::Share | Action::Copy { everything: true, .. } | Action::SaveSource | Action::SaveBytes
                if self.files.is_loading() =>
            {
                self.tell("The listing is not whole yet. Try again when it has loaded.".into());
            }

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
            Action::FlipBit(bit) => self.edit_bits(&|editor, document, offset| editor.flip(document, offset, bit)),
            Action::SetBytes(bytes) => self.edit_bits(&|editor, document, offset| editor.set(document, offset, &bytes)),
            Action::Fix { line, problem } => self.fix(line, problem),
            Action::Undo { again } => self.effects.push(Effect::Undo { again }),

            Action::Find => self.effects.push(Effect::Find),
            Action::AskForPlace => self.effects.push(Effect::AskForPlace),
            Action::GoTo(line) => self.go_to(line, 0),
            Action::Inspect { line, row } => self.go_to(line, row),
            Action::NextRow => {
                let (line, next) = (self.line(), self.row + 1);
                let row = self.rows(line).nth(next).map_or(0, |_| next);
                self.go_to(line, row);
            }
            Action::ToggleFold(line) => self.toggle_fold(line),
            Action::Follow(line) => self.follow(line),
            Action::FollowInspected if self.is_holding() => self.act_on_held(action),
            Action::FollowInspected => self.follow(self.subject().map_or(self.line(), |subject| subject.line)),
            Action::Back => self.go_back(),
            Action::NextProblem => self.next_problem(),

            Action::OpenExample(index) => {
                self.leave();
                self.load_example(&EXAMPLES[index]);
                self.effects.push(Effect::NewText(Origin::Example));
            }
            Action::OpenText(text, target) => {
                self.leave();
                self.load(Document::new(text, reading::options_for(Some(target))), None);
                self.effects.push(Effect::NewText(Origin::Example));
            }
            Action::OpenSaved(key) => self.effects.push(Effect::OpenSaved(key)),
            Action::DeleteSaved(key) => self.effects.push(Effect::DeleteSaved(key)),
            Action::ChooseObject(index) => self.choose_object(index),
            Action::Resume => self.effects.push(Effect::Resume),
            Action::Share => self.effects.push(Effect::Share),
            Action::Copy { form, everything } => self.copy(form, everything),
            Action::SaveSource => self.save_source(),
            Action::SaveIncluded(index) => self.save_included(index),
            Action::SaveBytes => self.save_bytes(),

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

    pub fn configure(&mut self, editable: bool, panels: Option<String>) {
        self.settings = Rc::new(Settings { layout: self.settings.layout, editable, panels });
        self.effects.extend([Effect::Editable(self.can_edit()), Effect::Refresh]);
    }

    /// The start of a long listing stands in for the whole, so an edit to it would be lost.
    pub fn can_edit(&self) -> bool {
        self.settings.editable && !self.files.is_loading()
    }

    fn tell(&mut self, message: String) {
        // Long enough to read it.
        let milliseconds = (60 * message.len() as u32).max(3000);
        self.effects.extend((!message.is_empty()).then_some(Effect::FadeToast { milliseconds }));
        self.toast = message;
    }
}
