//! Reads the sections, symbols, notes and relocations of a 64-bit ELF file, and trusts none of its sizes.

use super::{Error, cut_off, number, printable, slice};
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

pub(super) const MAGIC: &[u8] = b"\x7fELF";
pub(super) const AMDGPU: u16 = 224;

const HEADER_SIZE: u64 = 64;
const SECTION_SIZE: u64 = 64;
const SYMBOL_SIZE: usize = 24;
/// Mangled names reach a few thousand bytes. The limit keeps a table without terminators from taking quadratic time.
const MAX_NAME: usize = 16 << 10;

const SHT_SYMTAB: u64 = 2;
const SHT_RELA: u64 = 4;
const SHT_NOTE: u64 = 7;
const SHT_NOBITS: u64 = 8;
const SHT_REL: u64 = 9;
const SHT_DYNSYM: u64 = 11;
const SHF_EXECINSTR: u64 = 4;

pub(super) struct Elf<'a> {
    pub bytes: &'a [u8],
    pub machine: u16,
    pub abi_version: u8,
    pub flags: u32,
    pub is_relocatable: bool,
    pub sections: Vec<Section<'a>>,
}

pub(super) struct Section<'a> {
    pub name: &'a [u8],
    pub address: u64,
    /// Where its bytes lie in the file.
    pub range: Range<usize>,
    pub is_code: bool,
    kind: u64,
    link: usize,
    info: usize,
}

pub(super) struct Symbol<'a> {
    pub name: &'a [u8],
    pub kind: u8,
    pub section: usize,
    /// From the start of the section.
    pub offset: u64,
    pub size: u64,
}

pub(super) struct Relocation {
    pub offset: u64,
    pub kind: u32,
    pub symbol: usize,
    pub addend: i64,
}

fn field(record: &[u8], offset: u64, size: u64) -> u64 {
    number(record, offset, size).unwrap_or(0)
}

/// A string table. Many records can share one long name, and each gets a copy, so their total is limited.
struct Names<'a> {
    table: &'a [u8],
    room: usize,
}

impl<'a> Names<'a> {
    fn new(table: &'a [u8], file: &[u8]) -> Self {
        Self { table, room: file.len().saturating_mul(16) }
    }

    /// The name of a section or a symbol, whose record starts with its offset.
    fn of(&mut self, record: &[u8]) -> Result<&'a [u8], Error> {
        let rest = self.table.get(field(record, 0, 4) as usize..).unwrap_or_default();
        let name = rest[..rest.len().min(MAX_NAME)].split(|&byte| byte == 0).next().unwrap_or_default();
        let damaged = || Error("the file is damaged: its names are many times longer than the file".into());
        self.room = self.room.checked_sub(name.len()).ok_or_else(damaged)?;
        Ok(name)
    }
}

