//! A program as a list of instructions and runs of data.

use super::image::{Region, RegionKind, branch_target};
use super::{Image, Note, Symbol, descriptor};
use crate::codec::Instruction;
use crate::isa::Target;
use crate::pace;
use crate::sorting::CompactSort;
use alloc::vec::Vec;
use core::ops::Range;

/// What an [`Item`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ItemKind {
    /// One instruction.
    Code,
    /// All the bytes of one data directive. In machine code, it is a line of data.
    Data,
    /// All the bytes of one alignment.
    Padding,
}

/// Where an item lies. No input has 4 GiB.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub offset: u32,
    pub size: u32,
    /// What it came from: a piece of the assembler's, or a line of a paste.
    pub origin: u32,
    pub kind: ItemKind,
}

/// The items of a program, in the order of its text. Outside code sections, only kernel descriptors have any.
#[derive(Clone, Debug, Default)]
pub(crate) struct Items {
    pub all: Vec<Extent>,
    /// Their indices in the order of the bytes, if a source goes back and forth between sections.
    by_offset: Vec<u32>,
    pub instructions: usize,
}

impl Items {
    pub fn new(all: Vec<Extent>) -> Self {
        let mut by_offset = Vec::new();
        if !all.is_sorted_by_key(|item| item.offset) {
            by_offset.extend(0..all.len() as u32);
            by_offset.compact_sort_by_key(|&index| all[index as usize].offset);
        }
        Self { instructions: all.iter().filter(|item| item.kind == ItemKind::Code).count(), all, by_offset }
    }

    /// The one that holds a byte.
    pub fn at(&self, offset: usize) -> Option<usize> {
        let has_begun = |item: &Extent| item.offset as usize <= offset;
        let last = match &self.by_offset[..] {
            [] => self.all.partition_point(has_begun).checked_sub(1)?,
            order => order[order.partition_point(|&it| has_begun(&self.all[it as usize])).checked_sub(1)?] as usize,
        };
        (offset - (self.all[last].offset as usize) < self.all[last].size as usize).then_some(last)
    }
}

impl Image {
    /// Finds the items of machine code, which takes a decoding of all of it. `origin` is asked about rising offsets.
    pub(crate) async fn find_items(&mut self, mut origin: impl FnMut(usize) -> usize) {
        let mut all = Vec::with_capacity(self.bytes.len() / 4);
        let has_items = |region: &Region| {
            region.kind == RegionKind::Descriptor || self.sections[region.section].attributes.is_code()
        };
        let regions = (0..self.regions.len()).filter(|&region| has_items(&self.regions[region]));
        for (extent, instruction) in regions.flat_map(|region| self.walk(region)) {
            pace::step(all.len()).await;
            let kind = if instruction.is_some() { ItemKind::Code } else { ItemKind::Data };
            let origin = origin(extent.start) as u32;
            all.push(Extent { offset: extent.start as u32, size: extent.len() as u32, origin, kind });
        }
        self.items = Items::new(all);
    }

    /// The items, in the order of the text. A file's code has none until a `Document` is made of it.
    pub fn items(&self) -> impl ExactSizeIterator<Item = Item<'_>> + Clone {
        (0..self.items.all.len()).map(|index| Item { code: self, index })
    }

    /// The item at `index` of [`items`](Self::items).
    pub fn item(&self, index: usize) -> Option<Item<'_>> {
        (index < self.items.all.len()).then_some(Item { code: self, index })
    }

    /// The item that holds the byte at `address`. Where sections share addresses, it is in the first of them.
    pub fn item_at(&self, address: u64) -> Option<Item<'_>> {
        let offset = (0..self.sections.len()).find_map(|section| self.offset_in(section, address))?;
        self.item(self.items.at(offset)?)
    }
}

/// One instruction, or one run of data. It only points into its program.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    code: &'a Image,
    index: usize,
}

