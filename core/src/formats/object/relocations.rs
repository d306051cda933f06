//! Reads what the linker or the loader has yet to fill in.

use super::Error;
use super::elf::{Elf, Named};
use crate::code::{Image, Note, Relocation, RelocationKind};
use crate::sorting::CompactSort;
use alloc::{string::String, sync::Arc, vec::Vec};
use hashbrown::HashMap;
use object::LittleEndian as LE;
use object::elf::{self, Sym64};

/// `indices` has the index in the image of each section of the file that is there.
pub(super) fn add(
    elf: &Elf<'_>,
    symbols: &[Named<'_, Sym64<LE>>],
    indices: &[Option<usize>],
    image: &mut Image,
) -> Result<(), Error> {
    let dynamic = if elf.is_relocatable() { Vec::new() } else { elf.dynamic_symbols()? };
    let symbols = if elf.is_relocatable() { symbols } else { &dynamic };
    let in_image = |section: usize| *indices.get(section)?;
    let placed = image.placed_sections();
    // Any number of relocations may have one symbol, and any number of symbols may stand for one section.
    let mut names = HashMap::<_, Arc<str>>::new();
    let mut notes = Vec::new();
    for (section, entry, has_addend) in elf.relocations()? {
        let kind = RelocationKind(entry.r_type(LE, false).0);
        let at = entry.r_offset.get(LE);
        let at = if elf.is_relocatable() { in_image(section).map(|section| (section, at)) } else { placed.find(at) };
        let Some(offset) = at.and_then(|(section, at)| image.bytes_of(section).nth(at.try_into().ok()?)) else {
            continue;
        };
        let stored = kind.stored_addend(&image.bytes[offset..]).unwrap_or(0);
        let addend = if has_addend { entry.r_addend.get(LE) } else { stored };
        let mut relocation =
            Relocation { kind, symbol: None, addend, place: None, is_local: false, is_applied: false, origin: 0 };
        let index = entry.r_sym(LE, false);
        if kind == RelocationKind::RELATIVE64 {
            let place = placed.find(addend as u64);
            relocation = Relocation { kind: RelocationKind::ABS64, addend: 0, place, is_local: true, ..relocation };
        } else if let Some(&(name, symbol)) = symbols.get(index as usize).filter(|_| index != 0) {
            let (home, offset) = elf.place(symbol);
            let section = elf.sections.get(home).filter(|_| symbol.st_type() == elf::STT_SECTION);
            let (key, name) = section.map_or((Ok(index), name), |section| (Err(home), section.0));
            relocation.symbol = Some(names.entry(key).or_insert_with(|| String::from_utf8_lossy(name).into()).clone());
            relocation.place = in_image(home).map(|section| (section, offset));
            relocation.is_local = symbol.st_bind() == elf::STB_LOCAL;
        }
        notes.extend((kind.0 != 0).then_some((offset, Note::Relocation(relocation))));
    }
    image.notes.append(&mut notes);
    image.notes.compact_sort_by_key(|&(offset, _)| offset);
    Ok(())
}
