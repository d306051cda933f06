//! Raw code has no room for relocations, so each is resolved or refused.

use super::Fault;
use crate::code::{Image, Relocation, RelocationKind};
use alloc::{format, string::String, vec, vec::Vec};

/// A wider gap between two code sections is no padding.
const MOST_PADDING: u64 = 64 << 20;

/// Fills in the relocations of the code in `bytes`, which are a copy of the image's. Returns those that cannot be, each
/// after its offset. `has_base` says whether the user has given the code its address.
pub(crate) fn resolve(image: &Image, has_base: bool, bytes: &mut [u8]) -> Vec<(usize, Fault)> {
    let mut faults = Vec::new();
    for section in image.code_sections() {
        for (offset, note) in image.notes_in(image.bytes_of(section)) {
            let Some(relocation) = note.relocation().filter(|relocation| !relocation.is_applied) else { continue };
            let here = image.sections[section].address.wrapping_add((offset - image.sections[section].start) as u64);
            let result = address(image, relocation, has_base).and_then(|address| {
                let filled = relocation.kind.apply(&mut bytes[*offset..], here, address);
                filled.ok_or_else(|| out_of_reach(relocation))
            });
            faults.extend(result.err().map(|message| (*offset, Fault::at(relocation.origin, message))));
        }
    }
    faults
}

pub(super) fn out_of_reach(relocation: &Relocation) -> String {
    let field = if relocation.kind == RelocationKind::REL16 { "a branch" } else { "32 bits" };
    format!("`{:.256}` is too far away for {field}", relocation.symbol.as_deref().unwrap_or_default())
}

fn address(image: &Image, relocation: &Relocation, has_base: bool) -> Result<u64, String> {
    let name = relocation.symbol.as_deref().unwrap_or_default();
    let lack = match relocation.place.map(|(section, offset)| (&image.sections[section], offset)) {
        _ if relocation.symbol.is_none() && !relocation.kind.is_relative() => return Ok(relocation.addend as u64),
        _ if relocation.symbol.is_none() => return Err("raw code cannot hold the distance to a number".into()),
        None => "is not defined here".into(),
        Some(_) if relocation.kind.is_through_got() => "is reached through a table that a loader fills in".into(),
        Some((section, _)) if !section.attributes.is_code() => {
            format!("is in `{:.256}`, which is no code", section.name())
        }
        Some(_) if !relocation.kind.is_relative() && !has_base => "has no address until the code has a base".into(),
        Some((section, offset)) => {
            return Ok(section.address.wrapping_add(offset).wrapping_add_signed(relocation.addend));
        }
    };
    Err(format!("`{name:.256}` {lack}, so raw code cannot hold it: write a code object instead"))
}

/// The code sections, each at its distance from the first.
pub(super) fn write(image: &Image, has_base: bool) -> Result<Vec<u8>, Vec<Fault>> {
    if let Some(origin) = image.linkage.stray_code {
        return Err(vec![Fault::at(
            origin,
            "this instruction is in no code section, so raw code would lack it".into(),
        )]);
    }
    let sections: Vec<usize> = image.code_sections().filter(|&section| image.size_of(section) > 0).collect();
    let mut bytes = image.bytes[..sections.last().map_or(0, |&last| image.bytes_of(last).end)].to_vec();
    let faults = resolve(image, has_base, &mut bytes);
    if !faults.is_empty() {
        return Err(faults.into_iter().map(|(_, fault)| fault).collect());
    }
    let clash = |[first, second]: [usize; 2]| {
        let names = [first, second].map(|section| image.sections[section].name());
        let message =
            format!("raw code cannot keep `{:.256}` and `{:.256}` where they were linked", names[0], names[1]);
        vec![Fault::at(None, message + ": write a code object instead")]
    };
    image.placed_sections().overlap().map_or(Ok(()), |pair| Err(clash(pair)))?;
    let [first, _, ..] = sections[..] else { return Ok(bytes) };
    let mut spaced = Vec::with_capacity(bytes.len());
    for &section in &sections {
        let start = image.sections[section].address.wrapping_sub(image.sections[first].address);
        if start < spaced.len() as u64 || start > MOST_PADDING + bytes.len() as u64 {
            return Err(clash([first, section]));
        }
        spaced.resize(start as usize, 0);
        spaced.extend_from_slice(&bytes[image.bytes_of(section)]);
    }
    Ok(spaced)
}