impl<'a> Item<'a> {
    /// Its place among the items.
    pub fn index(self) -> usize {
        self.index
    }

    /// Where its bytes are among all of them.
    pub(crate) fn extent(self) -> Range<usize> {
        let Extent { offset, size, .. } = self.code.items.all[self.index];
        offset as usize..offset as usize + size as usize
    }

    /// Its bytes. There is at least one.
    pub fn bytes(self) -> &'a [u8] {
        &self.code.bytes[self.extent()]
    }

    /// The address of its first byte.
    pub fn address(self) -> u64 {
        self.code.address_of(self.extent().start)
    }

    /// What it holds.
    pub fn kind(self) -> ItemKind {
        self.code.items.all[self.index].kind
    }

    /// The target in force.
    pub fn target(self) -> Target {
        self.code.regions[self.code.region_at(self.extent().start)].target
    }

    /// The name of its section.
    pub fn section(self) -> &'a str {
        let before = &self.code.sections[..=self.code.section_at(self.extent().start)];
        before.iter().rev().find_map(|section| section.name.as_deref()).unwrap_or_default()
    }

    /// Whether it lies in a section of code, as all but kernel descriptors do.
    pub fn is_in_code(self) -> bool {
        self.code.sections[self.code.section_at(self.extent().start)].attributes.is_code()
    }

    /// The instruction, if it is code.
    pub fn instruction(self) -> Option<Instruction> {
        (self.kind() == ItemKind::Code).then(|| Instruction::decode(self.target(), self.bytes()))
    }

    /// What its bytes cannot say.
    pub fn notes(self) -> impl Iterator<Item = &'a Note> {
        self.notes_in(0..self.bytes().len()).map(|(_, note)| note)
    }

    /// The notes about some of its bytes, each with its offset in the item.
    pub(crate) fn notes_in(self, bytes: Range<usize>) -> impl Iterator<Item = (usize, &'a Note)> {
        let start = self.extent().start;
        let notes = self.code.notes_in(start + bytes.start..start + bytes.end);
        notes.iter().map(move |(offset, note)| (offset - start, note))
    }

    /// Whether its bytes are the final ones.
    pub(crate) fn is_resolved(self) -> bool {
        self.notes().all(Note::leaves_bytes_final)
    }

    /// The kernel descriptor that it is part of, and how far into that it starts.
    pub(crate) fn descriptor(self) -> Option<(&'a [u8], usize)> {
        let region = self.code.region_at(self.extent().start);
        let extent = self.code.extent(region);
        let is_whole = self.code.regions[region].kind == RegionKind::Descriptor && extent.len() == descriptor::SIZE;
        is_whole.then(|| (&self.code.bytes[extent.clone()], self.extent().start - extent.start))
    }

    /// The address that it jumps to, if it is a branch. One whose label is undefined, or left to the linker, has none.
    pub fn branch_target(self) -> Option<u64> {
        // Every branch is one dword, and looking at the size is much cheaper than decoding.
        let instruction = Some(self).filter(|item| item.bytes().len() == 4)?.instruction()?;
        branch_target(&instruction, self.address()).filter(|_| self.is_resolved())
    }

    /// The item that holds `address`. Where sections share addresses, it is in this item's own.
    pub(crate) fn item_near(self, address: u64) -> Option<Self> {
        self.code.item(self.code.items.at(self.code.offset_near(self.extent().start, address)?)?)
    }

    /// The last symbol at or before `address`, which may be the end of the code.
    pub(crate) fn symbol_near(self, address: u64) -> Option<&'a Symbol> {
        let near = |address| self.code.offset_near(self.extent().start, address);
        let offset = near(address).or_else(|| Some(near(address.wrapping_sub(1))? + 1))?;
        self.code.symbols[..self.code.symbols_at(offset).end]
            .iter()
            .rfind(|symbol| address.wrapping_sub(symbol.address) as i64 >= 0)
    }
}
