//! What each panel of the inspector is drawn from.

use crate::part::Part;
use crate::settings::Settings;
use crate::state::{Subject, Switches};
use crate::views::dispatch::Dispatch;
use std::rc::Rc;
use yew::prelude::*;

/// Draws one panel.
pub type Draw = fn(&InspectorProps) -> Html;

#[derive(Properties)]
pub struct InspectorProps {
    pub subject: Rc<Subject>,
    pub pointed: Option<Part>,
    pub switches: Switches,
    pub settings: Rc<Settings>,
    pub dispatch: Dispatch,
}

/// Equal props skip a render, which keeps a key on a half-typed line cheap.
impl PartialEq for InspectorProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.subject, &other.subject)
            && (self.pointed, self.switches) == (other.pointed, other.switches)
            && self.settings == other.settings
    }
}
