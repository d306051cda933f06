//! Explains the instruction at the cursor.

mod bits;
mod generations;
mod meaning;
mod panels;
mod props;
mod waits;
mod words;

use super::dispatch::Dispatch;
use super::elements::{note, panel, paragraph, tag, text};
use super::events::closest_number;
use crate::deferred;
use crate::part::Part;
use crate::settings::Layout;
use crate::state::{Action, Inspected, Lookup, Section, Session};
use crate::wording::{fix_label, help};
use props::{Draw, InspectorProps};
use wavebits_core::Diagnostic;
use wavebits_core::explain::text_across;
use wavebits_core::reference::Group;
use yew::prelude::*;

fn pointed_at(event: &Event) -> Option<Action> {
    Some(Action::Point(closest_number(event, "data-link").map(Part::from_number)))
}

/// What stands above the panels, each with its name for `Settings::panels`. What changes height most comes last, so
/// that the bits stay under the pointer while they are flipped.
const FIGURE: [(&str, Draw); 8] = [
    ("text", InspectorProps::heading),
    ("bits", InspectorProps::diagram),
    ("hex", InspectorProps::hex),
    ("glance", InspectorProps::glance),
    ("notes", InspectorProps::notes),
    ("wave", words::wave_of_subject),
    ("lanes", panels::lanes),
    ("fields", InspectorProps::fields),
];

/// All that a widget's `panels` may name.
pub fn panel_names() -> Vec<&'static str> {
    ["source"].into_iter().chain(FIGURE.iter().chain(panels::ALL).map(|panel| panel.0)).collect()
}

#[component]
fn Inspector(props: &InspectorProps) -> Html {
    let draw = |&(name, draw): &(&str, Draw)| if props.settings.shows(name) { draw(props) } else { Html::default() };
    let dispatch = &props.dispatch;
    html! {
        <div class="inspector" onpointerover={dispatch.maybe(|event: &PointerEvent| pointed_at(event))}
            onfocusin={dispatch.maybe(|event: &FocusEvent| pointed_at(event))}
            onpointerleave={dispatch.maybe(|_| Some(Action::Point(None)))}
            onfocusout={dispatch.maybe(|_| Some(Action::Point(None)))}>
            { for FIGURE.iter().map(draw) }
            { tag("div", "panels", panels::ALL.iter().map(draw).collect()) }
        </div>
    }
}

fn fault(session: &Session, problems: &[Diagnostic], dispatch: &Dispatch) -> Html {
    let line = session.line();
    let source = session.document.line(session.line());
    let shown: String = source.trim().chars().take(300).collect();
    let mut parts =
        vec![tag("div", "heading", vec![text("p", "instruction", &shown), text("p", "tag error", "no bytes")])];
    for (index, problem) in problems.iter().enumerate().take(5) {
        let fix = problem.fix.as_ref().filter(|_| session.can_edit());
        let fix =
            fix.map(|fix| dispatch.button("small", &fix_label(source, fix), Action::Fix { line, problem: index }));
        let more = vec![paragraph("help", &help(problem)), fix.unwrap_or_default()];
        parts.push(note(problem.level, &problem.message, tag("div", "", more)));
    }
    let target = session.document.target();
    let statement = session.document.statement_on(line).and_then(|span| source.get(span));
    let name =
        statement.and_then(|text| text.split_whitespace().next()).filter(|_| session.settings.layout != Layout::Figure);
    parts.extend(name.map(|name| {
        let lookup = Lookup { query: name.into(), ..Lookup::default() };
        let mut links = vec![dispatch.button("link", "Look it up", Action::Look(lookup))];
        if let Some(group) = problems.first().and_then(|problem| Group::for_problem(problem.kind, name)) {
            let lookup = Lookup { section: Section::Topics, entry: group.slug().into(), ..Lookup::default() };
            links.extend([" · ".into(), dispatch.button("link", group.title(), Action::Look(lookup))]);
        }
        tag("p", "", links)
    }));
    let elsewhere = text_across(target, statement.unwrap_or_default());
    if elsewhere.iter().any(|row| row.status.is_some()) {
        parts.push(panel("panel generations", "Other generations", vec![generations::rows(&elsewhere, target)]));
    }
    tag("div", "inspector", parts)
}

pub fn view(session: &Session, dispatch: &Dispatch) -> Html {
    let content = match &session.inspected {
        Inspected::Subject(subject) | Inspected::Held(subject) => html! {
            <Inspector subject={subject.clone()} pointed={session.pointed()} switches={session.switches}
                waits={waits::rows(session)} settings={session.settings.clone()}
                has_all_code={!deferred::is_missing()} dispatch={dispatch.clone()} />
        },
        Inspected::Wave(wave) => tag("div", "inspector", vec![words::wave(wave, &|it| it.name.as_str().into())]),
        Inspected::Fault(problems) => fault(session, problems, dispatch),
        Inspected::Nothing if session.document.word_kind().is_some() => {
            paragraph("empty", "Type or paste its dwords in hex, lowest first, to see their fields.")
        }
        Inspected::Nothing => {
            let hint = "Type an instruction such as `v_add_f32 v0, 1.5, v1`, or paste machine code, to see its bits.";
            paragraph("empty", hint)
        }
    };
    let held =
        if session.is_holding() { text("p", "held", "The last instruction that assembled") } else { Html::default() };
    tag("div", "", vec![held, content])
}
