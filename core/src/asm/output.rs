//! Turns the pieces, once they are laid out, into the bytes and the items of the program.

use super::leb128;
use super::linkage::label;
use super::resolve::Resolver;
use super::state::{Piece, PieceKind, Rule, State};
use super::symbols::Binding;
use crate::code::image::{Region, RegionKind};
use crate::code::item::{Extent, Items};
use crate::code::symbol::is_temporary;
use crate::code::{Image, ItemKind, Note};
use crate::pace;
use crate::sorting::CompactSort;
use alloc::{vec, vec::Vec};

/// Adds the regions, the items and the temporary labels to `code`, which has all the rest.
pub(super) async fn describe(state: &State, source: &str, code: &mut Image) {
    // It stands in where the source had named none yet.
    let target = code.target();
    add_temporary_labels(state, source, code);
    pace::pause().await;
    code.symbols.compact_sort_by_key(|symbol| symbol.origin);
    let mut items = Vec::with_capacity(state.pieces.len());
    let mut labels = code.symbols.iter().map(|symbol| symbol.origin).peekable();
    // For each section, what the region that it ends in holds.
    let mut open = vec![None; state.sections.len()];
    for (index, piece) in (0..).zip(&state.pieces) {
        pace::step(index as usize).await;
        let section = state.section(piece);
        let open = &mut open[usize::from(piece.section)];
        if labels.next_if_eq(&index).is_some() {
            *open = None;
        }
        if piece.size == 0 || !section.attributes.has_bytes() {
            continue;
        }
        let start = state.offset_in_image(piece);
        let kind = region_kind(piece, section.is_code);
        if section.is_code || kind == RegionKind::Descriptor {
            items.push(Extent { offset: start as u32, size: piece.size, origin: index, kind: piece.item });
        }
        let target = piece.target.unwrap_or(target);
        if open.replace((kind, target)) != Some((kind, target)) {
            code.regions.push(Region { start, address: state.address(piece), kind, target, section: section.index });
        }
        if piece.kind == PieceKind::Nop {
            code.notes.push((start, Note::AddedNop));
        }
    }
    code.items = Items::new(items);
    code.symbols.compact_sort_by_key(|symbol| (symbol.offset, symbol.section()));
    code.regions.compact_sort_by_key(|region| region.start);
    for (index, section) in code.sections.iter_mut().enumerate() {
        section.first_region = code.regions.partition_point(|region| region.section < index);
    }
    code.notes.compact_sort_by_key(|note| note.0);
}

/// Padding in code is listed as the instructions that it is made of, if it is whole dwords.
fn region_kind(piece: &Piece, is_in_code: bool) -> RegionKind {
    match piece.kind {
        PieceKind::Descriptor => RegionKind::Descriptor,
        _ if is_in_code && piece.item != ItemKind::Data && piece.size.is_multiple_of(4) => RegionKind::Code,
        _ => RegionKind::Data,
    }
}

/// No object file has the labels that start with `.L`, but a reader of the code wants them.
fn add_temporary_labels(state: &State, source: &str, code: &mut Image) {
    for definition in &state.symbols.definitions {
        let Binding::Label(mark) = definition.binding else { continue };
        let entry = &state.symbols[definition.symbol];
        let is_missing = is_temporary(&entry.name) && !entry.is_global();
        if is_missing && !entry.is_numeric() && state.section(state.piece(mark.piece)).is_code {
            code.symbols.push(label(state, source, entry, mark.piece));
        }
    }
}

/// The bytes of the sections, one after another. The fixups are still zeros.
pub(super) fn bytes(state: &State) -> Vec<u8> {
    let mut resolver = Resolver::new(state);
    let mut sections = vec![Vec::new(); state.sections.len()];
    let with_bytes = state.sections.iter().filter(|section| section.attributes.has_bytes());
    sections[0].reserve(with_bytes.map(|section| section.size as usize).sum());
    let mut raw = &state.raw[..];
    let mut index = 0;
    let mut relaxables = state.relaxables.iter().peekable();
    while let Some(first) = state.pieces.get(index) {
        let has_bytes = state.section(first).attributes.has_bytes();
        let out = &mut sections[usize::from(first.section)];
        if let Some(relaxable) = relaxables.next_if(|relaxable| relaxable.piece as usize == index) {
            index += 1;
            match relaxable.rule {
                _ if !has_bytes || first.size == 0 => {}
                Rule::Leb128 { value, is_signed } => {
                    let value = resolver.resolve_in(relaxable.piece, 0, value).map_or(0, |sum| sum.offset);
                    leb128::write(value, is_signed, first.size, out);
                }
                _ => relaxable.pattern.write(first.size as usize, out),
            }
            continue;
        }
        // Copy all that lies before the next relaxable piece or change of section at once.
        let stop = relaxables.peek().map_or(state.pieces.len(), |relaxable| relaxable.piece as usize);
        let mut length = 0;
        for piece in state.pieces[index..stop].iter().take_while(|piece| piece.section == first.section) {
            length += if piece.kind.is_raw() { piece.size as usize } else { 0 };
            index += 1;
        }
        out.extend_from_slice(if has_bytes { &raw[..length] } else { &[] });
        raw = &raw[length..];
    }
    let mut bytes = core::mem::take(&mut sections[0]);
    state.order.iter().for_each(|&section| bytes.extend_from_slice(&sections[usize::from(section)]));
    bytes
}
