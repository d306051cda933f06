//! Lists the notes of a code object, with their metadata as YAML, and its strings.

use super::labels::Spot;
use super::plan::{Plan, Rank};
use crate::code::header::{Header, Os};
use crate::code::linkage::{NOTES, write_note};
use crate::formats::metadata::{self, NT_AMDGPU_METADATA, OWNER};
use crate::formats::printable;
use alloc::{format, string::String, vec::Vec};
use object::LittleEndian as LE;
use object::elf::{self, FileHeader64};
use object::read::elf::NoteIterator;

pub(super) fn add(plan: &mut Plan<'_>) {
    let image = plan.image;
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
    let is_hsa = image.linkage.header.is_some_and(Header::has_descriptors);
    let Ok(notes) = NoteIterator::<FileHeader64<LE>>::new(LE, 4, &image.bytes[all.clone()]) else { return };
    let mut start = all.start;
    let mut found = Vec::new();
    for note in notes.map_while(Result::ok) {
        let end = start + 12 + (note.n_namesz(LE) as usize).next_multiple_of(4) + note.desc().len().next_multiple_of(4);
        let is_metadata = note.name() == OWNER.as_bytes() && note.n_type(LE).0 == NT_AMDGPU_METADATA;
        let mut again = Vec::new();
        write_note(OWNER, NT_AMDGPU_METADATA, note.desc(), &mut again);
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
