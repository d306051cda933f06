//! Lets the page start before all of its code has arrived.
//!
//! The build moves every function and constant that is reached only through [`run`] into a second part of the wasm,
//! which the page fetches once it works. Widgets and the API start with all of the code.

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use wasm_bindgen::prelude::*;

static IS_MISSING: AtomicBool = AtomicBool::new(false);

/// `xtask/src/wasm/deferred.rs` knows the copies of `enter` by their use of this. It is mutable, since the compiler
/// merges equal constants.
static ENTRANCE: AtomicBool = AtomicBool::new(false);

/// Says whether the second part is still to come.
#[wasm_bindgen(js_name = setSecondPartMissing)]
pub fn set_missing(is_missing: bool) {
    IS_MISSING.store(is_missing, Relaxed);
}

pub fn is_missing() -> bool {
    IS_MISSING.load(Relaxed)
}

/// Does `work`, unless the second part is still to come. `Session::catch_up` does what was then left undone.
pub fn run<T>(work: impl FnOnce() -> T) -> Option<T> {
    (!is_missing()).then(|| enter(work))
}

#[inline(never)]
fn enter<T>(work: impl FnOnce() -> T) -> T {
    black_box(&ENTRANCE);
    work()
}
