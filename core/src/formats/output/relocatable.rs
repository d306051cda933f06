//! Writes an object for a linker, as `llvm-mc -filetype=obj` does.

use super::Fault;
use super::elf::{self as file, Section, Symbols, encoder};
use super::inputs::{Inputs, Name};
use crate::code::header::Os;
use crate::code::symbol::{Declaration, Place};
use crate::code::{Relocation, RelocationKind};
use alloc::{collections::BTreeMap, format, string::String, vec, vec::Vec};
use object::elf;
use object::write::elf::{Rel, SectionHeader};

/// What a relocation counts from.
#[derive(Clone, Copy)]
enum Base {
    Nothing,
    Section(usize),
    Symbol(usize),
}

struct Entry {
    offset: usize,
    kind: RelocationKind,
    base: Base,
    addend: i64,
}

pub(super) fn write(mut inputs: Inputs<'_>) -> Result<Vec<u8>, Vec<Fault>> {
    let entries = (0..inputs.sections.len()).map(|section| entries(&mut inputs, section));
    let entries = entries.collect::<Result<Vec<_>, _>>().map_err(|fault| vec![fault])?;
    // A group comes before its members, and a section's relocations right after it.
    let mut groups = BTreeMap::<(String, bool), Vec<u32>>::new();
    let kept = || inputs.sections.iter().enumerate().filter_map(|(index, it)| Some((index, it.as_ref()?)));
    groups.extend(kept().filter_map(|(_, input)| Some((input.attributes.group.clone()?, Vec::new()))));
    let mut numbers = vec![0; inputs.sections.len()];
    let mut next = groups.len() + 1;
    for (index, input) in kept() {
        numbers[index] = next;
        next += 1 + usize::from(!entries[index].is_empty());
        if let Some(members) = input.attributes.group.as_ref().and_then(|group| groups.get_mut(group)) {
            members.extend(numbers[index] as u32..next as u32);
        }
    }
    let table = SymbolTable::new(&inputs, &entries, &numbers, &groups);
    let sh_link = next as u32;
    let mut sections = Vec::new();
    for (((_, is_comdat), members), &sh_info) in groups.iter().zip(&table.of_groups) {
        let words = [u32::from(*is_comdat)].into_iter().chain(members.iter().copied());
        let header = SectionHeader {
            sh_type: elf::SHT_GROUP,
            sh_link,
            sh_info,
            sh_addralign: 4,
            sh_entsize: 4,
            ..SectionHeader::default()
        };
        sections.push(Section::new(".group", header, Vec::from_iter(words.flat_map(u32::to_le_bytes))));
    }
    let has_addends = inputs.header.os() == Os::Hsa;
    for (index, (input, entries)) in inputs.sections.into_iter().zip(entries).enumerate() {
        let Some(mut input) = input else { continue };
        let mut records = Vec::new();
        for Entry { offset, kind, base, addend } in entries {
            kind.store_addend(&mut input.bytes.to_mut()[offset..], if has_addends { 0 } else { addend });
            let r_sym = match base {
                Base::Nothing => 0,
                Base::Section(section) => table.of_sections[section],
                Base::Symbol(symbol) => table.of_symbols[symbol],
            };
            let record = Rel { r_offset: offset as u64, r_sym, r_type: elf::RelocationType(kind.0), r_addend: addend };
            encoder().relocation(&mut records, has_addends, &record);
        }
        sections.push(Section::new(input.name, file::header_of(&input.attributes), input.bytes));
        if !records.is_empty() {
            let mut header = SectionHeader {
                sh_link,
                sh_info: numbers[index] as u32,
                ..encoder().relocation_section_header(has_addends)
            };
            header.sh_flags.0 |= input.attributes.flags.0 & elf::SHF_GROUP.0;
            sections.push(Section::new(
                format!(".rel{}{}", if has_addends { "a" } else { "" }, input.name),
                header,
                records,
            ));
        }
    }
    table.symbols.finish(table.locals, &mut sections);
    file::file(inputs.header, elf::ET_REL, &[], sections)
}

fn entries(inputs: &mut Inputs<'_>, section: usize) -> Result<Vec<Entry>, Fault> {
    let relocations = inputs.sections[section].as_mut().map(|input| core::mem::take(&mut input.relocations));
    let mut entries = Vec::new();
    for (offset, relocation) in relocations.unwrap_or_default() {
        inputs.check_kept(relocation)?;
        let Relocation { kind, addend, .. } = *relocation;
        // A linker needs the symbol itself to make an entry of the GOT for it, or to find it among merged data.
        let is_merged =
            |section: usize| inputs.sections[section].iter().any(|it| it.attributes.flags.contains(elf::SHF_MERGE));
        let (base, own) =
            match relocation.place.filter(|it| relocation.is_local && !kind.is_through_got() && !is_merged(it.0)) {
                Some((section, own)) => (Base::Section(section), own),
                None => (inputs.symbol_of(relocation).map_or(Base::Nothing, Base::Symbol), 0),
            };
        entries.push(Entry { offset, kind, base, addend: addend.wrapping_add_unsigned(own) });
    }
    Ok(entries)
}

/// The symbols, and the index of that of each section, each input symbol and each group.
struct SymbolTable {
    symbols: Symbols,
    locals: u32,
    of_sections: Vec<u32>,
    of_symbols: Vec<u32>,
    of_groups: Vec<u32>,
}

impl SymbolTable {
    /// `numbers` has the index in the file of each section.
    fn new(
        inputs: &Inputs<'_>,
        entries: &[Vec<Entry>],
        numbers: &[usize],
        groups: &BTreeMap<(String, bool), Vec<u32>>,
    ) -> Self {
        let mut symbols = Symbols::new();
        let local = |text, kind, section| {
            let declaration = Declaration { kind, ..Declaration::default() };
            Name { text, declaration, place: Place::Section(section), value: 0, size: 0 }
        };
        let mut of_sections = vec![0; numbers.len()];
        for entry in entries.iter().flatten() {
            if let Base::Section(section) = entry.base
                && of_sections[section] == 0
            {
                of_sections[section] = symbols.push(&local("", elf::STT_SECTION, numbers[section]));
            }
        }
        // A group whose signature names no symbol gets one of its own.
        let signatures = groups.keys().zip(1..).map(|((text, _), number)| {
            inputs.find(text).ok_or_else(|| symbols.push(&local(text, elf::STT_NOTYPE, number)))
        });
        let signatures: Vec<_> = signatures.collect();
        let mut of_symbols = vec![0; inputs.symbols.len()];
        let mut locals = 0;
        for is_local in [true, false] {
            locals = symbols.count;
            for (index, name) in inputs.symbols.iter().enumerate().filter(|it| it.1.declaration.is_local() == is_local)
            {
                let place = if let Place::Section(section) = name.place {
                    Place::Section(numbers[section])
                } else {
                    name.place
                };
                of_symbols[index] = symbols.push(&Name { place, ..*name });
            }
        }
        let of_groups = signatures.into_iter().map(|found| found.map_or_else(|own| own, |it| of_symbols[it])).collect();
        Self { symbols, locals, of_sections, of_symbols, of_groups }
    }
}
