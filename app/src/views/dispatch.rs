//! Sends what the user does to the controller.

use super::elements::tag;
use crate::controller::Controller;
use crate::state::{Action, Session};
use std::rc::Rc;
use yew::prelude::*;

#[derive(Clone)]
pub struct Dispatch(pub Rc<Controller>);

impl PartialEq for Dispatch {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Dispatch {
    pub fn send(&self, action: Action) {
        self.0.run(action);
    }

    pub fn click(&self, action: Action) -> Callback<MouseEvent> {
        let this = self.clone();
        Callback::from(move |_| this.send(action.clone()))
    }

    pub fn maybe<E: 'static>(&self, action: fn(&E) -> Option<Action>) -> Callback<E> {
        let this = self.clone();
        Callback::from(move |event| action(&event).into_iter().for_each(|action| this.send(action)))
    }

    /// A menu's choices, which are listed only when it opens.
    pub fn lazily<T: 'static>(&self, choices: fn(&Session) -> T) -> Callback<(), T> {
        let this = self.clone();
        Callback::from(move |()| choices(&this.0.session.borrow()))
    }

    pub fn button(&self, class: &'static str, label: &str, action: Action) -> Html {
        html! { <button {class} onclick={self.click(action)}>{ label }</button> }
    }

    /// A button for `false` and one for `true`, of which one is on.
    pub fn switch(&self, labels: [&str; 2], on: bool, choose: &dyn Fn(bool) -> Action) -> Html {
        let side = |side: bool| self.toggle("", labels[usize::from(side)], side == on, choose(side));
        tag("span", "switch", vec![side(false), side(true)])
    }

    /// A message, with a button that answers it.
    pub fn offer(&self, class: &'static str, message: Html, label: &str, action: Action) -> Html {
        tag("div", class, vec![message, self.button("small", label, action)])
    }

    /// A button that is on or off.
    pub fn toggle(&self, class: &'static str, label: &str, on: bool, action: Action) -> Html {
        html! { <button {class} aria-pressed={if on { "true" } else { "false" }} onclick={self.click(action)}>{ label }</button> }
    }
}
