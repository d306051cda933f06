//! Fits a typed number to an operand, as an inline constant or as a literal.

use super::inline::{FIRST_FLOAT, FLOATS, inline_code, layout};
use super::{Literal, has_literal64};
use crate::isa::{Form, Kind, Slot, Target, Type, slot_flag, takes};
use crate::operand::Typed;
use crate::operand::float::{BF16, F16, F32};
use crate::operand::register::{ABS, NEG};

/// `lit()` or `lit64()` around a number.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum LitModifier {
    #[default]
    None,
    Lit,
    Lit64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fitted {
    Inline(u32),
    Literal(u32),
    Literal64(u64),
}

/// Why a number does not suit an operand.
#[derive(Clone, Copy)]
pub(super) enum Mismatch {
    IntegerTooWide(u32),
    FloatOutOfRange(&'static str),
    FloatForInteger,
    ModifiedBits,
    NeedsLiteral64,
    NoLiteral64,
}

fn fits(value: i64, width: u32) -> bool {
    (-1 << (width - 1)..1 << width).contains(&value)
}

/// The bits of `typed` as an operand of at most 32 bits reads them. `sign` applies `neg` and `abs`.
#[inline]
fn narrow_bits(slot: &Slot, typed: Typed, sign: impl Fn(u64, u32) -> u64) -> Result<u32, Mismatch> {
    let constant = slot.constant;
    let (width, column) = layout(constant);
    let Typed::Float(value) = typed else {
        let value = if let Typed::Integer(value) = typed { value } else { 0 };
        // Of two packed halves, the modifiers change only the low one.
        let is_half = column < 2;
        let bits = sign(value as u64, if is_half { 16 } else { width }) as u32;
        let is_cut = is_half && width == 16 && slot.kind != Kind::Constant;
        return fits(value, width)
            .then_some(if is_cut { bits & 0xffff } else { bits })
            .ok_or(Mismatch::IntegerTooWide(width));
    };
    let value = f64::from_bits(sign(value.to_bits(), 64));
    let (format, name) = [(F16, "an f16"), (BF16, "a bf16"), (F32, "an f32")][column];
    match () {
        _ if width == 16 && F16.round(value).is_none() => Err(Mismatch::FloatOutOfRange("16 bits")),
        // The inline bf16 for 1 / 2π is truncated, so rounding would give other bits.
        _ if format == BF16 && value == 0.15915494 => Ok(FLOATS[8].1[1] as u32),
        _ => format.round(value).ok_or(Mismatch::FloatOutOfRange(name)),
    }
}

/// Chooses between an inline constant and a literal, as LLVM does. `folded` has the modifiers to apply to the number.
#[inline]
pub(super) fn fit(
    target: Target,
    slot: &Slot,
    typed: Typed,
    force: LitModifier,
    folded: u32,
) -> Result<Fitted, Mismatch> {
    let sign = |bits: u64, width: u32| {
        let top = 1 << (width - 1);
        (if folded & ABS != 0 { bits & !top } else { bits }) ^ if folded & NEG != 0 { top } else { 0 }
    };
    let is_mandatory = slot.kind == Kind::Constant;
    let inline = |bits: u64| {
        inline_code(target, slot.constant, bits)
            .filter(|_| force == LitModifier::None && !is_mandatory)
            .map(Fitted::Inline)
    };
    if force == LitModifier::Lit64 && !has_literal64(target) {
        return Err(Mismatch::NoLiteral64);
    }
    if layout(slot.constant).0 < 64 {
        let bits = narrow_bits(slot, typed, sign)?;
        return Ok(inline(bits.into()).unwrap_or(Fitted::Literal(bits)));
    }
    let is_wide = is_mandatory || slot.takes(takes::LITERAL64);
    if force == LitModifier::Lit64 && !is_wide {
        return Err(Mismatch::NoLiteral64);
    }
    let high_half = |bits: u64| inline(bits >> 32 << 32).unwrap_or(Fitted::Literal((bits >> 32) as u32));
    let value = match typed {
        Typed::Float(value) => {
            let bits = sign(value.to_bits(), 64);
            return match inline(bits) {
                Some(inline) => Ok(inline),
                None if slot.constant == Type::I64 => Err(Mismatch::FloatForInteger),
                None if is_wide && force != LitModifier::Lit && (bits as u32 != 0 || force == LitModifier::Lit64) => {
                    Ok(Fitted::Literal64(bits))
                }
                None => Ok(high_half(bits)),
            };
        }
        Typed::Integer(value) => value,
        _ => 0,
    };
    let bits = value as u64;
    let is_short = fits(value, 32);
    Ok(match (inline(bits), slot.constant, force) {
        (Some(inline), ..) => inline,
        (_, _, LitModifier::Lit) if !is_short && !is_mandatory && has_literal64(target) => {
            return Err(Mismatch::NeedsLiteral64);
        }
        (_, _, LitModifier::Lit) if is_wide && !is_mandatory => Fitted::Literal64(bits & 0xffff_ffff),
        (_, _, LitModifier::Lit64) if is_wide => Fitted::Literal64(bits),
        (_, Type::F64, _) if is_short => high_half(bits << 32),
        (_, Type::F64, _) if has_literal64(target) && bits as u32 == 0 => high_half(bits),
        (_, Type::I64, _) if is_short && (!is_wide || bits < 1 << 31) => Fitted::Literal(bits as u32),
        _ if is_wide => Fitted::Literal64(bits),
        _ => return Err(Mismatch::IntegerTooWide(32)),
    })
}

/// An integer is the high half of an f64 literal, so LLVM will not guess what `neg` and `abs` on it mean.
pub(super) fn needs_float(slot: &Slot, is_modified: bool) -> bool {
    is_modified && slot.constant == Type::F64
}

/// The literal that `typed` takes, if any. The outer `None` says that it does not suit the operand.
pub fn trailing(target: Target, form: &Form, slot: &Slot, typed: Typed) -> Option<Option<Literal>> {
    let literal = match typed {
        Typed::Deferred => {
            Some(Literal::deferred(if layout(slot.constant).0 == 64 && slot.takes(takes::LITERAL64) { 8 } else { 4 }))
        }
        Typed::Integer(value) if slot.has(slot_flag::PLAIN) => return Some(Some(Literal::plain(value as u32))),
        _ => match fit(target, slot, typed, LitModifier::None, 0).ok()? {
            Fitted::Inline(code) => {
                return slot.takes(if code < FIRST_FLOAT { takes::INLINE } else { takes::FLOAT }).then_some(None);
            }
            fitted => Literal::new(target, form, slot, Some(typed), fitted),
        },
    };
    slot.takes(takes::LITERAL).then_some(literal)
}
