//! Reads an AMDGPU code object: its target, its kernels and their wave sizes, and which of its bytes are code.

use super::elf::{Elf, Named};
use super::{Error, descriptor, number, slice};
use crate::code::image::{Image, RegionKind};
use crate::code::{Note, Relocation, RelocationKind};
use crate::isa::{Processor, Target};
use alloc::{collections::BTreeMap, format, string::String, sync::Arc, vec};
use object::LittleEndian as LE;
use object::elf::{NoteType, STT_FUNC, STT_OBJECT, STT_SECTION, Sym64, SymbolType};
use object::read::elf::{FileHeader, SectionHeader, Sym};

/// Marks an `amd_kernel_code_t` in code object version 2.
const STT_AMDGPU_HSA_KERNEL: SymbolType = SymbolType(10);
const NT_AMD_HSA_ISA_VERSION: NoteType = NoteType(3);

/// The target id, and the target if the processor is known.
pub(super) fn identify(elf: &Elf<'_>) -> Result<(String, Option<Target>), Error> {
    let flags = elf.header.e_flags(LE).0;
    let machine = flags as u8;
    if (1..0x20).contains(&machine) {
        return Err(Error("the file holds R600 code, which is another instruction set".into()));
    }
    let Some(processor) = Processor::from_elf_machine(machine).or_else(|| processor_in_notes(elf)) else {
        return Ok((format!("an unknown processor (EF_AMDGPU_MACH {machine:#x})"), None));
    };
    let mut name = String::from(processor.name());
    // From code object version 4 on, two bits for each feature say: not supported, any, off or on.
    if elf.header.e_ident.abi_version >= 2 {
        name += ["", "", ":sramecc-", ":sramecc+"][flags as usize >> 10 & 3];
        name += ["", "", ":xnack-", ":xnack+"][flags as usize >> 8 & 3];
    }
    let target = Target::new(&name, "").unwrap_or(processor.into());
    Ok((name, Some(target)))
}

/// Code object version 2 may name its processor only in a note: as major, minor and stepping.
fn processor_in_notes(elf: &Elf<'_>) -> Option<Processor> {
    let note = elf.notes().find(|note| note.n_type(LE) == NT_AMD_HSA_ISA_VERSION)?.desc();
    Processor::from_name(&format!("gfx{}{}{:x}", number(note, 4, 4)?, number(note, 8, 4)?, number(note, 12, 4)?))
}

pub(super) fn read(elf: &Elf<'_>, target: Target) -> Result<Image, Error> {
    let symbols = elf.symbols()?;
    let mut labels = symbols.clone();
    labels.retain(|(name, symbol)| !name.is_empty() && symbol.st_type() != STT_SECTION);
    labels.sort_by_cached_key(|(_, symbol)| elf.place(symbol));
    let kernels = find_kernels(elf, &symbols);
    let is_wave64 = most_are_wave64(&kernels).or_else(|| is_wave64_in_notes(elf));
    let target = is_wave64.map_or(target, |is_wave64| target.with_wave64(is_wave64));

    let mut reader = Reader { elf, image: Image::new(target), target, kernels };
    let mut starts = vec![None; elf.sections.len()];
    let first_label = |section| labels.partition_point(|(_, symbol)| elf.place(symbol).0 < section);
    // `.text` comes first, so that it keeps its addresses where the linker has yet to place the others.
    for is_text in [true, false] {
        for (index, &(name, _)) in elf.sections.iter().enumerate() {
            if elf.is_code(index) && (name == b".text") == is_text {
                starts[index] = Some(reader.image.bytes.len());
                reader.section(index, &labels[first_label(index)..first_label(index + 1)]);
            }
        }
    }
    if reader.image.bytes.is_empty() {
        return Err(Error("the code object has no code: its executable sections are missing or empty".into()));
    }
    reader.relocations(&symbols, &starts)?;
    reader.descriptors(&labels);
    Ok(reader.image)
}

/// Whether each kernel is wave64, by its name.
type Kernels<'a> = BTreeMap<&'a [u8], bool>;

fn find_kernels<'a>(elf: &Elf<'a>, symbols: &[Named<'a, Sym64<LE>>]) -> Kernels<'a> {
    let mut kernels = Kernels::new();
    for &(name, symbol) in symbols {
        if let Some((kernel, bytes)) = descriptor_of(elf, name, symbol) {
            kernels.entry(kernel).or_insert(descriptor::is_wave64(bytes));
        } else if symbol.st_type() == STT_AMDGPU_HSA_KERNEL
            && let Some(header) = bytes_at(elf, symbol, descriptor::KERNEL_CODE_SIZE)
        {
            kernels.entry(name).or_insert(descriptor::kernel_code_is_wave64(header));
        }
    }
    kernels
}

fn most_are_wave64(kernels: &Kernels<'_>) -> Option<bool> {
    let wave64 = kernels.values().filter(|&&is_wave64| is_wave64).count();
    (!kernels.is_empty()).then_some(2 * wave64 > kernels.len())
}

fn bytes_at<'a>(elf: &Elf<'a>, symbol: &Sym64<LE>, size: usize) -> Option<&'a [u8]> {
    let (section, offset) = elf.place(symbol);
    slice(elf.contents(section), offset, size as u64)
}

/// The kernel's name and the descriptor's bytes, if the symbol names a descriptor.
fn descriptor_of<'a>(elf: &Elf<'a>, name: &'a [u8], symbol: &Sym64<LE>) -> Option<(&'a [u8], &'a [u8])> {
    Some((name.strip_suffix(b".kd")?, bytes_at(elf, symbol, descriptor::SIZE)?))
}

