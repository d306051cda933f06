//! The keys that work anywhere in the explorer, and not only in its editor.

use super::dispatch::Dispatch;
use crate::settings::Layout;
use crate::state::{Action, RunAction, Session, View};
use web_sys::Element;
use yew::prelude::*;

fn run_action(session: &Session, event: &KeyboardEvent) -> Option<RunAction> {
    Some(match (&*event.key(), event.ctrl_key(), event.shift_key()) {
        ("F7", false, false) => RunAction::Back,
        ("F9", false, false) => RunAction::ToggleBreakpoint(session.selection.head.0),
        ("F9", false, true) => RunAction::Continue,
        ("F10", false, false) => RunAction::Step,
        ("F10", true, false) => RunAction::ToCursor,
        _ => return None,
    })
}

/// Takes `event` from the browser if it is a shortcut.
pub fn action(session: &Session, event: &KeyboardEvent) -> Option<Action> {
    if let Some(action) = run_action(session, event).filter(|_| session.view == View::Run && !event.default_prevented())
    {
        event.prevent_default();
        return Some(Action::Run(action));
    }
    if event.default_prevented() || event.alt_key() || !(event.ctrl_key() || event.meta_key()) {
        return None;
    }
    let in_field = event.target_dyn_into::<Element>()?.closest("input, textarea, .cm-content").ok()?.is_some();
    let is_whole = session.settings.layout != Layout::Figure;
    // The browser's own search suits the reference, but sees only those lines of the editor that are on screen.
    let searches_text = is_whole && session.view != View::Reference;
    let action = match &*event.key().to_ascii_lowercase() {
        "z" if !in_field && session.can_edit() => Action::Undo { again: event.shift_key() },
        "y" if !in_field && session.can_edit() => Action::Undo { again: true },
        "s" if is_whole && !event.shift_key() => Action::SaveSource,
        "f" if searches_text && !event.shift_key() => Action::Find,
        "g" if searches_text && event.ctrl_key() && !event.shift_key() => Action::AskForPlace,
        _ => return None,
    };
    event.prevent_default();
    Some(action)
}

pub fn listener(dispatch: &Dispatch) -> Callback<KeyboardEvent> {
    let dispatch = dispatch.clone();
    Callback::from(move |event| {
        let action = action(&dispatch.0.session.borrow(), &event);
        action.into_iter().for_each(|action| dispatch.send(action));
    })
}
