//! A TSFlags value: a strip of its bits, and what each set one means.

use super::dispatch::Dispatch;
use super::elements::{prose, tag, terms, text};
use crate::state::{Action, Switches};
use wavebits_core::explain::tsflags::Flag;
use yew::prelude::*;

pub fn meanings(flags: &[Flag]) -> Html {
    let mut rows = Vec::new();
    for flag in flags {
        let kind = if flag.names_encoding { " · names an encoding" } else { "" };
        let place = text("small", "muted", &format!(" Bit {}{kind}", flag.bit));
        rows.push((flag.name, tag("span", "", vec![prose(flag.sentence), place])));
    }
    terms("terms named", rows)
}

/// `value` is in the layout that `switches` choose.
pub fn decoded(switches: Switches, value: u64, dispatch: &Dispatch) -> Vec<Html> {
    let layout = switches.layout();
    let with = |old_layout| Switches { old_layout, ..switches };
    let names = [false, true].map(|old| with(old).layout().name());
    let switch = dispatch.switch(names, switches.old_layout, &|old| Action::Switch(with(old)));
    let width = layout.width().max(64 - value.leading_zeros());
    let mut bytes = Vec::new();
    for low in (0..width).step_by(8).rev() {
        let mut bits = vec![text("small", "", &low.to_string())];
        for bit in (low..width.min(low + 8)).rev() {
            bits.push(tag("i", if value >> bit & 1 == 1 { "set" } else { "" }, Vec::new()));
        }
        bytes.push(tag("span", "", bits));
    }
    vec![
        tag("p", "spread", vec![text("span", "sum", &format!("{value:#018x}")), switch]),
        html! { <div class="flag-strip" aria-hidden="true">{ for bytes }</div> },
        meanings(&layout.decode(value)),
    ]
}
