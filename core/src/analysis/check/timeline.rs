//! What one wait retires and leaves in flight, and where one access is waited for and used.

use super::body::Body;
use super::counter::{COUNT, Counter, NO_WAIT};
use super::flow;
use super::scoreboard::{Counters, Scoreboard};
use super::table::role;
use crate::pace;
use crate::sorting::CompactSort;
use alloc::{vec, vec::Vec};

/// What another instruction is to the one that was asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Relation {
    /// An access that the wait retires.
    Retired,
    /// An access that may still be in flight after the wait.
    InFlight,
    /// A wait that retires the access.
    Wait,
    /// The first instruction on some path that reads the access's result.
    FirstUse,
}

/// The steps that are related to `asked`, in their order, each with the counter that relates them.
pub(super) async fn relatives(body: &Body<'_>, asked: usize) -> Vec<(usize, Relation, &'static str)> {
    let counters = Counters::new(body);
    let is_wait = body.ops[asked].waits != [NO_WAIT; COUNT];
    if !is_wait && !counters.rows.iter().any(|row| row.instructions.takes(body.ops[asked].classes)) {
        return Vec::new();
    }
    let name = |counter: Counter| counter.name(body.function.target);
    let visit = async |block: usize, board: &mut Scoreboard| {
        let mut found = Vec::new();
        board.keeps_all = true;
        for step in body.graph.blocks[block].steps.clone() {
            pace::step(step).await;
            let waits = &body.ops[step].waits;
            if *waits != [NO_WAIT; COUNT] {
                // Nearly every access is on XCNT too, which matters only to its own wait.
                let shown = board
                    .pending
                    .iter()
                    .filter(|it| it.row.counter != Counter::X || waits[Counter::X as usize] != NO_WAIT);
                for pending in shown {
                    let access = pending.step as usize;
                    let counter = name(pending.row.counter);
                    match pending.is_retired_by(waits) {
                        true if step == asked => found.push((access, Relation::Retired, counter)),
                        false if step == asked => found.push((access, Relation::InFlight, counter)),
                        true if access == asked => found.push((step, Relation::Wait, counter)),
                        _ => {}
                    }
                }
                board.wait(waits);
            }
            board.issue(body, &counters, step);
        }
        found
    };
    let mut found = flow::solve(body.graph, Scoreboard::default(), visit).await.unwrap_or_default();
    if !is_wait {
        found.extend(first_uses(body, asked).into_iter().map(|step| (step, Relation::FirstUse, "")));
    }
    found.compact_sort_by_key(|&(step, _, counter)| (step, counter));
    found.dedup();
    found
}

fn first_uses(body: &Body, access: usize) -> Vec<usize> {
    let Some(&result) = body.touches(access).iter().find(|touch| touch.has(role::WRITE)) else { return Vec::new() };
    let blocks = &body.graph.blocks;
    let mut is_seen = vec![false; blocks.len()];
    let mut paths = vec![(body.graph.block_of(access), access + 1)];
    let mut uses = Vec::new();
    while let Some((block, start)) = paths.pop() {
        let reads =
            |step: usize| body.touches(step).iter().any(|touch| touch.has(role::READ) && touch.overlaps(result));
        let replaces =
            |step: usize| body.touches(step).iter().any(|touch| touch.has(role::WRITE) && touch.covers(result));
        match (start..blocks[block].steps.end).find(|&step| reads(step) || replaces(step)) {
            Some(step) => uses.extend(reads(step).then_some(step)),
            None => {
                let unseen = blocks[block].successors().filter(|&next| !core::mem::replace(&mut is_seen[next], true));
                paths.extend(unseen.map(|next| (next, blocks[next].steps.start)));
            }
        }
    }
    uses
}
