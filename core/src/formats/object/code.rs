//! Reads an AMDGPU code object: its target, its kernels and their wave sizes, and which of its bytes are code.

use super::elf::{Elf, Relocation, Symbol};
use super::{Error, descriptor, number, slice};
use crate::code::image::{Image, RegionKind};
use crate::code::index::{Index, name_key};
use crate::code::{self, Note};
use crate::isa::{Processor, Target};
use alloc::{format, string::String, vec::Vec};

const STT_OBJECT: u8 = 1;
const STT_FUNC: u8 = 2;
const STT_SECTION: u8 = 3;
/// Marks an `amd_kernel_code_t` in code object version 2.
const STT_AMDGPU_HSA_KERNEL: u8 = 10;
const NT_AMD_HSA_ISA_VERSION: u64 = 3;

/// The target id, and the target if the processor is known.
pub(super) fn identify(elf: &Elf<'_>) -> Result<(String, Option<Target>), Error> {
    let machine = elf.flags as u8;
    if (1..0x20).contains(&machine) {
        return Err(Error("the file holds R600 code, which is another instruction set".into()));
    }
    let from_note = || {
        let (_, note) = elf.notes().into_iter().find(|note| note.0 == NT_AMD_HSA_ISA_VERSION)?;
        Processor::from_name(&format!("gfx{}{}{:x}", number(note, 4, 4)?, number(note, 8, 4)?, number(note, 12, 4)?))
    };
    let Some(processor) = Processor::from_elf_machine(machine).or_else(from_note) else {
        return Ok((format!("an unknown processor (EF_AMDGPU_MACH {machine:#x})"), None));
    };
    // From code object version 4 on, two bits say: not supported, any, off or on.
    let setting =
        |shift: u32| ["", "", "-", "+"][if elf.abi_version >= 2 { elf.flags as usize >> shift & 3 } else { 0 }];
    let mut name = String::from(processor.name());
    for (feature, setting) in [(":sramecc", setting(10)), (":xnack", setting(8))] {
        name.extend([feature, setting].into_iter().filter(|_| !setting.is_empty()));
    }
    let target = Target::new(&name, "").unwrap_or(processor.into());
    Ok((name, Some(target)))
}

pub(super) fn read(elf: &Elf<'_>, target: Target) -> Result<Image, Error> {
    let symbols = elf.symbols()?;
    // No section reaches 4 GiB, so a section and an offset make one key.
    let place = |symbol: &Symbol<'_>| (symbol.section as u64) << 32 | symbol.offset.min(u32::MAX.into());
    let mut sorted = Vec::new();
    for position in Index::new(&mut symbols.iter().map(place)).positions() {
        let symbol = &symbols[position];
        sorted.extend((!symbol.name.is_empty() && symbol.kind != STT_SECTION).then_some(symbol));
    }
    let kernels = Kernels::find(elf, &symbols);
    let is_wave64 = kernels.usual_wave_size().or_else(|| wave_size_in_notes(elf));
    let target = is_wave64.map_or(target, |is_wave64| target.with_wave64(is_wave64));

    let mut reader = Reader { elf, image: Image::new(target), target, kernels };
    let mut starts = alloc::vec![None; elf.sections.len()];
    // `.text` comes first, so that it keeps its addresses where the linker has yet to place the others.
    for is_text in [true, false] {
        for (index, section) in elf.sections.iter().enumerate() {
            if section.is_code && (section.name == b".text") == is_text {
                starts[index] = Some(reader.image.bytes.len());
                let first = |index| sorted.partition_point(|symbol| symbol.section < index);
                reader.section(index, &sorted[first(index)..first(index + 1)]);
            }
        }
    }
    if reader.image.bytes.is_empty() {
        return Err(Error("the code object has no code: its executable sections are missing or empty".into()));
    }
    reader.relocations(&symbols, &starts);
    reader.descriptors(&sorted);
    Ok(reader.image)
}

/// The name of each kernel, and whether it is wave64.
struct Kernels<'a> {
    all: Vec<(&'a [u8], bool)>,
    by_name: Index,
}

impl<'a> Kernels<'a> {
    fn find(elf: &Elf<'a>, symbols: &[Symbol<'a>]) -> Self {
        let mut all = Vec::new();
        for symbol in symbols {
            if let Some((kernel, bytes)) = descriptor_of(elf, symbol) {
                all.push((kernel, descriptor::is_wave64(bytes)));
            } else if symbol.kind == STT_AMDGPU_HSA_KERNEL {
                let header = slice(elf.contents(symbol.section), symbol.offset, descriptor::OLD_SIZE as u64);
                all.extend(header.map(|header| (symbol.name, descriptor::old_is_wave64(header))));
            }
        }
        Self { by_name: Index::new(&mut all.iter().map(|kernel| name_key(kernel.0))), all }
    }

    fn is_wave64(&self, name: &[u8]) -> Option<bool> {
        self.by_name
            .find(name_key(name))
            .map(|position| self.all[position])
            .find(|kernel| kernel.0 == name)
            .map(|kernel| kernel.1)
    }

    /// Whether most kernels are wave64, if there are any.
    fn usual_wave_size(&self) -> Option<bool> {
        (!self.all.is_empty()).then(|| 2 * self.all.iter().filter(|kernel| kernel.1).count() > self.all.len())
    }
}

