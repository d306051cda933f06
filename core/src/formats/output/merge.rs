//! Gathers the sections of a program into those of a linked file, as `.text.a` and `.text.b` make `.text`.

use super::elf::{Section, header_of};
use super::inputs::{Input, Inputs};
use crate::code::section::{Attributes, is_part_of};
use crate::formats::MAX_FILE_SIZE;
use crate::sorting::CompactSort;
use alloc::{borrow::Cow, vec, vec::Vec};
use hashbrown::HashMap;
use object::elf;

const FAMILIES: [&str; 7] = [".text", ".rodata", ".data.rel.ro", ".data", ".bss", ".init_array", ".fini_array"];

/// An offset in one of the file's sections.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub section: usize,
    pub offset: u64,
}

#[derive(Default)]
pub(super) struct Merged<'a> {
    pub sections: Vec<Section<'a>>,
    /// For each of those, the address that a listing states.
    pub wanted: Vec<Option<u64>>,
    /// Where each section of the program starts, if it is in the file.
    pub starts: Vec<Option<Spot>>,
    by_name: HashMap<&'a str, usize>,
    /// How many bytes of padding have been added.
    padding: u64,
}

impl<'a> Merged<'a> {
    /// Takes the bytes out of `inputs`. Fails if their alignments would make the file too large.
    pub fn new(inputs: &mut Inputs<'a>) -> Option<Self> {
        let mut merged = Self { starts: vec![None; inputs.sections.len()], ..Self::default() };
        let is_kept = |it: &Input<'_>| !it.attributes.flags.contains(elf::SHF_EXCLUDE) && it.name != ".note.GNU-stack";
        let kept = inputs.sections.iter_mut().enumerate().filter_map(|(index, it)| Some((index, it.as_mut()?)));
        let mut kept: Vec<_> = kept.filter(|(_, input)| is_kept(input)).collect();
        // What is placed keeps its start, and constructors run in the order of the numbers in their sections' names.
        let priority = |input: &Input<'_>| {
            let is_array = matches!(input.attributes.kind, elf::SHT_INIT_ARRAY | elf::SHT_FINI_ARRAY);
            input.name.rsplit('.').next().and_then(|it| it.parse().ok()).filter(|_| is_array).unwrap_or(u32::MAX)
        };
        kept.compact_sort_by_key(|(_, input)| (!input.attributes.is_placed, priority(input)));
        for (index, input) in kept {
            let address = input.attributes.is_placed.then_some(input.address);
            let family = FAMILIES.into_iter().find(|family| address.is_none() && is_part_of(input.name, family));
            let bytes = core::mem::take(&mut input.bytes);
            merged.starts[index] = Some(merged.add(family.unwrap_or(input.name), &input.attributes, address, bytes)?);
        }
        Some(merged)
    }

    /// Adds to the section of this name. One that has its own address never joins another.
    pub fn add(&mut self, name: &'a str, new: &Attributes, address: Option<u64>, bytes: Cow<'a, [u8]>) -> Option<Spot> {
        let mut header = header_of(new);
        header.sh_flags.0 &= (elf::SHF_ALLOC | elf::SHF_WRITE | elf::SHF_EXECINSTR).0;
        header.sh_flags.0 |= if new.is_loaded() { elf::SHF_ALLOC.0 } else { 0 };
        header.sh_entsize = 0;
        let Some(&index) = self.by_name.get(name).filter(|_| address.is_none()) else {
            let section = self.push(Section::new(name, header, bytes), address);
            self.by_name.entry(name).or_insert(section);
            return Some(Spot { section, offset: 0 });
        };
        let section = &mut self.sections[index];
        let offset = section.header.sh_size.next_multiple_of(new.alignment);
        section.header.sh_flags |= header.sh_flags;
        section.header.sh_addralign = section.header.sh_addralign.max(new.alignment);
        section.header.sh_size = offset + new.zeros + bytes.len() as u64;
        if section.header.sh_type == elf::SHT_NOBITS && new.has_bytes() {
            section.header.sh_type = new.kind;
        }
        if section.header.sh_type != elf::SHT_NOBITS {
            self.padding += offset + new.zeros - section.bytes.len() as u64;
            (self.padding <= MAX_FILE_SIZE as u64 / 4).then_some(())?;
            let all = section.bytes.to_mut();
            all.resize((offset + new.zeros) as usize, 0);
            all.extend_from_slice(&bytes);
        }
        Some(Spot { section: index, offset })
    }

    pub fn push(&mut self, section: Section<'a>, address: Option<u64>) -> usize {
        self.sections.push(section);
        self.wanted.push(address);
        self.sections.len() - 1
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub fn address(&self, spot: Spot) -> u64 {
        self.sections[spot.section].header.sh_addr.wrapping_add(spot.offset)
    }
}
