//! Answers questions that need no input.

use crate::json::to_js;
use wasm_bindgen::prelude::*;
use wavebits_core::Target;
use wavebits_core::reference::{self, Answer};

/// The ways to do a pattern of lanes.
#[wasm_bindgen(js_name = findLanes)]
pub fn find_lanes(pattern: &str, mcpu: &str, mattr: &str) -> Result<JsValue, String> {
    let target = Target::new(mcpu, mattr).map_err(|error| error.to_string())?;
    wavebits_core::lanes::find(target, pattern).map(|recipes| to_js(&recipes)).map_err(|error| error.to_string())
}

/// The instructions and topics that match some words. An empty `mcpu` stands for every generation.
#[wasm_bindgen(js_name = lookUp)]
pub fn look_up(words: &str, mcpu: &str, mattr: &str, limit: usize) -> Result<JsValue, String> {
    let found = match mcpu {
        "" => reference::look_up_anywhere(words),
        _ => reference::look_up(Target::new(mcpu, mattr).map_err(|error| error.to_string())?, words),
    };
    Ok(to_js(&Answer::new(found, limit)))
}
