//! Whole kernels: flow, live registers, names, occupancy and differences.

#[cfg(feature = "llvm-tests")]
mod compiled;
mod diff;
mod flow;
#[cfg(feature = "llvm-tests")]
mod live_ins;
mod liveness;
mod occupancy;
mod scale;
#[cfg(feature = "llvm-tests")]
#[allow(dead_code)]
#[path = "../output/tools.rs"]
mod tools;

use wavebits_core::Target;
use wavebits_core::analysis::{Analysis, Launch};
use wavebits_core::document::Document;

/// `|` stands for a line end, except in what a tool has printed.
#[track_caller]
fn document(mcpu: &str, source: &str) -> Document {
    let (mcpu, mattr) = mcpu.split_once(' ').unwrap_or((mcpu, ""));
    let document = Document::new(
        if source.contains('\t') { source.into() } else { source.replace(" | ", "\n") },
        Target::new(mcpu, mattr).unwrap().into(),
    );
    assert_eq!(document.missing_code(), None);
    document
}

fn all(document: &Document) -> Vec<Analysis> {
    document.functions().iter().map(|function| document.analyze(function, Launch::default())).collect()
}

#[track_caller]
fn analyze(mcpu: &str, source: &str) -> Analysis {
    all(&document(mcpu, source)).remove(0)
}
