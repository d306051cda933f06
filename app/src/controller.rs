//! Joins a session to its editor, its platform and its views.

use crate::editor::EditorHost;
use crate::platform::{Editor, Platform, to_js};
use crate::session::{Action, Effect, Selection, Session};
use crate::settings::Settings;
use gloo_timers::callback::Timeout;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use web_sys::Element;
use yew::Callback;

const TOAST_MILLISECONDS: u32 = 3000;

pub struct Controller {
    /// Never borrowed during a call to JavaScript, since the editor calls back.
    pub session: RefCell<Session>,
    pub editor: Editor,
    pub platform: Platform,
    pub redraw: RefCell<Callback<()>>,
    pub redraw_forms: RefCell<Callback<()>>,
    /// The options that the platform knows, or `None` while it is not to be told of any.
    reported: RefCell<Option<String>>,
    toast: Cell<Option<Timeout>>,
}

impl Controller {
    pub fn new(root: &Element, platform: Platform, settings: Settings) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            session: RefCell::new(Session::new(settings)),
            editor: platform.create_editor(root, EditorHost::new(this.clone())),
            platform,
            redraw: RefCell::default(),
            redraw_forms: RefCell::default(),
            reported: RefCell::default(),
            toast: Cell::default(),
        })
    }

    pub fn run(self: &Rc<Self>, action: Action) {
        self.change(|session| session.apply(action));
    }

    /// Changes the session, and then brings everything else into line with it.
    pub fn change(self: &Rc<Self>, change: impl FnOnce(&mut Session)) {
        change(&mut self.session.borrow_mut());
        self.settle();
        self.redraw.borrow().emit(());
    }

    /// Follows the editor's selection. Returns whether it moved by one more key in a half-typed line.
    pub fn select(self: &Rc<Self>, selection: Selection, typed: bool) -> bool {
        self.session.borrow_mut().select(selection, typed);
        let half_typed = std::mem::take(&mut self.session.borrow_mut().half_typed);
        self.settle();
        if half_typed { &self.redraw_forms } else { &self.redraw }.borrow().emit(());
        half_typed
    }

    /// Makes a change that the platform asked for, and so need not hear of. Returns the options after it.
    pub fn quietly(self: &Rc<Self>, change: impl FnOnce(&mut Session)) -> String {
        self.reported.take();
        self.change(change);
        self.reported.borrow_mut().insert(self.session.borrow().options()).clone()
    }

    fn settle(self: &Rc<Self>) {
        let effects = std::mem::take(&mut self.session.borrow_mut().effects);
        let edited = effects.iter().any(|effect| matches!(effect, Effect::Edited));
        effects.into_iter().for_each(|effect| self.perform(effect));
        let options = self.session.borrow().options();
        if self.reported.borrow().as_ref().is_some_and(|reported| edited || *reported != options) {
            self.reported.replace(Some(options.clone()));
            self.platform.changed(&options, edited);
        }
    }

    fn perform(self: &Rc<Self>, effect: Effect) {
        let (editor, platform) = (&self.editor, &self.platform);
        match effect {
            Effect::Load(text, selection) => editor.load(&text, &selection.numbers()),
            Effect::Select(selection) => editor.select(&selection.numbers()),
            Effect::Replace(changes) => editor.replace(to_js(&changes)),
            Effect::Editable(editable) => editor.set_editable(editable),
            Effect::Refresh => editor.refresh(),
            Effect::Focus => editor.focus(),
            Effect::Undo { again } => editor.undo(again),
            Effect::Resume => {
                self.change(|session| session.resume(editor.text()));
                platform.resumed();
            }
            Effect::Edited => {}
            Effect::Leaving { other_text } => platform.leaving(other_text),
            Effect::OpenRecent(index) => platform.open_recent(index),
            Effect::Share => platform.share(),
            Effect::Copy(text, what) => platform.copy(&text, what),
            Effect::Save(name, bytes) => platform.save(&name, &bytes),
            Effect::StopReading => platform.cancel(),
            Effect::FadeToast => self.toast.set(Some(self.later(TOAST_MILLISECONDS, Action::Tell(String::new())))),
            Effect::Continue { milliseconds } => platform.continue_later(milliseconds),
        }
    }

    fn later(self: &Rc<Self>, milliseconds: u32, action: Action) -> Timeout {
        let this = Rc::downgrade(self);
        Timeout::new(milliseconds, move || this.upgrade().into_iter().for_each(|this| this.run(action.clone())))
    }
}
