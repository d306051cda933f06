//! Finds where a 64-bit ELF file ends, which its header does not state.

use super::slice;
use core::ops::Range;
use object::elf::{FileHeader64, SHF_EXECINSTR, SHT_NULL, SectionHeader64};
use object::read::elf::{FileHeader, SectionHeader};
use object::{LittleEndian as LE, ReadRef};

pub(super) const HEADER_SIZE: u64 = size_of::<FileHeader64<LE>>() as u64;

/// Where the section table lies, if this is a 64-bit little-endian file that has one. `bytes` need hold only the header,
/// unless the count is too large for it.
pub(super) fn section_table(bytes: &[u8]) -> Option<Range<u64>> {
    let header: &FileHeader64<LE> = bytes.read_at(0).ok()?;
    let start = header.e_shoff(LE);
    let size = header.shnum(LE, bytes).unwrap_or(1) as u64 * size_of::<SectionHeader64<LE>>() as u64;
    (header.is_class_64() && header.is_little_endian() && start != 0).then(|| start..start.saturating_add(size))
}

fn sections(table: &[u8]) -> &[SectionHeader64<LE>] {
    table.read_slice_at(0, table.len() / size_of::<SectionHeader64<LE>>()).unwrap_or_default()
}

/// The offset after the last byte of any section in `table`.
pub(super) fn sections_end(table: &[u8]) -> u64 {
    let ranges = sections(table).iter().filter(|it| it.sh_type(LE) != SHT_NULL).filter_map(|it| it.file_range(LE));
    ranges.map(|(offset, size)| offset.saturating_add(size)).max().unwrap_or(0)
}

pub(super) fn has_code(table: &[u8]) -> bool {
    sections(table).iter().any(|section| section.sh_flags(LE).contains(SHF_EXECINSTR))
}

/// The size of the file that `bytes` start with. One that is cut off or cannot be read takes them all.
pub(super) fn size(bytes: &[u8]) -> usize {
    let end = || {
        let table = section_table(bytes)?;
        Some(sections_end(slice(bytes, table.start, table.end - table.start)?).max(table.end).max(HEADER_SIZE))
    };
    end().unwrap_or(u64::MAX).min(bytes.len() as u64) as usize
}
