//! Reads a 64-bit ELF file with the `object` crate. Adds limits for damaged files, and errors that name the part at fault.

use super::{Error, cut_off, part, printable, slice};
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;
use hashbrown::HashMap;
use object::elf::{self, FileHeader64, Rela64, SectionHeader64, Sym64};
use object::read::elf::{FileHeader, Note, SectionHeader, SectionTable, Sym};
use object::{LittleEndian as LE, ReadRef};

/// Mangled names reach a few thousand bytes. Longer ones are cut.
const MAX_NAME: usize = 16 << 10;
/// Many symbols can point at one long name, and each gets a copy. So their total is limited to this many file sizes.
const MAX_NAMES_RATIO: usize = 16;

/// A section header or a symbol, after its name from the string table.
pub(in crate::formats) type Named<'a, T> = (&'a [u8], &'a T);

/// A file whose sections all lie within it.
pub(in crate::formats) struct Elf<'a> {
    pub bytes: &'a [u8],
    table: SectionTable<'a, FileHeader64<LE>>,
    pub header: &'a FileHeader64<LE>,
    pub sections: Vec<Named<'a, SectionHeader64<LE>>>,
}

impl<'a> Elf<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let header = read_header(bytes)?;
        let start = header.e_shoff(LE);
        if start == 0 {
            return Err(Error("the ELF file has no section headers, so its code cannot be found".into()));
        }
        let count = header.shnum(LE, bytes).unwrap_or(1);
        part(bytes, "the section table", start, u64::from(count) * size_of::<SectionHeader64<LE>>() as u64)?;
        let table = header.sections(LE, bytes).map_err(damaged)?;
        let sections = with_names(bytes, table.iter(), |section| table.section_name(LE, section))?;
        let mut total = 0;
        for (name, section) in &sections {
            let (offset, size) = file_range(section);
            if slice(bytes, offset, size).is_none() {
                let name = format!("the section {}", printable(&String::from_utf8_lossy(name)));
                return Err(cut_off(&name, offset, size, bytes.len()));
            }
            total += size;
        }
        if total > bytes.len() as u64 {
            return Err(damaged("its sections overlap, and add up to more bytes than it has"));
        }
        Ok(Self { bytes, table, header, sections })
    }

    pub fn is_relocatable(&self) -> bool {
        self.header.e_type(LE) == elf::ET_REL
    }

    pub fn machine_name(&self) -> String {
        match self.header.e_machine(LE) {
            elf::EM_PPC64 => "PowerPC".into(),
            elf::EM_X86_64 => "x86-64".into(),
            elf::EM_AARCH64 => "AArch64".into(),
            elf::EM_CUDA => "NVIDIA CUDA".into(),
            elf::EM_RISCV => "RISC-V".into(),
            other => format!("machine {}", other.0),
        }
    }

    /// Where the bytes of a section lie in the file. The range is empty if there is no such section.
    pub fn range(&self, section: usize) -> Range<usize> {
        let (offset, size) = self.sections.get(section).map_or((0, 0), |(_, header)| file_range(header));
        offset as usize..(offset + size) as usize
    }

    pub fn contents(&self, section: usize) -> &'a [u8] {
        &self.bytes[self.range(section)]
    }

    pub fn is_code(&self, section: usize) -> bool {
        let header = self.sections.get(section).filter(|(_, header)| header.sh_type(LE) != elf::SHT_NOBITS);
        header.is_some_and(|(_, header)| header.sh_flags(LE).contains(elf::SHF_EXECINSTR))
    }

    /// The full symbol table or, in a stripped file, the dynamic one.
    pub fn symbols(&self) -> Result<Vec<Named<'a, Sym64<LE>>>, Error> {
        let all = self.symbols_in(elf::SHT_SYMTAB)?;
        if all.is_empty() { self.dynamic_symbols() } else { Ok(all) }
    }

    pub fn dynamic_symbols(&self) -> Result<Vec<Named<'a, Sym64<LE>>>, Error> {
        self.symbols_in(elf::SHT_DYNSYM)
    }

    fn symbols_in(&self, kind: elf::SectionType) -> Result<Vec<Named<'a, Sym64<LE>>>, Error> {
        let table = self.table.symbols(LE, self.bytes, kind).map_err(damaged)?;
        with_names(self.bytes, table.iter(), |symbol| table.symbol_name(LE, symbol))
    }

    /// For each section that is in a group, the group's signature and whether it is a COMDAT.
    pub fn groups(&self, symbols: &[Named<'a, Sym64<LE>>]) -> HashMap<usize, (String, bool)> {
        let mut groups = HashMap::new();
        for header in self.table.iter() {
            let Ok(Some((flags, members))) = header.group(LE, self.bytes) else { continue };
            let Some(&(signature, _)) = symbols.get(header.sh_info(LE) as usize) else { continue };
            for member in members.iter().map(|member| member.get(LE) as usize).filter(|&it| it < self.sections.len()) {
                groups
                    .entry(member)
                    .or_insert_with(|| (String::from_utf8_lossy(signature).into(), flags == elf::GRP_COMDAT));
            }
        }
        groups
    }

    /// The index of a symbol's section, and its offset there.
    pub fn place(&self, symbol: &Sym64<LE>) -> (usize, u64) {
        let section = usize::from(symbol.st_shndx(LE).0);
        let base = match self.sections.get(section) {
            Some((_, header)) if !self.is_relocatable() => header.sh_addr(LE),
            _ => 0,
        };
        (section, symbol.st_value(LE).wrapping_sub(base))
    }

    /// The notes of every section, each up to the first that is damaged.
    pub fn notes(&self) -> impl Iterator<Item = Note<'a, FileHeader64<LE>>> {
        let sections = self.table.iter().filter_map(|section| section.notes(LE, self.bytes).ok()?);
        sections.flat_map(|notes| notes.map_while(Result::ok))
    }

    /// What the linker has yet to fill in or, once it has, the loader. Each comes after the index of the section that it
    /// applies to, and before whether it has its addend.
    pub fn relocations(&self) -> Result<Vec<(usize, Rela64<LE>, bool)>, Error> {
        let mut all = Vec::new();
        for table in self.table.iter().filter(|it| self.is_relocatable() || it.sh_flags(LE).contains(elf::SHF_ALLOC)) {
            let section = table.info_link(LE).0;
            if let Some((entries, _)) = table.rela(LE, self.bytes).map_err(damaged)? {
                all.extend(entries.iter().map(|&entry| (section, entry, true)));
            } else if let Some((entries, _)) = table.rel(LE, self.bytes).map_err(damaged)? {
                all.extend(entries.iter().map(|&entry| (section, entry.into(), false)));
            }
        }
        Ok(all)
    }
}

