//! What one instruction did, for a debugger to show.

use super::access::{Access, Touch};
use super::loader::Place;
use super::mode::Mode;
use super::step::is_indexed;
use super::wave::Wave;
use crate::codec::{Instruction, Register, RegisterSet};
use crate::isa::tsflag;
use alloc::vec::Vec;

/// A register as an instruction read it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapshot {
    /// Which.
    pub register: Register,
    /// One for a scalar register, and else one for each lane.
    pub values: Vec<u32>,
}

/// A register that an instruction may write.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Which.
    pub register: Register,
    /// As in a [`Snapshot`].
    pub before: Vec<u32>,
    /// It may be the same.
    pub after: Vec<u32>,
}

/// What one instruction did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// Where it is.
    pub place: Place,
    /// The instruction.
    pub instruction: Instruction,
    /// The lanes that were active before it.
    pub exec: u64,
    /// What it read.
    pub reads: Vec<Snapshot>,
    /// What it wrote.
    pub changes: Vec<Change>,
    /// The memory that it reached, if any.
    pub access: Option<Access>,
}

/// An effect whose instruction has yet to run.
pub(super) struct Pending {
    effect: Effect,
    /// With an index, only a comparison tells which registers have changed.
    whole: Option<Wave>,
}

impl Pending {
    pub fn new(place: Place, instruction: Instruction, wave: &Wave) -> Self {
        let mode = Mode { bits: wave.get(Register::MODE, 0), processor: wave.target.processor() };
        let instruction = instruction.with_vgpr_msb(mode.vgpr_msb());
        let snapshot = |register| Snapshot { register, values: wave.values(register) };
        let change = |register| Change { register, before: wave.values(register), after: Vec::new() };
        let reads = instruction.reads().iter().map(snapshot).collect();
        let changes = instruction.writes().iter().map(change).collect();
        let effect = Effect { place, instruction, exec: wave.exec(), reads, changes, access: None };
        Self { effect, whole: is_indexed(&instruction, mode).then(|| wave.clone()) }
    }

    pub fn finish(self, wave: &mut Wave, touches: Vec<Touch>) -> Effect {
        let mut effect = self.effect;
        if let Some(before) = &self.whole {
            let either: RegisterSet = before.registers().chain(wave.registers()).collect();
            let changed = either.iter().filter(|&register| before.values(register) != wave.values(register));
            effect.changes = changed
                .map(|register| Change { register, before: before.values(register), after: Vec::new() })
                .collect();
        }
        for change in &mut effect.changes {
            change.after = wave.values(change.register);
            wave.seen.insert(change.register);
        }
        effect.reads.iter().for_each(|read| wave.seen.insert(read.register));
        let is_scalar = effect.instruction.tsflags() & tsflag::SMRD != 0;
        effect.access = (!touches.is_empty()).then(|| Access::new(touches, wave.target.processor(), is_scalar));
        effect
    }
}
