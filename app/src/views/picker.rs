//! Chooses a processor and its modes.

use super::dispatch::Dispatch;
use super::elements::tag;
use super::menu::{Choice, Menu, Rank};
use crate::state::Action;
use wavebits_core::{Generation, Processor, Target};
use yew::prelude::*;

fn processors(current: Target, choose: fn(Target) -> Action) -> Vec<Choice> {
    let mut choices = Vec::new();
    for processor in Generation::all().flat_map(Generation::processors) {
        let is_current = processor == current.processor();
        let mut target = if is_current { current } else { processor.into() };
        if current.processor().has_both_wave_sizes() {
            target = target.with_wave64(current.is_wave64());
        }
        if current.processor().has_true16() {
            target = target.with_true16(current.is_true16());
        }
        let choice = Choice::new(processor.name(), processor.products().collect::<Vec<_>>().join(", "), choose(target));
        choices.push(Choice { group: processor.generation().name(), current: is_current, ..choice });
    }
    choices
}

/// A generic target stands for several processors, so Enter takes a real one first.
fn rank(choice: &Choice, query: &str) -> Option<u8> {
    let processor = Processor::from_name(&choice.label).filter(|processor| processor.is_known_as(query))?;
    Some(processor.is_generic().into())
}

pub fn view(name: &'static str, target: Target, choose: fn(Target) -> Action, dispatch: &Dispatch) -> Html {
    let processor = target.processor();
    let label = format!("{} · {}", processor.generation().name(), processor.name());
    let mut controls = vec![html! {
        <Menu class="picker" {name} {label} search="Find a processor or a product, such as MI300"
            rank={Rank(rank)} choices={move |()| processors(target, choose)} dispatch={dispatch.clone()} />
    }];
    let mut switch = |names: [&str; 2], on: bool, with: fn(Target, bool) -> Target| {
        controls.push(dispatch.switch(names, on, &|side| choose(with(target, side))));
    };
    if processor.has_both_wave_sizes() {
        switch(["wave32", "wave64"], target.is_wave64(), Target::with_wave64);
    }
    if processor.has_true16() {
        switch(["fake16", "true16"], target.is_true16(), Target::with_true16);
    }
    tag("div", "target", controls)
}
