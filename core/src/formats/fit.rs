//! Judges how well bytes fit a target, where the input leaves the target or the byte order open.

use crate::codec::{Instruction, Status};
use crate::isa::{Generation, OpcodeTrait, Processor, Target};
use alloc::vec::Vec;

/// Enough instructions to judge by, and few enough to judge on every keystroke.
const SAMPLE: usize = 512;

/// One target for each generation.
pub(crate) fn generations() -> impl Iterator<Item = Target> {
    Generation::all().map(|generation| generation.representative().into())
}

/// `processor` in each of its modes, the default first.
pub(crate) fn modes(processor: Processor) -> Vec<Target> {
    let default = Target::from(processor);
    let wave = default.with_wave64(!default.is_wave64());
    let mut modes = Vec::new();
    for mode in [default, wave, default.with_true16(!default.is_true16()), wave.with_true16(!default.is_true16())] {
        if !modes.contains(&mode) {
            modes.push(mode);
        }
    }
    modes
}

/// What the first instructions of some bytes look like on one target.
#[derive(Clone, Copy, Default)]
pub(crate) struct Fit {
    pub total: usize,
    /// Unknown or illegal.
    pub bad: usize,
    noncanonical: usize,
    /// How many are of the opcodes that real code is full of.
    common: usize,
}

impl Fit {
    pub fn of(target: Target, bytes: &[u8]) -> Self {
        Self::of_first(SAMPLE, target, bytes)
    }

    pub fn of_first(count: usize, target: Target, mut bytes: &[u8]) -> Self {
        let mut fit = Self::default();
        while !bytes.is_empty() && fit.total < count {
            let instruction = Instruction::decode(target, bytes);
            bytes = &bytes[instruction.bytes().len()..];
            fit.total += 1;
            match instruction.status() {
                Status::Unknown | Status::Illegal => fit.bad += 1,
                Status::Noncanonical => fit.noncanonical += 1,
                _ => fit.common += usize::from(instruction.has(OpcodeTrait::Common)),
            }
        }
        fit
    }

    /// Higher is likelier. It is above zero only if common instructions outweigh faulty ones.
    pub fn score(self) -> isize {
        2 * self.common as isize - 2 * self.bad as isize - self.noncanonical as isize
    }
}

/// The generation that `score` rates highest. Of equals, the newest wins.
pub(crate) fn best(score: &dyn Fn(Target) -> isize) -> Target {
    generations().max_by_key(|&target| score(target)).expect("there is at least one generation")
}
