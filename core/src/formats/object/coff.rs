//! Lists the sections with GPU code in a Windows file: a COFF object, a big one, or a PE program or DLL.

use super::member::Members;
use super::{Error, host, number, slice};
use alloc::format;
use object::LittleEndian as LE;
use object::pe::{self, AnonObjectHeaderBigobj, ImageFileHeader, ImageSectionHeader};
use object::read::coff::CoffHeader;

/// Any number of sections may share one long name, so the names may add up to only this many file sizes.
const MAX_NAMES_RATIO: u64 = 16;

const MACHINES: [pe::Machine; 5] = [
    pe::IMAGE_FILE_MACHINE_AMD64,
    pe::IMAGE_FILE_MACHINE_ARM64,
    pe::IMAGE_FILE_MACHINE_ARM64EC,
    pe::IMAGE_FILE_MACHINE_ARM64X,
    pe::IMAGE_FILE_MACHINE_I386,
];

pub(super) fn is_at(bytes: &[u8]) -> bool {
    header_in_program(bytes).is_some() || is_big_object(bytes) || is_object(bytes)
}

/// The offset of the COFF header in a PE file, which a DOS program comes before.
fn header_in_program(bytes: &[u8]) -> Option<u64> {
    let signature = number(bytes, 0x3c, 4)?;
    (bytes.starts_with(b"MZ") && slice(bytes, signature, 4)? == b"PE\0\0").then_some(signature + 4)
}

fn is_big_object(bytes: &[u8]) -> bool {
    AnonObjectHeaderBigobj::parse(bytes, &mut 0).is_ok()
}

/// An object has no magic number, and its machine could start an instruction. So the rest of the header must fit too.
fn is_object(bytes: &[u8]) -> bool {
    let Ok(header) = ImageFileHeader::parse(bytes, &mut 0) else { return false };
    let table = size_of::<ImageFileHeader>();
    let table_end = table + header.number_of_sections() as usize * size_of::<ImageSectionHeader>();
    MACHINES.contains(&header.machine())
        && header.size_of_optional_header.get(LE) == 0
        && header.pointer_to_symbol_table() as usize >= table_end
        && bytes.get(table).is_some_and(u8::is_ascii_graphic)
}

pub(super) fn members(bytes: &[u8]) -> Result<Members<'_>, Error> {
    if is_big_object(bytes) {
        return sections::<AnonObjectHeaderBigobj>(bytes, 0);
    }
    sections::<ImageFileHeader>(bytes, header_in_program(bytes).unwrap_or(0))
}

fn sections<Header: CoffHeader>(bytes: &[u8], mut at: u64) -> Result<Members<'_>, Error> {
    let header = Header::parse(bytes, &mut at).map_err(damaged)?;
    let table = header.sections(bytes, at).map_err(damaged)?;
    let strings = header.symbols(bytes).map_err(damaged)?.strings();
    let mut end = at + (table.len() * size_of::<ImageSectionHeader>()) as u64;
    if header.pointer_to_symbol_table() != 0 {
        // The names follow the symbols, and start with their size.
        let symbols_size = u64::from(header.number_of_symbols()) * size_of::<Header::SymbolBytes>() as u64;
        let names = u64::from(header.pointer_to_symbol_table()) + symbols_size;
        end = end.max(names + number(bytes, names, 4).unwrap_or(0));
    }
    let mut room = MAX_NAMES_RATIO * end.min(bytes.len() as u64);
    let mut members = Members::new(bytes);
    for section in table.iter() {
        let name = section.name(strings).map_err(damaged)?;
        room = room.checked_sub(name.len() as u64).ok_or_else(|| damaged("its names are many times its size"))?;
        let (offset, size) = section.coff_file_range().unwrap_or_default();
        host::add_section(&mut members, name, offset.into(), size.into())?;
        end = end.max(u64::from(offset) + u64::from(size));
    }
    Ok(members.ending_at(end))
}

fn damaged(cause: impl core::fmt::Display) -> Error {
    Error(format!("the COFF file is cut off or damaged: {cause}"))
}
