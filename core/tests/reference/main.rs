//! Tests of the reference. Opcodes and bit positions are from AMD's manuals.

mod details;
mod entries;
mod search;
mod summaries;
mod topics;

use wavebits_core::{Generation, Target};

fn target(mcpu: &str) -> Target {
    Target::new(mcpu, "").unwrap()
}

fn representatives() -> impl Iterator<Item = Target> {
    Generation::all().map(|generation| generation.representative().into())
}
