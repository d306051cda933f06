//! A function as the checks see it: the classes of each instruction, and how it uses each register.

use super::classify;
use super::counter::Waits;
use super::table::{Classes, class};
use crate::analysis::Function;
use crate::analysis::graph::Graph;
use crate::codec::{Instruction, RegisterRange};
use crate::isa::{OpcodeTrait, Target};
use crate::pace;
use alloc::vec::Vec;
use core::ops::Range;

/// One use of some registers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Touch {
    pub registers: RegisterRange,
    pub roles: u16,
    pub file: u8,
    /// The halves of those registers that it leaves alone: 1 for the low one, 2 for the high one.
    pub spared: u8,
}

impl Touch {
    #[inline]
    pub fn has(self, roles: u16) -> bool {
        self.roles & roles != 0
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.registers.overlaps(other.registers) && self.spared | other.spared != 3
    }

    /// The registers that the two share, to name them.
    pub fn shared(self, other: Self) -> RegisterRange {
        let mut shared = self.registers.iter().filter(|&register| other.registers.overlaps(register.into()));
        shared.next().map_or_else(RegisterRange::default, |first| RegisterRange::new(first, 1 + shared.count() as u32))
    }

    pub fn covers(self, other: Self) -> bool {
        self.overlaps(other) && self.shared(other) == other.registers && self.spared & !other.spared == 0
    }
}

/// What the checks know of one instruction.
#[derive(Clone)]
pub(super) struct Op {
    pub classes: Classes,
    pub touches: Range<u32>,
    pub waits: Waits,
    /// The wait states that it takes.
    pub states: u8,
    /// The passes of an MFMA, the id in a `hwreg(…)`, or the `wait_vdst` of a parameter load.
    pub number: u8,
    /// Whether a line before it has an error, and so may be meant as any instruction.
    pub follows_gap: bool,
}

pub(super) struct Body<'a> {
    pub function: &'a Function,
    pub graph: &'a Graph,
    /// One for each step.
    pub ops: Vec<Op>,
    pub touches: Vec<Touch>,
    /// The classes of all its instructions.
    pub classes: Classes,
}

impl<'a> Body<'a> {
    pub async fn new(function: &'a Function, graph: &'a Graph) -> Self {
        let mut touches = Vec::with_capacity(5 * graph.steps.all.len());
        let mut ops = Vec::with_capacity(graph.steps.all.len());
        for step in 0..graph.steps.all.len() {
            pace::step(step).await;
            ops.push(classify::op(&graph.steps, step, &mut touches));
        }
        let classes = ops.iter().fold(0, |all, op| all | op.classes);
        Self { function, graph, ops, touches, classes }
    }

    /// Whether a step is in any of `classes`.
    #[inline]
    pub fn is(&self, step: usize, classes: Classes) -> bool {
        self.ops[step].classes & classes != 0
    }

    #[inline]
    pub fn touches(&self, step: usize) -> &[Touch] {
        &self.touches[self.ops[step].touches.start as usize..self.ops[step].touches.end as usize]
    }

    pub fn instruction(&self, step: usize) -> &Instruction {
        &self.graph.steps.all[step].instruction
    }

    pub fn mnemonic(&self, step: usize) -> &'static str {
        self.instruction(step).mnemonic().unwrap_or_default()
    }

    pub fn target(&self, step: usize) -> Target {
        self.instruction(step).target()
    }

    pub fn offset(&self, step: usize) -> usize {
        self.graph.steps.all[step].offset
    }

    /// Whether it opens with a wait, as the calling convention asks of a function whose caller may have left work behind.
    pub fn is_callee(&self) -> bool {
        let opens_with_wait = self.ops.first().is_some_and(|op| op.classes & class::WAIT != 0);
        self.function.is_declared && !self.function.is_kernel && opens_with_wait
    }

    /// The `s_clause` that holds a step.
    pub fn clause_of(&self, step: usize) -> Option<usize> {
        let is_access = |earlier: &usize| self.is(*earlier, class::VMEM | class::SMEM | class::DS);
        let clause = (0..step).rev().take(64).find(|earlier| !is_access(earlier))?;
        let instruction = self.instruction(clause);
        let length = usize::from(instruction.bytes()[0] & 63) + 1;
        (instruction.has(OpcodeTrait::StartsClause) && step - clause <= length).then_some(clause)
    }
}
