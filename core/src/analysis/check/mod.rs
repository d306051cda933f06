//! Finds missing waits, hazards and other faults. [`Document::check`](crate::document::Document::check) is the way in.
//!
//! `core/tables` holds the rules: `classes.txt` sorts instructions, `counters.txt` says what each access holds until which
//! wait, and `hazards.txt` lists the pairs that need something between them. Each check carries a state through the flow
//! graph. After a finding it goes on as if the fix were there, so that one fault gives one finding.

mod allocation;
mod body;
mod classify;
mod counter;
mod cure;
mod flow;
mod forwarding;
mod hazards;
mod history;
mod kind;
mod paths;
mod rules;
mod scoreboard;
mod slack;
mod table;
mod timeline;
mod unwritten;
mod waits;

pub(crate) use cure::Fix;
pub use kind::FindingKind;
pub use rules::{Counted, Hazard};
pub use timeline::Relation;

use super::Function;
use super::graph::Graph;
use crate::code::Image;
use crate::pace;
use crate::sorting::CompactSort;
use crate::syntax::Level;
use alloc::{string::String, sync::Arc, vec::Vec};
use body::Body;

/// A fault. Its places are bytes of the image.
pub(crate) struct Finding {
    pub kind: FindingKind,
    pub level: Level,
    /// Which of its kind it is. For a hazard, that is the name of its row.
    pub rule: &'static str,
    pub offset: usize,
    /// The producer, the access or the descriptor.
    pub other: Option<usize>,
    pub message: String,
    pub help: Option<String>,
    pub fix: Option<Fix>,
}

impl Finding {
    fn new(kind: FindingKind, level: Level, offset: usize, message: String) -> Self {
        Self { kind, level, rule: "", offset, other: None, message, help: None, fix: None }
    }
}

/// A finding, after the name of its function.
pub(crate) type InFunction = (Arc<str>, Finding);

/// The findings of some functions. `gaps` are the offsets before which some code is missing.
pub(crate) async fn check(image: &Image, functions: &[Function], gaps: &[usize]) -> Vec<InFunction> {
    let mut gaps = Vec::from(gaps);
    gaps.compact_sort();
    let mut all = Vec::new();
    for function in functions {
        pace::pause().await;
        let name = Arc::<str>::from(&*function.name);
        all.extend(check_function(image, function, &gaps).await.into_iter().map(|finding| (name.clone(), finding)));
    }
    all
}

async fn check_function(image: &Image, function: &Function, gaps: &[usize]) -> Vec<Finding> {
    let graph = Graph::new(image, function).await;
    let mut body = Body::new(function, &graph).await;
    let own_gaps = gaps[gaps.partition_point(|&gap| gap < function.bytes.start)..].iter();
    for step in own_gaps.take_while(|&&gap| gap < function.bytes.end).filter_map(|&gap| graph.steps.at(gap)) {
        body.ops[step].follows_gap = true;
    }
    let mut findings = Vec::new();
    let timing = [waits::check(&body).await, hazards::check(&mut body).await];
    if timing.iter().any(Option::is_none) {
        let message = "this function's branches are too tangled to follow, so waits or hazards were not checked";
        findings.push(Finding {
            rule: "tangled",
            ..Finding::new(FindingKind::Flow, Level::Warning, body.offset(0), message.into())
        });
    }
    findings.extend(timing.into_iter().flatten().flatten());
    allocation::check(&body, &mut findings);
    if gaps.is_empty() {
        paths::check(image, &body, &mut findings);
        unwritten::check(&body, &mut findings).await;
    }
    debug_assert!(findings.iter().all(|it| it.kind.rules().contains(&it.rule)), "a rule cannot be ignored by name");
    findings
}

/// The instructions that the wait or the access at `offset` is related to: the offset of each, and the counter's name.
pub(crate) async fn relatives(
    image: &Image,
    function: &Function,
    offset: usize,
) -> Vec<(usize, Relation, &'static str)> {
    let graph = Graph::new(image, function).await;
    let body = Body::new(function, &graph).await;
    let Some(step) = graph.steps.at(offset) else { return Vec::new() };
    let found = timeline::relatives(&body, step).await;
    found.into_iter().map(|(step, relation, counter)| (body.offset(step), relation, counter)).collect()
}
