//! Reads an AMDGPU code object: its target, its sections and symbols, and which of its bytes are code.

use super::elf::{Elf, Named};
use super::waves::{self, Kernels, Sign};
use super::{Error, number, relocations};
use crate::code::header::Header;
use crate::code::image::{Image, RegionKind};
use crate::code::linkage::Original;
use crate::code::section::{Attributes, FLAG_LETTERS, KIND_NAMES, is_for_debugger};
use crate::code::symbol::{Declaration, Place, STT_AMDGPU_HSA_KERNEL};
use crate::code::{Note, Symbol, descriptor, kernel_code};
use crate::formats::checksum::crc32;
use crate::isa::{Processor, Target};
use crate::sorting::CompactSort;
use alloc::{format, string::String, vec, vec::Vec};
use hashbrown::HashSet;
use object::LittleEndian as LE;
use object::elf::{self, NoteType, SectionFlags, Sym64, SymbolSection};
use object::read::elf::{FileHeader, SectionHeader, Sym};

const NT_AMD_HSA_ISA_VERSION: NoteType = NoteType(3);
pub(in crate::formats) const SHN_AMDGPU_LDS: SymbolSection = SymbolSection(0xff00);

/// A larger section that is not loaded, such as embedded bitcode, would only bury the code in a listing.
const MOST_UNLOADED: u64 = 64 << 10;

fn header(elf: &Elf<'_>) -> Header {
    let ident = elf.header.e_ident;
    Header { os_abi: ident.os_abi.0, abi_version: ident.abi_version, flags: elf.header.e_flags(LE).0 }
}

/// The target id, and the target if the processor is known.
pub(super) fn identify(elf: &Elf<'_>) -> Result<(String, Option<Target>), Error> {
    let header = header(elf);
    let machine = header.flags as u8;
    if (1..0x20).contains(&machine) {
        return Err(Error("the file holds R600 code, which is another instruction set".into()));
    }
    let Some(processor) = Processor::from_elf_machine(machine).or_else(|| processor_in_notes(elf)) else {
        return Ok((format!("an unknown processor (EF_AMDGPU_MACH {machine:#x})"), None));
    };
    let target = header.settle(processor.into());
    Ok((if header.has_open_settings() { target.id() } else { processor.name().into() }, Some(target)))
}

/// Code object version 2 may name its processor only in a note: as major, minor and stepping.
fn processor_in_notes(elf: &Elf<'_>) -> Option<Processor> {
    let note = elf.notes().find(|note| note.n_type(LE) == NT_AMD_HSA_ISA_VERSION)?.desc();
    Processor::from_name(&format!("gfx{}{}{:x}", number(note, 4, 4)?, number(note, 8, 4)?, number(note, 12, 4)?))
}

pub(super) fn read(elf: &Elf<'_>, target: Target) -> Result<Image, Error> {
    let symbols = elf.symbols()?;
    let mut labels = symbols.clone();
    labels.retain(|(name, symbol)| !name.is_empty() && !matches!(symbol.st_type(), elf::STT_SECTION | elf::STT_FILE));
    labels.compact_sort_by_key(|(_, symbol)| elf.place(symbol));
    let mut kernels = waves::stated(elf, &symbols);
    let names: HashSet<&[u8]> = labels.iter().map(|label| label.0).collect();
    kernels.retain(|name, _| names.contains(&name[..]));
    let wave64 = kernels.values().filter(|&&is_wave64| is_wave64).count();
    let usual = if kernels.is_empty() { target } else { target.with_wave64(2 * wave64 > kernels.len()) };
    let is_sure = !kernels.is_empty() && [0, kernels.len()].contains(&wave64);

    let mut reader = Reader { elf, image: Image::new(usual), usual, is_sure, kernels };
    // For each section of the file, its index in the image.
    let mut indices = vec![None; elf.sections.len()];
    let groups = elf.groups(&symbols);
    let first_label = |section| labels.partition_point(|(_, symbol)| elf.place(symbol).0 < section);
    for index in reader.choose_sections() {
        indices[index] = Some(reader.image.sections.len());
        reader.start_section(index, groups.get(&index));
        reader.section(index, &labels[first_label(index)..first_label(index + 1)]);
    }
    let mut image = reader.image;
    if image.size() == 0 {
        return Err(Error("the code object has no code: its executable sections are missing or empty".into()));
    }
    for &(name, symbol) in &labels {
        let place = match symbol.st_shndx(LE) {
            elf::SHN_UNDEF => Place::Undefined,
            elf::SHN_ABS => Place::Absolute,
            elf::SHN_COMMON => Place::Common,
            SHN_AMDGPU_LDS => Place::Lds,
            _ => continue,
        };
        image.linkage.symbols.push(new_symbol(name, symbol, place, symbol.st_value(LE)));
    }
    relocations::add(elf, &symbols, &indices, &mut image)?;
    image.linkage.header = Some(header(elf));
    image.linkage.original = Some(Original { checksum: crc32(elf.bytes), file: String::new() });
    Ok(image)
}

