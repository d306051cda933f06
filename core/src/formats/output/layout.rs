//! Gives the sections of a linked file their addresses, and gathers them into segments.

use super::elf::{Section, encoder, headers_size};
use alloc::{vec, vec::Vec};
use object::elf::{self, ProgramFlags};
use object::write::elf::{ProgramHeader, SectionHeader};

const PAGE: u64 = 0x1000;
/// A wider gap between two sections is not worth filling, so it starts a segment.
const MOST_GAP: u64 = 0x1_0000;
/// Addresses stay below this, so that no sum of them overflows.
pub(super) const MOST_ADDRESS: u64 = 1 << 48;

pub(super) fn permissions(header: &SectionHeader) -> ProgramFlags {
    let bit = |flag, permission: ProgramFlags| if header.sh_flags.contains(flag) { permission.0 } else { 0 };
    ProgramFlags(elf::PF_R.0 | bit(elf::SHF_WRITE, elf::PF_W) | bit(elf::SHF_EXECINSTR, elf::PF_X))
}

/// Places the sections in `order`, each at its address in `wanted` if that is still free. Returns the segments.
pub(super) fn place(sections: &mut [Section<'_>], order: &[usize], wanted: &[Option<u64>]) -> Vec<ProgramHeader> {
    // The table of segments comes first, so its size decides where they can start.
    let mut room = 0;
    loop {
        let mut segments = place_after(headers_size(room), sections, order, wanted);
        let table = headers_size(segments.len() + 1) - encoder().file_header_size();
        let start = encoder().file_header_size();
        segments.insert(0, ProgramHeader { p_align: 8, ..segment(elf::PT_PHDR, elf::PF_R, start, start, table) });
        if segments.len() <= room {
            return segments;
        }
        room = segments.len().max(2 * room);
    }
}

fn place_after(
    start: u64,
    sections: &mut [Section<'_>],
    order: &[usize],
    wanted: &[Option<u64>],
) -> Vec<ProgramHeader> {
    let mut loads = vec![segment(elf::PT_LOAD, elf::PF_R, 0, 0, start)];
    let mut others = Vec::new();
    for &index in order {
        let header = &mut sections[index].header;
        let last = loads.len() - 1;
        let load = &mut loads[last];
        let end = load.p_vaddr + load.p_memsz;
        let has_bytes = header.sh_type != elf::SHT_NOBITS;
        let can_join = load.p_flags == permissions(header) && (load.p_filesz == load.p_memsz || !has_bytes);
        // Segments share no page, and this one need not be padded in the file to start on the next.
        let (least, usual) =
            if can_join { (end, end) } else { (end.next_multiple_of(PAGE), end.next_multiple_of(PAGE) + end % PAGE) };
        let alignment = header.sh_addralign.max(1);
        let is_free = |address: &u64| (least..MOST_ADDRESS).contains(address) && address.is_multiple_of(alignment);
        header.sh_addr = wanted[index].filter(is_free).unwrap_or(usual.next_multiple_of(alignment));
        if !can_join || header.sh_addr - end > MOST_GAP {
            let after = load.p_offset + load.p_filesz;
            let offset = after + header.sh_addr.wrapping_sub(after) % PAGE;
            loads.push(segment(elf::PT_LOAD, permissions(header), offset, header.sh_addr, 0));
        }
        let last = loads.len() - 1;
        let load = &mut loads[last];
        load.p_memsz = header.sh_addr + header.sh_size - load.p_vaddr;
        load.p_filesz = if has_bytes { load.p_memsz } else { load.p_filesz };
        header.sh_offset = load.p_offset + (header.sh_addr - load.p_vaddr).min(load.p_filesz);
        let kind = match header.sh_type {
            elf::SHT_DYNAMIC => elf::PT_DYNAMIC,
            elf::SHT_NOTE => elf::PT_NOTE,
            _ => continue,
        };
        let own = segment(kind, permissions(header), header.sh_offset, header.sh_addr, header.sh_size);
        others.push(ProgramHeader { p_align: alignment, ..own });
    }
    loads.append(&mut others);
    loads
}

fn segment(p_type: elf::ProgramType, p_flags: ProgramFlags, p_offset: u64, address: u64, size: u64) -> ProgramHeader {
    ProgramHeader {
        p_type,
        p_flags,
        p_offset,
        p_vaddr: address,
        p_paddr: address,
        p_filesz: size,
        p_memsz: size,
        p_align: PAGE,
    }
}
