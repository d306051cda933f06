//! Constants: the few that have an operand code of their own, and the literals that follow an instruction.

use super::Verdict;
use super::float::{BF16, F16, F32};
use super::register::{ABS, CODE, NEG};
use crate::diagnostic::DiagnosticKind;
use crate::encode::{Parser, Step};
use crate::instruction::{Operands, Text};
use crate::syntax::{Number, Value};
use crate::table::{self, Kind, Slot, Type, slot_flag, takes};
use crate::{Target, Typed};
use alloc::{format, string::String};

pub const LITERAL: u32 = 255;
pub const LITERAL64: u32 = 254;
const FIRST_FLOAT: u32 = 240;

/// The inline floats from code 240: their text, and their bits as f16, bf16, f32 and f64. The last is 1 / 2π.
const FLOATS: [(&str, [u64; 4]); 9] = [
    ("0.5", [0x3800, 0x3f00, 0x3f00_0000, 0x3fe0 << 48]),
    ("-0.5", [0xb800, 0xbf00, 0xbf00_0000, 0xbfe0 << 48]),
    ("1.0", [0x3c00, 0x3f80, 0x3f80_0000, 0x3ff0 << 48]),
    ("-1.0", [0xbc00, 0xbf80, 0xbf80_0000, 0xbff0 << 48]),
    ("2.0", [0x4000, 0x4000, 0x4000_0000, 0x4000 << 48]),
    ("-2.0", [0xc000, 0xc000, 0xc000_0000, 0xc000 << 48]),
    ("4.0", [0x4400, 0x4080, 0x4080_0000, 0x4010 << 48]),
    ("-4.0", [0xc400, 0xc080, 0xc080_0000, 0xc010 << 48]),
    ("0.15915494", [0x3118, 0x3e22, 0x3e22_f983, 0x3fc4_5f30_6dc9_c882]),
];

/// `lit()` or `lit64()` around a number.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Force {
    #[default]
    None,
    Literal,
    Literal64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fitted {
    Inline(u32),
    Literal(u32),
    Literal64(u64),
}

/// Why a number does not suit an operand.
#[derive(Clone, Copy)]
enum Misfit {
    IntegerTooWide(u32),
    FloatOutOfRange(&'static str),
    FloatForInteger,
    ModifiedBits,
    NeedsLiteral64,
    NoLiteral64,
}

pub fn has_literal64(target: Target) -> bool {
    table::HAS_64_BIT_LITERALS.has(target)
}

fn floats(target: Target) -> &'static [(&'static str, [u64; 4])] {
    &FLOATS[..8 + usize::from(table::HAS_INV_2PI_INLINE_IMM.has(target))]
}

/// The width of the number that an operand reads, and the column of [`FLOATS`] that it compares with.
fn layout(constant: Type) -> (u32, usize) {
    match constant {
        Type::F16 => (16, 0),
        Type::Bf16 => (16, 1),
        Type::I16 => (16, 2),
        Type::V2f16 | Type::V2f16Splat | Type::V2f16NoInline => (32, 0),
        Type::V2bf16 => (32, 1),
        Type::I32 | Type::F32 | Type::V2i16 | Type::V2i32 | Type::V2f32 => (32, 2),
        Type::I64 | Type::F64 => (64, 3),
    }
}

/// The code of the inline constant that has these bits.
#[inline]
pub fn inline_code(target: Target, constant: Type, bits: u64) -> Option<u32> {
    let (integer, mut float) = match constant {
        Type::V2f16NoInline => return None,
        Type::F16 | Type::Bf16 => (i64::from(bits as i16), bits),
        Type::I64 | Type::F64 => (bits as i64, bits),
        _ => (i64::from(bits as i32), bits),
    };
    if constant == Type::V2f16Splat && table::HAS_GFX11_INSTS.has(target) {
        float = if bits >> 16 == bits & 0xffff { bits >> 16 } else { 0 };
    }
    match integer {
        0..=64 => Some(128 + integer as u32),
        -16..0 => Some((192 - integer) as u32),
        _ => floats(target).iter().position(|row| row.1[layout(constant).1] == float).map(|at| FIRST_FLOAT + at as u32),
    }
}

/// The bits that the inline constant `code` gives an operand.
pub fn inline_bits(constant: Type, code: u32) -> u64 {
    let (width, column) = layout(constant);
    match FLOATS.get(code.wrapping_sub(FIRST_FLOAT) as usize) {
        Some(row) => row.1[column],
        None => inline_integer(code) as u64 & !0 >> (64 - width),
    }
}

