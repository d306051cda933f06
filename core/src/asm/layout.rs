//! Gives each piece its place, again and again until the sizes settle.

use super::leb128;
use super::limits::Limit;
use super::resolve::Resolver;
use super::state::{Relaxable, Rule, State};
use crate::isa::FAULTY_OFFSET;
use crate::sorting::CompactSort;
use crate::syntax::{Diagnostic, DiagnosticKind, Result};
use alloc::{format, vec::Vec};

/// `base` is the address that the user gives the first byte.
pub(super) fn run(state: &mut State, base: Option<u64>) {
    for relaxable in &state.relaxables {
        state.pieces[relaxable.piece as usize].size = 0;
    }
    let mut faults = Vec::new();
    let mut steps = 0;
    for pass in 1.. {
        faults.clear();
        place(state, &mut faults);
        let resized = resize(state, &mut faults, &mut steps);
        let Some(&(first, _)) = resized.first() else { break };
        if pass == Limit::LayoutPasses.value(0) {
            faults.push((first, *Limit::LayoutPasses.error(0, 0..0)));
            break;
        }
        for (piece, size) in resized {
            state.pieces[piece as usize].size = size;
        }
    }
    for (piece, diagnostic) in faults {
        state.reports.push(state.late_report(piece, diagnostic));
    }
    give_addresses(state, base);
}

/// A section that a listing does not place follows the one before it, so that no two items share an address.
fn give_addresses(state: &mut State, base: Option<u64>) {
    state.order = (0..state.sections.len()).map(|index| index as u16).collect();
    state.order.compact_sort_by_key(|&index| !state.sections[usize::from(index)].is_code);
    let first = state.order.iter().find_map(|&index| state.sections[usize::from(index)].placed_at).unwrap_or(0);
    let base = base.unwrap_or(first);
    let mut end = 0u64;
    let mut bytes = 0;
    for (index, &own) in state.order.iter().enumerate() {
        let section = &mut state.sections[usize::from(own)];
        let mask = section.attributes.alignment.max(4) - 1;
        let start = section.placed_at.map_or(end.wrapping_add(mask) & !mask, |address| address.wrapping_sub(first));
        section.index = index;
        section.first_byte = bytes;
        section.address = base.wrapping_add(start);
        bytes += if section.attributes.has_bytes() { section.size as usize } else { 0 };
        end = start.wrapping_add(section.size.into());
    }
}

/// Faults with their pieces. A loop can repeat one a million times, so only the first few are kept.
type Faults = Vec<(u32, Diagnostic)>;

fn has_room(faults: &Faults) -> bool {
    faults.len() < Limit::Errors.value(0)
}

/// Sets every offset, and the size of each alignment, which depends on nothing else.
fn place(state: &mut State, faults: &mut Faults) {
    let mut room = Limit::Output.value(state.input).saturating_sub(state.raw.len());
    state.sections.iter_mut().for_each(|section| section.size = 0);
    let mut relaxables = state.relaxables.iter().peekable();
    for (index, piece) in (0..).zip(&mut state.pieces) {
        let end = &mut state.sections[usize::from(piece.section)].size;
        piece.offset = *end;
        if !piece.kind.is_raw()
            && let Some(relaxable) = relaxables.next_if(|relaxable| relaxable.piece == index)
        {
            if let Rule::Align { alignment, most } = relaxable.rule {
                piece.size = Some(end.wrapping_neg() & (alignment - 1)).filter(|&size| size <= most).unwrap_or(0);
            }
            if piece.size as usize > room {
                piece.size = 0;
                faults.extend(has_room(faults).then(|| (index, *Limit::Output.error(state.input, 0..0))));
            }
            room -= piece.size as usize;
        }
        *end += piece.size;
    }
}

/// The pieces whose expressions ask for another size than they have, with that size.
fn resize(state: &State, faults: &mut Faults, steps: &mut usize) -> Vec<(u32, u32)> {
    let mut resolver = Resolver::new(state);
    resolver.steps = *steps;
    let mut resized = Vec::new();
    let mut room = Limit::Output.value(state.input).saturating_sub(state.raw.len());
    for relaxable in &state.relaxables {
        let size = wanted_size(state, &mut resolver, relaxable).and_then(|size| {
            usize::try_from(size)
                .ok()
                .filter(|&size| size <= room)
                .ok_or_else(|| Limit::Output.error(state.input, 0..0))
        });
        let size = size.unwrap_or_else(|error| {
            faults.push((relaxable.piece, *error));
            0
        });
        room -= size;
        if size != state.piece(relaxable.piece).size as usize {
            resized.push((relaxable.piece, size as u32));
        }
        if !has_room(faults) {
            break;
        }
    }
    *steps = resolver.steps;
    resized
}

fn wanted_size(state: &State, resolver: &mut Resolver<'_>, relaxable: &Relaxable) -> Result<u64> {
    let piece = state.piece(relaxable.piece);
    let here = resolver.start_of(relaxable.piece);
    let mut number = |node, may_be_address: bool| {
        let sum = resolver.resolve_in(relaxable.piece, 0, node).map_err(|fault| fault.error(state, 0..0))?;
        let is_address = may_be_address && (sum.plus, sum.minus, sum.specifier) == (here.plus, None, None);
        let message = "the size of this depends on an address that only the linker knows";
        let number = sum.constant().or(is_address.then_some(sum.offset));
        number.ok_or_else(|| Diagnostic::error(DiagnosticKind::Symbol, 0..0, message))
    };
    let out_of_range = |message| Diagnostic::error(DiagnosticKind::OutOfRange, 0..0, message);
    match relaxable.rule {
        Rule::Align { .. } => Ok(piece.size.into()),
        Rule::Fill { count } => {
            let count = number(count, false)?;
            let count = u64::try_from(count).map_err(|_| out_of_range(format!("the count is negative: {count}")))?;
            Ok(count.saturating_mul(relaxable.pattern.size.into()))
        }
        Rule::Org { offset } => {
            let offset = number(offset, true)?;
            u64::try_from(offset.saturating_sub(here.offset))
                .map_err(|_| out_of_range(format!("cannot move back to offset {offset} from offset {}", here.offset)))
        }
        // Neither of these shrinks, or the layout might never settle.
        Rule::Leb128 { value, is_signed } => Ok(leb128::size(number(value, false)?, is_signed).max(piece.size).into()),
        Rule::Nop { label } => {
            let is_safe = resolver.resolve_in(relaxable.piece, 0, label).is_ok_and(|sum| {
                sum.plus == here.plus
                    && !sum.is_global
                    && sum.specifier.is_none()
                    && sum.offset.wrapping_sub(here.offset) / 4 != FAULTY_OFFSET
            });
            Ok(if is_safe { piece.size.into() } else { 4 })
        }
    }
}
