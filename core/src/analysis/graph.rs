//! The flow graph of one function.

use super::function::{Function, falls_through, is_padding};
use super::jumps::{self, Place};
use super::step::Steps;
use super::worklist::Worklist;
use crate::code::Image;
use crate::codec::{Destination, Flow, Register, RegisterFile, RegisterRange};
use crate::pace;
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// One way out of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edge {
    Block(usize),
    /// The wave ends.
    End,
    /// To a caller, or out of a trap handler.
    Return,
    /// To another function, or to code that is not here.
    Outside,
    /// Into the middle of this step.
    Middle(usize),
    /// To an address that cannot be followed.
    Indirect,
    /// Past the last instruction, or into lines that a paste leaves out.
    RunsOff,
}

/// Steps that run one after another. A call does not end a block.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub steps: Range<usize>,
    /// Where a wave goes if the last step does not branch.
    pub next: Option<Edge>,
    /// Where it goes if that branches, returns or ends.
    pub taken: Option<Edge>,
    /// Whether a wave may come here in a way that no edge shows. That holds for the first block, for a subroutine, and
    /// for the first block of any code that nothing else reaches.
    pub is_entry: bool,
    /// The first entry that reaches it.
    pub origin: usize,
    predecessors: Range<usize>,
}

impl Block {
    pub fn edges(&self) -> impl Iterator<Item = Edge> + use<> {
        self.next.into_iter().chain(self.taken)
    }

    pub fn successors(&self) -> impl Iterator<Item = usize> + use<> {
        self.edges().filter_map(|edge| if let Edge::Block(block) = edge { Some(block) } else { None })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub steps: Steps,
    /// In the order of their bytes.
    pub blocks: Vec<Block>,
    /// Every block, in reverse postorder from the entries.
    pub order: Vec<usize>,
    predecessors: Vec<usize>,
    /// The blocks that calls go to.
    subroutines: Vec<usize>,
}

impl Graph {
    pub async fn new(image: &Image, function: &Function) -> Self {
        let steps = Steps::new(image, function).await;
        let all = &steps.all;
        let mut starts_block = vec![false; all.len() + 1];
        let mut subroutines = Vec::new();
        let mut return_addresses = Vec::from_iter(conventional_return_address().filter(|_| !function.is_kernel));
        let mut branches = Vec::new();
        for (index, step) in all.iter().enumerate() {
            pace::step(index).await;
            starts_block[index + 1] |= !all.get(index + 1).is_some_and(|next| step.adjoins(next));
            if matches!(step.flow, Flow::Next | Flow::Unknown) {
                continue;
            }
            let place = jumps::destination(image, &steps, index);
            let target = if let Place::Offset(offset) = place { steps.at(offset) } else { None };
            let exact = target.filter(|&target| place == Place::Offset(all[target].offset));
            if let Flow::Call(_) = step.flow {
                subroutines.extend(exact);
                let saved = steps.writes(index).first().filter(|pair| !return_addresses.contains(pair));
                return_addresses.extend(saved);
            } else {
                starts_block[index + 1] = true;
                // Until the blocks are known, an edge holds a step.
                branches.push(match (step.flow, exact, target) {
                    (Flow::End, ..) => Edge::End,
                    (Flow::Return, ..) => Edge::Return,
                    (_, Some(target), _) => Edge::Block(target),
                    (_, None, Some(target)) => Edge::Middle(target),
                    _ if place == Place::Unknown => Edge::Indirect,
                    _ => Edge::Outside,
                });
            }
            exact.into_iter().for_each(|target| starts_block[target] = true);
        }

        let ends = Vec::from_iter((1..=all.len()).filter(|&step| starts_block[step]));
        let block_of = |step| ends.partition_point(|&end| end <= step);
        let mut branches = branches.into_iter();
        let mut blocks = Vec::<Block>::with_capacity(ends.len());
        for (index, &end) in ends.iter().enumerate() {
            pace::step(index).await;
            let last = &all[end - 1];
            let goes_on = all.get(end).is_some_and(|next| last.adjoins(next));
            let next = falls_through(last.flow).then_some(if goes_on { Edge::Block(index + 1) } else { Edge::RunsOff });
            let is_branch = !matches!(last.flow, Flow::Next | Flow::Unknown | Flow::Call(_));
            let taken = is_branch.then(|| branches.next()).flatten().map(|edge| match (edge, last.flow) {
                (Edge::Block(step), _) => Edge::Block(block_of(step)),
                (Edge::Indirect, Flow::Branch { target: Destination::Address(pair), conditional: false })
                    if return_addresses.contains(&pair) =>
                {
                    Edge::Return
                }
                _ => edge,
            });
            let start = blocks.last().map_or(0, |block| block.steps.end);
            blocks.push(Block { steps: start..end, next, taken, is_entry: index == 0, origin: 0, predecessors: 0..0 });
        }
        let subroutines = Vec::from_iter(subroutines.into_iter().map(block_of));
        subroutines.iter().for_each(|&block| blocks[block].is_entry = true);

        cut_off_padding(&mut blocks, &steps);

        let mut graph = Self { steps, blocks, order: Vec::new(), predecessors: Vec::new(), subroutines };
        graph.find_predecessors();
        graph.find_order();
        graph
    }

