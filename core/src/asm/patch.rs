//! Writes the code sections, and fills in the fixups as an ELF assembler does.

use super::Report;
use super::image::{Fixup, FixupKind, Image, PieceKind, Rule};
use super::layout::{FAULTY_OFFSET, write_leb128};
use super::limits::Flood;
use super::resolve::{Base, Fault, Resolver};
use super::symbols::Binding;
use crate::syntax::expression::Node;
use crate::syntax::{Binary, Diagnostic, DiagnosticKind, Result};
use alloc::{format, string::String, vec::Vec};
use core::mem;

pub(super) fn run(image: &mut Image) {
    let mut bytes: Vec<_> = image.sections.iter_mut().map(|section| mem::take(&mut section.bytes)).collect();
    let mut items = mem::take(&mut image.items);
    let mut resolver = Resolver::new(image);
    let mut reports = Vec::new();
    write_sections(image, &mut resolver, &mut bytes, &mut items);
    check_definitions(image, &mut resolver, &mut reports);
    let mut flood = Flood::default();
    for fixup in &image.fixups {
        let piece = image.piece(fixup.piece);
        let diagnostic = match outcome(image, &mut resolver, fixup) {
            Ok(outcome) => {
                let place = &mut bytes[usize::from(piece.section)][(piece.offset + fixup.offset) as usize..];
                place.iter_mut().zip(&outcome.bits().to_le_bytes()[..fixup.size.into()]).for_each(|(a, b)| *a |= b);
                outcome.warning(image, fixup)
            }
            Err(error) => Some(*error),
        };
        let diagnostic = diagnostic.and_then(|it| if piece.expansion.is_some() { flood.admit(it) } else { Some(it) });
        reports.extend(diagnostic.map(|diagnostic| image.late_report(fixup.piece, diagnostic)));
    }
    image.reports.append(&mut reports);
    image.sections.iter_mut().zip(bytes).for_each(|(section, bytes)| section.bytes = bytes);
    image.items = items;
}

fn write_sections(image: &Image, resolver: &mut Resolver<'_>, bytes: &mut [Vec<u8>], items: &mut Vec<u32>) {
    items.clear();
    for (section, bytes) in image.sections.iter().zip(&mut *bytes).filter(|(section, _)| section.is_code) {
        bytes.clear();
        bytes.reserve(section.size as usize);
    }
    let mut raw = &image.raw[..];
    let mut index = 0;
    let mut stretches = image.stretches.iter().peekable();
    while let Some(first) = image.pieces.get(index) {
        let is_code = image.section(first).is_code;
        let out = &mut bytes[usize::from(first.section)];
        if let Some(stretch) = stretches.next_if(|stretch| stretch.piece as usize == index) {
            index += 1;
            if !is_code || first.size == 0 {
                continue;
            }
            items.push(stretch.piece);
            if let Rule::Leb128 { value, is_signed } = stretch.rule {
                let value = resolver.resolve_in(stretch.piece, 0, value).map_or(0, |sum| sum.offset);
                write_leb128(value, is_signed, first.size, out);
            } else {
                stretch.pattern.write(first.size as usize, out);
            }
            continue;
        }
        // Copy all that lies before the next stretch or change of section at once.
        let stop = stretches.peek().map_or(image.pieces.len(), |stretch| stretch.piece as usize);
        let mut length = 0;
        for piece in image.pieces[index..stop].iter().take_while(|piece| piece.section == first.section) {
            if is_code && piece.size > 0 {
                items.push(index as u32);
            }
            length += piece.size as usize;
            index += 1;
        }
        out.extend_from_slice(if is_code { &raw[..length] } else { &[] });
        raw = &raw[length..];
    }
}

/// A cycle is an error even if no code uses it. Its other members would only repeat the report.
fn check_definitions(image: &Image, resolver: &mut Resolver<'_>, reports: &mut Vec<Report>) {
    for (index, definition) in (0..).zip(&image.symbols.definitions) {
        if let Binding::Expression(_, mark) = definition.binding {
            resolver.target = image.piece(mark.piece).target;
            if let Err(fault @ (Fault::Cycle(_) | Fault::Limit(_))) = resolver.definition(index) {
                return reports.push(image.late_report(mark.piece, *fault.error(image, 0..0)));
            }
        }
    }
}

enum Outcome {
    Value(i64),
    /// The distance from a literal to a label of its section.
    Distance(i64),
    /// The linker is to fill it in, from this address or, for a constant, from none. The bytes hold the number.
    Linker(Option<Base>, i64),
}

impl Outcome {
    fn bits(&self) -> i64 {
        let (Self::Value(bits) | Self::Distance(bits) | Self::Linker(_, bits)) = *self;
        bits
    }

