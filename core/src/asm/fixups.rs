//! Fills in the fixups, as an ELF assembler does.

use super::limits::DiagnosticBudget;
use super::report::Report;
use super::resolve::{Base, Fault, Resolver, Sum};
use super::state::{Fixup, FixupKind, State};
use super::symbols::Binding;
use crate::code::header::Os;
use crate::code::{Image, Note, Relocation, RelocationKind};
use crate::pace;
use crate::sorting::CompactSort;
use crate::syntax::expression::Node;
use crate::syntax::{Binary, Diagnostic, DiagnosticKind, Result};
use alloc::{format, string::String, sync::Arc, vec::Vec};
use hashbrown::HashMap;

/// Relocations share the names of their symbols and sections, which may be long.
type Names = HashMap<(Option<u32>, Option<u32>), Arc<str>>;

pub(super) async fn run(state: &State, resolver: &mut Resolver<'_>, code: &mut Image, reports: &mut Vec<Report>) {
    check_definitions(state, resolver, reports);
    let mut budget = DiagnosticBudget::default();
    let mut names = Names::new();
    for (index, fixup) in state.fixups.iter().enumerate() {
        pace::step(index).await;
        let piece = state.piece(fixup.piece);
        let offset = state.offset_in_image(piece) + fixup.offset as usize;
        let bytes = &mut code.bytes[offset..][..fixup.size.into()];
        let mut fill = |value: i64| bytes.iter_mut().zip(value.to_le_bytes()).for_each(|(byte, bits)| *byte |= bits);
        let (note, diagnostic) = match outcome(state, resolver, fixup) {
            Ok(Outcome::Value(value)) => {
                fill(value);
                (None, None)
            }
            Ok(Outcome::Distance(distance)) => {
                fill(distance);
                (Some(Note::Distance(distance)), None)
            }
            Ok(Outcome::Linker(sum)) => match leave(state, fixup, relocation(state, fixup, sum, &mut names), bytes) {
                Ok(relocation) => (Some(Note::Relocation(relocation)), warning(state, fixup, sum)),
                Err(error) => (Some(Note::Unresolved), Some(*error)),
            },
            Err(error) => (Some(Note::Unresolved), Some(*error)),
        };
        code.notes.extend(note.map(|note| (offset, note)));
        let diagnostic = diagnostic.and_then(|it| if piece.expansion.is_some() { budget.admit(it) } else { Some(it) });
        reports.extend(diagnostic.map(|diagnostic| state.late_report(fixup.piece, diagnostic)));
    }
    code.notes.compact_sort_by_key(|note| note.0);
}

/// A cycle is an error even if no code uses it. Its other members would only repeat the report.
fn check_definitions(state: &State, resolver: &mut Resolver<'_>, reports: &mut Vec<Report>) {
    for (index, definition) in (0..).zip(&state.symbols.definitions) {
        if let Binding::Expression(_, mark) = definition.binding {
            resolver.target = state.piece(mark.piece).target;
            if let Err(fault @ (Fault::Cycle(_) | Fault::Limit(_))) = resolver.definition(index) {
                return reports.push(state.late_report(mark.piece, *fault.error(state, 0..0)));
            }
        }
    }
}

enum Outcome {
    Value(i64),
    /// The distance from a literal to a label of its section.
    Distance(i64),
    /// The linker is to fill it in from this sum.
    Linker(Sum),
}

/// Relocations that nobody is likely to have meant.
fn warning(state: &State, fixup: &Fixup, sum: Sum) -> Option<Diagnostic> {
    let message = match sum {
        Sum { plus: Some(Base::External(symbol)), specifier: None, .. } if !state.symbols[symbol].is_declared => {
            format!("`{}` is not defined, so it is left to the linker", state.symbols.short_name(symbol))
        }
        Sum { plus: None, minus: None, specifier: None, .. } => {
            "this had no value when it was read, so LLVM takes it for an address and leaves it to the linker: define \
             it earlier, or write it as a difference such as `x - 0`"
                .into()
        }
        _ => return None,
    };
    Some(Diagnostic::warning(DiagnosticKind::Symbol, fixup.span.range(), message))
}

