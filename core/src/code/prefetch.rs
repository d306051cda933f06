//! Finds the prefetches whose offsets count from the program counter, so that they can follow what they fetch.

use super::Image;
use super::pc::REACH;
use crate::codec::{Flow, Instruction};
use crate::isa::OpcodeTrait;
use alloc::vec::Vec;

/// The byte of a prefetch where the dword with its offset starts.
pub(crate) const FIELD: usize = 4;
/// The bits of that dword that hold the offset.
pub(crate) const MASK: u32 = 0xff_ffff;
/// The most bytes that one prefetch takes (RDNA 4 8.5). Kernels sweep their own code in steps of this. Such offsets name
/// no place, and moving them would leave gaps.
const WINDOW: i64 = 4096;

pub(crate) struct Prefetch {
    /// The offset of its instruction.
    pub start: usize,
    /// From the end of the instruction that reads the counter.
    pub distance: i64,
    /// The bits beside the offset in its dword.
    pub rest: u32,
}

impl Prefetch {
    fn new(start: usize, instruction: &Instruction) -> Option<Self> {
        let dword = u32::from_le_bytes(*instruction.bytes().get(FIELD..)?.first_chunk()?);
        let distance = i64::from((dword << MASK.leading_zeros()) as i32 >> MASK.leading_zeros());
        (distance % WINDOW != 0).then_some(Self { start, distance, rest: dword & !MASK })
    }

    /// Its dword for another distance.
    pub fn dword(&self, distance: i64) -> u32 {
        self.rest | distance as u32 & MASK
    }
}

/// The prefetches that count from the instruction at `offset`: that itself, or those that take the address it reads.
pub(crate) fn counted_from(image: &Image, offset: usize) -> Vec<Prefetch> {
    let first = image.decode(offset);
    if first.has(OpcodeTrait::PrefetchesFromPc) {
        return Vec::from_iter(Prefetch::new(offset, &first));
    }
    let mut all = Vec::new();
    let Some(pair) = first.operands().next().filter(|_| first.has(OpcodeTrait::GetsPc)) else { return all };
    for (start, instruction) in image.instructions_from(offset).skip(1).take(REACH) {
        if instruction.flow() != Flow::Next || instruction.writes().overlaps(pair.writes.part(0, 1)) {
            break;
        }
        let base = instruction.operands().next().filter(|_| instruction.has(OpcodeTrait::Prefetches));
        if base.is_some_and(|base| base.reads == pair.writes) {
            all.extend(Prefetch::new(start, &instruction));
        }
    }
    all
}
