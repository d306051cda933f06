//! Sections, and what an ELF file says of each.

use super::header::Os;
use super::linkage::NOTES;
use crate::sorting::CompactSort;
use alloc::{string::String, vec::Vec};
use object::elf::{self, SectionFlags, SectionType};

/// Bytes at ascending addresses. Two sections may use the same addresses.
#[derive(Clone, Debug)]
pub(crate) struct Section {
    /// `None` where the section before goes on at a lower address.
    pub name: Option<String>,
    pub first_region: usize,
    /// Where its bytes start among all of them. They last until the next section's.
    pub start: usize,
    pub address: u64,
    pub attributes: Attributes,
}

impl Section {
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }
}

/// Sections in the order of their addresses, each as its address, its size and its index.
pub(crate) struct Placed(Vec<(u64, u64, usize)>);

impl Placed {
    pub fn new(mut sections: Vec<(u64, u64, usize)>) -> Self {
        sections.compact_sort();
        Self(sections)
    }

    /// The section that holds `address` or ends at it, and the offset there.
    pub fn find(&self, address: u64) -> Option<(usize, u64)> {
        let &(start, size, section) = self.0[..self.0.partition_point(|it| it.0 <= address)].last()?;
        (address - start <= size).then(|| (section, address - start))
    }

    /// Two sections that share an address, if any do.
    pub fn overlap(&self) -> Option<[usize; 2]> {
        self.0.windows(2).find(|pair| pair[1].0 - pair[0].0 < pair[0].1).map(|pair| [pair[0].2, pair[1].2])
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Attributes {
    pub kind: SectionType,
    pub flags: SectionFlags,
    pub alignment: u64,
    pub entry_size: u64,
    /// The signature of its group, and whether that is a COMDAT.
    pub group: Option<(String, bool)>,
    /// The size of a section that has no bytes in the file, such as `.bss`.
    pub zeros: u64,
    /// Whether a linker gave it its address. Otherwise it has one only so that its bytes can be told apart.
    pub is_placed: bool,
}

/// The letters of `.section`.
pub(crate) const FLAG_LETTERS: [(char, SectionFlags); 10] = [
    ('a', elf::SHF_ALLOC),
    ('e', elf::SHF_EXCLUDE),
    ('x', elf::SHF_EXECINSTR),
    ('w', elf::SHF_WRITE),
    ('M', elf::SHF_MERGE),
    ('S', elf::SHF_STRINGS),
    ('T', elf::SHF_TLS),
    ('o', elf::SHF_LINK_ORDER),
    ('G', elf::SHF_GROUP),
    ('R', elf::SHF_GNU_RETAIN),
];

/// The words after `@` in `.section`.
pub(crate) const KIND_NAMES: [(&str, SectionType); 6] = [
    ("progbits", elf::SHT_PROGBITS),
    ("nobits", elf::SHT_NOBITS),
    ("note", elf::SHT_NOTE),
    ("init_array", elf::SHT_INIT_ARRAY),
    ("fini_array", elf::SHT_FINI_ARRAY),
    ("preinit_array", elf::SHT_PREINIT_ARRAY),
];

/// Whether `name` is `family` or one of its parts, as `.text.main` is of `.text`.
pub(crate) fn is_part_of(name: &str, family: &str) -> bool {
    name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Whether a section of this name describes the code by its addresses, for debuggers and profilers.
pub(crate) fn is_for_debugger(name: &str) -> bool {
    [".debug", ".zdebug", ".eh_frame", ".stack_sizes", ".AMDGPU.disasm"].iter().any(|start| name.starts_with(start))
}

impl Attributes {
    /// What an assembler takes a section for by its name alone.
    pub fn of_name(name: &str) -> Self {
        let is = |families: &[&str]| families.iter().any(|family| is_part_of(name, family));
        let writable = elf::SHF_ALLOC | elf::SHF_WRITE;
        let (kind, flags) = match name {
            _ if is(&[".text"]) || matches!(name, ".init" | ".fini") => {
                (elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_EXECINSTR)
            }
            _ if is(&[".rodata", ".rodata1"]) => (elf::SHT_PROGBITS, elf::SHF_ALLOC),
            _ if is(&[".data", ".data1"]) => (elf::SHT_PROGBITS, writable),
            _ if is(&[".bss"]) => (elf::SHT_NOBITS, writable),
            _ if is(&[".tdata"]) => (elf::SHT_PROGBITS, writable | elf::SHF_TLS),
            _ if is(&[".tbss"]) => (elf::SHT_NOBITS, writable | elf::SHF_TLS),
            _ if is(&[".init_array"]) => (elf::SHT_INIT_ARRAY, writable),
            _ if is(&[".fini_array"]) => (elf::SHT_FINI_ARRAY, writable),
            _ if is(&[".preinit_array"]) => (elf::SHT_PREINIT_ARRAY, writable),
            _ if name.starts_with(".note") => (elf::SHT_NOTE, SectionFlags(0)),
            _ => (elf::SHT_PROGBITS, SectionFlags(0)),
        };
        Self { kind, flags, alignment: 1, entry_size: 0, group: None, zeros: 0, is_placed: false }
    }

    /// Those of the section that directives put their notes in. HSA's loader wants it in memory.
    pub fn of_notes(os: Os) -> Self {
        let flags = if os == Os::Hsa { elf::SHF_ALLOC } else { SectionFlags(0) };
        Self { flags, alignment: 4, ..Self::of_name(NOTES) }
    }

    #[inline]
    pub fn is_code(&self) -> bool {
        self.flags.contains(elf::SHF_EXECINSTR) && self.has_bytes()
    }

    /// Whether a wave can reach it.
    pub fn is_loaded(&self) -> bool {
        self.flags.contains(elf::SHF_ALLOC) || self.is_code()
    }

    #[inline]
    pub fn has_bytes(&self) -> bool {
        self.kind != elf::SHT_NOBITS
    }
}
