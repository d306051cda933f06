//! Prints a constant so that it assembles to the same bits, where any spelling does.

use super::fit::{Fitted, LitModifier, fit, needs_float};
use super::inline::{FIRST_FLOAT, floats, inline_class, inline_code, inline_integer, layout};
use super::{LITERAL, LITERAL64, reads_literal};
use crate::isa::{Kind, Slot, Type, slot_flag, takes};
use crate::operand::float::F32;
use crate::operand::register::{ABS, CODE, NEG};
use crate::operand::{Operands, Text, Typed, Verdict};
use alloc::{format, string::String};

/// Whether the operands that share the literal must all show it as a negative number, as a 16-bit one among them does.
#[cold]
fn is_shared_as_negative(operands: &Operands) -> bool {
    let readers =
        || operands.iter().filter(|&(slot, value)| reads_literal(operands, slot, value)).map(|(slot, _)| slot);
    // The first operand gives the bits, and a 16-bit float drops the upper half.
    let keeps_upper_half = readers().next().is_some_and(|slot| !matches!(slot.constant, Type::F16 | Type::Bf16))
        || readers().any(|slot| slot.kind == Kind::Constant);
    readers().count() > 1 && readers().any(|slot| layout(slot.constant).0 == 16) && keeps_upper_half
}

/// LLVM's spelling of the literal, or another that keeps its bits. The flag says whether it does keep them.
fn spelling(operands: &Operands, slot: &Slot, value: u32) -> (Typed, LitModifier, bool) {
    let bits = operands.literal;
    let width = layout(slot.constant).0;
    if (0xffff_8000..=0xffff_ffff).contains(&bits) && is_shared_as_negative(operands) {
        let is_inlinable = slot.kind != Kind::Constant && bits as i32 >= -16;
        return (
            Typed::Integer((bits as i32).into()),
            if is_inlinable { LitModifier::Lit } else { LitModifier::None },
            true,
        );
    }
    // Nearly every literal is a dword that no inline constant could stand for.
    if width == 32 && operands.literal_size == 4 && inline_code(operands.target, slot.constant, bits).is_none() {
        return (Typed::Integer(bits as i64), LitModifier::None, true);
    }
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
    let forced = if own == Fitted::Literal64(bits) { LitModifier::Lit64 } else { LitModifier::Lit };
    // LLVM marks every 64-bit literal whose high half is zero.
    let first = if forced == LitModifier::Lit64 && bits >> 32 == 0 { forced } else { LitModifier::None };
    let float = match own {
        Fitted::Literal(high) if width == 64 => f64::from_bits(u64::from(high) << 32),
        Fitted::Literal(bits) => F32.value(bits),
        _ => f64::from_bits(bits),
    };
    let numbers = [Typed::Integer(shown), Typed::Integer((bits as i32).into()), Typed::Float(float)];
    let can_be_written = |typed| match typed {
        Typed::Float(float) => width != 32 && float.is_finite(),
        _ => !needs_float(slot, value & (NEG | ABS) != 0),
    };
    let mut spellings = numbers.into_iter().flat_map(|typed| [(typed, first), (typed, forced)]);
    let keeps = |&(typed, force): &(Typed, LitModifier)| {
        can_be_written(typed) && fit(operands.target, slot, typed, force, 0).is_ok_and(|fitted| fitted == own)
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
        && spelling(operands, slot, value).1 != LitModifier::None
}

fn print_literal(out: &mut Text, operands: &Operands, slot: &Slot, value: u32) {
    let (typed, force, _) = spelling(operands, slot, value);
    out.push(["", "lit(", "lit64("][force as usize]);
    print_number(out, operands, slot, typed);
    out.push(if force == LitModifier::None { "" } else { ")" });
}

/// The text of a literal, without any `lit()`.
pub fn unforced_text(operands: &Operands, slot: &Slot, value: u32) -> String {
    Text::capture(|out| print_number(out, operands, slot, spelling(operands, slot, value).0))
}

fn print_number(out: &mut Text, operands: &Operands, slot: &Slot, typed: Typed) {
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

pub fn mandatory_round_trips(operands: &Operands, slot: &Slot) -> bool {
    if slot.has(slot_flag::PLAIN) { !slot.has(slot_flag::OFFSET) } else { spelling(operands, slot, 0).2 }
}

#[inline]
pub fn check(operands: &Operands, slot: &Slot, value: u32) -> Verdict {
    let code = value & CODE;
    match code {
        LITERAL | LITERAL64 if operands.literal_size == 0 => Verdict::Reserved,
        // Whether a negative number gives the bits back depends on the operands that share it.
        LITERAL => Verdict::fine_if(
            slot.takes(takes::LITERAL)
                && operands.literal_size == 4
                && matches!(spelling(operands, slot, value), (Typed::Integer(0..) | Typed::Float(_), _, true)),
        ),
        248 if floats(operands.target).len() == 8 => Verdict::Reserved,
        _ if matches!(slot.constant, Type::V2f16Splat | Type::V2f16NoInline) => Verdict::Unsure,
        _ => Verdict::fine_if(code != LITERAL64 && slot.takes(inline_class(code))),
    }
}
