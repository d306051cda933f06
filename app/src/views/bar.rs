//! The bar across the top: the target, the views, and ways in and out.

use super::dispatch::Dispatch;
use super::elements::{tag, text};
use super::menu::{Choice, Menu};
use super::picker;
use crate::examples::EXAMPLES;
use crate::export::Export;
use crate::platform::{Platform, SavedText};
use crate::settings::{Layout, Settings};
use crate::state::{Action, Scope, Session, View};
use std::rc::Rc;
use wavebits_core::Target;
use wavebits_core::formats::FileType;
use yew::prelude::*;

fn examples(_: &Session) -> Vec<Choice> {
    let examples = EXAMPLES.iter().enumerate();
    examples.map(|(index, example)| Choice::new(example.title, example.mcpu, Action::OpenExample(index))).collect()
}

fn saved_texts(platform: &Platform) -> Vec<Choice> {
    let choice = |text: SavedText| Choice {
        current: text.is_current(),
        deletion: Some(Action::DeleteSaved(text.key())),
        ..Choice::new(text.name(), text.about(), Action::OpenSaved(text.key()))
    };
    platform.saved_texts().into_iter().map(choice).collect()
}

fn exports(session: &Session) -> Vec<Choice> {
    let part = session.scope().map(|scope| match scope {
        Scope::Line(line) if session.document.items_on(line).len() > 1 => "This line",
        Scope::Instruction(_) | Scope::Line(_) => "This instruction",
        Scope::Selection(_) => "The selection",
        Scope::Entry(_) => "This entry's examples",
    });
    let all = if session.view == View::Reference { "Everything in the editor" } else { "Everything" };
    let mut choices = Vec::new();
    for (group, everything) in part.map(|part| (part, false)).into_iter().chain([(all, true)]) {
        for (form, name, sample) in Export::ALL {
            choices.push(Choice { group, ..Choice::new(name, sample, Action::Copy { form, everything }) });
        }
    }
    choices
}

fn files(session: &Session) -> Vec<Choice> {
    let mut choices = vec![Choice::new("Source", session.source_name(), Action::SaveSource)];
    for (title, file_type) in [("Code object", FileType::Linked), ("Relocatable object", FileType::Relocatable)] {
        let choice = Choice::new(title, session.file_name(file_type), Action::Save(file_type));
        choices.extend(session.document.has_assembly().then_some(choice));
    }
    choices.push(Choice::new("Machine code", "raw bytes", Action::Save(FileType::Raw)));
    for (index, (name, _)) in session.files.included.0.iter().enumerate() {
        choices.push(Choice { group: "Included files", ..Choice::new(name, "", Action::SaveIncluded(index)) });
    }
    choices
}

#[derive(Properties, PartialEq)]
struct Props {
    target: Target,
    view: View,
    settings: Rc<Settings>,
    onfiles: Callback<Event>,
    dispatch: Dispatch,
}

/// It is a component so that a key, which changes none of its props, does not draw it again.
#[component]
fn Bar(props: &Props) -> Html {
    let dispatch = &props.dispatch;
    let platform = dispatch.0.platform.clone();
    let is_page = props.settings.layout == Layout::Page;
    let tab = |&(view, _, title): &(View, &str, &str)| {
        dispatch.toggle("quiet", title, view == props.view, Action::Show(view))
    };
    let brand = tag(if is_page { "h1" } else { "p" }, "brand", vec!["wave".into(), text("span", "", "bits")]);
    html! {
        <div class="bar">
            { brand }
            { picker::view("Target", props.target, Action::SetTarget, dispatch) }
            { tag("div", "views", View::ALL.iter().map(tab).collect()) }
            <div class="actions">
                if props.settings.editable {
                    <Menu label="Examples" class="plain" choices={dispatch.lazily(examples)} dispatch={dispatch.clone()} />
                    <Menu label="Your texts" class="plain texts" search="Find a text" choices={move |()| saved_texts(&platform)}
                        dispatch={dispatch.clone()} />
                    <label class="open">{ "Open" }<input class="unseen" type="file" multiple=true onchange={&props.onfiles} /></label>
                }
                <Menu label="Save" class="plain" choices={dispatch.lazily(files)} dispatch={dispatch.clone()} />
                <Menu label="Copy" class="plain" choices={dispatch.lazily(exports)} dispatch={dispatch.clone()} />
                if is_page { <a class="manual" href="manual/index.html">{ "Manual" }</a> }
                { dispatch.button("primary", if is_page { "Share" } else { "Open in wavebits" }, Action::Share) }
            </div>
        </div>
    }
}

pub fn view(session: &Session, dispatch: &Dispatch, onfiles: &Callback<Event>) -> Html {
    let target = session.document.target();
    html! {
        <Bar {target} view={session.view} settings={session.settings.clone()} {onfiles} dispatch={dispatch.clone()} />
    }
}
