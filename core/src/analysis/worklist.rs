//! The blocks that a data-flow analysis has yet to visit again.

use alloc::{collections::BinaryHeap, vec, vec::Vec};
use core::cmp::Reverse;

/// Gives out blocks in sweeps through one order, and spends no time on those that have not changed.
pub(super) struct Worklist {
    /// The place of each block in the order.
    ranks: Vec<usize>,
    is_queued: Vec<bool>,
    /// Each block after its sweep and its rank.
    queue: BinaryHeap<Reverse<[usize; 3]>>,
    sweep: usize,
    /// The lowest rank that this sweep has yet to pass.
    next_rank: usize,
}

impl Worklist {
    /// `order` has every block once. None is queued yet.
    pub fn new<'a>(order: impl ExactSizeIterator<Item = &'a usize>) -> Self {
        let mut ranks = vec![0; order.len()];
        order.enumerate().for_each(|(rank, &block)| ranks[block] = rank);
        Self { is_queued: vec![false; ranks.len()], ranks, queue: BinaryHeap::new(), sweep: 0, next_rank: 0 }
    }

    pub fn push(&mut self, block: usize) {
        if !core::mem::replace(&mut self.is_queued[block], true) {
            let rank = self.ranks[block];
            self.queue.push(Reverse([self.sweep + usize::from(rank < self.next_rank), rank, block]));
        }
    }

    pub fn pop(&mut self) -> Option<usize> {
        let Reverse([sweep, rank, block]) = self.queue.pop()?;
        self.sweep = sweep;
        self.next_rank = rank + 1;
        self.is_queued[block] = false;
        Some(block)
    }
}
