//! What each topic of the pane draws from.

use crate::state::{Action, Current, KernelAction, Session};
use crate::views::dispatch::Dispatch;
use wavebits_core::analysis::Spot;
use yew::prelude::*;

pub struct Pane<'a> {
    pub session: &'a Session,
    pub current: &'a Current,
    pub dispatch: &'a Dispatch,
}

impl Pane<'_> {
    /// A link to a place in the editor.
    pub fn link(&self, spot: Spot) -> Html {
        let line = spot.line.unwrap_or(1);
        self.dispatch.button("link", &format!("line {line}"), Action::GoTo(line - 1))
    }

    pub fn button(&self, class: &'static str, label: &str, action: KernelAction) -> Html {
        self.dispatch.button(class, label, Action::Kernel(action))
    }
}
