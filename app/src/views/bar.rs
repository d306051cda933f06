//! The bar across the top: the target, the views, and ways in and out.

use super::menu::{Choice, Menu};
use super::{Dispatch, picker, tag};
use crate::examples::EXAMPLES;
use crate::platform::Platform;
use crate::session::{Action, Export, Session, View};
use crate::settings::{Layout, Settings};
use std::rc::Rc;
use wavebits_core::Target;
use yew::prelude::*;

fn examples(platform: &Platform) -> Vec<Choice> {
    let mut choices = Vec::new();
    for (index, title) in platform.recent().into_iter().enumerate() {
        choices.push(Choice { group: "Your texts", ..Choice::new(title, "", Action::OpenRecent(index)) });
    }
    let examples = EXAMPLES.iter().enumerate().map(|(index, example)| Choice {
        group: "Examples",
        ..Choice::new(example.title, example.mcpu, Action::OpenExample(index))
    });
    examples.chain(choices).collect()
}

fn exports(has_selection: bool) -> Vec<Choice> {
    let mut choices = Vec::new();
    for (group, everything) in
        [(if has_selection { "The selection" } else { "This instruction" }, false), ("Everything", true)]
    {
        for (form, name, sample) in Export::ALL {
            choices.push(Choice { group, ..Choice::new(name, sample, Action::Copy { form, everything }) });
        }
    }
    choices.push(Choice { group: "Everything", ..Choice::new("Save as a file", "raw bytes", Action::Save) });
    choices
}

#[derive(Properties, PartialEq)]
struct Props {
    target: Target,
    view: View,
    has_selection: bool,
    settings: Rc<Settings>,
    onfiles: Callback<Event>,
    dispatch: Dispatch,
}

/// It is a component so that a key, which changes none of its props, does not draw it again.
#[component]
fn Bar(props: &Props) -> Html {
    let (dispatch, has_selection) = (&props.dispatch, props.has_selection);
    let (platform, is_page) = (dispatch.0.platform.clone(), props.settings.layout == Layout::Page);
    let tab = |&(view, _, title): &(View, &str, &str)| {
        dispatch.toggle("quiet", title, view == props.view, Action::Show(view))
    };
    let brand = tag(if is_page { "h1" } else { "p" }, "brand", vec!["wave".into(), super::text("span", "", "bits")]);
    html! {
        <div class="bar">
            { brand }
            { picker::view("Target", props.target, Action::SetTarget, dispatch) }
            { tag("div", "views", View::ALL.iter().map(tab).collect()) }
            <div class="actions">
                if props.settings.editable {
                    <Menu label="Examples" class="plain" choices={move |()| examples(&platform)} dispatch={dispatch.clone()} />
                    <label class="open">{ "Open" }<input class="unseen" type="file" multiple=true onchange={&props.onfiles} /></label>
                }
                <Menu label="Copy" class="plain" choices={move |()| exports(has_selection)} dispatch={dispatch.clone()} />
                if is_page { <a class="manual" href="manual/index.html">{ "Manual" }</a> }
                { dispatch.button("primary", if is_page { "Share" } else { "Open in wavebits" }, Action::Share) }
            </div>
        </div>
    }
}

pub fn view(session: &Session, dispatch: &Dispatch, onfiles: &Callback<Event>) -> Html {
    let (target, has_selection) = (session.document.target(), session.selection.lines().is_some());
    html! {
        <Bar {target} view={session.view} {has_selection} settings={session.settings.clone()} {onfiles} dispatch={dispatch.clone()} />
    }
}
