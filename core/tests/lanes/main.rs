//! Lanes, bytes and matrices. Expected values are the tables, formulas and examples of AMD's manuals.

mod figures;
mod matrices;
mod parts;
mod permutations;
mod search;

use std::sync::Arc;
use wavebits_core::document::Document;
use wavebits_core::explain::lanes::Lanes;
use wavebits_core::{Instruction, Target};

/// A processor, and perhaps an `-mattr` after a blank.
fn target(name: &str) -> Target {
    let (mcpu, mattr) = name.split_once(' ').unwrap_or((name, ""));
    Target::new(mcpu, mattr).unwrap()
}

#[track_caller]
fn document(name: &str, text: &str) -> Document {
    let document = Document::new(text, target(name).into());
    assert_eq!(document.totals().errors, 0, "{name}: {text}: {:?}", document.problems().next());
    document
}

#[track_caller]
fn instruction(name: &str, text: &str) -> Instruction {
    document(name, text).item(0).unwrap().instruction().unwrap()
}

/// The figures of the last instruction.
#[track_caller]
fn lanes(name: &str, text: &str) -> Arc<Lanes> {
    let document = document(name, text);
    document.explain(document.item_count() - 1).unwrap().lanes.unwrap_or_else(|| panic!("`{text}` has no figure"))
}

/// The lanes that the last table of a figure shows, or the marks in their place.
#[track_caller]
fn table(name: &str, text: &str) -> Vec<String> {
    lanes(name, text).grids(u64::MAX).pop().unwrap().cells.into_iter().map(|cell| cell.text).collect()
}