/// The kernel's name and the bytes, if `symbol` names a descriptor.
fn descriptor_of<'a>(elf: &Elf<'a>, symbol: &Symbol<'a>) -> Option<(&'a [u8], &'a [u8])> {
    symbol.name.strip_suffix(b".kd").zip(slice(elf.contents(symbol.section), symbol.offset, descriptor::SIZE as u64))
}

/// Graphics pipelines have no descriptors. Their MessagePack metadata gives the wave size.
fn wave_size_in_notes(elf: &Elf<'_>) -> Option<bool> {
    const KEY: &[u8] = b"\xaf.wavefront_size";
    let find =
        |note: &[u8]| note.windows(KEY.len() + 1).find(|window| window.starts_with(KEY)).map(|found| found[KEY.len()]);
    elf.notes().into_iter().find_map(|note| find(note.1)).map(|size| size == 64)
}

fn describe(elf: &Elf<'_>, symbols: &[Symbol<'_>], relocation: &Relocation) -> Note {
    let name = symbols.get(relocation.symbol).map_or(&[][..], |symbol| match elf.sections.get(symbol.section) {
        Some(section) if symbol.kind == STT_SECTION => section.name,
        _ => symbol.name,
    });
    let symbol = String::from_utf8_lossy(&name[..name.len().min(256)]).into();
    Note::Relocation(code::Relocation {
        kind: code::RelocationKind(relocation.kind),
        symbol,
        addend: relocation.addend,
    })
}

struct Reader<'a> {
    elf: &'a Elf<'a>,
    image: Image,
    /// For code outside kernels.
    target: Target,
    kernels: Kernels<'a>,
}

impl Reader<'_> {
    /// Every section of a relocatable file starts at 0, so there they are put one after another.
    fn start_section(&mut self, index: usize) -> u64 {
        let section = &self.elf.sections[index];
        self.image.start_section(&String::from_utf8_lossy(section.name));
        let after = self.image.next_address().filter(|_| self.elf.is_relocatable);
        after.map_or(section.address, |end| end.wrapping_add(255) & !255)
    }

    fn section(&mut self, index: usize, symbols: &[&Symbol<'_>]) {
        let bytes = self.elf.contents(index);
        let base = self.start_section(index);
        let mut done = 0;
        let mut target = self.target;
        // Data lasts from its symbol to this offset.
        let mut data_end = 0;
        let mut data_kind = RegionKind::Data;
        let mut symbols = symbols.iter().filter(|symbol| symbol.offset <= bytes.len() as u64);
        loop {
            let symbol = symbols.next();
            let end = symbol.map_or(bytes.len(), |symbol| symbol.offset as usize);
            let split = data_end.clamp(done, end);
            self.image.push(base.wrapping_add(done as u64), data_kind, target, &bytes[done..split]);
            self.image.push(base.wrapping_add(split as u64), RegionKind::Code, target, &bytes[split..end]);
            done = end;
            let Some(symbol) = symbol else { return };
            let wave = self.kernels.is_wave64(symbol.name);
            if wave.is_some() || symbol.kind == STT_FUNC {
                target = wave.map_or(self.target, |is_wave64| self.target.with_wave64(is_wave64));
            }
            let size = usize::try_from(symbol.size).unwrap_or(usize::MAX);
            match symbol.kind {
                STT_AMDGPU_HSA_KERNEL => {
                    data_end = end + descriptor::OLD_SIZE;
                    data_kind = RegionKind::Data;
                }
                _ if symbol.name.ends_with(b".kd") => {
                    data_end = end + descriptor::SIZE;
                    data_kind = RegionKind::Descriptor;
                }
                STT_OBJECT => {
                    data_end = end.saturating_add(size);
                    data_kind = RegionKind::Data;
                }
                STT_FUNC => data_end = 0,
                _ => {}
            }
            let is_kernel = wave.is_some() || (self.kernels.all.is_empty() && symbol.name.starts_with(b"_amdgpu_"));
            self.image.label(String::from_utf8_lossy(symbol.name).into(), base.wrapping_add(end as u64), is_kernel);
        }
    }

    /// `starts` has the offset in the image of each section that is there.
    fn relocations(&mut self, symbols: &[Symbol<'_>], starts: &[Option<usize>]) {
        let mut placed = Vec::new();
        for (section, relocation) in self.elf.relocations() {
            let is_inside = relocation.offset < self.elf.contents(section).len() as u64;
            if let Some(&Some(start)) = starts.get(section).filter(|_| is_inside) {
                placed.push((start + relocation.offset as usize, relocation));
            }
        }
        for position in Index::new(&mut placed.iter().map(|entry| entry.0 as u64)).positions() {
            self.image.notes.push((placed[position].0, describe(self.elf, symbols, &placed[position].1)));
        }
    }

    /// Adds the descriptors that are not among the code.
    fn descriptors(&mut self, symbols: &[&Symbol<'_>]) {
        let mut section = None;
        let mut base = 0;
        for symbol in symbols {
            let Some((_, bytes)) =
                descriptor_of(self.elf, symbol).filter(|_| !self.elf.sections[symbol.section].is_code)
            else {
                continue;
            };
            if section.replace(symbol.section) != Some(symbol.section) {
                base = self.start_section(symbol.section);
            }
            let address = base.wrapping_add(symbol.offset);
            self.image.label(String::from_utf8_lossy(symbol.name).into(), address, false);
            self.image.push(address, RegionKind::Descriptor, self.target, bytes);
        }
    }
}
