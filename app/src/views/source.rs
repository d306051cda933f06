//! The editor, with the strips above and below it that say how its text was read.

use super::dispatch::Dispatch;
use super::elements::{optional, phrase, tag, text};
use super::forms::Forms;
use super::menu::{Choice, labelled};
use super::status;
use crate::settings::Layout;
use crate::state::{Action, Session, View};
use crate::wording::count;
use wavebits_core::code::Shape;
use web_sys::Node;
use yew::prelude::*;

/// The file, and the choice of its targets and kernels.
fn file(session: &Session, dispatch: &Dispatch) -> Html {
    let files = &session.files;
    let mut parts = Vec::new();
    if !files.name.is_empty() {
        parts.push(text("b", "", &files.name));
    }
    if !files.included.0.is_empty() {
        parts.push(text("span", "muted", &format!("with {}", count(files.included.0.len(), "other file"))));
    }
    if let Some(object) = files.objects.get(files.chosen).filter(|_| files.objects.len() > 1) {
        parts.push(labelled("Code for", object.title(), "", dispatch.lazily(objects), dispatch));
    }
    let document = &session.document;
    let array = document.options().array.clone();
    if document.shape() == Shape::Array && (array.is_some() || document.symbols().len() > 1) {
        parts.push(labelled("Array", array.unwrap_or("All".into()), "", dispatch.lazily(arrays), dispatch));
    }
    if let Some(kernel) = session.kernel().or(session.kernels.first()) {
        parts.push(labelled("Kernel", kernel.1.clone(), "Find a kernel", dispatch.lazily(kernels), dispatch));
    }
    optional("div", "strip file", parts)
}

fn objects(session: &Session) -> Vec<Choice> {
    let mut choices = Vec::new();
    for (index, object) in session.files.objects.iter().enumerate() {
        let generation = object.target().map_or("", |target| target.processor().generation().name());
        let choice = Choice::new(object.title(), generation, Action::ChooseObject(index));
        choices.push(Choice { current: index == session.files.chosen, ..choice });
    }
    choices
}

fn arrays(session: &Session) -> Vec<Choice> {
    let chosen = session.document.options().array.as_ref();
    let mut choices = vec![Choice { current: chosen.is_none(), ..Choice::new("All", "", Action::ChooseArray(None)) }];
    for array in session.document.arrays() {
        let choice =
            Choice::new(&array.name, array.target.processor().name(), Action::ChooseArray(Some(array.clone())));
        choices.push(Choice { current: chosen == Some(&array.name), ..choice });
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

/// What was assumed, each with the other readings.
fn assumptions(session: &Session, dispatch: &Dispatch) -> Html {
    let mut strips = Vec::new();
    if session.document.options().target.is_some() {
        let message = text("span", "", "Your target overrides the one that the text names.");
        strips.push(dispatch.offer("strip assumed", message, "Use the text's", Action::ReleaseTarget));
    }
    for assumption in session.document.assumptions() {
        let mut parts = vec![phrase("", &assumption.message)];
        parts.extend(
            assumption.others.into_iter().map(|(label, other)| dispatch.button("small", &label, Action::Reread(other))),
        );
        strips.push(tag("div", "strip assumed", parts));
    }
    tag("div", "", strips)
}

pub fn view(session: &Session, dispatch: &Dispatch, editor: Node) -> Html {
    let settings = &session.settings;
    let document = &session.document;
    let holds_bytes = document.shape() != Shape::Assembly;
    let class = match session.view {
        _ if holds_bytes => "editor machine-code",
        View::Run => "editor running",
        _ => "editor",
    };
    let editor = tag("div", class, vec![Html::VRef(editor)]);
    let editing = tag("div", "editing", vec![editor, html! { <Forms dispatch={dispatch.clone()} /> }]);
    if settings.layout != Layout::Figure {
        return tag(
            "div",
            "source",
            vec![file(session, dispatch), editing, assumptions(session, dispatch), status::view(session, dispatch)],
        );
    }
    // A single line is not shown, since the inspector's heading repeats it.
    let is_listing = document.item_count() > 1 && settings.shows("source");
    // Only the editor shows the errors of the lines that are not inspected.
    let has_error = document.line_count() > 1 && document.totals().errors > 0;
    tag("div", if settings.editable || is_listing || has_error { "source" } else { "source absent" }, vec![editing])
}