pub(super) fn is_elf(bytes: &[u8]) -> bool {
    bytes.starts_with(&elf::ELFMAG)
}

/// Whether `bytes` start an ELF file for an AMD GPU. The 32-bit header has its machine in the same place.
pub(super) fn is_amdgpu(bytes: &[u8]) -> bool {
    is_elf(bytes) && bytes.read_at::<FileHeader64<LE>>(0).is_ok_and(|header| header.e_machine(LE) == elf::EM_AMDGPU)
}

fn read_header(bytes: &[u8]) -> Result<&FileHeader64<LE>, Error> {
    let size = size_of::<FileHeader64<LE>>() as u64;
    let header: &FileHeader64<LE> = bytes.read_at(0).map_err(|()| cut_off("the ELF header", 0, size, bytes.len()))?;
    if header.is_class_32() && is_amdgpu(bytes) {
        return Err(Error("this 32-bit ELF file holds R600 code, which is another instruction set".into()));
    }
    if !header.is_class_64() || !header.is_little_endian() {
        return Err(Error("this ELF file is not 64-bit and little-endian, so it has no AMD GPU code".into()));
    }
    Ok(header)
}

/// The offset and the size of a section's bytes. The size in a null section is a count of sections.
fn file_range(section: &SectionHeader64<LE>) -> (u64, u64) {
    section.file_range(LE).filter(|_| section.sh_type(LE) != elf::SHT_NULL).unwrap_or_default()
}

fn with_names<'a, T>(
    file: &[u8],
    records: impl Iterator<Item = &'a T>,
    name_of: impl Fn(&'a T) -> object::Result<&'a [u8]>,
) -> Result<Vec<Named<'a, T>>, Error> {
    let mut room = file.len().saturating_mul(MAX_NAMES_RATIO);
    let named = records.map(|record| {
        let name = name_of(record).map_err(damaged)?;
        room = room.checked_sub(name.len()).ok_or_else(|| damaged("its names are many times longer than the file"))?;
        Ok((&name[..name.len().min(MAX_NAME)], record))
    });
    named.collect()
}

fn damaged(cause: impl core::fmt::Display) -> Error {
    Error(format!("the file is damaged: {cause}"))
}
