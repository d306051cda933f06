//! Puts a program into memory, as a loader would, and fetches its instructions.

use super::input::MAX_MEMORY;
use super::memory::{Buffer, Memory};
use crate::code::{Image, Note};
use crate::codec::Instruction;
use crate::isa::Target;
use crate::sorting::CompactSort;
use alloc::{format, string::String, vec, vec::Vec};
use core::ops::Range;
use object::elf;

/// Added to a program's addresses unless they are this high already, so that a null pointer is in no buffer.
const BASE: u64 = 1 << 32;

/// An instruction of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// As a listing shows it.
    pub address: u64,
    /// Among the bytes of the image.
    pub(crate) offset: usize,
}

/// Bytes of a section with no gap in their addresses, and one target.
#[derive(Clone, Debug)]
struct Run {
    bytes: Range<usize>,
    listed: u64,
    loaded: u64,
    target: Target,
    section: usize,
}

#[derive(Debug)]
pub(super) struct Program {
    bytes: Vec<u8>,
    /// Those that hold code, in the order of their loaded addresses.
    runs: Vec<Run>,
    /// The offsets of bytes that have no value, in order, each with the reason.
    holes: Vec<(usize, String)>,
}

/// The loaded address of each section, and last that of the global offset table. Sections that no linker has placed
/// follow the others.
fn place_sections(image: &Image) -> Result<Vec<u64>, String> {
    let size = |section: usize| image.size_of(section);
    let is_fixed = |section: usize| section == 0 || image.sections[section].attributes.is_placed;
    let sections = 0..image.sections.len();
    let loaded = sections.clone().filter(|&section| image.sections[section].attributes.is_loaded());
    if loaded.fold(0u64, |sum, section| sum.saturating_add(size(section))) > MAX_MEMORY as u64 {
        return Err(format!("the program's sections are larger than the limit of {} MiB", MAX_MEMORY >> 20));
    }
    let fixed = sections.clone().filter(|&section| is_fixed(section));
    let shift = if fixed.clone().all(|section| image.sections[section].address >= BASE) { 0 } else { BASE };
    let end = |section: usize| image.sections[section].address.wrapping_add(shift).wrapping_add(size(section));
    let mut next = fixed.map(end).max().unwrap_or(BASE);
    let place = |section: usize| {
        if section < image.sections.len() && is_fixed(section) {
            return image.sections[section].address.wrapping_add(shift);
        }
        let start = next.wrapping_add(0x1_0000) & !0xffff;
        next = start.wrapping_add(if section < image.sections.len() { size(section) } else { 0 });
        start
    };
    Ok((0..=image.sections.len()).map(place).collect())
}

impl Program {
    /// `bytes` are the image's, with the branches of an edited listing mended.
    pub fn load(image: &Image, mut bytes: Vec<u8>, memory: &mut Memory) -> Result<Self, String> {
        let starts = place_sections(image)?;
        let load = |section: usize, listed: u64| {
            listed.wrapping_sub(image.sections[section].address).wrapping_add(starts[section])
        };
        let mut holes = Vec::new();
        let table_start = starts[image.sections.len()];
        let mut table: Vec<u64> = Vec::new();
        for (offset, note) in &image.notes {
            let relocation = match note {
                Note::Relocation(relocation) => relocation,
                Note::Unresolved => {
                    holes.push((*offset, "has an expression with no value".into()));
                    continue;
                }
                _ => continue,
            };
            let symbol = match (relocation.place, &relocation.symbol) {
                (Some((section, at)), _) => starts[section].wrapping_add(at),
                (None, None) => 0,
                (None, Some(name)) => {
                    holes.push((
                        *offset,
                        format!("needs `{name:.256}`, whose address only a linker or a driver can give"),
                    ));
                    continue;
                }
            };
            let mut address = symbol;
            if relocation.kind.is_through_got() {
                address = table_start.wrapping_add(8 * table.len() as u64);
                table.push(symbol);
            }
            let here = load(image.section_at(*offset), image.address_of(*offset));
            if relocation
                .kind
                .apply(&mut bytes[*offset..], here, address.wrapping_add_signed(relocation.addend))
                .is_none()
            {
                holes.push((*offset, "has an address that does not fit".into()));
            }
        }

        let mut runs: Vec<Run> = Vec::new();
        for (index, region) in image.regions.iter().enumerate() {
            let bytes = image.extent(index);
            let section = region.section;
            let loaded = load(section, region.address);
            match runs.last_mut() {
                Some(last) if (last.section, last.target) == (section, region.target) && last.end() == loaded => {
                    last.bytes.end = bytes.end
                }
                _ => runs.push(Run { bytes, listed: region.address, loaded, target: region.target, section }),
            }
        }
        for (index, section) in image.sections.iter().enumerate().filter(|it| it.1.attributes.is_loaded()) {
            let extent = image.bytes_of(index);
            let zeros = vec![0; section.attributes.zeros as usize];
            let contents = if extent.is_empty() { &zeros } else { &bytes[extent] };
            let is_writable = section.attributes.flags.contains(elf::SHF_WRITE);
            memory.add(Buffer::new(format!("`{:.256}`", section.name()), starts[index], contents, is_writable));
        }
        if !table.is_empty() {
            let entries = Vec::from_iter(table.into_iter().flat_map(u64::to_le_bytes));
            memory.add(Buffer::new("the global offset table".into(), table_start, &entries, false));
        }
        runs.retain(|run| image.sections[run.section].attributes.is_code() && !run.bytes.is_empty());
        runs.compact_sort_by_key(|run| run.loaded);
        Ok(Self { bytes, runs, holes })
    }

    /// The loaded address of a byte of code.
    pub fn address_of(&self, offset: usize) -> Option<u64> {
        let run = self.runs.iter().find(|run| run.bytes.contains(&offset))?;
        Some(run.loaded.wrapping_add((offset - run.bytes.start) as u64))
    }

    fn run_at(&self, pc: u64) -> Option<(&Run, Place)> {
        let run = self.runs[..self.runs.partition_point(|run| run.loaded <= pc)].last()?;
        let within = usize::try_from(pc - run.loaded).ok().filter(|&within| within < run.bytes.len())?;
        Some((run, Place { address: run.listed.wrapping_add(within as u64), offset: run.bytes.start + within }))
    }

    pub fn place(&self, pc: u64) -> Option<Place> {
        Some(self.run_at(pc)?.1)
    }

    /// Whether code ends just before `pc`.
    pub fn ends_at(&self, pc: u64) -> bool {
        self.place(pc).is_none() && self.place(pc.wrapping_sub(1)).is_some()
    }

    /// As a wave of that size reads it.
    pub fn fetch(&self, pc: u64, is_wave64: bool) -> Option<(Place, Instruction)> {
        let (run, place) = self.run_at(pc)?;
        Some((place, Instruction::decode(run.target.with_wave64(is_wave64), &self.bytes[place.offset..run.bytes.end])))
    }

    /// Why some of these bytes have no value.
    pub fn hole(&self, bytes: Range<usize>) -> Option<&str> {
        let hole = self.holes.get(self.holes.partition_point(|hole| hole.0 < bytes.start))?;
        (hole.0 < bytes.end).then_some(&hole.1)
    }
}

impl Run {
    fn end(&self) -> u64 {
        self.loaded.wrapping_add(self.bytes.len() as u64)
    }
}