impl<'a> Elf<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let part = |name: &str, offset, size| {
            slice(bytes, offset, size).ok_or_else(|| cut_off(name, offset, size, bytes.len()))
        };
        let header = part("the ELF header", 0, HEADER_SIZE)?;
        let machine = field(header, 18, 2) as u16;
        if header[4..6] != [2, 1] {
            return Err(Error(match machine {
                AMDGPU if header[4] == 1 => {
                    "this 32-bit ELF file holds R600 code, which is another instruction set".into()
                }
                _ => "this ELF file is not 64-bit and little-endian, so it has no AMD GPU code".into(),
            }));
        }
        let start = field(header, 40, 8);
        if start == 0 {
            return Err(Error("the ELF file has no section headers, so its code cannot be found".into()));
        }
        // Numbers that do not fit the header stand in section 0.
        let first = part("the section table", start, SECTION_SIZE)?;
        let count = Some(field(header, 60, 2)).filter(|&count| count != 0).unwrap_or(field(first, 32, 8));
        let names = Some(field(header, 62, 2)).filter(|&index| index != 0xffff).unwrap_or(field(first, 40, 4));
        let table = part("the section table", start, count.saturating_mul(SECTION_SIZE))?;
        let names = slice(table, names * SECTION_SIZE, SECTION_SIZE).ok_or_else(|| {
            Error(format!("the file is damaged: its section names should be in section {names} of {count}"))
        })?;
        let mut names = Names::new(part("the section names", field(names, 24, 8), field(names, 32, 8))?, bytes);
        let mut sections = Vec::new();
        for record in table.chunks(SECTION_SIZE as usize) {
            let name = names.of(record)?;
            let kind = field(record, 4, 4);
            let (offset, size) =
                if kind == SHT_NOBITS || kind == 0 { (0, 0) } else { (field(record, 24, 8), field(record, 32, 8)) };
            if slice(bytes, offset, size).is_none() {
                let name = format!("the section {}", printable(&String::from_utf8_lossy(name)));
                return Err(cut_off(&name, offset, size, bytes.len()));
            }
            sections.push(Section {
                name,
                address: field(record, 16, 8),
                range: offset as usize..(offset + size) as usize,
                is_code: field(record, 8, 8) & SHF_EXECINSTR != 0,
                kind,
                link: field(record, 40, 4) as usize,
                info: field(record, 44, 4) as usize,
            });
        }
        if sections.iter().map(|section| section.range.len() as u64).sum::<u64>() > bytes.len() as u64 {
            return Err(Error("the file is damaged: its sections overlap, and claim more bytes than it has".into()));
        }
        let flags = field(header, 48, 4) as u32;
        let is_relocatable = field(header, 16, 2) == 1;
        Ok(Self { bytes, machine, abi_version: header[8], flags, is_relocatable, sections })
    }

    pub fn machine_name(&self) -> String {
        match self.machine {
            21 => "PowerPC".into(),
            62 => "x86-64".into(),
            183 => "AArch64".into(),
            190 => "NVIDIA CUDA".into(),
            243 => "RISC-V".into(),
            other => format!("machine {other}"),
        }
    }

    pub fn contents(&self, section: usize) -> &'a [u8] {
        self.sections.get(section).map_or(&[], |section| &self.bytes[section.range.clone()])
    }

    /// The full symbol table or, in a stripped file, the dynamic one.
    pub fn symbols(&self) -> Result<Vec<Symbol<'a>>, Error> {
        let find = |kind| self.sections.iter().position(|section| section.kind == kind);
        let Some(table) = find(SHT_SYMTAB).or_else(|| find(SHT_DYNSYM)) else { return Ok(Vec::new()) };
        let mut names = Names::new(self.contents(self.sections[table].link), self.bytes);
        let mut symbols = Vec::new();
        for record in self.contents(table).chunks_exact(SYMBOL_SIZE) {
            let name = names.of(record)?;
            let section = field(record, 6, 2) as usize;
            let base = self.sections.get(section).filter(|_| !self.is_relocatable).map_or(0, |section| section.address);
            let offset = field(record, 8, 8).wrapping_sub(base);
            symbols.push(Symbol { name, kind: record[4] & 15, section, offset, size: field(record, 16, 8) });
        }
        Ok(symbols)
    }

    /// The type and the contents of every note.
    pub fn notes(&self) -> Vec<(u64, &'a [u8])> {
        let mut notes = Vec::new();
        for section in self.sections.iter().filter(|section| section.kind == SHT_NOTE) {
            let bytes = &self.bytes[section.range.clone()];
            let mut at = 0;
            while let Some(header) = slice(bytes, at, 12) {
                let start = at + 12 + field(header, 0, 4).next_multiple_of(4);
                notes.extend(slice(bytes, start, field(header, 4, 4)).map(|contents| (field(header, 8, 4), contents)));
                at = start + field(header, 4, 4).next_multiple_of(4);
            }
        }
        notes
    }

    /// What the linker has yet to fill in, by the section that it belongs to.
    pub fn relocations(&self) -> Vec<(usize, Relocation)> {
        let mut relocations = Vec::new();
        for table in
            self.sections.iter().filter(|table| self.is_relocatable && matches!(table.kind, SHT_RELA | SHT_REL))
        {
            for record in self.bytes[table.range.clone()].chunks_exact(if table.kind == SHT_RELA { 24 } else { 16 }) {
                let offset = field(record, 0, 8);
                let kind = field(record, 8, 4) as u32;
                let symbol = field(record, 12, 4) as usize;
                relocations
                    .push((table.info, Relocation { offset, kind, symbol, addend: field(record, 16, 8) as i64 }));
            }
        }
        relocations
    }
}
