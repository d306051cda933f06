//! Turns the pieces of the code sections, once they are laid out, into the model of the program.

use super::layout::write_leb128;
use super::resolve::Resolver;
use super::state::{Piece, PieceKind, Rule, State};
use super::symbols::Binding;
use crate::code::image::{Region, RegionKind, Section};
use crate::code::item::{Extent, Items};
use crate::code::{Image, ItemKind, Note, Symbol, marks};
use alloc::{vec, vec::Vec};

/// Adds the sections, symbols and items to `code`, which has its bytes.
pub(super) fn describe(state: &State, source: &str, base: u64, code: &mut Image) {
    // It stands in where the source had named none yet.
    let target = code.target();
    code.symbols = symbols(state, source, base);
    let mut items = Vec::with_capacity(state.pieces.len());
    let mut labels = code.symbols.iter().map(|symbol| symbol.origin).peekable();
    // For each section, what the region that it ends in holds.
    let mut open = vec![None; state.sections.len()];
    for (index, piece) in (0..).zip(&state.pieces).filter(|(_, piece)| state.section(piece).is_code) {
        let section = usize::from(piece.section);
        if labels.next_if_eq(&index).is_some() {
            open[section] = None;
        }
        if piece.size == 0 {
            continue;
        }
        let start = state.offset_in_code(piece);
        items.push(Extent { offset: start as u32, size: piece.size, origin: index, kind: piece.item });
        let kind = region_kind(piece);
        let target = piece.target.unwrap_or(target);
        if open[section].replace((kind, target)) != Some((kind, target)) {
            code.regions.push(Region {
                start,
                address: base.wrapping_add(state.address(piece)),
                kind,
                target,
                section,
            });
        }
        if piece.kind == PieceKind::Nop {
            code.notes.push((start, Note::AddedNop));
        }
    }
    code.items = Items::new(items);
    code.symbols.sort_by_key(|symbol| symbol.address.wrapping_sub(base));
    code.regions.sort_unstable_by_key(|region| region.start);
    // The model has only the sections that hold code, so they get new numbers.
    let mut last = None;
    for (index, region) in code.regions.iter_mut().enumerate() {
        if last.replace(region.section) != Some(region.section) {
            code.sections
                .push(Section { name: Some(state.sections[region.section].name.clone()), first_region: index });
        }
        region.section = code.sections.len() - 1;
    }
    code.notes.sort_by_key(|note| note.0);
}

/// Padding is listed as the instructions that it is made of, if it is whole dwords.
fn region_kind(piece: &Piece) -> RegionKind {
    if piece.item == ItemKind::Data || !piece.size.is_multiple_of(4) { RegionKind::Data } else { RegionKind::Code }
}

/// The named labels of the code sections, in the order of the source.
fn symbols(state: &State, source: &str, base: u64) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    for definition in &state.symbols.definitions {
        let Binding::Label(mark) = definition.binding else { continue };
        let entry = &state.symbols[definition.symbol];
        let piece = state.piece(mark.piece);
        if state.section(piece).is_code && !entry.is_numeric() {
            symbols.push(Symbol {
                name: entry.name.clone(),
                address: base.wrapping_add(state.address(piece)),
                is_kernel: entry.is_kernel || source.get(piece.site.end as usize..).is_some_and(marks::marks_kernel),
                offset: state.offset_in_code(piece),
                origin: mark.piece,
            });
        }
    }
    symbols
}

/// The bytes of the code sections, one after another. The fixups are still zeros.
pub(super) fn bytes(state: &State) -> Vec<u8> {
    let mut resolver = Resolver::new(state);
    let mut sections = vec![Vec::new(); state.sections.len()];
    sections[0].reserve(state.sections[0].size as usize);
    let mut raw = &state.raw[..];
    let mut index = 0;
    let mut relaxables = state.relaxables.iter().peekable();
    while let Some(first) = state.pieces.get(index) {
        let is_code = state.section(first).is_code;
        let out = &mut sections[usize::from(first.section)];
        if let Some(relaxable) = relaxables.next_if(|relaxable| relaxable.piece as usize == index) {
            index += 1;
            match relaxable.rule {
                _ if !is_code || first.size == 0 => {}
                Rule::Leb128 { value, is_signed } => {
                    let value = resolver.resolve_in(relaxable.piece, 0, value).map_or(0, |sum| sum.offset);
                    write_leb128(value, is_signed, first.size, out);
                }
                _ => relaxable.pattern.write(first.size as usize, out),
            }
            continue;
        }
        // Copy all that lies before the next relaxable piece or change of section at once.
        let stop = relaxables.peek().map_or(state.pieces.len(), |relaxable| relaxable.piece as usize);
        let mut length = 0;
        for piece in state.pieces[index..stop].iter().take_while(|piece| piece.section == first.section) {
            length += piece.size as usize;
            index += 1;
        }
        out.extend_from_slice(if is_code { &raw[..length] } else { &[] });
        raw = &raw[length..];
    }
    let mut bytes = sections.remove(0);
    bytes.extend(sections.into_iter().flatten());
    bytes
}
