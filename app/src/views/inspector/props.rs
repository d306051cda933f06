//! What each panel of the inspector is drawn from.

use crate::part::Part;
use crate::settings::Settings;
use crate::state::{Subject, Switches};
use crate::views::dispatch::Dispatch;
use std::rc::Rc;
use yew::prelude::*;

/// Draws one panel.
pub type Draw = fn(&InspectorProps) -> Html;

/// An instruction that the subject waits for, or that waits for it or uses it.
#[derive(PartialEq)]
pub struct Wait {
    pub line: usize,
    pub row: usize,
    pub relation: String,
    pub text: String,
}

#[derive(Properties)]
pub struct InspectorProps {
    pub subject: Rc<Subject>,
    pub pointed: Option<Part>,
    pub waits: Vec<Wait>,
    pub switches: Switches,
    pub settings: Rc<Settings>,
    /// Some panels wait for the wasm's second part.
    pub has_all_code: bool,
    pub dispatch: Dispatch,
}

/// Equal props skip a render, which keeps a key on a half-typed line cheap.
impl PartialEq for InspectorProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.subject, &other.subject)
            && (self.pointed, self.switches, self.has_all_code) == (other.pointed, other.switches, other.has_all_code)
            && self.waits == other.waits
            && self.settings == other.settings
    }
}