/// What an operand must take for the inline constant `code`.
fn inline_class(code: u32) -> u32 {
    match code {
        ..FIRST_FLOAT => takes::INLINE,
        248 => takes::INV_2PI,
        _ => takes::FLOAT,
    }
}

fn inline_integer(code: u32) -> i64 {
    if code <= 192 { i64::from(code) - 128 } else { 192 - i64::from(code) }
}

fn fits(value: i64, width: u32) -> bool {
    (-1 << (width - 1)..1 << width).contains(&value)
}

/// The bits of `typed` as an operand of at most 32 bits reads them. `sign` applies `neg` and `abs`.
fn narrow_bits(constant: Type, typed: Typed, sign: impl Fn(u64, u32) -> u64) -> Result<u32, Misfit> {
    let width = layout(constant).0;
    let Typed::Float(value) = typed else {
        let value = if let Typed::Integer(value) = typed { value } else { 0 };
        let bits = fits(value, width).then(|| sign(value as u64, width) as u32).ok_or(Misfit::IntegerTooWide(width))?;
        return Ok(if matches!(constant, Type::F16 | Type::Bf16) { bits & 0xffff } else { bits });
    };
    let value = f64::from_bits(sign(value.to_bits(), 64));
    let (format, name) = [(F16, "an f16"), (BF16, "a bf16"), (F32, "an f32")][layout(constant).1];
    match () {
        _ if width == 16 && F16.round(value).is_none() => Err(Misfit::FloatOutOfRange("16 bits")),
        // The hardware's 1 / 2π is cut off, and rounding would miss it.
        _ if format == BF16 && value == 0.15915494 => Ok(FLOATS[8].1[1] as u32),
        _ => format.round(value).ok_or(Misfit::FloatOutOfRange(name)),
    }
}

/// Chooses between an inline constant and a literal, as LLVM does. `folded` has the modifiers to apply to the number.
fn fit(target: Target, slot: &Slot, typed: Typed, force: Force, folded: u32) -> Result<Fitted, Misfit> {
    let sign = |bits: u64, width: u32| {
        let top = 1 << (width - 1);
        (if folded & ABS != 0 { bits & !top } else { bits }) ^ if folded & NEG != 0 { top } else { 0 }
    };
    let is_mandatory = slot.kind == Kind::Constant;
    let inline = |bits: u64| {
        inline_code(target, slot.constant, bits).filter(|_| force == Force::None && !is_mandatory).map(Fitted::Inline)
    };
    if force == Force::Literal64 && !has_literal64(target) {
        return Err(Misfit::NoLiteral64);
    }
    if layout(slot.constant).0 < 64 {
        let bits = narrow_bits(slot.constant, typed, sign)?;
        return Ok(inline(bits.into()).unwrap_or(Fitted::Literal(bits)));
    }
    let is_wide = is_mandatory || slot.takes(takes::LITERAL64);
    if force == Force::Literal64 && !is_wide {
        return Err(Misfit::NoLiteral64);
    }
    let high_half = |bits: u64| inline(bits >> 32 << 32).unwrap_or(Fitted::Literal((bits >> 32) as u32));
    let value = match typed {
        Typed::Float(value) => {
            let bits = sign(value.to_bits(), 64);
            return match inline(bits) {
                Some(inline) => Ok(inline),
                None if slot.constant == Type::I64 => Err(Misfit::FloatForInteger),
                None if is_wide && force != Force::Literal && (bits as u32 != 0 || force == Force::Literal64) => {
                    Ok(Fitted::Literal64(bits))
                }
                None => Ok(high_half(bits)),
            };
        }

        Typed::Integer(value) => value,
        _ => 0,
    };
    let (bits, is_short) = (value as u64, fits(value, 32));
    Ok(match (inline(bits), slot.constant, force) {
        (Some(inline), ..) => inline,
        (_, _, Force::Literal) if !is_short && !is_mandatory && has_literal64(target) => {
            return Err(Misfit::NeedsLiteral64);
        }
        (_, _, Force::Literal) if is_wide && !is_mandatory => Fitted::Literal64(bits & 0xffff_ffff),
        (_, _, Force::Literal64) if is_wide => Fitted::Literal64(bits),
        (_, Type::F64, _) if is_short => high_half(bits << 32),
        (_, Type::F64, _) if has_literal64(target) && bits as u32 == 0 => high_half(bits),
        (_, Type::I64, _) if is_short && (!is_wide || bits < 1 << 31) => Fitted::Literal(bits as u32),
        _ if is_wide => Fitted::Literal64(bits),
        _ => return Err(Misfit::IntegerTooWide(32)),
    })
}

