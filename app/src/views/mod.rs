//! Draws the session. Views emit no `style`, touch no global id, URL or storage, and know no instruction set.

pub mod bar;
pub mod compare;
pub mod diagram;
mod forms;
pub mod inspector;
mod menu;
mod picker;
pub mod reference;
pub mod shortcuts;
pub mod source;
pub mod status;
mod tsflags;

use crate::controller::Controller;
use crate::session::{Action, Session};
use crate::wording::level_name;
use menu::Choice;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use wavebits_core::Level;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

/// Sends what the user does to the session.
#[derive(Clone)]
pub struct Dispatch(pub Rc<Controller>);

impl PartialEq for Dispatch {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Dispatch {
    pub fn send(&self, action: Action) {
        self.0.run(action);
    }

    pub fn click(&self, action: Action) -> Callback<MouseEvent> {
        let this = self.clone();
        Callback::from(move |_| this.send(action.clone()))
    }

    pub fn maybe<E: 'static>(&self, action: fn(&E) -> Option<Action>) -> Callback<E> {
        let this = self.clone();
        Callback::from(move |event| action(&event).into_iter().for_each(|action| this.send(action)))
    }

    /// A menu's choices, which are listed only when it opens.
    pub fn lazily(&self, choices: fn(&Session) -> Vec<Choice>) -> Callback<(), Vec<Choice>> {
        let this = self.clone();
        Callback::from(move |()| choices(&this.0.session.borrow()))
    }

    pub fn button(&self, class: &'static str, label: &str, action: Action) -> Html {
        html! { <button {class} onclick={self.click(action)}>{ label }</button> }
    }

    /// A button that is on or off.
    pub fn toggle(&self, class: &'static str, label: &str, on: bool, action: Action) -> Html {
        html! { <button {class} aria-pressed={if on { "true" } else { "false" }} onclick={self.click(action)}>{ label }</button> }
    }
}

/// The number in `attribute` of the event's target, or of the nearest element around it that has one.
pub fn closest_number(event: &Event, attribute: &str) -> Option<u32> {
    let element = event.target()?.dyn_into::<Element>().ok()?.closest(&format!("[{attribute}]")).ok()??;
    element.get_attribute(attribute)?.parse().ok()
}

/// What the field that raised `event` holds.
pub fn input_value(event: &Event) -> String {
    event.target().map(|target| target.unchecked_into::<HtmlInputElement>().value()).unwrap_or_default()
}

// Every `html!` compiles to a good deal of code, so the plainest elements are made here, once.

pub fn tag(name: &'static str, class: &'static str, children: Vec<Html>) -> Html {
    html! { <@{name} class={(!class.is_empty()).then_some(class)}>{ for children }</@> }
}

pub fn text(name: &'static str, class: &'static str, text: &str) -> Html {
    tag(name, class, vec![text.into()])
}

/// Sets the `quoted` parts of a message as code.
pub fn prose(message: &str) -> Html {
    let part = |(index, part): (usize, &str)| if index % 2 == 1 { text("code", "", part) } else { part.into() };
    message.split('`').enumerate().map(part).collect()
}

pub fn paragraph(class: &'static str, message: &str) -> Html {
    if message.is_empty() { Html::default() } else { tag("p", class, vec![prose(message)]) }
}

pub fn code(value: &str) -> Html {
    text("code", "", value)
}

/// A value with a caption before it.
pub fn reading(name: &str, value: Html) -> Html {
    tag("p", "", vec![text("span", "caption", name), value])
}

pub fn panel(class: &'static str, title: &str, mut parts: Vec<Html>) -> Html {
    parts.insert(0, text("h2", "", title));
    tag("div", class, parts)
}

/// Names, each beside what it is or means.
pub fn terms(class: &'static str, terms: Vec<(&str, Html)>) -> Html {
    let mut children = Vec::new();
    for (name, value) in terms {
        children.extend([text("dt", "", name), tag("dd", "", vec![value])]);
    }
    tag("dl", class, children)
}

pub fn table(class: &'static str, headings: &[&str], rows: Vec<Html>) -> Html {
    let head = tag("tr", "", headings.iter().map(|heading| text("th", "", heading)).collect());
    tag("table", class, vec![tag("thead", "", vec![head]), tag("tbody", "", rows)])
}

/// A remark in a box, with `more` under it.
pub fn note(level: Level, message: &str, more: Html) -> Html {
    let class = match level {
        Level::Error => "note error",
        Level::Warning => "note warning",
        _ => "note",
    };
    tag("div", class, vec![text("b", "", level_name(level)), ": ".into(), prose(message), more])
}
