//! The wasm as the editor sees it. The other side, with the types, is `www/src/editor/`.

mod arrows;
mod completion;
mod findings;
mod lines;
mod pressure;
mod run;

use crate::controller::Controller;
use crate::json::to_js;
use crate::part::Part;
use crate::state::{Action, CheckAction, Replacement, RunAction, Selection, Session, View};
use std::rc::Weak;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct EditorHost(Weak<Controller>);

impl EditorHost {
    pub fn for_javascript(controller: Weak<Controller>) -> JsValue {
        Self(controller).into()
    }

    fn read(&self, read: &dyn Fn(&Session) -> JsValue) -> JsValue {
        self.0.upgrade().map(|controller| read(&controller.session.borrow())).unwrap_or_default()
    }

    fn run(&self, action: Action) {
        self.0.upgrade().into_iter().for_each(|controller| controller.run(action.clone()));
    }
}

#[wasm_bindgen]
impl EditorHost {
    /// Replaces lines `first` to `last`. The editor calls `select` next, which performs the effects and redraws.
    pub fn edit(&self, first: usize, last: usize, text: &str) -> JsValue {
        let Some(controller) = self.0.upgrade() else { return JsValue::UNDEFINED };
        let mut session = controller.session.borrow_mut();
        let consequence = session.edit(first, last, text);
        to_js(&consequence.map(|edit| Replacement::new(&session.document, edit.line, edit.columns, edit.text)))
    }

    /// As `edit`, when the user has typed or pasted over all of the text.
    pub fn replace(&self, text: String) {
        if let Some(controller) = self.0.upgrade() {
            controller.session.borrow_mut().replace(text);
        }
    }

    /// Goes to a line, a label or an address. Returns a message if there is no such place.
    #[wasm_bindgen(js_name = goTo)]
    pub fn go_to(&self, place: &str) -> Option<String> {
        self.0.upgrade()?.change(|session| session.go_to_place(place)).err()
    }

    /// Returns whether the key changed nothing but the colours of its own line.
    pub fn select(&self, anchor_line: usize, anchor_column: usize, line: usize, column: usize, typed: bool) -> bool {
        let selection = Selection { anchor: (anchor_line, anchor_column), head: (line, column) };
        self.0.upgrade().is_some_and(|controller| controller.select(selection, typed))
    }

    pub fn lines(&self, first: usize, last: usize) -> JsValue {
        self.read(&|session| to_js(&lines::describe(session, first, last)))
    }

    pub fn shape(&self) -> JsValue {
        self.read(&|session| session.document.shape().name().into())
    }

    pub fn tokens(&self, text: &str) -> JsValue {
        self.read(&|session| to_js(&lines::tokens(&session.document, text)))
    }

    pub fn complete(&self, text: &str, line: usize, column: usize) -> JsValue {
        self.read(&|session| to_js(&completion::complete(session, text, line, column)))
    }

    pub fn point(&self, link: Option<u32>) {
        self.run(Action::Point(link.map(Part::from_number)));
    }

    pub fn act(&self, action: &str, line: usize, index: usize) {
        let is_running = self.0.upgrade().is_some_and(|controller| controller.session.borrow().view == View::Run);
        self.run(match action {
            "address" if is_running => Action::Run(RunAction::ToggleBreakpoint(line)),
            "refused" => Action::KeyRefused,
            "follow" => Action::Follow(line),
            "back" => Action::Back,
            "fix" => Action::Fix { line, problem: index },
            "mend" => Action::Check(CheckAction::Fix(index)),
            "fold" => Action::ToggleFold(line),
            "next-row" => Action::NextRow,
            "next-problem" => Action::NextProblem,
            _ => Action::Inspect { line, row: index },
        });
    }
}