/// Reads a float, or an integer expression. Between bars, `|` is no operator.
fn read_number(parser: &mut Parser, in_bars: bool) -> Step<(Typed, Option<u32>)> {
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
    force: Force,
    folded: u32,
    is_modified: bool,
) -> Step<u32> {
    let start = parser.cursor.position();
    let (typed, handle) = read_number(parser, in_bars)?;
    let (span, is_mandatory) = (parser.cursor.since(start), slot.kind == Kind::Constant);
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
        let is_wide = layout(slot.constant).0 == 64 && slot.takes(takes::LITERAL64) && force != Force::Literal;
        parser.defer_literal(handle, if is_wide { 8 } else { 4 }, span);
        return Ok(if is_wide { LITERAL64 } else { LITERAL });
    }
    let is_bits = |integer: i64| {
        force != Force::None || inline_code(parser.target, Type::F64, integer as u64).is_none() || folded != 0
    };
    let fitted = match typed {
        Typed::Integer(integer) if needs_float(slot, is_modified) && is_bits(integer) => Err(Misfit::ModifiedBits),
        _ => fit(parser.target, slot, typed, force, folded),
    };
    let fitted = match fitted {
        Ok(fitted) => fitted,
        Err(misfit) => {
            return parser.refuse(DiagnosticKind::OutOfRange, span.clone(), |parser| {
                describe(misfit, parser.cursor.slice(&span), slot)
            });
        }
    };
    let (code, class) = match fitted {
        Fitted::Inline(code) => (code, inline_class(code)),
        _ => (LITERAL, takes::LITERAL),
    };
    // LLVM lets a few fields take a literal that the hardware would never fetch.
    let is_fetched = class != takes::LITERAL || is_mandatory || slot.has(slot_flag::CALLS_LITERAL);
    if !slot.takes(class) || !is_fetched {
        return parser.refuse(DiagnosticKind::Operands, span.clone(), |parser| {
            let (text, form, word) = (parser.cursor.slice(&span), parser.form_name(), slot.word());
            let is_vop3 = parser.form.format().name.starts_with("VOP3") && !table::HAS_VOP3_LITERAL.has(parser.target);
            match class {
                takes::LITERAL if is_vop3 => {
                    format!("`{text}` is no inline constant, and VOP3 takes no literal before gfx10")
                }
                takes::LITERAL => format!("`{text}` is no inline constant, and `{word}` of {form} takes no literal"),
                _ => format!("`{word}` of {form} does not take the inline constant `{text}`"),
            }
        });
    }
    match fitted {
        Fitted::Inline(_) => {}
        // An f64 literal shares all 8 bytes of a mandatory constant.
        Fitted::Literal(high)
            if slot.constant == Type::F64 && parser.form.slots().iter().any(|id| id.get().kind == Kind::Constant) =>
        {
            parser.add_literal(u64::from(high) << 32, 8, span);
            return Ok(LITERAL64);
        }
        Fitted::Literal(bits) => parser.add_literal(bits.into(), 4, span.clone()),
        Fitted::Literal64(bits) => {
            parser.add_literal(bits, 8, span);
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
            if slot.constant == Type::I64 && !parser.form_name().contains("_i64") =>
        {
            parser.warn(
                span,
                format!("a 32-bit literal is zero-extended here, so the hardware sees 0x{:016X}", u64::from(bits)),
            );
        }
        _ => {}
    }
}

fn describe(misfit: Misfit, text: &str, slot: &Slot) -> String {
    let word = slot.word();
    match misfit {
        Misfit::IntegerTooWide(width) => {
            format!(
                "`{text}` does not fit in {width} bits: `{word}` takes {} to {:#x}",
                -1i64 << (width - 1),
                (1u64 << width) - 1
            )
        }
        Misfit::FloatOutOfRange(format) => format!("`{text}` is too large or too small for {format}"),
        Misfit::ModifiedBits => {
            format!("`neg` and `abs` on an f64 literal need it written as a float, and `{text}` is an integer")
        }
        Misfit::FloatForInteger => {
            format!("`{word}` is a 64-bit integer, which takes a float only if it is an inline constant")
        }
        Misfit::NeedsLiteral64 => format!("`{text}` does not fit in the 32 bits of `lit()`: use `lit64()`"),
        Misfit::NoLiteral64 => {
            format!("`{word}` takes no 64-bit literal here: only the 32-bit encodings of gfx1250 have them")
        }
    }
}

