//! The Run pane: one wave, step by step.

mod access;
mod controls;
mod launch;
mod memory;
mod pane;
mod registers;
mod sheet;
mod step;

use super::dispatch::Dispatch;
use super::elements::{paragraph, tag};
use crate::settings::Layout;
use crate::state::{Action, InputKey, Run, RunAction, RunTopic, Session};
use pane::Pane;
use yew::prelude::*;

impl Pane<'_> {
    fn topic(&self, topic: RunTopic, run: Option<&Run>) -> Html {
        let draw = match topic {
            RunTopic::Launch => return self.launch(),
            RunTopic::Step => Self::step,
            RunTopic::Registers => Self::registers,
            RunTopic::Memory => Self::memory,
        };
        let content = run.filter(|run| run.aim.is_none()).map(|run| draw(self, run));
        html! { <Held key={topic as usize} {content} /> }
    }
}

#[derive(Properties, PartialEq)]
struct HeldProps {
    content: Option<Html>,
}

/// Keeps its last content while the wave runs or a line is half typed, so that the pane does not flicker.
struct Held(Html);

impl Component for Held {
    type Message = ();
    type Properties = HeldProps;

    fn create(ctx: &Context<Self>) -> Self {
        Self(ctx.props().content.clone().unwrap_or_default())
    }

    fn changed(&mut self, ctx: &Context<Self>, _: &HeldProps) -> bool {
        self.0 = ctx.props().content.clone().unwrap_or_else(|| self.0.clone());
        true
    }

    fn view(&self, ctx: &Context<Self>) -> Html {
        tag("div", if ctx.props().content.is_some() { "topic" } else { "topic stale" }, vec![self.0.clone()])
    }
}

/// All that a runnable figure's `panels` may name.
pub fn panel_names() -> Vec<&'static str> {
    ["source", "set", "meaning"].into_iter().chain(RunTopic::ALL.iter().map(|topic| topic.1)).collect()
}

pub fn view(session: &Session, dispatch: &Dispatch) -> Html {
    let runs = &session.runs;
    if runs.is_fresh && runs.launched.is_none() {
        return paragraph(
            "empty",
            "Type an instruction such as `v_mul_u32_u24 v1, v0, v0`, to see what it does in each lane.",
        );
    }
    let pane = Pane { session, dispatch };
    let is_figure = session.settings.layout == Layout::Figure;
    let shows = |panel| !is_figure || session.settings.shows(panel);
    let set = shows("set")
        .then(|| pane.input("set", "Set", InputKey::Set, "Starting values, such as s0=5 v1=f32:lane exec=0xff"));
    let tab = |&(topic, _, title): &(RunTopic, &str, &str)| {
        dispatch.toggle("", title, topic == runs.topic, Action::Run(RunAction::Show(topic)))
    };
    let tabs = tag("span", "switch topics", RunTopic::ALL.iter().map(tab).collect());
    let tabs = (!is_figure).then(|| tag("div", "spread", vec![tabs, pane.formats()]));
    let topics = RunTopic::ALL.iter().filter(|topic| if is_figure { shows(topic.1) } else { topic.0 == runs.topic });
    let topics = tag("div", "topic", topics.map(|topic| pane.topic(topic.0, runs.run())).collect());
    tag("div", "run", vec![pane.controls(), set.unwrap_or_default(), tabs.unwrap_or_default(), pane.remarks(), topics])
}
