//! Plain elements that the views share. Each `html!` adds to the wasm's size, so these are written only once.

use std::rc::Rc;
use wavebits_core::Level;
use yew::prelude::*;

pub fn tag(name: &'static str, class: &'static str, children: Vec<Html>) -> Html {
    html! { <@{name} class={(!class.is_empty()).then_some(class)}>{ for children }</@> }
}

/// As `tag`, with attributes, which the parts of a picture need.
pub fn shape(
    name: &'static str,
    class: &'static str,
    attributes: &[(&'static str, &str)],
    children: Vec<Html>,
) -> Html {
    let mut element = tag(name, class, children);
    if let Html::VTag(element) = &mut element {
        attributes.iter().for_each(|&(key, value)| Rc::make_mut(element).add_attribute(key, value.to_owned()));
    }
    element
}

pub fn text(name: &'static str, class: &'static str, text: &str) -> Html {
    tag(name, class, vec![text.into()])
}

/// Sets the `quoted` parts of a message as code.
pub fn prose(message: &str) -> Html {
    let part = |(index, part): (usize, &str)| if index % 2 == 1 { text("code", "", part) } else { part.into() };
    message.split('`').enumerate().map(part).collect()
}

pub fn phrase(class: &'static str, message: &str) -> Html {
    tag("span", class, vec![prose(message)])
}

/// A `div` whose `head` keeps its elements, and so the focus and any open menu, while the `rest` grows and shrinks. Yew
/// matches children from the last.
pub fn headed(class: &'static str, head: Vec<Html>, rest: Vec<Html>) -> Html {
    tag("div", class, vec![Html::from_iter(head), Html::from_iter(rest)])
}

/// As `tag`, but nothing if it has no children.
pub fn optional(name: &'static str, class: &'static str, children: Vec<Html>) -> Html {
    if children.is_empty() { Html::default() } else { tag(name, class, children) }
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

/// Each value that is not empty, as code with its caption.
pub fn readings(class: &'static str, values: &[(&str, &str)]) -> Html {
    let given = values.iter().filter(|(_, value)| !value.is_empty());
    tag("div", class, given.map(|(name, value)| reading(name, code(value))).collect())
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

/// The terms for those of `values` that are not empty, as code.
pub fn code_terms<const N: usize>(values: [(&str, String); N]) -> Vec<(&str, Html)> {
    values.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| (name, code(&value))).collect()
}

pub fn row(cells: Vec<Html>) -> Html {
    tag("tr", "", cells)
}

pub fn table(class: &'static str, headings: &[&str], rows: Vec<Html>) -> Html {
    let head = row(headings.iter().map(|heading| text("th", "", heading)).collect());
    tag("table", class, vec![tag("thead", "", vec![head]), tag("tbody", "", rows)])
}

/// A remark in a box, with `more` under it.
pub fn note(level: Level, message: &str, more: Html) -> Html {
    let class = match level {
        Level::Error => "note error",
        Level::Warning => "note warning",
        _ => "note",
    };
    tag("div", class, vec![text("b", "", level.name()), ": ".into(), prose(message), more])
}