/// Reads the constant of `v_fmaak_f32`, `s_setreg_imm32_b32` and their like.
pub fn parse_mandatory(parser: &mut Parser, slot: &Slot) -> Step<u32> {
    let start = parser.cursor.position();
    if super::register::is_at(parser.cursor) {
        return parser.refuse_with(|parser| parser.cursor.expected("a constant"));
    }
    if slot.has(slot_flag::PLAIN) {
        let value = if slot.has(slot_flag::OFFSET) {
            parser.integer("the offset", 0..=u32::MAX.into())?
        } else {
            parser.constant()? as u32
        };
        parser.add_literal(value.into(), 4, parser.cursor.since(start));
        return Ok(0);
    }
    let force = [("lit", Force::Literal), ("lit64", Force::Literal64)]
        .into_iter()
        .find(|(name, _)| parser.cursor.eat_name_and(name, b'('));
    parse(parser, slot, false, force.map_or(Force::None, |(_, force)| force), 0, false)?;
    if force.is_some() {
        parser.cursor.expect(b')')?;
    }
    Ok(0)
}

/// LLVM's spelling of the literal, or another that keeps its bits. The flag says whether it does keep them.
fn spelling(operands: &Operands, slot: &Slot, value: u32) -> (Typed, Force, bool) {
    let (bits, width) = (operands.literal, layout(slot.constant).0);
    let is_shared_f64 = slot.constant == Type::F64 && operands.iter().any(|(slot, _)| slot.kind == Kind::Constant);
    let own = match operands.literal_size {
        8 if is_shared_f64 && bits as u32 == 0 => Fitted::Literal((bits >> 32) as u32),
        8 => Fitted::Literal64(bits),
        _ => Fitted::Literal(bits as u32),
    };
    let shown = match own {
        Fitted::Literal(bits) if width == 16 && slot.kind != Kind::Constant => i64::from(bits & 0xffff),
        Fitted::Literal(bits) => bits.into(),
        _ => bits as i64,
    };
    let forced = if own == Fitted::Literal64(bits) { Force::Literal64 } else { Force::Literal };
    // LLVM marks every 64-bit literal whose high half is zero.
    let first = if forced == Force::Literal64 && bits >> 32 == 0 { forced } else { Force::None };
    let float = match own {
        Fitted::Literal(high) if width == 64 => f64::from_bits(u64::from(high) << 32),
        Fitted::Literal(bits) => F32.value(bits),
        _ => f64::from_bits(bits),
    };
    let numbers = [Typed::Integer(shown), Typed::Integer((bits as i32).into()), Typed::Float(float)];
    let is_sayable = |typed| match typed {
        Typed::Float(float) => width != 32 && float.is_finite(),
        _ => !needs_float(slot, value & (NEG | ABS) != 0),
    };
    let mut spellings = numbers.into_iter().flat_map(|typed| [(typed, first), (typed, forced)]);
    let keeps = |&(typed, force): &(Typed, Force)| {
        is_sayable(typed) && fit(operands.target, slot, typed, force, 0).is_ok_and(|fitted| fitted == own)
    };
    let is_inlinable =
        || slot.kind != Kind::Constant && inline_code(operands.target, slot.constant, shown as u64).is_some();
    spellings.find(keeps).map_or_else(
        || (numbers[0], if width == 64 && is_inlinable() { forced } else { first }, false),
        |(typed, force)| (typed, force, true),
    )
}

/// Whether the operand is a literal that only `lit()` keeps from being inline.
pub fn is_forced(operands: &Operands, slot: &Slot, value: u32) -> bool {
    matches!(value & CODE, LITERAL | LITERAL64)
        && operands.literal_size != 0
        && spelling(operands, slot, value).1 != Force::None
}

/// An integer is the high half of an f64 literal, so LLVM will not guess what `neg` and `abs` on it mean.
fn needs_float(slot: &Slot, is_modified: bool) -> bool {
    is_modified && slot.constant == Type::F64
}

