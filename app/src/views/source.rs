//! The editor, with the strips above and below it that say how its text was read.

use super::menu::{Choice, Menu};
use super::{Dispatch, count, input_value, prose, tag, text};
use crate::session::{Action, Session};
use crate::settings::Layout;
use wavebits_core::assist;
use wavebits_core::import::Shape;
use web_sys::Node;
use yew::prelude::*;

fn menu(
    name: &'static str,
    label: String,
    search: &'static str,
    choices: Callback<(), Vec<Choice>>,
    dispatch: &Dispatch,
) -> Html {
    let menu = html! { <Menu {name} {label} {search} {choices} dispatch={dispatch.clone()} /> };
    tag("div", "labelled", vec![text("span", "muted", name), menu])
}

/// The file, and the choice of its targets and kernels.
fn file(session: &Session, dispatch: &Dispatch) -> Html {
    let (files, mut parts) = (&session.files, Vec::new());
    if !files.name.is_empty() {
        parts.push(text("b", "", &files.name));
    }
    if !files.included.0.is_empty() {
        parts.push(text("span", "muted", &format!("with {}", count(files.included.0.len(), "other file"))));
    }
    if let Some(object) = files.objects.get(files.chosen).filter(|_| files.objects.len() > 1) {
        parts.push(menu("Code for", object.name().into(), "", dispatch.lazily(objects), dispatch));
    }
    if let Some(kernel) = session.kernel().or(session.kernels.first()) {
        parts.push(menu("Kernel", kernel.1.clone(), "Find a kernel", dispatch.lazily(kernels), dispatch));
    }
    if parts.is_empty() { Html::default() } else { tag("div", "strip file", parts) }
}

fn objects(session: &Session) -> Vec<Choice> {
    let mut choices = Vec::new();
    for (index, object) in session.files.objects.iter().enumerate() {
        let generation = object.target().map_or("", |target| target.processor().generation().name());
        let choice = Choice::new(object.name(), generation, Action::ChooseObject(index));
        choices.push(Choice { current: index == session.files.chosen, ..choice });
    }
    choices
}

fn kernels(session: &Session) -> Vec<Choice> {
    let choice = |kernel: &(usize, String)| Choice {
        current: session.kernel() == Some(kernel),
        ..Choice::new(&kernel.1, "", Action::GoTo(kernel.0))
    };
    session.kernels.iter().map(choice).collect()
}

fn shapes(session: &Session) -> Vec<Choice> {
    let document = &session.document;
    let detect = Choice::new("Detect", document.detected_shape().title(), Action::ReadAs(None));
    let mut choices = vec![Choice { current: document.options().shape.is_none(), ..detect }];
    for shape in Shape::all() {
        let choice = Choice::new(shape.title(), "", Action::ReadAs(Some(shape)));
        choices.push(Choice { current: document.options().shape == Some(shape), ..choice });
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

/// The operand forms of the instruction that is being typed.
fn forms(session: &Session) -> Option<Html> {
    let line = Some(session.line()).filter(|_| session.typing && session.settings.layout != Layout::Figure)?;
    let (_, statement, at) = session.statement_at(line, session.selection.head.1)?;
    let (forms, mut rows) = (assist::forms(session.target_on(line), statement, at), Vec::new());
    for form in forms.iter().take(3) {
        let (active, all) = (form.active.clone().unwrap_or(0..0), form.text.as_str());
        rows.push(tag(
            "p",
            "",
            vec![all[..active.start].into(), text("b", "", &all[active.clone()]), all[active.end..].into()],
        ));
    }
    rows.insert(0, tag("p", "hint", vec![prose(&forms.first()?.hint)]));
    Some(tag("div", "forms", rows))
}

/// What was assumed, each with the other readings.
fn assumptions(session: &Session, dispatch: &Dispatch) -> Html {
    let mut strips = Vec::new();
    if session.document.options().target.is_some() {
        let message = text("span", "", "Your target overrides the one that the text names.");
        strips.push(tag(
            "div",
            "strip assumed",
            vec![message, dispatch.button("small", "Use the text's", Action::ReleaseTarget)],
        ));
    }
    for assumption in session.document.assumptions() {
        let mut parts = vec![tag("span", "", vec![prose(&assumption.message)])];
        parts.extend(
            assumption.others.into_iter().map(|(label, other)| dispatch.button("small", &label, Action::Reread(other))),
        );
        strips.push(tag("div", "strip assumed", parts));
    }
    tag("div", "", strips)
}

fn status(session: &Session, dispatch: &Dispatch) -> Html {
    let (document, totals) = (&session.document, session.document.totals());
    let value = session.base.clone();
    let oninput = dispatch.maybe(|event: &InputEvent| Some(Action::SetBase(input_value(event))));
    let problems = match (totals.errors, totals.warnings) {
        (0, 0) => Html::default(),
        (0, warnings) => dispatch.button("quiet small warning", &count(warnings, "warning"), Action::NextProblem),
        (errors, _) => dispatch.button("quiet small error", &count(errors, "error"), Action::NextProblem),
    };
    let back =
        session.trail.last().map(|line| dispatch.button("small", &format!("Back to line {}", line + 1), Action::Back));
    let label = match session.selected_items() {
        Some(items) => {
            let ends = items.clone().last().and_then(|last| document.item(items.start).zip(document.item(last)));
            let bytes = ends.map_or(0, |(first, last)| {
                last.address().saturating_sub(first.address()) as usize + last.bytes().len()
            });
            format!("Selected: {}", count(bytes, "byte"))
        }
        None => format!("{} · {}", count(totals.instructions, "instruction"), count(totals.bytes, "byte")),
    };
    let total =
        html! { <Menu class="total plain" {label} choices={dispatch.lazily(breakdown)} dispatch={dispatch.clone()} /> };
    let base = html! {
        <label>{ "Base" }<input class="mono" placeholder="0x0" spellcheck="false" {value} {oninput} /></label>
    };
    let shape = menu("Read as", document.shape().title().into(), "", dispatch.lazily(shapes), dispatch);
    tag("div", "strip status", vec![shape, base, back.unwrap_or_default(), problems, total])
}

pub fn view(session: &Session, dispatch: &Dispatch, editor: Node) -> Html {
    let (settings, document) = (&session.settings, &session.document);
    let holds_bytes = document.shape() != Shape::Assembly;
    let editor = tag("div", if holds_bytes { "editor machine-code" } else { "editor" }, vec![Html::VRef(editor)]);
    let editing = tag("div", "editing", vec![editor, forms(session).unwrap_or_default()]);
    if settings.layout != Layout::Figure {
        return tag(
            "div",
            "source",
            vec![file(session, dispatch), editing, assumptions(session, dispatch), status(session, dispatch)],
        );
    }
    // The inspector's heading says all that one line would.
    let is_needed = settings.editable || document.item_count() > 1;
    tag(
        "div",
        if is_needed && settings.shows("source") || settings.editable { "source" } else { "source absent" },
        vec![editing],
    )
}
