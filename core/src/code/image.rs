//! Machine code with its addresses, targets and symbols, wherever it came from.

use super::Note;
use super::item::Items;
use crate::codec::Instruction;
use crate::isa::Target;
use alloc::{string::String, vec::Vec};
use core::ops::Range;

/// Machine code, ready to be listed or explained.
#[derive(Clone, Debug)]
pub struct Image {
    pub(crate) bytes: Vec<u8>,
    /// In the order of the bytes. Each lasts until the next, and every symbol starts one.
    pub(crate) regions: Vec<Region>,
    /// In the order of the bytes.
    pub(crate) symbols: Vec<Symbol>,
    pub(crate) sections: Vec<Section>,
    /// Each with the offset that it is about. In the order of the bytes.
    pub(crate) notes: Vec<(usize, Note)>,
    pub(crate) items: Items,
    target: Target,
}

/// Bytes of one kind, for one target, at consecutive addresses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    pub start: usize,
    pub address: u64,
    pub kind: RegionKind,
    pub target: Target,
    pub section: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RegionKind {
    Code,
    Data,
    /// The 64-byte kernel descriptor of code object version 3 and later.
    Descriptor,
}

/// Regions whose addresses ascend. Two sections may use the same addresses.
#[derive(Clone, Debug)]
pub(crate) struct Section {
    /// `None` where the section before goes on at a lower address.
    pub name: Option<String>,
    pub first_region: usize,
}

/// A name for an address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// As the file has it, so it may hold control characters.
    pub name: String,
    /// The address.
    pub address: u64,
    /// Whether a kernel starts here.
    pub is_kernel: bool,
    pub(crate) offset: usize,
    /// What it came from: a piece of the assembler's, or a line of a paste.
    pub(crate) origin: u32,
}

impl Image {
    pub(crate) fn new(target: Target) -> Self {
        Self {
            bytes: Vec::new(),
            regions: Vec::new(),
            symbols: Vec::new(),
            sections: Vec::new(),
            notes: Vec::new(),
            items: Items::default(),
            target,
        }
    }

    /// The symbols, in the order of the bytes.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// The target of the first instruction.
    pub fn target(&self) -> Target {
        self.regions.iter().find(|region| region.kind == RegionKind::Code).map_or(self.target, |region| region.target)
    }

    /// How many bytes it holds.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Changes the target of every part, as when the user knows better than the file.
    pub fn retarget(&mut self, change: &dyn Fn(Target) -> Target) {
        self.items = Items::default();
        self.target = change(self.target);
        self.regions.iter_mut().for_each(|region| region.target = change(region.target));
    }

    /// Moves the code, so that its first byte has the address `base`.
    pub fn rebase(&mut self, base: u64) {
        let distance = base.wrapping_sub(self.regions.first().map_or(0, |region| region.address));
        self.regions.iter_mut().for_each(|region| region.address = region.address.wrapping_add(distance));
        self.symbols.iter_mut().for_each(|symbol| symbol.address = symbol.address.wrapping_add(distance));
    }

    /// Adds the sections of `other`, which keep their own addresses.
    pub(crate) fn append(&mut self, other: Self) {
        let offset = self.bytes.len();
        let regions = self.regions.len();
        let sections = self.sections.len();
        self.items = Items::default();
        self.bytes.extend(other.bytes);
        for region in other.regions {
            self.regions.push(Region { start: region.start + offset, section: region.section + sections, ..region });
        }
        for section in other.sections {
            self.sections.push(Section { first_region: section.first_region + regions, ..section });
        }
        self.symbols
            .extend(other.symbols.into_iter().map(|symbol| Symbol { offset: symbol.offset + offset, ..symbol }));
        self.notes.extend(other.notes.into_iter().map(|(at, note)| (at + offset, note)));
    }

    pub(crate) fn start_section(&mut self, name: &str) {
        self.sections.pop_if(|last| last.first_region == self.regions.len());
        self.sections.push(Section { name: Some(name.into()), first_region: self.regions.len() });
    }

    /// The address after the last byte.
    pub(crate) fn next_address(&self) -> Option<u64> {
        self.regions.last().map(|last| last.address.wrapping_add((self.bytes.len() - last.start) as u64))
    }

    /// Names the next byte to be pushed.
    pub(crate) fn label(&mut self, name: String, address: u64, is_kernel: bool) {
        self.symbols.push(Symbol { name, address, is_kernel, offset: self.bytes.len(), origin: 0 });
    }

