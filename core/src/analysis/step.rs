//! The instructions of one function, decoded once, with the registers that each reads and writes.

use super::function::{Function, falls_through, is_padding};
use crate::code::image::{Image, RegionKind};
use crate::code::{kernel_code, vgpr_msb};
use crate::codec::{Flow, Instruction, RegisterRange, RegisterSet};
use crate::isa::{LONGEST, OpcodeTrait};
use crate::pace;
use alloc::vec::Vec;
use core::ops::Range;

/// An instruction in its place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// Under the `s_set_vgpr_msb` in force.
    pub instruction: Instruction,
    pub flow: Flow,
    /// Among the bytes of the image.
    pub offset: usize,
    pub address: u64,
    /// Where its reads start, where its writes start and where those end, in `Steps::accesses`.
    accesses: [u32; 3],
}

impl Step {
    pub fn end(&self) -> usize {
        self.offset + self.instruction.bytes().len()
    }

    /// Whether `next` comes straight after it, with nothing left out. An instruction that grew in a listing overlaps it.
    pub fn adjoins(&self, next: &Self) -> bool {
        let end = self.address.wrapping_add(self.instruction.bytes().len() as u64);
        self.end() == next.offset && end.wrapping_sub(next.address) < LONGEST as u64
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Steps {
    pub all: Vec<Step>,
    accesses: Vec<RegisterRange>,
}

impl Steps {
    /// Data counts as code where a wave falls into it, since people write new instructions with `.long`. The padding
    /// after the last instruction is left out.
    pub async fn new(image: &Image, function: &Function) -> Self {
        let mut steps = Self { all: Vec::with_capacity(function.bytes.len() / 6), accesses: Vec::new() };
        let has_header = function.descriptor.is_some_and(|(offset, _)| offset == function.bytes.start);
        let mut offset = function.bytes.start + if has_header { kernel_code::SIZE } else { 0 };
        let mut region = image.region_at(offset);
        let mut is_reached = true;
        let mut setting = 0;
        let mut needed = 0;
        while offset < function.bytes.end {
            pace::step(steps.all.len()).await;
            while image.extent(region).end <= offset {
                region += 1;
            }
            let here = &image.regions[region];
            let region_end = image.extent(region).end;
            if here.kind != RegionKind::Code && !is_reached {
                offset = region_end;
                continue;
            }
            let end = if here.kind == RegionKind::Code { region_end } else { function.bytes.end };
            let instruction = Instruction::decode(here.target, &image.bytes[offset..end]).with_vgpr_msb(setting);
            let step = steps.push(instruction, offset, here.address.wrapping_add((offset - here.start) as u64));
            if is_reached || !is_padding(&instruction) {
                needed = steps.all.len();
                is_reached = falls_through(step.flow) && !instruction.has(OpcodeTrait::EndsCode);
            }
            if vgpr_msb::exists_on(here.target) {
                setting = vgpr_msb::setting(&instruction).unwrap_or(setting);
            }
            offset = step.end();
        }
        steps.all.truncate(needed);
        steps
    }

    /// One instruction by itself.
    pub fn of(instruction: Instruction) -> Self {
        let mut steps = Self::default();
        steps.push(instruction, 0, 0);
        steps
    }

    fn push(&mut self, instruction: Instruction, offset: usize, address: u64) -> Step {
        let start = self.accesses.len();
        let first_write = instruction.append_accesses(&mut self.accesses);
        let accesses = [start, first_write, self.accesses.len()].map(|index| index as u32);
        let step = Step { instruction, flow: instruction.flow(), offset, address, accesses };
        self.all.push(step);
        step
    }

    /// What [`Instruction::reads`] gives, as ranges that may overlap.
    pub fn reads(&self, step: usize) -> &[RegisterRange] {
        self.part(step, 0..1)
    }

    /// What [`Instruction::writes`] gives, as ranges that may overlap.
    pub fn writes(&self, step: usize) -> &[RegisterRange] {
        self.part(step, 1..2)
    }

    /// All that any step reads or writes.
    pub fn touched(&self) -> RegisterSet {
        let end = self.all.last().map_or(0, |step| step.accesses[2]);
        self.accesses[..end as usize].iter().copied().collect()
    }

    fn part(&self, step: usize, marks: Range<usize>) -> &[RegisterRange] {
        let accesses = self.all[step].accesses;
        &self.accesses[accesses[marks.start] as usize..accesses[marks.end] as usize]
    }

    /// The step that holds a byte of the image.
    pub fn at(&self, offset: usize) -> Option<usize> {
        let last = self.all.partition_point(|step| step.offset <= offset).checked_sub(1)?;
        (offset < self.all[last].end()).then_some(last)
    }
}