    pub fn predecessors(&self, block: usize) -> &[usize] {
        &self.predecessors[self.blocks[block].predecessors.clone()]
    }

    pub fn block_of(&self, step: usize) -> usize {
        self.blocks.partition_point(|block| block.steps.end <= step)
    }

    /// Whether some jump cannot be followed, so that any block may have more predecessors.
    pub fn has_indirect_jump(&self) -> bool {
        self.blocks.iter().any(|block| block.taken == Some(Edge::Indirect))
    }

    /// The steps that a wave can reach from a call within the function, before it returns.
    pub fn subroutine_steps(&self) -> impl Iterator<Item = usize> + Clone {
        let mut is_reached = vec![false; self.blocks.len()];
        let mut pending = self.subroutines.clone();
        while let Some(block) = pending.pop() {
            if !core::mem::replace(&mut is_reached[block], true) {
                pending.extend(self.blocks[block].successors());
            }
        }
        self.blocks
            .iter()
            .zip(is_reached)
            .filter(|(_, is_reached)| *is_reached)
            .flat_map(|(block, _)| block.steps.clone())
    }

    /// Passes a state along the edges until it settles. `transfer` turns the state at a block's start into that at its
    /// end, and its last call for each block has the final one. `meet` joins two paths.
    pub async fn flow_forward<State: Clone + PartialEq>(
        &self,
        at_entry: &dyn Fn(usize) -> State,
        meet: &dyn Fn(&State, &State) -> State,
        mut transfer: impl AsyncFnMut(usize, &mut State),
    ) {
        let entry = |(index, block): (usize, &Block)| block.is_entry.then(|| at_entry(index));
        let mut starts = Vec::from_iter(self.blocks.iter().enumerate().map(entry));
        let mut stale = Worklist::new(self.order.iter());
        (0..starts.len()).filter(|&block| starts[block].is_some()).for_each(|block| stale.push(block));
        while let Some(block) = stale.pop() {
            let Some(mut state) = starts[block].clone() else { continue };
            transfer(block, &mut state).await;
            for next in self.blocks[block].successors() {
                let joined = Some(starts[next].as_ref().map_or_else(|| state.clone(), |known| meet(known, &state)));
                if joined != starts[next] {
                    starts[next] = joined;
                    stale.push(next);
                }
            }
        }
    }

    fn find_predecessors(&mut self) {
        let mut counts = vec![0; self.blocks.len()];
        self.blocks.iter().flat_map(Block::successors).for_each(|block| counts[block] += 1);
        let mut total = 0;
        for (block, count) in self.blocks.iter_mut().zip(counts) {
            block.predecessors = total..total;
            total += count;
        }
        self.predecessors = vec![0; total];
        for from in 0..self.blocks.len() {
            for to in self.blocks[from].successors() {
                let filled = &mut self.blocks[to].predecessors.end;
                self.predecessors[*filled] = from;
                *filled += 1;
            }
        }
    }

    /// Also makes an entry of each block that would otherwise not be reached.
    fn find_order(&mut self) {
        let mut is_seen = vec![false; self.blocks.len()];
        let all = 0..self.blocks.len();
        let is_root = |block: &usize| self.blocks[*block].is_entry || self.predecessors(*block).is_empty();
        let roots = Vec::from_iter(all.clone().filter(is_root).chain(all));
        for root in roots {
            if core::mem::replace(&mut is_seen[root], true) {
                continue;
            }
            self.blocks[root].is_entry = true;
            // The branch comes first, so that the order keeps close to that of the bytes.
            let successors = |block: usize| [self.blocks[block].taken, self.blocks[block].next].into_iter().flatten();
            let first = self.order.len();
            let mut path = vec![(root, successors(root))];
            while let Some((block, rest)) = path.last_mut() {
                match rest.next() {
                    Some(Edge::Block(next)) if !core::mem::replace(&mut is_seen[next], true) => {
                        path.push((next, successors(next)));
                    }
                    Some(_) => {}
                    None => {
                        self.order.push(*block);
                        path.pop();
                    }
                }
            }
            self.order[first..].iter().for_each(|&block| self.blocks[block].origin = root);
        }
        self.order.reverse();
    }
}

/// No wave runs the no-ops that align a block after a jump, so they lead nowhere.
fn cut_off_padding(blocks: &mut [Block], steps: &Steps) {
    let mut is_reached = Vec::from_iter(blocks.iter().map(|block| block.is_entry));
    blocks.iter().flat_map(Block::successors).for_each(|block| is_reached[block] = true);
    for (block, _) in blocks.iter_mut().zip(is_reached).filter(|(_, is_reached)| !is_reached) {
        block.next.take_if(|_| steps.all[block.steps.clone()].iter().all(|step| is_padding(&step.instruction)));
    }
}

/// LLVM's calling convention passes it in `s[30:31]`.
fn conventional_return_address() -> Option<RegisterRange> {
    Register::new(RegisterFile::Sgpr, 30).map(|first| RegisterRange::new(first, 2))
}
