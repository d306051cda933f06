//! The data of a listing that has a form of its own: kernel descriptors, metadata and strings.

use super::labels::{Scope, Spot};
use super::plan::{Plan, Rank};
use super::references;
use crate::code::descriptor::{self, ENTRY, SIZE, SUFFIX, Settings};
use crate::code::header::Os;
use crate::code::image::RegionKind;
use crate::code::linkage::NOTES;
use crate::code::{RelocationKind, Symbol};
use crate::formats::metadata::{self, NT_AMDGPU_METADATA, OWNER};
use crate::formats::printable;
use crate::isa::Processor;
use alloc::{format, string::String, vec::Vec};
use hashbrown::HashSet;
use object::LittleEndian as LE;
use object::elf::{self, FileHeader64};
use object::read::elf::NoteIterator;

/// What the blocks of `.amdhsa_kernel` give, so that no other line does.
#[derive(Default)]
pub(super) struct Defined {
    /// By their indices.
    pub symbols: HashSet<usize>,
    /// The kernels that they make protected, by their indices.
    pub protected: HashSet<usize>,
    /// By their offsets.
    pub relocations: HashSet<usize>,
}

pub(super) fn add(plan: &mut Plan<'_>) -> Defined {
    let image = plan.image;
    let mut defined = Defined::default();
    for (index, region) in image.regions.iter().enumerate() {
        if let (RegionKind::Descriptor, Ok(bytes)) = (region.kind, image.bytes[image.extent(index)].try_into())
            && !plan.is_excerpt
            && (plan.is_cut || plan.has_section(region.section))
        {
            add_descriptor(plan, index, bytes, &mut defined);
        }
    }
    let notes = image.sections.iter().position(|section| section.name() == NOTES);
    for section in 0..image.sections.len() {
        let attributes = &image.sections[section].attributes;
        let bytes = image.bytes_of(section);
        // Labels and relocations would have no place between the lines.
        let is_plain = image.symbols_at(bytes.start).end == image.symbols_at(bytes.end.max(bytes.start + 1) - 1).end
            && image.notes_in(bytes).is_empty();
        if !is_plain || plan.is_cut || !plan.has_section(section) || attributes.is_code() {
            continue;
        }
        if attributes.kind == elf::SHT_NOTE {
            add_notes(plan, section, notes == Some(section));
        } else if image.sections[section].name() == ".comment" && !attributes.is_loaded() {
            add_strings(plan, section);
        }
    }
    defined
}

/// The section of the code that the descriptor at `start` leads to, and the offset there.
fn entry(plan: &Plan<'_>, start: usize, bytes: &[u8; SIZE]) -> Option<(usize, u64)> {
    let image = plan.image;
    match image.notes_in(start..start + SIZE) {
        [] => {
            let distance = u64::from_le_bytes(*bytes[ENTRY..].first_chunk()?);
            references::locate(plan, start, image.address_of(start).wrapping_add(distance))
        }
        [(at, note)] if *at == start + ENTRY => {
            let relocation = note.relocation().filter(|relocation| relocation.kind == RelocationKind::REL64)?;
            let (section, offset) = relocation.place?;
            Some((section, offset.wrapping_add_signed(relocation.addend).wrapping_sub(ENTRY as u64)))
        }
        _ => None,
    }
}

fn add_descriptor(plan: &mut Plan<'_>, region: usize, bytes: &[u8; SIZE], defined: &mut Defined) {
    let image = plan.image;
    let start = image.regions[region].start;
    let target = image.regions[region].target;
    let Some((section, offset)) =
        entry(plan, start, bytes).filter(|&(section, offset)| offset <= image.size_of(section))
    else {
        return;
    };
    let code = image.bytes_of(section).start + offset as usize;
    if !plan.is_cut
        && descriptor::has_prologue(target.processor(), bytes)
        && offset + descriptor::PRELOAD_PROLOGUE as u64 <= image.size_of(section)
    {
        let reason = "the firmware starts the kernel there once it has preloaded its arguments";
        references::keep_distance(plan, section, offset as i64, descriptor::PRELOAD_PROLOGUE as i64, reason);
    }
    let is_spelled = |index: usize| plan.labels.name(index).trim_matches('"') == image.symbols[index].name;
    let named = |at: usize| image.symbols_at(at).take(16).filter(move |&index| is_spelled(index));
    let is_pair = |own: &Symbol, kernel: &Symbol| {
        own.name.strip_suffix(SUFFIX) == Some(&kernel.name)
            && (own.section(), kernel.section()) == (Some(image.regions[region].section), Some(section))
            && own.declaration.binding == kernel.declaration.binding
            && kernel.declaration.visibility == descriptor::kernel_visibility(own.declaration.visibility)
            // In a section before the kernel's, the directive would not see how that is declared.
            && kernel.offset < own.offset
    };
    let pairs = named(start).flat_map(|own| named(code).map(move |kernel| (own, kernel)));
    let pair = pairs.into_iter().find(|&(own, kernel)| is_pair(&image.symbols[own], &image.symbols[kernel]));
    let is_hsa = image.linkage.header.is_some_and(|header| header.os() == Os::Hsa && header.abi_version > 0);
    if let Some(((own, kernel), settings)) = pair.filter(|_| is_hsa).zip(Settings::of(target, bytes)) {
        let mut text = format!("\t.amdhsa_kernel {}\n", plan.labels.name(kernel));
        // An editor is narrow, and the names are long.
        let indent = if plan.style.is_some() { "\t\t" } else { "\t" };
        text.extend(settings.0.iter().map(|(name, value)| format!("{indent}.amdhsa_{name} {value}\n")));
        plan.add(plan.spot(start), Rank::Bytes(SIZE), text + "\t.end_amdhsa_kernel");
        defined.symbols.insert(own);
        defined.protected.extend((image.symbols[own].declaration.visibility == elf::STV_DEFAULT).then_some(kernel));
        defined.relocations.insert(start + ENTRY);
    } else if plan.can_name(section, offset as i64) {
        let (label, distance) = plan.name(section, offset as i64, Scope::Fixed);
        let text = format!("\t.quad {label}@rel64{:+}", distance + ENTRY as i64);
        plan.add(plan.spot(start + ENTRY), Rank::Bytes(8), text);
        defined.relocations.insert(start + ENTRY);
    }
}

