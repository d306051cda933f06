//! Puts sections, symbols and segments into the bytes of an ELF file. The `object` crate encodes the records.

use super::Fault;
use super::inputs::Name;
use crate::code::header::Header;
use crate::code::section::Attributes;
use crate::code::symbol::Place;
use crate::formats::MAX_FILE_SIZE;
use crate::formats::object::code::SHN_AMDGPU_LDS;
use alloc::{borrow::Cow, format, vec, vec::Vec};
use object::write::elf::{Encoder, FileHeader, FileHeaderLayout, ProgramHeader, SectionHeader, Sym};
use object::{LittleEndian, elf};

pub(super) fn encoder() -> Encoder<LittleEndian> {
    Encoder::new(LittleEndian, true, elf::EM_AMDGPU)
}

/// A section of the file. Its offset is 0 until it has one.
pub(super) struct Section<'a> {
    pub name: Cow<'a, str>,
    pub header: SectionHeader,
    pub bytes: Cow<'a, [u8]>,
}

impl<'a> Section<'a> {
    pub fn new(name: impl Into<Cow<'a, str>>, header: SectionHeader, bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        let bytes = bytes.into();
        Self {
            name: name.into(),
            header: SectionHeader { sh_size: header.sh_size.max(bytes.len() as u64), ..header },
            bytes,
        }
    }
}

pub(super) fn header_of(attributes: &Attributes) -> SectionHeader {
    SectionHeader {
        sh_type: attributes.kind,
        sh_flags: attributes.flags,
        sh_size: attributes.zeros,
        sh_addralign: attributes.alignment,
        sh_entsize: if attributes.flags.contains(elf::SHF_MERGE) { attributes.entry_size } else { 0 },
        ..SectionHeader::default()
    }
}

/// A table of symbols, and that of their names.
pub(super) struct Symbols {
    pub table: Vec<u8>,
    pub names: Vec<u8>,
    pub count: u32,
}

impl Symbols {
    pub fn new() -> Self {
        let mut table = Vec::new();
        encoder().null_symbol(&mut table);
        Self { table, names: vec![0], count: 1 }
    }

    /// Returns its index. A symbol in a section has the index that this has in the file.
    pub fn push(&mut self, name: &Name<'_>) -> u32 {
        let (section, st_shndx) = match name.place {
            Place::Section(index) => (Some(index as u32), elf::SHN_UNDEF),
            Place::Undefined => (None, elf::SHN_UNDEF),
            Place::Absolute => (None, elf::SHN_ABS),
            Place::Common => (None, elf::SHN_COMMON),
            Place::Lds => (None, SHN_AMDGPU_LDS),
        };
        let symbol = Sym {
            section,
            st_name: add_string(&mut self.names, name.text),
            st_info: elf::SymbolInfo::new(name.declaration.binding, name.declaration.kind),
            st_other: elf::SymbolOther::default().with_visibility(name.declaration.visibility),
            st_shndx,
            st_value: name.value,
            st_size: name.size,
        };
        encoder().symbol(&mut self.table, &symbol);
        self.count += 1;
        self.count - 1
    }

    /// Adds `.symtab` and `.strtab`. The first `locals` symbols are local.
    pub fn finish(self, locals: u32, sections: &mut Vec<Section<'_>>) {
        let header = encoder().symtab_section_header(sections.len() as u32 + 2, locals);
        sections.push(Section::new(".symtab", header, self.table));
        sections.push(Section::new(".strtab", encoder().strtab_section_header(), self.names));
    }
}

fn add_string(table: &mut Vec<u8>, text: &str) -> u32 {
    if text.is_empty() {
        return 0;
    }
    let offset = table.len() as u32;
    table.extend(text.bytes().chain([0]));
    offset
}

/// The sections are numbered from 1. Those that have their offsets come first, in the order of those.
pub(super) fn file(
    header: Header,
    e_type: elf::FileType,
    segments: &[ProgramHeader],
    mut sections: Vec<Section<'_>>,
) -> Result<Vec<u8>, Vec<Fault>> {
    let refuse = |cause: &str| vec![Fault::at(None, format!("the file would pass the limit of {cause}"))];
    let encoder = encoder();
    let mut names = vec![0];
    sections.iter_mut().for_each(|section| section.header.sh_name = add_string(&mut names, &section.name));
    let sh_name = add_string(&mut names, ".shstrtab");
    sections.push(Section::new("", SectionHeader { sh_name, ..encoder.strtab_section_header() }, names));
    if sections.len() >= usize::from(elf::SHN_LORESERVE) {
        return Err(refuse(&format!("{} sections", elf::SHN_LORESERVE - 1)));
    }
    let mut end = headers_size(segments.len());
    for section in &mut sections {
        if section.header.sh_offset == 0 {
            // A linker aligns the sections itself, so their offsets need not follow the largest alignments.
            section.header.sh_offset = end.next_multiple_of(section.header.sh_addralign.clamp(1, 256));
        }
        end = end.max(section.header.sh_offset + section.bytes.len() as u64);
    }
    if end > MAX_FILE_SIZE as u64 {
        return Err(refuse(&format!("{} MiB", MAX_FILE_SIZE >> 20)));
    }
    let layout = FileHeaderLayout {
        e_phoff: if segments.is_empty() { 0 } else { encoder.file_header_size() },
        segment_num: segments.len() as u32,
        e_shoff: end.next_multiple_of(8),
        section_num: sections.len() as u32 + 1,
        shstrtab_index: sections.len() as u32,
    };
    let header = FileHeader {
        os_abi: elf::OsAbi(header.os_abi),
        abi_version: header.abi_version,
        e_type,
        e_machine: elf::EM_AMDGPU,
        e_entry: 0,
        e_flags: elf::FileFlags(header.flags),
    };
    let mut out = Vec::with_capacity(end as usize + 64 * (sections.len() + 2));
    encoder.file_header(&mut out, &header, &layout).map_err(|error| refuse(&format!("ELF: {error}")))?;
    segments.iter().for_each(|segment| encoder.program_header(&mut out, segment));
    for section in sections.iter().filter(|section| !section.bytes.is_empty()) {
        out.resize(section.header.sh_offset as usize, 0);
        out.extend_from_slice(&section.bytes);
    }
    out.resize(layout.e_shoff as usize, 0);
    encoder.null_section_header(&mut out, &layout);
    sections.iter().for_each(|section| encoder.section_header(&mut out, &section.header));
    Ok(out)
}

/// The size of the file's header, with the table of so many segments after it.
pub(super) fn headers_size(segments: usize) -> u64 {
    encoder().file_header_size() + segments as u64 * encoder().program_header_size()
}