/// Graphics pipelines have no descriptors. Their MessagePack metadata gives the wave size.
fn is_wave64_in_notes(elf: &Elf<'_>) -> Option<bool> {
    const KEY: &[u8] = b"\xaf.wavefront_size";
    let entry = elf.notes().find_map(|note| note.desc().windows(KEY.len() + 1).find(|entry| entry.starts_with(KEY)))?;
    Some(entry[KEY.len()] == 64)
}

/// The name of the symbol at `index`, or of its section if it stands for that.
fn name_of(elf: &Elf<'_>, symbols: &[Named<'_, Sym64<LE>>], index: u32) -> Option<Arc<str>> {
    let &(mut name, symbol) = symbols.get(index as usize)?;
    if symbol.st_type() == STT_SECTION {
        name = elf.sections.get(elf.place(symbol).0).map_or(name, |&(name, _)| name);
    }
    (!name.is_empty()).then(|| String::from_utf8_lossy(name).into())
}

struct Reader<'a> {
    elf: &'a Elf<'a>,
    image: Image,
    /// For code outside kernels.
    target: Target,
    kernels: Kernels<'a>,
}

impl Reader<'_> {
    /// Returns the section's address. In a relocatable file they all start at 0, so they are put one after another.
    fn start_section(&mut self, index: usize) -> u64 {
        let (name, header) = self.elf.sections[index];
        self.image.start_section(&String::from_utf8_lossy(name));
        let after = self.image.next_address().filter(|_| self.elf.is_relocatable());
        after.map_or(header.sh_addr(LE), |end| end.wrapping_add(255) & !255)
    }

    /// Adds a section of code. `labels` are its symbols, by offset.
    fn section(&mut self, index: usize, labels: &[Named<'_, Sym64<LE>>]) {
        let elf = self.elf;
        let bytes = elf.contents(index);
        let base = self.start_section(index);
        let mut done = 0;
        let mut target = self.target;
        // Data lasts from its symbol to this offset.
        let mut data_end = 0;
        let mut data_kind = RegionKind::Data;
        let mut labels = labels.iter().filter(|(_, symbol)| elf.place(symbol).1 <= bytes.len() as u64);
        loop {
            let label = labels.next();
            let end = label.map_or(bytes.len(), |(_, symbol)| elf.place(symbol).1 as usize);
            let split = data_end.clamp(done, end);
            self.image.push(base.wrapping_add(done as u64), data_kind, target, &bytes[done..split]);
            self.image.push(base.wrapping_add(split as u64), RegionKind::Code, target, &bytes[split..end]);
            done = end;
            let Some(&(name, symbol)) = label else { return };
            let is_wave64 = self.kernels.get(name);
            if is_wave64.is_some() || symbol.st_type() == STT_FUNC {
                target = is_wave64.map_or(self.target, |&is_wave64| self.target.with_wave64(is_wave64));
            }
            match symbol.st_type() {
                STT_AMDGPU_HSA_KERNEL => {
                    data_end = end + descriptor::KERNEL_CODE_SIZE;
                    data_kind = RegionKind::Data;
                }
                _ if name.ends_with(b".kd") => {
                    data_end = end + descriptor::SIZE;
                    data_kind = RegionKind::Descriptor;
                }
                STT_OBJECT => {
                    data_end = end.saturating_add(symbol.st_size(LE).try_into().unwrap_or(usize::MAX));
                    data_kind = RegionKind::Data;
                }
                STT_FUNC => data_end = 0,
                _ => {}
            }
            // PAL names the entry of each shader stage `_amdgpu_cs_main` and so on.
            let is_kernel = is_wave64.is_some() || (self.kernels.is_empty() && name.starts_with(b"_amdgpu_"));
            self.image.label(String::from_utf8_lossy(name).into(), base.wrapping_add(end as u64), is_kernel);
        }
    }

    /// `starts` has the offset in the image of each section that is there.
    fn relocations(&mut self, symbols: &[Named<'_, Sym64<LE>>], starts: &[Option<usize>]) -> Result<(), Error> {
        let mut names = BTreeMap::new();
        for (section, relocation) in self.elf.relocations()? {
            let offset = relocation.r_offset.get(LE);
            if let Some(&Some(start)) = starts.get(section)
                && offset < self.elf.contents(section).len() as u64
            {
                let index = relocation.r_sym(LE, false);
                // Any number of symbols may stand for one section, and they share its name.
                let section = symbols.get(index as usize).filter(|it| it.1.st_type() == STT_SECTION);
                let key = section.map_or(Ok(index), |(_, symbol)| Err(self.elf.place(symbol).0));
                let symbol = names.entry(key).or_insert_with(|| name_of(self.elf, symbols, index)).clone();
                let kind = RelocationKind(relocation.r_type(LE, false).0);
                let note = Note::Relocation(Relocation { kind, symbol, addend: relocation.r_addend.get(LE) });
                self.image.notes.push((start + offset as usize, note));
            }
        }
        self.image.notes.sort_by_key(|&(offset, _)| offset);
        Ok(())
    }

    /// Adds the descriptors that are not among the code.
    fn descriptors(&mut self, labels: &[Named<'_, Sym64<LE>>]) {
        let mut current = None;
        let mut base = 0;
        for &(name, symbol) in labels {
            let (section, offset) = self.elf.place(symbol);
            let Some((_, bytes)) = descriptor_of(self.elf, name, symbol).filter(|_| !self.elf.is_code(section)) else {
                continue;
            };
            if current.replace(section) != Some(section) {
                base = self.start_section(section);
            }
            let address = base.wrapping_add(offset);
            self.image.label(String::from_utf8_lossy(name).into(), address, false);
            self.image.push(address, RegionKind::Descriptor, self.target, bytes);
        }
    }
}
