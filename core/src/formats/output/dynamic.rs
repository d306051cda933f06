//! The tables by which a loader finds the symbols of a linked file, and fills in its addresses.

use super::elf::{Section, Symbols, encoder};
use super::inputs::Name;
use crate::code::RelocationKind;
use crate::code::symbol::Place;
use crate::sorting::CompactSort;
use alloc::{vec, vec::Vec};
use object::elf;
use object::write::elf::{GnuHashTable, Rel, SectionHeader};

/// An address for the loader to write.
pub(super) struct Import {
    pub address: u64,
    /// The index of the symbol that it counts from. Without one, it counts from where the file is loaded.
    pub symbol: Option<usize>,
    pub addend: i64,
}

/// The tables, in the order that they have in the file.
pub(super) const NAMES: [&str; 6] = [".dynsym", ".gnu.hash", ".hash", ".dynstr", ".rela.dyn", ".dynamic"];

/// The sections that [`NAMES`] names. Their sizes do not depend on any address, so a first call can find them. `find`
/// gives the index and the header of the section with a name.
pub(super) fn tables<'a>(
    symbols: &[Name<'_>],
    imports: &[Import],
    find: &dyn Fn(&str) -> Option<(u32, SectionHeader)>,
) -> [Section<'a>; 6] {
    let encoder = encoder();
    let index_of = |name| find(name).map_or(0, |found| found.0);
    // The GNU table leaves out the undefined symbols, and wants the others in the order of its buckets.
    let mut exported: Vec<usize> = (0..symbols.len()).filter(|&it| symbols[it].declaration.is_exported()).collect();
    let is_defined = |symbol: usize| symbols[symbol].place != Place::Undefined;
    let symbol_count = exported.iter().filter(|&&symbol| is_defined(symbol)).count() as u32;
    let bucket_count = (symbol_count / 4).max(1);
    let gnu_hash = |symbol: usize| elf::gnu_hash(symbols[symbol].text.as_bytes());
    exported.sort_by_cached_key(|&symbol| is_defined(symbol).then(|| gnu_hash(symbol) % bucket_count));
    let mut table = Symbols::new();
    let mut numbers = vec![0; symbols.len()];
    exported.iter().for_each(|&symbol| numbers[symbol] = table.push(&symbols[symbol]));

    let symbol_base = table.count - symbol_count;
    let bloom_count = (symbol_count * 12 / 64 + 1).next_power_of_two();
    let hashes = Vec::from_iter(exported[symbol_base as usize - 1..].iter().map(|&symbol| gnu_hash(symbol)));
    let mut gnu_table = Vec::new();
    let shape = GnuHashTable { bucket_count, bloom_count, bloom_shift: 26, symbol_base, symbol_count };
    encoder.gnu_hash_table(&mut gnu_table, &shape, |index| hashes[index as usize]);
    let mut hash_table = Vec::new();
    let hash = |index: u32| Some(elf::hash(symbols[exported[(index as usize).checked_sub(1)?]].text.as_bytes()));
    encoder.hash_table(&mut hash_table, table.count, table.count, hash);

    let mut records = Vec::new();
    let mut ordered: Vec<&Import> = imports.iter().collect();
    ordered.compact_sort_by_key(|import| (import.symbol.map(|symbol| numbers[symbol]), import.address));
    for import in ordered {
        let kind = if import.symbol.is_some() { RelocationKind::ABS64 } else { RelocationKind::RELATIVE64 };
        let r_sym = import.symbol.map_or(0, |symbol| numbers[symbol]);
        let r_type = elf::RelocationType(kind.0);
        encoder.relocation(
            &mut records,
            true,
            &Rel { r_offset: import.address, r_sym, r_type, r_addend: import.addend },
        );
    }
    let [dynsym, dynstr] = [".dynsym", ".dynstr"].map(index_of);
    let relocations =
        SectionHeader { sh_flags: elf::SHF_ALLOC, sh_link: dynsym, ..encoder.relocation_section_header(true) };
    let tags = tags(!imports.is_empty(), find);
    [
        Section::new(NAMES[0], encoder.dynsym_section_header(dynstr, 1), table.table),
        Section::new(NAMES[1], encoder.gnu_hash_section_header(dynsym), gnu_table),
        Section::new(NAMES[2], encoder.hash_section_header(dynsym), hash_table),
        Section::new(NAMES[3], encoder.dynstr_section_header(), table.names),
        Section::new(NAMES[4], relocations, records),
        Section::new(NAMES[5], encoder.dynamic_section_header(dynstr), tags),
    ]
}

/// The contents of `.dynamic`, which leads to all the rest.
fn tags(has_imports: bool, find: &dyn Fn(&str) -> Option<(u32, SectionHeader)>) -> Vec<u8> {
    let rows = [
        (".rela.dyn", has_imports, elf::DT_RELA, Some(elf::DT_RELASZ), Some(elf::DT_RELAENT)),
        (".dynsym", true, elf::DT_SYMTAB, None, Some(elf::DT_SYMENT)),
        (".dynstr", true, elf::DT_STRTAB, Some(elf::DT_STRSZ), None),
        (".gnu.hash", true, elf::DT_GNU_HASH, None, None),
        (".hash", true, elf::DT_HASH, None, None),
        (".init_array", find(".init_array").is_some(), elf::DT_INIT_ARRAY, Some(elf::DT_INIT_ARRAYSZ), None),
        (".fini_array", find(".fini_array").is_some(), elf::DT_FINI_ARRAY, Some(elf::DT_FINI_ARRAYSZ), None),
    ];
    let mut out = Vec::new();
    // Only a 32-bit file could fail to hold a tag.
    let mut add = |tag, value| _ = encoder().dynamic(&mut out, tag, value);
    for (name, _, address, size, entry_size) in rows.into_iter().filter(|row| row.1) {
        let header = find(name).map(|found| found.1).unwrap_or_default();
        add(address, header.sh_addr);
        size.inspect(|&tag| add(tag, header.sh_size));
        entry_size.inspect(|&tag| add(tag, header.sh_entsize));
    }
    add(elf::DT_NULL, 0);
    out
}
