//! Reads the OpenCL 2.0 binaries of AMD's drivers before ROCm: Catalyst, Crimson and AMDGPU-PRO.
//!
//! From late 2015 on, `.text` holds a whole code object. Before that it holds the kernels themselves.

use super::elf::{self, Elf};
use super::{Error, number, slice};
use crate::code::image::{Image, RegionKind};
use crate::isa::{Processor, Target};
use crate::sorting::CompactSort;
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;
use object::LittleEndian as LE;
use object::elf::{FileHeader32, FileHeader64};
use object::read::elf::{FileHeader, SectionHeader, Sym};

const MACHINE_32: u64 = 0xaf5a;
const MACHINE_64: u64 = 0xaf5b;
/// The older format, of OpenCL 1.2, has a machine for each device.
const OLDER_MACHINES: Range<u64> = 1001..1100;

/// The device that `e_flags` names. The numbers from 10 on changed with each driver, so those here are of the drivers
/// that wrote no code object, which would name the device itself.
const DEVICES: [(u32, &str); 10] = [
    (1, "kaveri"),
    (2, "kaveri"),
    (3, "kabini"),
    (4, "mullins"),
    (6, "bonaire"),
    (7, "hawaii"),
    (8, "iceland"),
    (9, "tonga"),
    (15, "carrizo"),
    (16, "fiji"),
];
const FIRST_UNSTABLE_DEVICE: u32 = 10;

pub(super) struct Binary {
    /// Where the code object lies, if there is one.
    pub code_object: Option<Range<usize>>,
    pub has_code: bool,
    pub processor: Option<Processor>,
}

/// `bytes` start an ELF file.
pub(super) fn is_at(bytes: &[u8]) -> bool {
    matches!(machine(bytes), MACHINE_32 | MACHINE_64) || OLDER_MACHINES.contains(&machine(bytes))
}

/// `e_machine`, which both classes of ELF have in one place.
fn machine(bytes: &[u8]) -> u64 {
    number(bytes, 18, 2).unwrap_or(0)
}

pub(super) fn parse(bytes: &[u8]) -> Result<Binary, Error> {
    if OLDER_MACHINES.contains(&machine(bytes)) {
        let hint = "paste the output of `clrxdisasm --hexcode` instead";
        return Err(Error(format!("this is a Catalyst OpenCL 1.2 binary, whose format is not read: {hint}")));
    }
    let is_32_bit = machine(bytes) == MACHINE_32;
    let found = if is_32_bit { find_text::<FileHeader32<LE>>(bytes) } else { find_text::<FileHeader64<LE>>(bytes) };
    let (device, text) = found.map_err(|cause| Error(format!("the OpenCL binary is cut off or damaged: {cause}")))?;
    let contents = &bytes[text.clone()];
    let code_object = elf::is_amdgpu(contents).then_some(text);
    let processor = if code_object.is_some() && device >= FIRST_UNSTABLE_DEVICE {
        processor_in_notes(&Elf::parse(contents)?)
    } else {
        DEVICES.iter().find(|(number, _)| *number == device).and_then(|(_, name)| Processor::from_name(name))
    };
    Ok(Binary { code_object, has_code: !contents.is_empty(), processor })
}

/// `e_flags`, and where `.text` lies. The range is empty if there is no such section.
fn find_text<Header: FileHeader<Endian = LE>>(bytes: &[u8]) -> object::Result<(u32, Range<usize>)> {
    /// A binary has about eight sections.
    const MAX_SECTIONS: usize = 64;
    let header = Header::parse(bytes)?;
    let table = header.sections(LE, bytes)?;
    let text = table.iter().take(MAX_SECTIONS).find(|section| table.section_name(LE, section) == Ok(b".text"));
    let size = text.map_or(Ok(&[][..]), |text| text.data(LE, bytes))?.len();
    let start = text.filter(|_| size > 0).map_or(0, |text| text.sh_offset(LE).into() as usize);
    Ok((header.e_flags(LE).0, start..start + size))
}

/// Finds `NT_AMD_HSA_ISA_VERSION` by its type and owner, since these files state a false alignment for their notes.
fn processor_in_notes(elf: &Elf<'_>) -> Option<Processor> {
    const START: &[u8] = b"\x03\0\0\0AMD\0";
    let notes = elf.contents(elf.sections.iter().position(|&(name, _)| name == b".note")?);
    let note = &notes[notes.windows(START.len()).position(|window| window == START)? + START.len()..];
    let major = number(note, 4, 4)?;
    let minor = number(note, 8, 4)?;
    let stepping = number(note, 12, 4)?;
    // Some steppings, such as 8.0.4 and 9.0.1, are not LLVM's. They have the instructions of the one before or after.
    let steppings = [stepping, stepping.saturating_sub(1), stepping + 1];
    steppings.into_iter().find_map(|stepping| Processor::from_name(&format!("gfx{major}{minor}{stepping:x}")))
}

/// Reads a binary with no code object. Each kernel is a stub that starts with its own size, then an `amd_kernel_code_t`,
/// and then the code.
pub(super) fn read(elf: &Elf<'_>, target: Target) -> Result<Image, Error> {
    let mut kernels = Vec::new();
    for (name, symbol) in elf.symbols()? {
        let name = name.strip_prefix(b"__ISA_&__OpenCL_").and_then(|name| name.strip_suffix(b"_kernel_binary"));
        kernels.extend(name.map(|name| (elf.place(symbol), symbol.st_size(LE), name)));
    }
    kernels.compact_sort_by_key(|&(place, ..)| place);
    let mut image = Image::new(target);
    for ((section, offset), size, name) in kernels {
        let name = String::from_utf8_lossy(name);
        let bytes = slice(elf.contents(section), offset, size).filter(|_| image.next_address() <= Some(offset));
        let Some((header, code)) = bytes.and_then(split_kernel) else {
            let name = super::printable(&name);
            return Err(Error(format!("the OpenCL binary is damaged: the sizes of the kernel {name} do not hold")));
        };
        let entry = offset + header.len() as u64;
        image.push(offset, RegionKind::Data, target, header);
        image.label(name.into(), entry, true);
        image.push(entry, RegionKind::Code, target, code);
    }
    if image.size() == 0 {
        return Err(Error("the OpenCL binary has no kernels".into()));
    }
    Ok(image)
}

/// What comes before a kernel's code, and the code.
fn split_kernel(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    /// Of `kernel_code_entry_byte_offset` in an `amd_kernel_code_t`.
    const ENTRY_OFFSET: u64 = 16;
    let stub_size = number(bytes, 0, 4)?;
    let entry = stub_size + number(bytes, stub_size + ENTRY_OFFSET, 4)?;
    bytes.split_at_checked(usize::try_from(entry).ok()?)
}
