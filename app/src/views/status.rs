//! The line under the editor: the shape, the base address, the editor's buttons, the problems and the size.

use super::dispatch::Dispatch;
use super::elements::tag;
use super::events::input_value;
use super::menu::{Choice, Menu, labelled};
use crate::state::{Action, CheckAction, Session};
use crate::wording::count;
use wavebits_core::Level;
use wavebits_core::code::{Shape, WordKind};
use wavebits_core::document::Totals;
use yew::prelude::*;

fn shapes(session: &Session) -> Vec<Choice> {
    let document = &session.document;
    let detect = Choice::new("Detect", document.detected_shape().title(), Action::ReadAs(None));
    let is_chosen = |shape| document.word_kind().is_none() && document.options().shape == shape;
    let mut choices = vec![Choice { current: is_chosen(None), ..detect }];
    for shape in Shape::all() {
        let choice = Choice::new(shape.title(), "", Action::ReadAs(Some(shape)));
        choices.push(Choice { current: is_chosen(Some(shape)), ..choice });
    }
    for kind in WordKind::all().filter(|kind| kind.is_on(document.target().processor())) {
        let group = if kind.is_register() { "Hardware registers" } else { "Descriptors" };
        let choice = Choice::new(kind.title(), "", Action::ReadWords(kind));
        choices.push(Choice { group, current: document.word_kind() == Some(kind), ..choice });
    }
    choices
}

/// The size of the selection, or else of everything, by format.
fn breakdown(session: &Session) -> Vec<Choice> {
    let items = session.selected_items().unwrap_or(0..session.document.item_count());
    let mut shares = Vec::new();
    for share in session.document.size_breakdown(items).parts {
        shares.push(Choice::fact(format!("{} × {}", share.count, share.what), count(share.bytes, "byte")));
    }
    shares
}

/// Buttons for undo and redo, since a phone has no Ctrl+Z.
pub fn history(dispatch: &Dispatch) -> Vec<Html> {
    let button = |label, again| dispatch.button("quiet small", label, Action::Undo { again });
    vec![button("Undo", false), button("Redo", true)]
}

#[derive(Properties, PartialEq)]
struct Props {
    shape: Shape,
    kind: Option<WordKind>,
    base: String,
    editable: bool,
    /// The line of the last branch that was followed.
    back: Option<usize>,
    totals: Totals,
    /// The errors and the warnings of `check`.
    findings: [usize; 2],
    selected_bytes: Option<usize>,
    /// Whether the figures are those of an earlier text, and if so whether the reading was cancelled.
    backlog: Option<bool>,
    dispatch: Dispatch,
}

/// It is a component so that it is drawn only when a figure changes, and not at every key.
#[component]
fn Status(props: &Props) -> Html {
    let dispatch = &props.dispatch;
    let totals = props.totals;
    let title = props.kind.map_or(props.shape.title().into(), WordKind::title);
    let shape = labelled("Read as", title, "", dispatch.lazily(shapes), dispatch);
    let oninput = dispatch.maybe(|event: &InputEvent| Some(Action::SetBase(input_value(event))));
    let base = html! {
        <label>{ "Base" }<input class="mono" placeholder="0x0" spellcheck="false" value={props.base.clone()} {oninput} /></label>
    };
    let back = props.back.map(|line| dispatch.button("small", &format!("Back to line {}", line + 1), Action::Back));
    let problems = match (totals.errors, totals.warnings) {
        _ if props.backlog.is_some() => Html::default(),
        (0, 0) => Html::default(),
        (0, warnings) => dispatch.button("quiet small warning", &count(warnings, "warning"), Action::NextProblem),
        (errors, _) => dispatch.button("quiet small error", &count(errors, "error"), Action::NextProblem),
    };
    let list = |class, number| dispatch.button(class, &count(number, "finding"), Action::Check(CheckAction::List));
    let findings = match props.findings {
        _ if props.backlog.is_some() => Html::default(),
        [0, 0] => Html::default(),
        [0, warnings] => list("quiet small warning", warnings),
        [errors, warnings] => list("quiet small error", errors + warnings),
    };
    let label = match props.selected_bytes {
        _ if props.backlog == Some(true) => "Not assembled".into(),
        _ if props.backlog.is_some() => "Assembling…".into(),
        Some(bytes) => format!("Selected: {}", count(bytes, "byte")),
        None => format!("{} · {}", count(totals.instructions, "instruction"), count(totals.bytes, "byte")),
    };
    let total =
        html! { <Menu class="total plain" {label} choices={dispatch.lazily(breakdown)} dispatch={dispatch.clone()} /> };
    let mut tools = if props.editable { history(dispatch) } else { Vec::new() };
    tools.push(dispatch.button("quiet small", "Find", Action::Find));
    tools.push(dispatch.button("quiet small", "Go to", Action::AskForPlace));
    tools.push(back.unwrap_or_default());
    let rows = vec![tag("div", "tools", tools), problems, findings, total, tag("div", "reading", vec![shape, base])];
    tag("div", "strip status", rows)
}

pub fn view(session: &Session, dispatch: &Dispatch) -> Html {
    let document = &session.document;
    html! {
        <Status shape={document.shape()} kind={document.word_kind()} base={session.base.clone()} editable={session.settings.editable} back={session.trail.last().map(|place| place.0)}
            totals={document.totals()} findings={[Level::Error, Level::Warning].map(|level| session.findings.count(level))} selected_bytes={session.selected_bytes}
            backlog={session.backlog.as_ref().map(|backlog| backlog.is_cancelled)} dispatch={dispatch.clone()} />
    }
}