    pub(crate) fn push(&mut self, address: u64, kind: RegionKind, target: Target, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        let start = self.bytes.len();
        let next = self.next_address();
        match self.sections.last() {
            None => self.start_section(".text"),
            Some(last) if next > Some(address) && last.first_region < self.regions.len() => {
                self.sections.push(Section { name: None, first_region: self.regions.len() });
            }
            Some(_) => {}
        }
        let section = self.sections.len() - 1;
        let is_labelled = self.symbols.last().is_some_and(|symbol| symbol.offset == start);
        let continues = |last: &Region| (last.kind, last.target, last.section) == (kind, target, section);
        if is_labelled || next != Some(address) || !self.regions.last().is_some_and(continues) {
            self.regions.push(Region { start, address, kind, target, section });
        }
        self.bytes.extend_from_slice(bytes);
    }

    pub(crate) fn extent(&self, region: usize) -> Range<usize> {
        self.regions[region].start..self.regions.get(region + 1).map_or(self.bytes.len(), |next| next.start)
    }

    /// The region that holds a byte, which must exist.
    pub(crate) fn region_at(&self, offset: usize) -> usize {
        self.regions.partition_point(|region| region.start <= offset).saturating_sub(1)
    }

    pub(crate) fn address_of(&self, offset: usize) -> u64 {
        let region = &self.regions[self.region_at(offset)];
        region.address.wrapping_add((offset - region.start) as u64)
    }

    /// The byte at `address` in `section`.
    pub(crate) fn offset_in(&self, section: usize, address: u64) -> Option<usize> {
        let first = self.sections.get(section)?.first_region;
        let end = self.sections.get(section + 1).map_or(self.regions.len(), |next| next.first_region);
        // Addresses may wrap around, so they are compared as distances from the section's start.
        let start = self.regions[first..end].first()?.address;
        let has_begun = |region: &Region| region.address.wrapping_sub(start) <= address.wrapping_sub(start);
        let region = first + self.regions[first..end].partition_point(has_begun) - 1;
        let distance = usize::try_from(address.wrapping_sub(self.regions[region].address)).ok()?;
        self.extent(region).nth(distance)
    }

    /// The byte at `address`, seen from the byte at `from`. An instruction that grew in a listing starts a new section,
    /// so the neighbours are searched too.
    pub(crate) fn offset_near(&self, from: usize, address: u64) -> Option<usize> {
        let home = self.regions.get(self.region_at(from))?.section;
        (0..32).flat_map(|step| [home + step, home.wrapping_sub(step)]).find_map(|near| self.offset_in(near, address))
    }

    /// The symbols of the byte at `offset`.
    pub(crate) fn symbols_at(&self, offset: usize) -> Range<usize> {
        let index = |offset| self.symbols.partition_point(|symbol| symbol.offset < offset);
        index(offset)..index(offset + 1)
    }

    /// The instruction at `offset`, cut off where its region ends.
    pub(crate) fn decode(&self, offset: usize) -> Instruction {
        let region = self.region_at(offset);
        Instruction::decode(self.regions[region].target, &self.bytes[offset..self.extent(region).end])
    }

    /// The bytes of every instruction, and of every line of data.
    pub(crate) fn walk(&self) -> impl Iterator<Item = (Range<usize>, Option<Instruction>)> {
        let mut index = 0;
        let mut next = 0;
        core::iter::from_fn(move || {
            let offset = next;
            index += usize::from(self.regions.get(index + 1).is_some_and(|region| region.start == offset));
            let region = self.regions.get(index).filter(|_| offset < self.bytes.len())?;
            let rest = &self.bytes[offset..self.extent(index).end];
            let instruction = (region.kind == RegionKind::Code).then(|| Instruction::decode(region.target, rest));
            next +=
                instruction.map_or(region.kind.piece_size().min(rest.len()), |instruction| instruction.bytes().len());
            Some((offset..next, instruction))
        })
    }
}

impl RegionKind {
    /// How many bytes of data go on one line.
    pub fn piece_size(self) -> usize {
        if self == Self::Descriptor { 4 } else { 16 }
    }
}

/// Where `instruction` goes if it is a branch at `address`.
pub(crate) fn branch_target(instruction: &Instruction, address: u64) -> Option<u64> {
    instruction.branch_offset().map(|offset| address.wrapping_add_signed(4 + 4 * i64::from(offset)))
}
