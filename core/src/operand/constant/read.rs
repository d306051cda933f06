//! Reads a constant from text, and says what is wrong with it or what becomes of it.

use super::fit::{Fitted, LitModifier, Mismatch, fit, needs_float};
use super::inline::{FIRST_FLOAT, inline_class, inline_code, layout};
use super::{LITERAL, LITERAL64, Literal};
use crate::isa::{self, FormatTrait, Kind, OpcodeTrait, Slot, Type, slot_flag, takes};
use crate::operand::{Parser, Step, Typed, register};
use crate::syntax::{DiagnosticKind, Number, Value};
use alloc::{format, string::String};

/// Reads a float, or an integer expression. Between bars, `|` is no operator.
#[inline(always)]
fn read_number(parser: &mut Parser, in_bars: bool) -> Step<(Typed, Option<u32>)> {
    if let Some(integer) = parser.cursor.lone_integer() {
        return Ok((Typed::Integer(integer), None));
    }
    let mut ahead = parser.cursor;
    let is_negative = ahead.eat(b'-');
    if ahead.at_number()
        && let Ok(number) = ahead.number()
    {
        let ends = ahead.at_end() || ahead.peek() == b',';
        let typed = match number {
            Number::Float(value) => Some(Typed::Float(if is_negative { -value } else { value })),
            Number::Integer(value) => {
                ends.then(|| Typed::Integer(if is_negative { value.wrapping_neg() } else { value } as i64))
            }
        };
        if let Some(typed) = typed {
            parser.cursor = ahead;
            return Ok((typed, None));
        }
    }
    Ok(match parser.expression(in_bars)? {
        Value::Known(value) => (Typed::Integer(value), None),
        Value::Deferred(handle) => (Typed::Deferred, Some(handle)),
    })
}

/// Reads a constant for a source or a mandatory constant, and returns its operand code.
pub fn parse(
    parser: &mut Parser,
    slot: &Slot,
    in_bars: bool,
    force: LitModifier,
    folded: u32,
    is_modified: bool,
) -> Step<u32> {
    let start = parser.cursor.position();
    let (typed, handle) = read_number(parser, in_bars)?;
    let span = parser.cursor.since(start);
    let is_mandatory = slot.kind == Kind::Constant;
    parser.typed = Some(typed);
    if let Some(handle) = handle {
        if is_modified
            || !slot.takes(takes::SYMBOL)
            || !is_mandatory && !slot.has(slot_flag::CALLS_LITERAL)
            || slot.constant == Type::F64 && is_mandatory
        {
            return parser.refuse(DiagnosticKind::Symbol, span.clone(), |parser| {
                let text = parser.cursor.slice(&span);
                format!(
                    "`{text}` is no register and has no value yet, and `{}` of {} cannot wait for one",
                    slot.word(),
                    parser.form_name()
                )
            });
        }
        let is_wide = layout(slot.constant).0 == 64 && slot.takes(takes::LITERAL64) && force != LitModifier::Lit;
        parser.defer_literal(handle, if is_wide { 8 } else { 4 }, span);
        return Ok(if is_wide { LITERAL64 } else { LITERAL });
    }
    let is_bits = |integer: i64| {
        force != LitModifier::None || inline_code(parser.target, Type::F64, integer as u64).is_none() || folded != 0
    };
    let fitted = match typed {
        Typed::Integer(integer) if needs_float(slot, is_modified) && is_bits(integer) => Err(Mismatch::ModifiedBits),
        _ => fit(parser.target, slot, typed, force, folded),
    };
    let fitted = fitted.or_else(|mismatch| {
        parser
            .refuse(DiagnosticKind::OutOfRange, span.clone(), |_| describe(mismatch, parser.cursor.slice(&span), slot))
    })?;
    let (code, class) = match fitted {
        Fitted::Inline(code) => (code, inline_class(code)),
        _ => (LITERAL, takes::LITERAL),
    };
    // LLVM lets a few fields take a literal that the hardware would never fetch.
    let is_fetched = class != takes::LITERAL || is_mandatory || slot.has(slot_flag::CALLS_LITERAL);
    if !slot.takes(class) || !is_fetched {
        return parser.refuse(DiagnosticKind::Operands, span.clone(), |parser| {
            let text = parser.cursor.slice(&span);
            let form = parser.form_name();
            let word = slot.word();
            let is_vop3 = parser.form.format().has(FormatTrait::Vop3) && !isa::HAS_VOP3_LITERAL.has(parser.target);
            match class {
                takes::LITERAL if is_vop3 => {
                    format!("`{text}` is no inline constant, and VOP3 takes no literal before gfx10")
                }
                takes::LITERAL => format!("`{text}` is no inline constant, and `{word}` of {form} takes no literal"),
                _ => format!("`{word}` of {form} does not take the inline constant `{text}`"),
            }
        });
    }
    if let Some(literal) = Literal::new(parser.target, parser.form, slot, (folded == 0).then_some(typed), fitted) {
        parser.add_literal(literal, span);
        if literal.size == 8 {
            return Ok(LITERAL64);
        }
    }
    if layout(slot.constant).0 == 64 {
        warn_of_change(parser, slot, typed, fitted, start);
    }
    Ok(code)
}