/// Names the fields of a descriptor's dword that are not 0, or else the dword.
pub(super) fn describe_dword(processor: Processor, bytes: &[u8], offset: usize) -> String {
    let fields =
        || descriptor::fields(processor).filter(|field| field.bits.low / 32 == offset / 4 && bytes.len() == SIZE);
    let set = fields().filter(|field| field.bits.read(bytes) != 0);
    let values: Vec<String> = set.map(|field| format!("{} = {}", field.name, field.bits.read(bytes))).collect();
    let name = descriptor::dword_name(offset).or(fields().next().map(|field| field.name)).unwrap_or("reserved");
    if values.is_empty() { name.into() } else { values.join(", ") }
}

pub(super) fn metadata_block(yaml: &str, is_pal: bool) -> String {
    let name = if is_pal { "amdgpu_pal_metadata" } else { "amdgpu_metadata" };
    let lines: String = yaml.lines().flat_map(|line| [printable(line), "\n".into()]).collect();
    format!("\t.{name}\n{lines}\t.end_{name}\n")
}

/// An assembler puts metadata at the end of `.note`. Anywhere else, or if the YAML would give other bytes, it is shown
/// as a comment above its bytes.
fn add_notes(plan: &mut Plan<'_>, section: usize, is_first: bool) {
    let image = plan.image;
    let all = image.bytes_of(section);
    let is_pal = image.linkage.header.is_some_and(|header| header.os() == Os::Pal);
    let is_hsa = image.linkage.header.is_some_and(|header| header.os() == Os::Hsa && header.abi_version > 0);
    let Ok(notes) = NoteIterator::<FileHeader64<LE>>::new(LE, 4, &image.bytes[all.clone()]) else { return };
    let mut start = all.start;
    let mut found = Vec::new();
    for note in notes.map_while(Result::ok) {
        let end = start + 12 + (note.n_namesz(LE) as usize).next_multiple_of(4) + note.desc().len().next_multiple_of(4);
        let is_metadata = note.name() == OWNER.as_bytes() && note.n_type(LE).0 == NT_AMDGPU_METADATA;
        let mut again = Vec::new();
        crate::code::linkage::write_note(OWNER, NT_AMDGPU_METADATA, note.desc(), &mut again);
        let yaml = is_metadata.then(|| metadata::to_yaml(note.desc(), is_pal)).flatten();
        let is_usual = image.bytes.get(start..end) == Some(&again);
        found.extend(yaml.map(|(yaml, is_exact)| (start..end, yaml, is_exact && is_usual)));
        start = end;
    }
    let mut end = Some(all.end).filter(|_| is_first && (is_pal || is_hsa));
    for (bytes, yaml, is_exact) in found.into_iter().rev() {
        let spot = Spot { offset: bytes.start, section };
        if is_exact && end == Some(bytes.end) {
            plan.add(spot, Rank::Bytes(bytes.len()), metadata_block(&yaml, is_pal).trim_end().into());
            // PAL's blocks would be merged into one.
            end = Some(bytes.start).filter(|_| is_hsa);
        } else {
            plan.add(spot, Rank::Keep, yaml.lines().map(|line| format!("; {line}\n")).collect());
        }
    }
}

fn add_strings(plan: &mut Plan<'_>, section: usize) {
    let bytes = plan.image.bytes_of(section);
    let mut text = String::new();
    for string in plan.image.bytes[bytes.clone()].split_inclusive(|&byte| byte == 0) {
        let (directive, string) = string.strip_suffix(&[0]).map_or((".ascii", string), |string| (".asciz", string));
        let escape = |&byte: &u8| match byte {
            b' '..=b'~' if !b"\"\\;/".contains(&byte) => char::from(byte).into(),
            _ => format!("\\{byte:03o}"),
        };
        text += &format!("\t{directive} \"{}\"\n", string.iter().map(escape).collect::<String>());
    }
    if text.pop().is_some() {
        plan.add(Spot { offset: bytes.start, section }, Rank::Bytes(bytes.len()), text);
    }
}