fn print_literal(out: &mut Text, operands: &Operands, slot: &Slot, value: u32) {
    let (typed, force, _) = spelling(operands, slot, value);
    out.push(["", "lit(", "lit64("][force as usize]);
    match typed {
        Typed::Integer(value @ -0x8000_0000..0) if operands.literal_size == 4 => out.signed(value),
        // It is a literal only because the operand has no inline constants.
        Typed::Integer(value) if slot.constant == Type::V2f16NoInline && (-16..=64).contains(&(value as i32)) => {
            out.signed((value as i32).into())
        }
        Typed::Integer(value) => out.hex(value as u64),
        Typed::Float(value) => out.push(&format!("{value:?}")),
        _ => {}
    }
    out.push(if force == Force::None { "" } else { ")" });
}

/// Prints the constant whose code is in `value`. Returns whether the target has it.
#[inline]
pub fn print(out: &mut Text, operands: &Operands, slot: &Slot, value: u32) -> bool {
    let code = value & CODE;
    match code {
        ..FIRST_FLOAT => out.signed(inline_integer(code)),
        LITERAL | LITERAL64 if operands.literal_size == 0 => return false,
        LITERAL | LITERAL64 if operands.is_cut_off => out.push("<missing>"),
        LITERAL | LITERAL64 => print_literal(out, operands, slot, value),
        248 if layout(slot.constant).0 == 64 && floats(operands.target).len() > 8 => out.push("0.15915494309189532"),
        _ => return floats(operands.target).get((code - FIRST_FLOAT) as usize).map(|row| out.push(row.0)).is_some(),
    }
    true
}

pub fn print_mandatory(out: &mut Text, operands: &Operands, slot: &Slot) {
    match operands.literal as i32 {
        _ if operands.is_cut_off => out.push("<missing>"),
        small @ -16..=64 if slot.has(slot_flag::PLAIN) && !slot.has(slot_flag::OFFSET) => out.signed(small.into()),
        _ if slot.has(slot_flag::PLAIN) => out.hex(operands.literal),
        _ => print_literal(out, operands, slot, 0),
    }
}

pub fn is_mandatory_faithful(operands: &Operands, slot: &Slot) -> bool {
    if slot.has(slot_flag::PLAIN) { !slot.has(slot_flag::OFFSET) } else { spelling(operands, slot, 0).2 }
}

#[inline]
pub fn check(operands: &Operands, slot: &Slot, value: u32) -> Verdict {
    let code = value & CODE;
    match code {
        LITERAL | LITERAL64 if operands.literal_size == 0 => Verdict::Reserved,
        LITERAL => Verdict::fine_if(
            slot.takes(takes::LITERAL) && operands.literal_size == 4 && spelling(operands, slot, value).2,
        ),
        248 if floats(operands.target).len() == 8 => Verdict::Reserved,
        _ if matches!(slot.constant, Type::V2f16Splat | Type::V2f16NoInline) => Verdict::Unsure,
        _ => Verdict::fine_if(code != LITERAL64 && slot.takes(inline_class(code))),
    }
}

/// The bytes that `typed` adds after the instruction, and their value. `None` if it does not suit the operand.
pub fn trailing(target: Target, slot: &Slot, typed: Typed) -> Option<(usize, u64)> {
    let is_f64_constant = slot.kind == Kind::Constant && slot.constant == Type::F64;
    let (size, bits) = match typed {
        Typed::Deferred => (if layout(slot.constant).0 == 64 && slot.takes(takes::LITERAL64) { 8 } else { 4 }, 0),
        Typed::Integer(value) if slot.has(slot_flag::PLAIN) => return Some((4, value as u64)),
        _ => match fit(target, slot, typed, Force::None, 0).ok()? {
            Fitted::Inline(code) => {
                return slot.takes(if code < FIRST_FLOAT { takes::INLINE } else { takes::FLOAT }).then_some((0, 0));
            }
            Fitted::Literal(high) if slot.constant == Type::F64 => {
                (4 << u8::from(is_f64_constant), u64::from(high) << 32)
            }
            Fitted::Literal(bits) => (4, bits.into()),
            Fitted::Literal64(bits) => (8, bits),
        },
    };
    slot.takes(takes::LITERAL).then_some((size, bits))
}