#[cold]
fn warn_of_change(parser: &mut Parser, slot: &Slot, typed: Typed, fitted: Fitted, start: usize) {
    let span = parser.cursor.since(start);
    match (typed, fitted) {
        (Typed::Float(value), _) if value.to_bits() as u32 != 0 && fitted != Fitted::Inline(FIRST_FLOAT + 8) => {
            let seen = f64::from_bits(value.to_bits() >> 32 << 32);
            parser
                .warn(span, format!("a literal holds only the high 32 bits of an f64, so the hardware sees {seen:?}"));
        }
        (Typed::Integer(..0), Fitted::Literal(bits))
            if slot.constant == Type::I64 && !parser.encoding.opcode.has(OpcodeTrait::SignExtendsLiteral) =>
        {
            parser.warn(
                span,
                format!("a 32-bit literal is zero-extended here, so the hardware sees 0x{:016X}", u64::from(bits)),
            );
        }
        _ => {}
    }
}

fn describe(mismatch: Mismatch, text: &str, slot: &Slot) -> String {
    let word = slot.word();
    match mismatch {
        Mismatch::IntegerTooWide(width) => {
            format!(
                "`{text}` does not fit in {width} bits: `{word}` takes {} to {:#x}",
                -1i64 << (width - 1),
                (1u64 << width) - 1
            )
        }
        Mismatch::FloatOutOfRange(format) => format!("`{text}` is too large or too small for {format}"),
        Mismatch::ModifiedBits => {
            format!("`neg` and `abs` on an f64 literal need it written as a float, and `{text}` is an integer")
        }
        Mismatch::FloatForInteger => {
            format!("`{word}` is a 64-bit integer, which takes a float only if it is an inline constant")
        }
        Mismatch::NeedsLiteral64 => format!("`{text}` does not fit in the 32 bits of `lit()`: use `lit64()`"),
        Mismatch::NoLiteral64 => {
            format!("`{word}` takes no 64-bit literal here: only the 32-bit encodings of gfx1250 have them")
        }
    }
}

/// Reads the constant of `v_fmaak_f32`, `s_setreg_imm32_b32` and their like.
pub fn parse_mandatory(parser: &mut Parser, slot: &Slot) -> Step<u32> {
    let start = parser.cursor.position();
    if register::is_at(parser.cursor) {
        return parser.expected("a constant");
    }
    if slot.has(slot_flag::PLAIN) {
        let value = if slot.has(slot_flag::OFFSET) {
            parser.integer("the offset", 0..=u32::MAX.into())?
        } else {
            parser.constant()? as u32
        };
        parser.add_literal(Literal::plain(value), parser.cursor.since(start));
        return Ok(0);
    }
    let force =
        [("lit", LitModifier::Lit), ("lit64", LitModifier::Lit64)].into_iter().find(|(name, _)| parser.eat_call(name));
    parse(parser, slot, false, force.map_or(LitModifier::None, |(_, force)| force), 0, false)?;
    if force.is_some() {
        parser.cursor.expect(b')')?;
    }
    Ok(0)
}
