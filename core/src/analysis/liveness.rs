//! Which registers hold a value that may still be read.
//!
//! A vector register is many values, and a write replaces only those of the active lanes. So the analysis keeps, for each
//! mask, the registers that are needed in that mask's lanes. A write ends only the need of EXEC's lanes. Going backwards
//! over `s_or_b64 exec, exec, s[0:1]`, what EXEC's lanes need is also needed by those of `s[0:1]`, and so outlives the
//! writes in between.

use super::graph::{Edge, Graph};
use super::masks::{self, Mask};
use super::outside::Outside;
use super::resources::Registers;
use super::worklist::Worklist;
use crate::codec::{Flow, Register, RegisterRange, RegisterSet};
use crate::isa::OpcodeTrait;
use crate::pace;
use alloc::{vec, vec::Vec};

/// The registers that are needed at one place.
#[derive(Clone, Debug, Default)]
struct Needs {
    /// The scalar ones, and the vector ones that the active lanes need.
    active: RegisterSet,
    /// Vector registers, by the mask of the lanes that need them. `None` stands for any lane.
    masked: Vec<(Option<RegisterRange>, RegisterSet)>,
}

impl Needs {
    fn all(&self) -> RegisterSet {
        self.masked.iter().fold(self.active, |all, (_, set)| all | *set)
    }

    /// Returns whether it adds any.
    fn add_masked(&mut self, mask: Option<RegisterRange>, registers: RegisterSet) -> bool {
        match self.masked.iter_mut().find(|known| known.0 == mask) {
            _ if registers.is_empty() => false,
            Some((_, set)) => core::mem::replace(set, *set | registers) != *set,
            None => {
                self.masked.push((mask, registers));
                true
            }
        }
    }

    /// Returns whether it adds any.
    fn add(&mut self, other: &Self, active: RegisterSet) -> bool {
        let has_grown = !(active - self.active).is_empty();
        self.active = self.active | active;
        other.masked.iter().fold(has_grown, |has_grown, &(mask, set)| self.add_masked(mask, set) | has_grown)
    }
}

pub(super) struct Liveness {
    outside: Outside,
    is_full: Vec<bool>,
    /// At the end of each block.
    needs: Vec<Needs>,
    /// At the start of each block, the registers that some path has given a value.
    held: Vec<RegisterSet>,
}

impl Liveness {
    pub async fn new(graph: &Graph, outside: Outside) -> Self {
        let steps = &graph.steps;
        let mut held = vec![RegisterSet::default(); graph.blocks.len()];
        let at_entry = |block| if block == 0 { outside.at_start } else { outside.everything };
        let transfer = async |block: usize, set: &mut RegisterSet| {
            held[block] = *set;
            for step in graph.blocks[block].steps.clone() {
                pace::step(step).await;
                outside.add_written(steps, step, set);
            }
        };
        graph.flow_forward(&at_entry, &|one, other| *one | *other, transfer).await;
        let at_end = |block: &super::graph::Block| Needs {
            active: block.edges().fold(RegisterSet::default(), |all, edge| all | outside.read_after(edge)),
            masked: Vec::new(),
        };
        let needs = graph.blocks.iter().map(at_end).collect();
        let mut liveness = Self { is_full: masks::full_steps(graph, outside.starts_full).await, outside, needs, held };

        let mut stale = Worklist::new(graph.order.iter().rev());
        (0..graph.blocks.len()).for_each(|block| stale.push(block));
        while let Some(block) = stale.pop() {
            let mut needs = liveness.needs[block].clone();
            for step in graph.blocks[block].steps.clone().rev() {
                pace::step(step).await;
                liveness.step_back(graph, step, &mut needs);
            }
            for &from in graph.predecessors(block) {
                let active = if has_lanes(graph, from, block) { needs.active } else { needs.active.scalars() };
                if liveness.needs[from].add(&needs, active) {
                    stale.push(from);
                }
            }
        }
        liveness
    }

