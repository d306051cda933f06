//! What goes into an ELF file, whether or not it is linked.

use super::Fault;
use crate::code::header::{Header, Os};
use crate::code::linkage::NOTES;
use crate::code::section::{Attributes, is_for_debugger};
use crate::code::symbol::{Declaration, Place, is_temporary};
use crate::code::{Image, Relocation, Symbol};
use crate::formats::metadata;
use crate::sorting::CompactSort;
use alloc::{borrow::Cow, vec, vec::Vec};
use hashbrown::HashMap;
use object::elf;

pub(super) struct Inputs<'a> {
    pub header: Header,
    /// In the order of the image. One that is left out is `None`.
    pub sections: Vec<Option<Input<'a>>>,
    pub symbols: Vec<Name<'a>>,
    by_name: HashMap<&'a str, usize>,
    pub is_pinned: bool,
}

pub(super) struct Input<'a> {
    pub name: &'a str,
    pub attributes: Attributes,
    pub address: u64,
    pub bytes: Cow<'a, [u8]>,
    /// Each after its offset in the section.
    pub relocations: Vec<(usize, &'a Relocation)>,
}

/// A symbol of the file.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub text: &'a str,
    pub declaration: Declaration,
    pub place: Place,
    /// In a section, it counts from the section's start.
    pub value: u64,
    pub size: u64,
}

impl<'a> Inputs<'a> {
    pub fn new(image: &'a Image) -> Result<Self, Vec<Fault>> {
        let header = image.linkage.header.unwrap_or_else(|| Header::new(Os::Hsa, None, image.target()));
        let sections = (0..image.sections.len()).map(|section| input(image, section)).collect();
        let is_pinned = image.linkage.pin.is_some();
        let mut inputs = Self { header, sections, symbols: Vec::new(), by_name: HashMap::new(), is_pinned };
        inputs.add_metadata(image)?;
        let is_listed = |symbol: &&Symbol| !(is_temporary(&symbol.name) && symbol.declaration.is_local());
        // The order must not depend on whether the image has been sorted for a document.
        let mut labels: Vec<&Symbol> = image.symbols.iter().filter(is_listed).collect();
        labels.compact_sort_by_key(|symbol| (symbol.offset, symbol.section(), symbol.origin));
        for symbol in labels.into_iter().chain(&image.linkage.symbols) {
            let start = symbol.section().map_or(0, |section| image.sections[section].address);
            let value = symbol.address.wrapping_sub(start);
            if symbol.section().is_none_or(|section| inputs.sections[section].is_some()) {
                let Symbol { declaration, place, size, .. } = *symbol;
                inputs.intern(Name { text: &symbol.name, declaration, place, value, size });
            }
        }
        Ok(inputs)
    }

    fn add_metadata(&mut self, image: &'a Image) -> Result<(), Vec<Fault>> {
        let mut bytes = Vec::new();
        for block in &image.linkage.metadata {
            metadata::append_note(block, &mut bytes).map_err(|(line, message)| {
                vec![Fault { lines: if block.is_in_source { line } else { 0 }, ..Fault::at(block.origin, message) }]
            })?;
        }
        if bytes.is_empty() {
            return Ok(());
        }
        if let Some(notes) = self.sections.iter_mut().flatten().find(|section| section.name == NOTES) {
            let all = notes.bytes.to_mut();
            all.resize(all.len().next_multiple_of(4), 0);
            all.append(&mut bytes);
            notes.attributes.alignment = notes.attributes.alignment.max(4);
            return Ok(());
        }
        let attributes = Attributes::of_notes(self.header.os());
        self.sections.push(Some(Input {
            name: NOTES,
            attributes,
            address: 0,
            bytes: bytes.into(),
            relocations: vec![],
        }));
        Ok(())
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// The index of the symbol with this one's name, which is added if there is none.
    pub fn intern(&mut self, name: Name<'a>) -> usize {
        *self.by_name.entry(name.text).or_insert_with(|| {
            self.symbols.push(name);
            self.symbols.len() - 1
        })
    }

    /// The index of a relocation's symbol. A temporary label or an undefined name gets its entry only this way.
    pub fn symbol_of(&mut self, relocation: &'a Relocation) -> Option<usize> {
        let binding = if relocation.is_local { elf::STB_LOCAL } else { elf::STB_GLOBAL };
        let declaration = Declaration { binding, ..Declaration::default() };
        let (place, value) =
            relocation.place.map_or((Place::Undefined, 0), |(it, offset)| (Place::Section(it), offset));
        Some(self.intern(Name { text: relocation.symbol.as_deref()?, declaration, place, value, size: 0 }))
    }

    /// The error for a relocation that leads to a section that is left out.
    pub fn check_kept(&self, relocation: &Relocation) -> Result<(), Fault> {
        if relocation.place.is_none_or(|(section, _)| self.sections[section].is_some()) {
            return Ok(());
        }
        let name = relocation.symbol.as_deref().unwrap_or_default();
        Err(Fault::at(relocation.origin, alloc::format!("`{name:.256}` is in a section that is not written")))
    }
}

fn input(image: &Image, index: usize) -> Option<Input<'_>> {
    let section = &image.sections[index];
    let is_dropped = image.linkage.lacks_line_tables && is_for_debugger(section.name());
    let notes = image.notes_in(image.bytes_of(index)).iter();
    // Only debuggers read the unloaded sections that are tied to another.
    let is_tied = section.attributes.flags.contains(elf::SHF_LINK_ORDER) && !section.attributes.is_loaded();
    let mut attributes = section.attributes.clone();
    attributes.flags.0 &= !elf::SHF_LINK_ORDER.0;
    (!is_dropped && !is_tied).then(|| Input {
        name: section.name(),
        attributes,
        address: section.address,
        bytes: image.bytes[image.bytes_of(index)].into(),
        relocations: notes.filter_map(|(offset, note)| Some((offset - section.start, note.relocation()?))).collect(),
    })
}
