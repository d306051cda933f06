//! Joins a session to its editor, its platform and its views.

use crate::json::to_js;
use crate::platform::{Editor, Platform};
use crate::settings::Settings;
use crate::state::{Action, CheckAction, Effect, Selection, Session};
use gloo_timers::callback::Timeout;
use serde::Serialize;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use wasm_bindgen::JsValue;
use web_sys::Element;
use yew::Callback;

/// The state apart from the text and its files.
#[derive(Clone, PartialEq, Serialize)]
pub struct State {
    /// The options, in the syntax of a link's fragment.
    options: String,
    /// The target in force, which the text may have named.
    mcpu: &'static str,
    mattr: String,
}

impl State {
    fn of(session: &Session) -> Self {
        let target = session.document.target();
        Self { options: session.options(), mcpu: target.processor().name(), mattr: target.mattr() }
    }
}

pub struct Controller {
    /// Must not be borrowed during a call to JavaScript, since the editor calls back and borrows it again.
    pub session: RefCell<Session>,
    pub editor: Editor,
    pub platform: Platform,
    pub redraw: RefCell<Callback<()>>,
    pub redraw_forms: RefCell<Callback<()>>,
    /// The state last reported to the platform. `None` turns reports off.
    reported: RefCell<Option<State>>,
    toast: Cell<Option<Timeout>>,
    check: Cell<Option<Timeout>>,
}

impl Controller {
    /// `host` makes the object through which the editor reaches this controller.
    pub fn new(root: &Element, platform: Platform, settings: Settings, host: fn(Weak<Self>) -> JsValue) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            session: RefCell::new(Session::new(settings)),
            editor: platform.create_editor(root, host(this.clone())),
            platform,
            redraw: RefCell::default(),
            redraw_forms: RefCell::default(),
            reported: RefCell::default(),
            toast: Cell::default(),
            check: Cell::default(),
        })
    }

    pub fn run(self: &Rc<Self>, action: Action) {
        self.change(|session| session.apply(action));
    }

    /// Changes the session, performs its effects, and redraws the views.
    pub fn change<T>(self: &Rc<Self>, change: impl FnOnce(&mut Session) -> T) -> T {
        let result = change(&mut self.session.borrow_mut());
        self.settle();
        self.redraw.borrow().emit(());
        result
    }

    /// Follows the editor's selection. Returns `Session::half_typed`, in which case only the operand forms are redrawn.
    pub fn select(self: &Rc<Self>, selection: Selection, typed: bool) -> bool {
        self.session.borrow_mut().select(selection, typed);
        let half_typed = std::mem::take(&mut self.session.borrow_mut().half_typed);
        self.settle();
        if half_typed { &self.redraw_forms } else { &self.redraw }.borrow().emit(());
        half_typed
    }

    /// Makes a change that the platform asked for, without reporting it back. Returns the new state.
    pub fn quietly(self: &Rc<Self>, change: impl FnOnce(&mut Session)) -> State {
        self.reported.take();
        self.change(change);
        self.reported.borrow_mut().insert(State::of(&self.session.borrow())).clone()
    }

    fn settle(self: &Rc<Self>) {
        let effects = std::mem::take(&mut self.session.borrow_mut().effects);
        let origin = |effect: &Effect| if let Effect::NewText(origin) = effect { Some(*origin) } else { None };
        let origin = effects.iter().filter_map(origin).max();
        effects.into_iter().for_each(|effect| self.perform(effect));
        let state = State::of(&self.session.borrow());
        if self.reported.borrow().as_ref().is_some_and(|reported| origin.is_some() || *reported != state) {
            self.reported.replace(Some(state.clone()));
            self.platform.changed(to_js(&state), to_js(&origin));
        }
    }

    /// Dropping the timeout calls the action off.
    fn after(self: &Rc<Self>, milliseconds: u32, action: Action) -> Timeout {
        let this = Rc::downgrade(self);
        Timeout::new(milliseconds, move || this.upgrade().into_iter().for_each(|this| this.run(action.clone())))
    }

    fn perform(self: &Rc<Self>, effect: Effect) {
        let editor = &self.editor;
        let platform = &self.platform;
        match effect {
            Effect::Load(text, selection) => editor.load(&text, &selection.numbers()),
            Effect::Select(selection) => editor.select(&selection.numbers()),
            Effect::Replace(changes) => editor.replace(to_js(&changes)),
            Effect::Consequences(changes) => editor.add_consequences(to_js(&changes)),
            Effect::Fetch { head, tail } => {
                let text = editor.text_between(head, tail);
                self.change(|session| session.take_text_of_gap(text));
            }
            Effect::Editable(editable) => editor.set_editable(editable),
            Effect::Refresh => editor.refresh(),
            Effect::Focus => editor.focus(),
            Effect::Find => editor.find(),
            Effect::AskForPlace => editor.ask_for_place(),
            Effect::Then(action) => self.run(action),
            Effect::Later(action) => {
                let controller = self.clone();
                yew::platform::spawn_local(async move { controller.run(action) });
            }
            Effect::Undo { again } if editor.undo(again) => {}
            Effect::Undo { again } => {
                self.run(Action::Tell(format!("There is nothing to {}.", if again { "redo" } else { "undo" })));
            }
            Effect::Resume => {
                self.change(|session| session.resume(editor.text()));
                platform.resumed();
            }
            Effect::NewText(_) => {}
            Effect::Attach(attachments) => platform.attach(to_js(&attachments)),
            Effect::Leaving { other_text } => platform.leaving(other_text),
            Effect::OpenSaved(key) => platform.open_saved(&key),
            Effect::DeleteSaved(key) => platform.delete_saved(&key),
            Effect::Share => platform.share(),
            Effect::Copy(text, what) => platform.copy(&text, what),
            Effect::Save(name, bytes) => platform.save(&name, &bytes),
            Effect::SaveText(name) => platform.save(&name, editor.text().as_bytes()),
            Effect::StopReading => platform.cancel(),
            Effect::FadeToast { milliseconds } => {
                self.toast.set(Some(self.after(milliseconds, Action::Tell(String::new()))))
            }
            Effect::Check { milliseconds } => {
                self.check.set(Some(self.after(milliseconds, Action::Check(CheckAction::Run))))
            }
            Effect::Continue { milliseconds } => platform.continue_later(milliseconds),
        }
    }
}
