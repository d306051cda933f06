//! Carries a state forwards through a flow graph, until it settles.

use crate::analysis::graph::Graph;
use alloc::{vec, vec::Vec};

/// Code settles in two sweeps more than its loops are deep. The limit keeps the time linear for any graph.
const MOST_SWEEPS: usize = 24;

/// What may hold at a point of the code. The default holds nothing.
pub(super) trait State: Clone + Default {
    /// Adds what may hold on another path, and says whether that changed anything.
    fn join(&mut self, other: &Self) -> bool;
}

/// Lets `visit` take a state through each block, as often as the block's input changes. `first` is the input of the first.
/// Returns what the last visit to each block gave, or nothing if the states did not settle.
pub(super) async fn solve<S: State, Output>(
    graph: &Graph,
    first: S,
    mut visit: impl AsyncFnMut(usize, &mut S) -> Vec<Output>,
) -> Option<Vec<Output>> {
    let mut inputs = vec![S::default(); graph.blocks.len()];
    let mut outputs = Vec::from_iter(graph.blocks.iter().map(|_| Vec::new()));
    let mut is_stale = vec![true; graph.blocks.len()];
    if let Some(input) = inputs.first_mut() {
        *input = first;
    }
    for _ in 0..MOST_SWEEPS {
        for &block in &graph.order {
            if core::mem::take(&mut is_stale[block]) {
                let mut state = inputs[block].clone();
                outputs[block] = visit(block, &mut state).await;
                for next in graph.blocks[block].successors() {
                    is_stale[next] |= inputs[next].join(&state);
                }
            }
        }
        if !is_stale.contains(&true) {
            return Some(outputs.into_iter().flatten().collect());
        }
    }
    None
}
