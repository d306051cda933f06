//! Reads the element that raised an event.

use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlInputElement};

/// The number in `attribute` of the event's target, or of the nearest element around it that has one.
pub fn closest_number(event: &Event, attribute: &str) -> Option<u32> {
    let element = event.target()?.dyn_into::<Element>().ok()?.closest(&format!("[{attribute}]")).ok()??;
    element.get_attribute(attribute)?.parse().ok()
}

/// What the field that raised `event` holds.
pub fn input_value(event: &Event) -> String {
    event.target().map(|target| target.unchecked_into::<HtmlInputElement>().value()).unwrap_or_default()
}
