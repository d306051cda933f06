//! What liveness assumes of the code that it cannot see: callers, callees, the rest of an excerpt, and indices.

use super::Function;
use super::entry::EntryValue;
use super::graph::{Edge, Graph};
use super::step::Steps;
use crate::codec::{Flow, Instruction, Register, RegisterFile, RegisterRange, RegisterSet};
use crate::isa::OpcodeTrait;

/// LLVM's calling convention passes arguments and results in so many VGPRs, and its inputs and stack in so many SGPRs.
const PASSED: [(RegisterFile, u32); 2] = [(RegisterFile::Vgpr, 32), (RegisterFile::Sgpr, 34)];

pub(super) struct Outside {
    /// Every register up to the highest that the function touches.
    pub everything: RegisterSet,
    /// The registers that hold something at its start.
    pub at_start: RegisterSet,
    pub starts_full: bool,
    pub has_indexing: bool,
    /// What a call may read, and what it may write.
    call: [RegisterSet; 2],
    at_return: RegisterSet,
}

fn first(file: RegisterFile, count: u32) -> RegisterRange {
    Register::new(file, 0).map(|first| RegisterRange::new(first, count)).unwrap_or_default()
}

pub(super) fn is_indexed(instruction: &Instruction) -> bool {
    instruction.is_indexed() || instruction.has(OpcodeTrait::IndexesVgprs)
}

impl Outside {
    pub fn new(graph: &Graph, function: &Function, entry: &[EntryValue]) -> Self {
        let steps = &graph.steps;
        let touched = steps.touched();
        let files = [RegisterFile::Vgpr, RegisterFile::Agpr, RegisterFile::Sgpr];
        let numbered = files.map(|file| first(file, touched.highest(file).map_or(0, |it| it.number() + 1)));
        let has_indexing = steps.all.iter().any(|step| is_indexed(&step.instruction));
        let everything = if has_indexing { touched | RegisterSet::from_iter(numbered) } else { touched };
        let set_up = RegisterSet::from_iter(entry.iter().map(|value| value.registers));
        let passed = RegisterSet::from_iter(PASSED.map(|(file, count)| first(file, count)));

        // A subroutine keeps to no convention, but its own instructions show what it can reach.
        let mut call = [passed; 2];
        let subroutines = graph.subroutine_steps();
        for step in subroutines.clone() {
            steps.reads(step).iter().for_each(|&range| call[0].insert(range));
            steps.writes(step).iter().for_each(|&range| call[1].insert(range));
        }
        let is_callee = function.is_declared && !function.is_kernel;
        let at_return = match is_callee && subroutines.count() == 0 {
            // Whatever it restores is live too, and so is the stack.
            true => RegisterSet::from_iter([first(RegisterFile::Vgpr, PASSED[0].1)]) | (everything & preserved()),
            false => everything,
        };
        let at_start = match function.descriptor {
            Some(_) => set_up | (everything - RegisterSet::from_iter(numbered)),
            None => everything,
        };
        Self { everything, at_start, starts_full: !is_callee, has_indexing, call, at_return }
    }

    pub fn read_after(&self, edge: Edge) -> RegisterSet {
        match edge {
            Edge::Block(_) | Edge::End => RegisterSet::default(),
            Edge::Return => self.at_return,
            _ => self.everything,
        }
    }

    /// What a call or an index may read, beyond the operands.
    pub fn read_by(&self, steps: &Steps, step: usize) -> RegisterSet {
        if let Flow::Call(_) = steps.all[step].flow { self.call[0] } else { self.reach(steps, step, steps.reads(step)) }
    }

    pub fn add_written(&self, steps: &Steps, step: usize, set: &mut RegisterSet) {
        steps.writes(step).iter().for_each(|&range| set.insert(range));
        if let Flow::Call(_) = steps.all[step].flow {
            *set = *set | (self.call[1] & self.everything);
        } else if self.has_indexing && is_indexed(&steps.all[step].instruction) {
            *set = *set | self.reach(steps, step, steps.writes(step));
        }
    }

    /// The registers that an index can lead to from `named`.
    fn reach(&self, steps: &Steps, step: usize, named: &[RegisterRange]) -> RegisterSet {
        let is_mode = steps.all[step].instruction.has(OpcodeTrait::IndexesVgprs);
        let from_zero = [first(RegisterFile::Vgpr, 1)];
        let bases = if is_mode { &from_zero } else { named }.iter().filter_map(|range| range.first());
        let bases = bases.filter(|base| base.file() != RegisterFile::Special);
        self.everything & bases.map(|base| RegisterRange::new(base, u32::MAX)).collect()
    }
}

/// What a callee leaves as it found it: SGPRs from s30 on, and from v40 on every other run of eight VGPRs.
fn preserved() -> RegisterSet {
    let vgprs = (40..256).filter(|number| number / 8 % 2 == 1).filter_map(|it| Register::new(RegisterFile::Vgpr, it));
    vgprs.chain((30..106).filter_map(|number| Register::new(RegisterFile::Sgpr, number))).collect()
}
