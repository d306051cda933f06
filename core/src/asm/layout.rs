//! Gives each piece its place, again and again until the sizes settle.

use super::limits::Limit;
use super::resolve::Resolver;
use super::state::{Relaxable, Rule, State};
use crate::isa::FAULTY_OFFSET;
use crate::syntax::{Diagnostic, DiagnosticKind, Result};
use alloc::{format, vec::Vec};

pub(super) fn run(state: &mut State) {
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
    let mut end = 0u64;
    let mut size = 0;
    for section in state.sections.iter_mut().filter(|section| section.is_code) {
        section.first_byte = size;
        size += section.size as usize;
        section.start = end.next_multiple_of(section.alignment.max(4).into());
        end = section.start + u64::from(section.size);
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
        let is_address = may_be_address && (sum.plus, sum.minus) == (here.plus, None);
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
        Rule::Leb128 { value, is_signed } => Ok(leb128_size(number(value, false)?, is_signed).max(piece.size).into()),
        Rule::Nop { label } => {
            let is_safe = resolver.resolve_in(relaxable.piece, 0, label).is_ok_and(|sum| {
                sum.plus == here.plus && !sum.is_global && sum.offset.wrapping_sub(here.offset) / 4 != FAULTY_OFFSET
            });
            Ok(if is_safe { piece.size.into() } else { 4 })
        }
    }
}

pub(super) fn leb128_size(value: i64, is_signed: bool) -> u32 {
    let bits = if is_signed { 65 - (value ^ value >> 63).leading_zeros() } else { 64 - value.leading_zeros() };
    bits.div_ceil(7).max(1)
}

pub(super) fn write_leb128(value: i64, is_signed: bool, size: u32, out: &mut Vec<u8>) {
    let value = if is_signed { i128::from(value) } else { i128::from(value as u64) };
    out.extend((0..size).map(|index| (value >> (7 * index)) as u8 & 0x7f | u8::from(index + 1 < size) << 7));
}
