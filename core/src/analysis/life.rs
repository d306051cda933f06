//! The life of one value: where its register was written, and where it is read.

use super::graph::Graph;
use crate::codec::{Register, RegisterRange};
use crate::pace;
use alloc::{vec, vec::Vec};

/// The instructions that have to do with the value in a register. All count from the function's first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Life {
    /// Those that may have written it.
    pub writes: Vec<usize>,
    /// Those that may read it.
    pub reads: Vec<usize>,
    /// Whether it may have been there since the function started.
    pub is_from_entry: bool,
    /// For each instruction, whether the value is live before it.
    pub is_live: Vec<bool>,
}

/// The value that `register` has before `step`, or after it if `is_result`. `is_live` says where the register is live.
pub(super) async fn trace(graph: &Graph, is_live: &[bool], register: Register, step: usize, is_result: bool) -> Life {
    let steps = &graph.steps;
    let has = |ranges: &[RegisterRange]| ranges.iter().any(|range| range.overlaps(register.into()));
    // A write that the register is live before, and that does not read it, keeps the values of other lanes.
    let passes = |step: usize| !has(steps.writes(step)) || is_live[step] && !has(steps.reads(step));
    let mut life = Life { is_live: vec![false; is_live.len()], ..Life::default() };
    let mut is_live_after = vec![false; is_live.len()];
    let mut pending = vec![(step, is_result)];
    while let Some((step, is_after)) = pending.pop() {
        pace::step(step).await;
        let seen = if is_after { &mut is_live_after } else { &mut life.is_live };
        if core::mem::replace(&mut seen[step], true) {
            continue;
        }
        let index = graph.block_of(step);
        let block = &graph.blocks[index];
        if passes(step) && is_live[step] {
            pending.push((step, !is_after));
        }
        match is_after {
            true if step + 1 < block.steps.end => pending.extend(is_live[step + 1].then_some((step + 1, false))),
            true => {
                let starts = block.successors().map(|next| graph.blocks[next].steps.start);
                pending.extend(starts.filter(|&start| is_live[start]).map(|start| (start, false)));
            }
            false if step > block.steps.start => pending.push((step - 1, true)),
            false => {
                life.is_from_entry |= block.is_entry;
                pending.extend(graph.predecessors(index).iter().map(|&from| (graph.blocks[from].steps.end - 1, true)));
            }
        }
    }
    let all = 0..is_live.len();
    life.writes = all.clone().filter(|&step| is_live_after[step] && has(steps.writes(step))).collect();
    life.reads = all.filter(|&step| life.is_live[step] && has(steps.reads(step))).collect();
    life
}