fn outcome(state: &State, resolver: &mut Resolver<'_>, fixup: &Fixup) -> Result<Outcome> {
    let fail = |kind, message: String| Err(Diagnostic::error(kind, fixup.span.range(), message));
    // In data `.` is the element's address, and in an instruction it is the instruction's.
    let dot = if fixup.kind == FixupKind::Data { fixup.offset } else { 0 };
    let sum = resolver.resolve_in(fixup.piece, dot, fixup.expression);
    let sum = sum.map_err(|fault| fault.error(state, fixup.span.range()))?;
    let start = resolver.start_of(fixup.piece);
    if sum.minus.is_some() && sum.minus != start.plus {
        return Err(Fault::of(sum).error(state, fixup.span.range()));
    }
    let is_near = sum.plus == start.plus && sum.minus.is_none() && !sum.is_global && sum.specifier.is_none();
    let distance = sum.offset.wrapping_sub(start.offset + i64::from(fixup.offset));
    // An address minus one of this section becomes a relocation relative to the fixup.
    let position = sum.minus.map_or(0, |_| start.offset + i64::from(fixup.offset));
    let linker = Outcome::Linker(Sum { offset: sum.offset.wrapping_add(position), ..sum });
    match (fixup.kind, sum.constant()) {
        (FixupKind::Branch, _) if is_near => match distance.wrapping_sub(4) / 4 {
            dwords @ -0x8000..=0x7fff => Ok(Outcome::Value(dwords)),
            dwords => fail(
                DiagnosticKind::OutOfRange,
                format!("the label is {dwords} dwords away, but a branch reaches only from -32768 to 32767"),
            ),
        },
        (FixupKind::Branch, Some(_)) => {
            fail(DiagnosticKind::Symbol, "this is no label, and a constant must be defined before the branch".into())
        }
        (FixupKind::Branch, None) => match sum.plus {
            Some(Base::External(symbol)) => {
                fail(DiagnosticKind::Symbol, format!("undefined label `{}`", state.symbols.short_name(symbol)))
            }
            _ => Ok(linker),
        },
        (FixupKind::Literal, _) if is_pc_relative(state, fixup.expression) => {
            Ok(if is_near { Outcome::Distance(distance) } else { linker })
        }
        (_, Some(value)) => Ok(Outcome::Value(value)),
        (_, None) => Ok(linker),
    }
}

/// LLVM makes a literal relative to its own address if it has a symbol outside of any subtraction.
fn is_pc_relative(state: &State, node: u32) -> bool {
    match state.nodes[node as usize] {
        Node::Symbol { .. } | Node::Here => true,
        Node::Unary(_, operand) => is_pc_relative(state, operand),
        Node::Binary(operator, left, right) => {
            operator != Binary::Subtract && (is_pc_relative(state, left) || is_pc_relative(state, right))
        }
        _ => false,
    }
}

fn relocation(state: &State, fixup: &Fixup, sum: Sum, names: &mut Names) -> Relocation {
    let is_relative =
        sum.minus.is_some() || fixup.kind == FixupKind::Literal && is_pc_relative(state, fixup.expression);
    let kind = match (sum.specifier, is_relative, fixup.size) {
        (Some(kind), ..) => RelocationKind(kind.get().into()),
        _ if fixup.kind == FixupKind::Branch => RelocationKind::REL16,
        (_, true, 8) => RelocationKind::REL64,
        (_, true, _) => RelocationKind::REL32,
        (_, false, 8) => RelocationKind::ABS64,
        (_, false, _) => RelocationKind::ABS32,
    };
    let section = if let Some(Base::Start(section)) = sum.plus { Some(section) } else { None };
    let symbol = sum.symbol.filter(|_| sum.plus.is_some());
    let own = symbol.map_or(0, |_| sum.symbol_offset);
    let name = symbol.map(|it| &state.symbols[it].name).or(section.map(|it| &state.sections[it as usize].name));
    Relocation {
        kind,
        symbol: name.map(|name| names.entry((symbol, section)).or_insert_with(|| name.as_str().into()).clone()),
        addend: sum.offset.wrapping_sub(own),
        place: section.map(|section| (state.sections[section as usize].index, own as u64)),
        is_local: section.is_some() && !sum.is_global,
        is_applied: false,
        origin: fixup.piece,
    }
}

/// Gives `bytes` what they hold until they are linked. A listing of a linked object knows its addresses, and so the result.
fn leave(state: &State, fixup: &Fixup, relocation: Relocation, bytes: &mut [u8]) -> Result<Relocation> {
    let Relocation { kind, place, addend, .. } = relocation;
    let piece = state.piece(fixup.piece);
    let placed = place.map(|(section, offset)| (&state.sections[usize::from(state.order[section])], offset));
    let is_known = kind.is_relative() && !kind.is_through_got() && state.section(piece).placed_at.is_some();
    if let Some((section, offset)) = placed.filter(|(section, _)| is_known && section.placed_at.is_some())
        && let here = state.address(piece).wrapping_add(fixup.offset.into())
        && kind.apply(bytes, here, section.address.wrapping_add(offset).wrapping_add_signed(addend)).is_some()
    {
        return Ok(Relocation { is_applied: true, ..relocation });
    }
    // Only HSA keeps addends beside the relocations.
    let own = place.filter(|_| relocation.is_local).map_or(0, |(_, offset)| offset as i64);
    let stored = if state.os.unwrap_or_default() == Os::Hsa { 0 } else { addend.wrapping_add(own) };
    if kind.store_addend(bytes, stored).is_none() {
        let message = format!("only the linker knows this, and it needs {} bytes, not {}", kind.size(), bytes.len());
        return Err(Diagnostic::error(DiagnosticKind::Symbol, fixup.span.range(), message));
    }
    Ok(relocation)
}