fn new_symbol(name: &[u8], symbol: &Sym64<LE>, place: Place, address: u64) -> Symbol {
    let declaration =
        Declaration { kind: symbol.st_type(), binding: symbol.st_bind(), visibility: symbol.st_visibility() };
    Symbol {
        declaration,
        size: symbol.st_size(LE),
        ..Symbol::new(String::from_utf8_lossy(name).into(), place, address)
    }
}

struct Reader<'a> {
    elf: &'a Elf<'a>,
    image: Image,
    /// The target with the wave size of most kernels.
    usual: Target,
    /// Whether there are kernels, and all have that size.
    is_sure: bool,
    kernels: Kernels,
}

impl Reader<'_> {
    /// The sections that an assembler could have written, in the order of the image. Records which others are omitted.
    fn choose_sections(&mut self) -> Vec<usize> {
        let mut chosen = Vec::new();
        for (index, &(name, header)) in self.elf.sections.iter().enumerate() {
            let name = String::from_utf8_lossy(name);
            let kind = header.sh_type(LE);
            let flags = header.sh_flags(LE);
            let is_plain = KIND_NAMES.iter().any(|row| row.1 == kind);
            let is_bulky =
                !flags.contains(elf::SHF_ALLOC) && kind != elf::SHT_NOTE && header.sh_size(LE) > MOST_UNLOADED;
            if self.elf.is_code(index) {
                chosen.push(index);
            } else if is_plain
                && (is_bulky
                    || is_for_debugger(&name)
                    || flags.contains(elf::SHF_LINK_ORDER) && !flags.contains(elf::SHF_ALLOC))
            {
                self.image.linkage.omitted.push(name.into());
            } else if is_plain && name != ".relro_padding" {
                chosen.push(index);
            }
        }
        // `.text` comes first, so that it keeps its addresses where the linker has yet to place the others.
        chosen.compact_sort_by_key(|&index| (!self.elf.is_code(index), self.elf.sections[index].0 != b".text"));
        chosen
    }

    /// In a relocatable file all sections start at 0, so they are put one after another.
    fn start_section(&mut self, index: usize, group: Option<&(String, bool)>) {
        let (name, header) = self.elf.sections[index];
        let known = FLAG_LETTERS.iter().fold(SectionFlags(0), |all, row| all | row.1).0 & !elf::SHF_LINK_ORDER.0;
        let mut attributes = Attributes {
            kind: if self.elf.is_code(index) { elf::SHT_PROGBITS } else { header.sh_type(LE) },
            flags: SectionFlags(header.sh_flags(LE).0 & known),
            alignment: Some(header.sh_addralign(LE)).filter(|it| it.is_power_of_two() && *it < 1 << 32).unwrap_or(1),
            entry_size: header.sh_entsize(LE),
            group: group.cloned(),
            zeros: if header.sh_type(LE) == elf::SHT_NOBITS { header.sh_size(LE) } else { 0 },
            is_placed: false,
        };
        attributes.is_placed = !self.elf.is_relocatable() && attributes.is_loaded();
        // Merging what is linked already would move it.
        if attributes.is_placed || !(1..1 << 32).contains(&attributes.entry_size) {
            attributes.flags.0 &= !(elf::SHF_MERGE | elf::SHF_STRINGS).0;
        }
        attributes.flags.0 = attributes.flags.0 & !elf::SHF_GROUP.0 | group.map_or(0, |_| elf::SHF_GROUP.0);
        let last = self.image.sections.len().checked_sub(1);
        let end = last.map_or(0, |last| self.image.sections[last].address.wrapping_add(self.image.size_of(last)));
        let mask = attributes.alignment.max(4) - 1;
        let address = if self.elf.is_relocatable() { end.wrapping_add(mask) & !mask } else { header.sh_addr(LE) };
        self.image.add_section(Some(String::from_utf8_lossy(name).into()), address, attributes);
    }

    /// Fills the last section of the image. `labels` are its symbols, by offset.
    fn section(&mut self, index: usize, labels: &[Named<'_, Sym64<LE>>]) {
        let elf = self.elf;
        let bytes = elf.contents(index);
        let section = self.image.sections.len() - 1;
        let base = self.image.sections[section].address;
        let usual_kind = if elf.is_code(index) { RegionKind::Code } else { RegionKind::Data };
        let has_bytes = self.image.sections[section].attributes.has_bytes();
        let inside = labels.partition_point(|(_, symbol)| has_bytes && elf.place(symbol).1 <= bytes.len() as u64);
        let start_of = |label: &Named<'_, Sym64<LE>>| elf.place(label.1).1 as usize;
        let is_function = |reader: &Self, label: &Named<'_, Sym64<LE>>| {
            label.1.st_type() == elf::STT_FUNC || reader.kernels.contains_key(label.0)
        };
        let starts: Vec<usize> = labels[..inside].iter().filter(|it| is_function(self, it)).map(start_of).collect();
        let function = |start| {
            let next = starts.get(starts.partition_point(|&other| other <= start));
            &bytes[start..next.copied().unwrap_or(bytes.len())]
        };
        let mut done = 0;
        let mut target = self.usual;
        // Whether the wave size of the function in hand is still to be found.
        let mut is_unsized = usual_kind == RegionKind::Code;
        // Data lasts from its symbol to this offset.
        let mut data_end = 0;
        let mut data_kind = RegionKind::Data;
        for label in labels[..inside].iter().map(Some).chain([None]) {
            let end = label.map_or(bytes.len(), start_of);
            let split = data_end.clamp(done, end);
            self.image.push(base.wrapping_add(done as u64), data_kind, target, &bytes[done..split]);
            if split < end && core::mem::take(&mut is_unsized) {
                target = self.function_target(function(split));
            }
            self.image.push(base.wrapping_add(split as u64), usual_kind, target, &bytes[split..end]);
            done = end;
            let Some(label @ &(name, symbol)) = label else { break };
            if let Some(&is_wave64) = self.kernels.get(name) {
                target = self.usual.with_wave64(is_wave64);
                is_unsized = false;
            } else if is_function(self, label) && usual_kind == RegionKind::Code && !self.has_kernel_here() {
                is_unsized = true;
            }
            (data_end, data_kind) = match symbol.st_type() {
                STT_AMDGPU_HSA_KERNEL => (end + kernel_code::SIZE, RegionKind::Data),
                _ if name.ends_with(descriptor::SUFFIX.as_bytes()) => (end + descriptor::SIZE, RegionKind::Descriptor),
                elf::STT_OBJECT if data_kind != RegionKind::Descriptor || data_end <= end => {
                    (end.saturating_add(symbol.st_size(LE).try_into().unwrap_or(usize::MAX)), RegionKind::Data)
                }
                elf::STT_FUNC => (0, data_kind),
                _ => (data_end, data_kind),
            };
            // PAL names the entry of each shader stage `_amdgpu_cs_main` and so on.
            let is_kernel =
                self.kernels.contains_key(name) || name.starts_with(b"_amdgpu_") && name.ends_with(b"_main");
            let symbol = new_symbol(name, symbol, Place::Section(section), base.wrapping_add(end as u64));
            self.image.symbols.push(Symbol { is_kernel, offset: self.image.bytes.len(), ..symbol });
        }
        for &(name, symbol) in &labels[inside..] {
            let address = base.wrapping_add(elf.place(symbol).1);
            self.image.linkage.symbols.push(new_symbol(name, symbol, Place::Section(section), address));
        }
    }

    /// Whether a kernel's label names the next byte, so that other names for it have its wave size.
    fn has_kernel_here(&self) -> bool {
        let here = self.image.symbols.iter().rev().take_while(|symbol| symbol.offset == self.image.bytes.len());
        here.take(16).any(|symbol| self.kernels.contains_key(symbol.name.as_bytes()))
    }

    /// The target of a function that has no descriptor, and whose `code` comes next.
    fn function_target(&mut self, code: &[u8]) -> Target {
        match waves::sign(self.usual, code) {
            Sign::IsWave64(is_wave64) => {
                // Without kernels, the functions before it are all that there is to go by.
                if self.kernels.is_empty() {
                    self.usual = self.usual.with_wave64(is_wave64);
                }
                return self.usual.with_wave64(is_wave64);
            }
            Sign::Open if !self.is_sure => {
                let lanes = if self.usual.is_wave64() { 64 } else { 32 };
                self.image.notes.push((self.image.bytes.len(), Note::AssumedLanes(lanes)));
            }
            _ => {}
        }
        self.usual
    }
}
