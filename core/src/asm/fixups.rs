//! Fills in the fixups, as an ELF assembler does.

use super::limits::DiagnosticBudget;
use super::report::Report;
use super::resolve::{Base, Fault, Resolver, Sum};
use super::state::{Fixup, FixupKind, State};
use super::symbols::Binding;
use crate::code::{self, Note, Relocation, RelocationKind};
use crate::syntax::expression::Node;
use crate::syntax::{Binary, Diagnostic, DiagnosticKind, Result};
use alloc::{collections::BTreeMap, format, string::String, sync::Arc, vec::Vec};

/// Relocations share the names of their symbols, which may be long.
type Names = BTreeMap<u32, Arc<str>>;

pub(super) fn run(state: &mut State, code: &mut code::Image) {
    let mut resolver = Resolver::new(state);
    let mut reports = Vec::new();
    check_definitions(state, &mut resolver, &mut reports);
    let mut budget = DiagnosticBudget::default();
    let mut names = Names::new();
    for fixup in &state.fixups {
        let piece = state.piece(fixup.piece);
        let offset = state.offset_in_code(piece) + fixup.offset as usize;
        let (note, diagnostic) = match outcome(state, &mut resolver, fixup) {
            Ok(outcome) => {
                let bits = &outcome.bits().to_le_bytes()[..fixup.size.into()];
                code.bytes[offset..].iter_mut().zip(bits).for_each(|(byte, bits)| *byte |= bits);
                (outcome.note(state, fixup, &mut names), outcome.warning(state, fixup))
            }
            Err(error) => (Some(Note::Unresolved), Some(*error)),
        };
        code.notes.extend(note.map(|note| (offset, note)));
        let diagnostic = diagnostic.and_then(|it| if piece.expansion.is_some() { budget.admit(it) } else { Some(it) });
        reports.extend(diagnostic.map(|diagnostic| state.late_report(fixup.piece, diagnostic)));
    }
    state.reports.append(&mut reports);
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
    /// The linker is to fill it in from this sum. The bytes hold the number.
    Linker(Sum, i64),
}

impl Outcome {
    fn bits(&self) -> i64 {
        let (Self::Value(bits) | Self::Distance(bits) | Self::Linker(_, bits)) = *self;
        bits
    }

    fn note(&self, state: &State, fixup: &Fixup, names: &mut Names) -> Option<Note> {
        match *self {
            Self::Value(_) => None,
            Self::Distance(bytes) => Some(Note::Distance(bytes)),
            Self::Linker(sum, _) => Some(Note::Relocation(relocation(state, fixup, sum, names))),
        }
    }

    /// Relocations that nobody is likely to have meant.
    fn warning(&self, state: &State, fixup: &Fixup) -> Option<Diagnostic> {
        let message = match *self {
            Self::Linker(Sum { plus: Some(Base::External(symbol)), .. }, _) if !state.symbols[symbol].is_declared => {
                format!("`{}` is not defined, so it is left to the linker", state.symbols.short_name(symbol))
            }
            Self::Linker(Sum { plus: None, minus: None, .. }, _) => {
                "this had no value when it was read, so LLVM takes it for an address and leaves it \
                                      to the linker: define it earlier, or write it as a difference such as `x - 0`"
                    .into()
            }
            _ => return None,
        };
        Some(Diagnostic::warning(DiagnosticKind::Symbol, fixup.span.range(), message))
    }
}

fn outcome(state: &State, resolver: &mut Resolver<'_>, fixup: &Fixup) -> Result<Outcome> {
    let fail = |kind, message: String| Err(Diagnostic::error(kind, fixup.span.range(), message));
    // In data `.` is the element's address, and in an instruction it is the instruction's.
    let dot = if fixup.kind == FixupKind::Data { fixup.offset } else { 0 };
    let sum = resolver.resolve_in(fixup.piece, dot, fixup.expression);
    let sum = sum.map_err(|fault| fault.error(state, fixup.span.range()))?;
    let start = resolver.start_of(fixup.piece);
    if sum.minus.is_some() && sum.minus != start.plus {
        let symbol = [sum.minus, sum.plus].into_iter().find_map(external);
        return Err(symbol.map_or(Fault::NotRelocatable, Fault::Undefined).error(state, fixup.span.range()));
    }
    let is_near = sum.plus == start.plus && sum.minus.is_none() && !sum.is_global;
    let distance = sum.offset.wrapping_sub(start.offset + i64::from(fixup.offset));
    // An address minus one of this section becomes a relocation relative to the fixup.
    let position = sum.minus.map_or(0, |_| start.offset + i64::from(fixup.offset));
    let sum = Sum { offset: sum.offset.wrapping_add(position), ..sum };
    let addend = sum.offset.wrapping_sub(if sum.is_global { sum.symbol_offset } else { 0 });
    let addend = if state.has_addends_in_place { addend } else { 0 };
    let linker = Outcome::Linker(sum, addend);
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
        (FixupKind::Branch, None) => match external(sum.plus) {
            Some(symbol) => {
                fail(DiagnosticKind::Symbol, format!("undefined label `{}`", state.symbols.short_name(symbol)))
            }
            None => Ok(Outcome::Linker(sum, addend.wrapping_sub(4) / 4)),
        },
        (FixupKind::Literal, _) if is_pc_relative(state, fixup.expression) => {
            Ok(if is_near { Outcome::Distance(distance) } else { linker })
        }
        (_, Some(value)) => Ok(Outcome::Value(value)),
        (_, None) => Ok(linker),
    }
}

fn external(base: Option<Base>) -> Option<u32> {
    if let Some(Base::External(symbol)) = base { Some(symbol) } else { None }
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
    let kind = match (sum.plus, is_relative, fixup.size) {
        (Some(Base::Relocation(kind)), ..) => kind,
        _ if fixup.kind == FixupKind::Branch => RelocationKind::REL16,
        (_, true, 8) => RelocationKind::REL64,
        (_, true, _) => RelocationKind::REL32,
        (_, false, 8) => RelocationKind::ABS64,
        (_, false, _) => RelocationKind::ABS32,
    };
    let (entry, own) = match (sum.symbol, sum.plus) {
        (Some(symbol), Some(_)) => (Some(symbol), sum.symbol_offset),
        (_, Some(Base::Start(section))) => (Some(state.sections[section as usize].entry), 0),
        _ => (None, 0),
    };
    let symbol =
        entry.map(|entry| names.entry(entry).or_insert_with(|| state.symbols[entry].name.as_str().into()).clone());
    Relocation { kind, symbol, addend: sum.offset.wrapping_sub(own) }
}
