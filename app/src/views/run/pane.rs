//! What each part of the pane draws from.

use crate::state::{Action, InputKey, RunAction, Session};
use crate::views::dispatch::Dispatch;
use crate::views::elements::tag;
use crate::views::field::Field;
use yew::prelude::*;

pub struct Pane<'a> {
    pub session: &'a Session,
    pub dispatch: &'a Dispatch,
}

impl Pane<'_> {
    pub fn button(&self, class: &'static str, label: &str, action: RunAction) -> Html {
        self.dispatch.button(class, label, Action::Run(action))
    }

    pub fn field(&self, label: &str, value: &str, hint: &str, commit: impl Fn(String) -> Action + 'static) -> Html {
        let dispatch = self.dispatch.clone();
        let oncommit = Callback::from(move |typed| dispatch.send(commit(typed)));
        html! { <Field value={value.to_owned()} label={label.to_owned()} hint={hint.to_owned()} {oncommit} /> }
    }

    /// The field of one of the run's inputs, after its name.
    pub fn input(&self, class: &'static str, label: &str, key: InputKey, hint: &str) -> Html {
        let value = self.session.runs.inputs.get(key);
        let field = self.field(label, value, hint, move |typed| Action::Run(RunAction::Type(key, typed)));
        tag("label", class, vec![tag("span", "", vec![label.into()]), field])
    }
}
