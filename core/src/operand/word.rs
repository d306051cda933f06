//! Operands with no bits: words such as `off` and `offen` that choose a form, and the `vcc` that a form implies.

use super::register::{self, VCC};
use super::{Parser, Step};
use crate::isa::{Slot, Target};
use crate::syntax::{Diagnostic, DiagnosticKind};
use alloc::{boxed::Box, format};
use core::ops::Range;

#[inline]
pub fn parse_token(parser: &mut Parser, slot: &Slot) -> Option<u32> {
    parser.cursor.eat_name(slot.word()).then_some(0)
}

#[inline]
pub fn vcc(target: Target) -> &'static str {
    if target.is_wave64() { "vcc" } else { "vcc_lo" }
}

pub fn parse_vcc(parser: &mut Parser) -> Step<u32> {
    if parser.cursor.eat_name(vcc(parser.target)) {
        return Ok(0);
    }
    let before = parser.cursor;
    let target = parser.target;
    match register::parse(parser)? {
        Some(found) if found.value == VCC && found.dwords == 1 + u32::from(target.is_wave64()) => Ok(0),
        Some(found) if found.value == VCC => parser.refuse_with(|parser| {
            let span = parser.cursor.since(before.position());
            wrong_wave(target, span.clone(), before.slice(&span), vcc(target))
        }),
        _ => parser.refuse_with(|_| before.expected(&format!("`{}`", vcc(target)))),
    }
}

/// The error for a lane mask of the other wave size.
#[cold]
pub fn wrong_wave(target: Target, span: Range<usize>, typed: &str, right: &str) -> Box<Diagnostic> {
    let (own, other) = if target.is_wave64() { (64, 32) } else { (32, 64) };
    let mut message = format!("a lane mask has {own} bits in wave{own}, so it needs `{right}` and not `{typed}`");
    if target.processor().has_both_wave_sizes() {
        message += &format!("; or choose wave{other}");
    }
    Diagnostic::error(DiagnosticKind::Operands, span.clone(), message).with_fix(span, right)
}
