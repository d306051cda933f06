//! Machine code with its addresses, targets and symbols, wherever it came from.

use super::item::Items;
use super::linkage::Linkage;
use super::section::{Attributes, Placed, Section};
use super::symbol::Place;
use super::{Note, Symbol};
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
    /// Those that label bytes, in their order.
    pub(crate) symbols: Vec<Symbol>,
    /// Those of code come first.
    pub(crate) sections: Vec<Section>,
    /// Each with the offset that it is about. In the order of the bytes.
    pub(crate) notes: Vec<(usize, Note)>,
    pub(crate) items: Items,
    pub(crate) linkage: Linkage,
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

impl Image {
    pub(crate) fn new(target: Target) -> Self {
        Self {
            bytes: Vec::new(),
            regions: Vec::new(),
            symbols: Vec::new(),
            sections: Vec::new(),
            notes: Vec::new(),
            items: Items::default(),
            linkage: Linkage::default(),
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

    /// How many bytes its code sections hold.
    pub fn size(&self) -> usize {
        self.code_sections().map(|section| self.bytes_of(section).len()).sum()
    }

    /// Records the name of the file that a code object came from, so that its listing can lead back to it.
    pub fn name_file(&mut self, name: &str) {
        self.linkage.original.iter_mut().for_each(|original| original.file = name.into());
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
        let symbols = self.symbols.iter_mut().chain(&mut self.linkage.symbols).filter(|it| it.section().is_some());
        let regions = self.regions.iter_mut().map(|region| &mut region.address);
        let sections = self.sections.iter_mut().map(|section| &mut section.address);
        for address in regions.chain(sections).chain(symbols.map(|symbol| &mut symbol.address)) {
            *address = address.wrapping_add(distance);
        }
    }

    /// Adds the sections of `other`, which keep their own addresses. The two no longer make one code object.
    pub(crate) fn append(&mut self, other: Self) {
        let offset = self.bytes.len();
        let regions = self.regions.len();
        let sections = self.sections.len();
        self.items = Items::default();
        let reason = "this lists several code objects: choose one of them with --object";
        self.linkage = Linkage { obstacles: alloc::vec![(0, reason.into())], is_excerpt: true, ..Linkage::default() };
        self.bytes.extend(other.bytes);
        for region in other.regions {
            self.regions.push(Region { start: region.start + offset, section: region.section + sections, ..region });
        }
        for section in other.sections {
            let first_region = section.first_region + regions;
            self.sections.push(Section { first_region, start: section.start + offset, ..section });
        }
        for symbol in other.symbols {
            let place = symbol.section().map_or(symbol.place, |section| Place::Section(section + sections));
            self.symbols.push(Symbol { offset: symbol.offset + offset, place, ..symbol });
        }
        for (at, mut note) in other.notes {
            if let Note::Relocation(relocation) = &mut note {
                relocation.place.iter_mut().for_each(|(section, _)| *section += sections);
            }
            self.notes.push((at + offset, note));
        }
    }

    /// Starts a section of code, in the place of one that has stayed empty.
    pub(crate) fn start_section(&mut self, name: &str) {
        self.sections.pop_if(|last| last.first_region == self.regions.len());
        self.add_section(Some(name.into()), 0, Attributes::of_name(".text"));
    }

    pub(crate) fn add_section(&mut self, name: Option<String>, address: u64, attributes: Attributes) {
        let first_region = self.regions.len();
        self.sections.push(Section { name, first_region, start: self.bytes.len(), address, attributes });
    }

    /// The indices of the sections that hold code.
    pub(crate) fn code_sections(&self) -> impl Iterator<Item = usize> {
        (0..self.sections.len()).filter(|&section| self.sections[section].attributes.is_code())
    }

    pub(crate) fn bytes_of(&self, section: usize) -> Range<usize> {
        self.sections[section].start..self.sections.get(section + 1).map_or(self.bytes.len(), |next| next.start)
    }

    /// The memory that a section takes.
    pub(crate) fn size_of(&self, section: usize) -> u64 {
        self.sections[section].attributes.zeros.max(self.bytes_of(section).len() as u64)
    }

    /// The sections that a linker has placed, to find them by address.
    pub(crate) fn placed_sections(&self) -> Placed {
        let placed = (0..self.sections.len()).filter(|&section| self.sections[section].attributes.is_placed);
        Placed::new(placed.map(|section| (self.sections[section].address, self.size_of(section), section)).collect())
    }

    /// The section that holds a byte, which must exist.
    pub(crate) fn section_at(&self, offset: usize) -> usize {
        self.sections.partition_point(|section| section.start <= offset).saturating_sub(1)
    }

    /// The notes about some bytes, each after its offset.
    pub(crate) fn notes_in(&self, bytes: Range<usize>) -> &[(usize, Note)] {
        let index = |offset| self.notes.partition_point(|note| note.0 < offset);
        &self.notes[index(bytes.start)..index(bytes.end)]
    }

    /// The address after the last byte.
    pub(crate) fn next_address(&self) -> Option<u64> {
        self.regions.last().map(|last| last.address.wrapping_add((self.bytes.len() - last.start) as u64))
    }

    /// Names the next byte to be pushed.
    pub(crate) fn label(&mut self, name: String, address: u64, is_kernel: bool) {
        let place = Place::Section(self.sections.len().saturating_sub(1));
        self.symbols.push(Symbol { is_kernel, offset: self.bytes.len(), ..Symbol::new(name, place, address) });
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
                self.add_section(None, address, last.attributes.clone());
            }
            Some(_) => {}
        }
        let section = self.sections.len() - 1;
        if self.sections[section].start == start {
            self.sections[section].address = address;
        }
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
        let first = self.sections.get(section).filter(|section| section.attributes.is_loaded())?.first_region;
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

    /// The bytes of every instruction and of every line of data in a region.
    #[inline]
    pub(crate) fn walk(&self, region: usize) -> impl Iterator<Item = (Range<usize>, Option<Instruction>)> {
        let Region { kind, target, .. } = self.regions[region];
        let Range { start: mut next, end } = self.extent(region);
        core::iter::from_fn(move || {
            let offset = next;
            let rest = Some(&self.bytes[offset..end]).filter(|rest| !rest.is_empty())?;
            let instruction = (kind == RegionKind::Code).then(|| Instruction::decode(target, rest));
            next += instruction.map_or(kind.piece_size().min(rest.len()), |instruction| instruction.bytes().len());
            Some((offset..next, instruction))
        })
    }

    /// The instructions from `offset` to the end of the code there, each after its offset.
    pub(crate) fn instructions_from(&self, mut offset: usize) -> impl Iterator<Item = (usize, Instruction)> {
        let first = offset;
        core::iter::from_fn(move || {
            let start = offset;
            let region = self.regions.get(self.region_at(start)).filter(|_| start < self.bytes.len())?;
            let section = &self.sections[region.section];
            let is_elsewhere = start != first && section.start == start && section.name.is_some();
            let instruction = (region.kind == RegionKind::Code && !is_elsewhere).then(|| self.decode(start))?;
            offset += instruction.bytes().len();
            Some((start, instruction))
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
