//! Natural loops: one for each block that dominates one of its predecessors.

use super::graph::Graph;
use alloc::{vec, vec::Vec};

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub header: usize,
    pub parent: Option<usize>,
    /// 1 for an outermost loop.
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Loops {
    /// Each comes before the loop around it.
    pub all: Vec<Loop>,
    /// The innermost loop of each block.
    pub of_block: Vec<Option<usize>>,
    /// Whether some cycle can be entered at several blocks, and so is no natural loop.
    pub is_irreducible: bool,
}

impl Loops {
    pub fn new(graph: &Graph) -> Self {
        let count = graph.blocks.len();
        let mut loops = Self { all: Vec::new(), of_block: vec![None; count], is_irreducible: false };
        let paths = Paths::new(graph);
        let latches = |header: usize| {
            let rank = &paths.rank;
            paths.predecessors(header).filter(move |&from| rank[from] >= rank[header])
        };
        if (0..count).all(|block| latches(block).next().is_none()) {
            return loops;
        }
        // One sweep sees only the edges that lead forward. They settle the tree if each other edge leads to a dominator.
        let mut dominators = Dominators::new(&paths, 1);
        if !(0..count).all(|header| latches(header).all(|latch| dominators.holds(header, latch))) {
            dominators = Dominators::new(&paths, usize::MAX);
        }
        // Each block leads to the header of the outermost loop so far that holds it.
        let mut outermost = Vec::from_iter(0..count);
        for &header in graph.order.iter().rev() {
            let mut pending = Vec::from_iter(latches(header).filter(|&latch| dominators.holds(header, latch)));
            loops.is_irreducible |= pending.len() < latches(header).count();
            if pending.is_empty() {
                continue;
            }
            let index = loops.all.len();
            loops.all.push(Loop { header, parent: None, depth: 1 });
            loops.of_block[header] = Some(index);
            while let Some(block) = pending.pop() {
                let block = root(&mut outermost, block);
                if block == header {
                    continue;
                }
                match loops.of_block[block] {
                    Some(inner) => loops.all[inner].parent = Some(index),
                    None => loops.of_block[block] = Some(index),
                }
                outermost[block] = header;
                pending.extend(paths.predecessors(block));
            }
        }
        for index in (0..loops.all.len()).rev() {
            loops.all[index].depth = loops.all[index].parent.map_or(1, |parent| loops.all[parent].depth + 1);
        }
        loops
    }

    /// How many loops hold `block`.
    pub fn depth(&self, block: usize) -> usize {
        self.of_block[block].map_or(0, |index| self.all[index].depth)
    }
}

/// The graph without the edges from code that only another entry reaches, so that dead code breaks up no loop.
struct Paths<'a> {
    graph: &'a Graph,
    /// The place of each block in the graph's order.
    rank: Vec<usize>,
}

impl<'a> Paths<'a> {
    fn new(graph: &'a Graph) -> Self {
        let mut rank = vec![0; graph.blocks.len()];
        graph.order.iter().enumerate().for_each(|(index, &block)| rank[block] = index);
        Self { graph, rank }
    }

    fn predecessors(&self, block: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.graph
            .predecessors(block)
            .iter()
            .copied()
            .filter(move |&from| self.graph.blocks[from].origin == self.graph.blocks[block].origin)
    }
}

fn root(parents: &mut [usize], mut node: usize) -> usize {
    while parents[node] != node {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    node
}

/// The dominator tree, as the place of each block in a walk of it and the size of its subtree.
struct Dominators {
    places: Vec<usize>,
    sizes: Vec<usize>,
}

impl Dominators {
    /// Cooper, Harvey and Kennedy's iteration. Node 0 stands above the entries, and node `n + 1` is the block of rank `n`.
    fn new(paths: &Paths, most_sweeps: usize) -> Self {
        let Paths { graph, rank } = paths;
        const UNSET: usize = usize::MAX;
        let mut parents = vec![UNSET; rank.len() + 1];
        parents[0] = 0;
        for _ in 0..most_sweeps {
            let mut has_changed = false;
            for (node, &block) in (1..).zip(&graph.order) {
                let is_entry = graph.blocks[block].origin == block;
                // The last in the text come first. Many branches to one exit then each meet the one before at once.
                let known = paths.predecessors(block).rev().map(|from| rank[from] + 1);
                let known = known.filter(|&from| parents[from] != UNSET).chain(is_entry.then_some(0));
                let common = known.reduce(|mut one, mut other| {
                    while one != other {
                        let lower = if one > other { &mut one } else { &mut other };
                        *lower = parents[*lower];
                    }
                    one
                });
                let common = common.unwrap_or(0);
                has_changed |= core::mem::replace(&mut parents[node], common) != common;
            }
            if !has_changed {
                break;
            }
        }
        let mut sizes = vec![1; parents.len()];
        (1..parents.len()).rev().for_each(|node| sizes[parents[node]] += sizes[node]);
        let mut places = vec![0; parents.len()];
        let mut next_free = vec![1; parents.len()];
        for node in 1..parents.len() {
            places[node] = next_free[parents[node]];
            next_free[parents[node]] += sizes[node];
            next_free[node] = places[node] + 1;
        }
        let by_block = |values: Vec<usize>| rank.iter().map(|&rank| values[rank + 1]).collect();
        Self { places: by_block(places), sizes: by_block(sizes) }
    }

    /// Whether every path to `block` passes `dominator`.
    fn holds(&self, dominator: usize, block: usize) -> bool {
        self.places[block].wrapping_sub(self.places[dominator]) < self.sizes[dominator]
    }
}