    /// Relocations that nobody is likely to have meant.
    fn warning(&self, image: &Image, fixup: &Fixup) -> Option<Diagnostic> {
        let message = match *self {
            Self::Linker(Some(Base::External(symbol)), _) if !image.symbols[symbol].is_declared => {
                format!("`{}` is not defined, so it is left to the linker", image.symbols.short_name(symbol))
            }
            Self::Linker(None, _) => {
                "this had no value when it was read, so LLVM takes it for an address and leaves it \
                                      to the linker: define it earlier, or write it as a difference such as `x - 0`"
                    .into()
            }
            _ => return None,
        };
        Some(Diagnostic::warning(DiagnosticKind::Symbol, fixup.span.range(), message))
    }
}

fn outcome(image: &Image, resolver: &mut Resolver<'_>, fixup: &Fixup) -> Result<Outcome> {
    let fail = |kind, message: String| Err(Diagnostic::error(kind, fixup.span.range(), message));
    // In data `.` is the element's address, and in an instruction it is the instruction's.
    let dot = if fixup.kind == FixupKind::Data { fixup.offset } else { 0 };
    let sum = resolver.resolve_in(fixup.piece, dot, fixup.expression);
    let sum = sum.map_err(|fault| fault.error(image, fixup.span.range()))?;
    let start = resolver.start_of(fixup.piece);
    if sum.minus.is_some() && sum.minus != start.plus {
        let symbol = [sum.minus, sum.plus].into_iter().find_map(external);
        return Err(symbol.map_or(Fault::NotRelocatable, Fault::Undefined).error(image, fixup.span.range()));
    }
    let is_near = sum.plus == start.plus && sum.minus.is_none() && sum.global.is_none();
    let distance = sum.offset.wrapping_sub(start.offset + i64::from(fixup.offset));
    // An address minus one of this section becomes a relocation relative to the fixup.
    let position = sum.minus.map_or(0, |_| start.offset + i64::from(fixup.offset));
    let addend = sum.offset.wrapping_add(position - i64::from(sum.global.unwrap_or(0)));
    let addend = if image.has_addends_in_place { addend } else { 0 };
    let linker = Outcome::Linker(sum.plus.or(sum.minus), addend);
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
                fail(DiagnosticKind::Symbol, format!("undefined label `{}`", image.symbols.short_name(symbol)))
            }
            None => Ok(Outcome::Linker(sum.plus, addend.wrapping_sub(4) / 4)),
        },
        (FixupKind::Literal, _) if is_pc_relative(image, fixup.expression) => {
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
fn is_pc_relative(image: &Image, node: u32) -> bool {
    match image.nodes[node as usize] {
        Node::Symbol { .. } | Node::Here => true,
        Node::Unary(_, operand) => is_pc_relative(image, operand),
        Node::Binary(operator, left, right) => {
            operator != Binary::Subtract && (is_pc_relative(image, left) || is_pc_relative(image, right))
        }
        _ => false,
    }
}

fn fixups_of(image: &Image, piece: u32) -> impl Iterator<Item = &Fixup> {
    let fixups = &image.fixups[image.fixups.partition_point(|fixup| fixup.piece < piece)..];
    fixups.iter().take_while(move |fixup| fixup.piece == piece)
}

pub(super) fn is_resolved(image: &Image, piece: u32) -> bool {
    let mut resolver = Resolver::new(image);
    fixups_of(image, piece)
        .all(|fixup| matches!(outcome(image, &mut resolver, fixup), Ok(Outcome::Value(_) | Outcome::Distance(_))))
}

/// What the bytes of a piece cannot say.
pub(super) fn note(image: &Image, piece: u32) -> Option<String> {
    if image.piece(piece).kind == PieceKind::Nop {
        return Some(format!(
            "The assembler added this s_nop: gfx10.1 mishandles a branch whose offset is {FAULTY_OFFSET:#x}, which \
             the branch before it would have had, or might get from the linker."
        ));
    }
    let mut resolver = Resolver::new(image);
    fixups_of(image, piece).find_map(|fixup| {
        Some(match (outcome(image, &mut resolver, fixup).ok()?, fixup.kind) {
            (Outcome::Value(_), _) => return None,
            (Outcome::Distance(bytes), _) => {
                format!("The literal is the distance from itself to the label: {bytes} bytes.")
            }
            (_, FixupKind::Branch) => {
                "The label is global or in another section, so the linker fills in the offset.".into()
            }
            (_, FixupKind::Literal) => {
                "The linker fills in the literal, from a relocation. These bytes are not the final ones.".into()
            }
            (_, FixupKind::Data) => {
                "The linker fills in an address here, from a relocation. These bytes are not the final ones.".into()
            }
        })
    })
}
