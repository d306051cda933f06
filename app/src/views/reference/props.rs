//! What the parts of the reference share.

use crate::state::{Action, Lookup, Section, Switches};
use crate::views::dispatch::Dispatch;
use crate::views::elements::{tag, text};
use wavebits_core::Target;
use yew::prelude::*;

/// How many more hits each click shows.
pub const PAGE: usize = 100;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub target: Target,
    pub lookup: Lookup,
    pub switches: Switches,
    pub dispatch: Dispatch,
}

impl Props {
    pub fn link(&self, label: &str, section: Section, entry: &str, target: Target) -> Html {
        let target = Some(target).filter(|&other| other != self.target);
        let lookup = Lookup { section, entry: entry.into(), target, ..self.lookup.clone() };
        self.dispatch.button("link", label, Action::Look(lookup))
    }
}

pub fn opcode(opcode: u16) -> String {
    format!("{opcode} ({opcode:#x})")
}

pub fn title(name: &str, target: Target) -> Html {
    tag("div", "spread", vec![text("h2", "instruction", name), text("span", "tag", target.processor().name())])
}
