//! Walks the code once, for all that a line needs to know of the others.

use crate::code::image::{Image, RegionKind};
use crate::code::vgpr_msb;
use crate::codec::Instruction;
use crate::isa::{OpcodeTrait, Target};
use crate::pace;
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// The bytes of code in a piece: few enough that its text stays in the CPU's cache, and enough to make writes rare.
const PIECE: usize = 4 << 10;

pub(super) struct Scan {
    /// The offset where the listing ends.
    pub end: usize,
    /// The offset where each piece starts.
    pub pieces: Vec<usize>,
    /// The offset of each branch, and its distance in dwords.
    pub branches: Vec<(usize, i16)>,
    /// The offsets of the instructions that read the program counter or add to it.
    pub counters: Vec<usize>,
    /// The offsets of the prefetches that count from their own address.
    pub prefetches: Vec<usize>,
    /// The offsets at which the setting of `s_set_vgpr_msb` changes, and the new one.
    pub msb_changes: Vec<(usize, u8)>,
    /// A bit for each byte, which is set where an instruction starts.
    starts: Vec<u64>,
}

impl Scan {
    pub async fn new(image: &Image, max_lines: usize) -> Self {
        let most = image.bytes.len().min(max_lines.saturating_mul(32));
        let starts = vec![0; most / 64 + 1];
        let mut scan = Self {
            end: 0,
            pieces: vec![0],
            branches: vec![],
            counters: vec![],
            prefetches: vec![],
            msb_changes: vec![],
            starts,
        };
        scan.end = scan.walk(image, max_lines).await.unwrap_or(image.bytes.len());
        scan
    }

    /// Returns the offset where the lines run out, if they do.
    async fn walk(&mut self, image: &Image, mut lines: usize) -> Option<usize> {
        let mut piece_end = PIECE;
        for (index, region) in image.regions.iter().enumerate() {
            if region.kind != RegionKind::Code {
                let Some(left) = lines.checked_sub(image.extent(index).len().div_ceil(16)) else {
                    return Some(region.start);
                };
                lines = left;
                continue;
            }
            let Range { start: mut offset, end } = image.extent(index);
            while offset < end {
                if lines == 0 {
                    return Some(offset);
                }
                if offset >= piece_end {
                    self.pieces.push(offset);
                    piece_end = offset + PIECE;
                    pace::pause().await;
                }
                offset = self.walk_piece(region.target, &image.bytes[..end], offset..piece_end.min(end), &mut lines);
            }
        }
        None
    }

    /// Takes the instructions of `code` that start in `range`, up to so many `lines`. Returns where the next one starts.
    fn walk_piece(&mut self, target: Target, code: &[u8], range: Range<usize>, lines: &mut usize) -> usize {
        let has_msb = vgpr_msb::exists_on(target);
        let mut offset = range.start;
        while offset < range.end && *lines > 0 {
            *lines -= 1;
            self.starts[offset / 64] |= 1 << (offset % 64);
            offset += match Instruction::size_if_ordinary(target, &code[offset..]) {
                Some(size) if !has_msb => size,
                _ => self.note(&Instruction::decode(target, &code[offset..]), offset),
            };
        }
        offset
    }

    /// Records what other lines need to know of the instruction at `offset`. Returns its size.
    #[inline(never)]
    fn note(&mut self, instruction: &Instruction, offset: usize) -> usize {
        let size = instruction.bytes().len();
        if let Some(distance) = instruction.branch_offset() {
            self.branches.push((offset, distance));
        } else if instruction.has(OpcodeTrait::GetsPc) || instruction.has(OpcodeTrait::AddsToPc) {
            self.counters.push(offset);
        } else if instruction.has(OpcodeTrait::PrefetchesFromPc) {
            self.prefetches.push(offset);
        }
        if vgpr_msb::exists_on(instruction.target())
            && let Some(setting) = vgpr_msb::setting(instruction)
            && setting != self.msb_changes.last().map_or(0, |change| change.1)
        {
            self.msb_changes.push((offset + size, setting));
        }
        size
    }

    /// The start of the instruction that holds a byte of code.
    pub fn instruction_at(&self, offset: usize) -> usize {
        (0..=offset).rfind(|&at| self.starts[at / 64] >> (at % 64) & 1 == 1).unwrap_or(0)
    }
}