    /// Turns what is needed after `step` into what is needed before it.
    fn step_back(&self, graph: &Graph, step: usize, needs: &mut Needs) {
        let steps = &graph.steps;
        let instruction = &steps.all[step].instruction;
        let exec = masks::exec(steps, step);
        // The needs of the masks that it makes, which pass to the masks that bound those.
        let mut passed = Vec::new();
        for &result in steps.writes(step) {
            if masks::is_scalar(result) {
                let taken = needs.masked.extract_if(.., |(mask, _)| mask.is_some_and(|mask| mask.overlaps(result)));
                passed.extend(taken.map(|(mask, set)| (result, mask == Some(result), set)));
                if result.overlaps(exec) {
                    passed.push((result, result == exec, needs.active - needs.active.scalars()));
                    needs.active = needs.active.scalars();
                }
            } else if self.is_full[step] && !instruction.is_indexed() {
                needs.masked.iter_mut().for_each(|(_, set)| set.remove(result));
            }
            if !instruction.is_indexed() {
                needs.active.remove(result);
            }
        }
        for (result, is_whole, set) in passed {
            let bounds = if is_whole { masks::formula(steps, step, result).bounds() } else { [Mask::Unknown; 2] };
            for bound in bounds {
                match bound {
                    Mask::Empty => {}
                    Mask::In(mask) if mask == exec => needs.active = needs.active | set,
                    Mask::In(mask) if !mask.overlaps(exec) => _ = needs.add_masked(Some(mask), set),
                    _ => _ = needs.add_masked(None, set),
                }
            }
        }
        steps.reads(step).iter().for_each(|&range| needs.active.insert(range));
        if instruction.reads_inactive_lanes() {
            let all = RegisterSet::from_iter(steps.reads(step).iter().copied());
            needs.add_masked(None, all - all.scalars());
        }
        if matches!(steps.all[step].flow, Flow::Call(_)) || super::outside::is_indexed(instruction) {
            needs.active = needs.active | self.outside.read_by(steps, step);
        }
    }

    /// Gives `each` the steps of `block` from the last to the first, with the registers that are live before each.
    async fn walk(&self, graph: &Graph, block: usize, each: &mut dyn FnMut(usize, &RegisterSet)) {
        let steps = graph.blocks[block].steps.clone();
        // A register that no path has written holds nothing to keep.
        let mut held = self.held[block];
        let mut first_writes = Vec::new();
        for step in steps.clone() {
            pace::step(step).await;
            let is_plain = !matches!(graph.steps.all[step].flow, Flow::Call(_));
            let is_known = |range: &RegisterRange| range.iter().all(|it| held.contains(it));
            if !is_plain || !graph.steps.writes(step).iter().all(is_known) || self.outside.has_indexing {
                let before = held;
                self.outside.add_written(&graph.steps, step, &mut held);
                first_writes.extend((held != before).then_some((step, before)));
            }
        }
        let mut needs = self.needs[block].clone();
        for step in steps.rev() {
            pace::step(step).await;
            self.step_back(graph, step, &mut needs);
            if let Some((_, before)) = first_writes.pop_if(|last| last.0 == step) {
                held = before;
            }
            each(step, &(needs.all() & held));
        }
    }

    /// How many registers are live before each step.
    pub async fn pressure(&self, graph: &Graph) -> Vec<Registers> {
        let mut pressure = vec![Registers::default(); graph.steps.all.len()];
        for block in 0..graph.blocks.len() {
            self.walk(graph, block, &mut |step, live| pressure[step] = Registers::count(live)).await;
        }
        pressure
    }

    pub fn before(&self, graph: &Graph, step: usize) -> RegisterSet {
        let mut found = RegisterSet::default();
        pace::finish(
            self.walk(graph, graph.block_of(step), &mut |at, live| found = if at == step { *live } else { found }),
        );
        found
    }

    /// For each step, whether `register` is live before it.
    pub async fn of_register(&self, graph: &Graph, register: Register) -> Vec<bool> {
        let mut is_live = vec![false; graph.steps.all.len()];
        for block in 0..graph.blocks.len() {
            self.walk(graph, block, &mut |step, live| is_live[step] = live.contains(register)).await;
        }
        is_live
    }
}

/// Whether any lane can be active on the way from one block to another.
fn has_lanes(graph: &Graph, from: usize, to: usize) -> bool {
    let block = &graph.blocks[from];
    let branch = &graph.steps.all[block.steps.end - 1].instruction;
    block.next == Some(Edge::Block(to)) && !branch.has(OpcodeTrait::RepeatsLanes)
        || block.taken == Some(Edge::Block(to)) && !branch.has(OpcodeTrait::SkipsNoLanes)
}
