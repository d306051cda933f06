//! Plain numbers: positional ones, and those after a keyword, as in `offset:16`.

use super::glossary::read_bits;
use super::{Meaning, Operands, Parser, Step, Text, Typed, counters, register};
use crate::isa::{Kind, OpName, OpcodeTrait, Slot, ValueList, slot_flag, takes};
use crate::spelling::either;
use crate::syntax::{DiagnosticKind, Number};
use alloc::{format, string::ToString, vec::Vec};

pub fn parse(parser: &mut Parser, slot: &Slot) -> Step<Option<u32>> {
    // None of the checks below concerns a plain integer.
    if { parser.cursor }.small_integer().is_some() {
        return parse_value(parser, slot).map(Some);
    }
    if slot.has(slot_flag::OPTIONAL) && (parser.is_at_modifier() || register::is_at(parser.cursor)) {
        return Ok(None);
    }
    if !parser.cursor.at_number() && register::is_at(parser.cursor) {
        return parser.expected(format_args!("a number for `{}`", slot.word()));
    }
    // LLVM accepts `lit()` here, and ignores it.
    let is_wrapped = parser.eat_call("lit");
    let mut ahead = parser.cursor;
    ahead.eat(b'-');
    if slot.max != i32::MAX && ahead.at_number() && matches!(ahead.number(), Ok(Number::Float(value)) if value != 0.0) {
        return parser.expected(format_args!("an integer for `{}`", slot.word()));
    }
    let value = parse_value(parser, slot)?;
    if is_wrapped {
        parser.cursor.expect(b')')?;
    }
    Ok(Some(value))
}

#[inline]
pub fn parse_named(parser: &mut Parser, slot: &Slot) -> Step<Option<u32>> {
    if parser.eat_key(slot.word()) { parse_value(parser, slot).map(Some) } else { Ok(None) }
}

fn parse_value(parser: &mut Parser, slot: &Slot) -> Step<u32> {
    let start = parser.cursor.position();
    let number = parser.constant()?;
    let span = parser.cursor.since(start);
    let word = slot.word();
    parser.typed = Some(Typed::Integer(number));
    if !is_allowed(slot, number) {
        return parser.refuse(DiagnosticKind::OutOfRange, span, |parser| {
            let few: Vec<_> = (0..32).filter(|&value| is_allowed(slot, value)).map(|value| value.to_string()).collect();
            let range =
                if slot.takes == !0 && slot.max > 1 { format!("{} to {}", slot.min, slot.max) } else { either(&few) };
            format!(
                "{number} is out of range: `{word}` of {} takes {range} on {}",
                parser.form_name(),
                parser.processor_name()
            )
        });
    }
    let (value, is_whole) = stored(slot, number);
    if !is_whole {
        let bits = slot.value_mask().count_ones();
        let seen = typed(slot, value);
        parser.warn(span, format!("{number} does not fit in the {bits} bits of `{word}`, so the hardware sees {seen}"));
    }
    Ok(value)
}

/// The value for `number`, and whether that has all of it. A negative number may stand for its two's complement.
#[inline]
fn stored(slot: &Slot, number: i64) -> (u32, bool) {
    let mask = slot.value_mask();
    (
        (number as u32).wrapping_add(slot.implied.into()) & mask,
        (-(i64::from(mask) + 1) / 2..=mask.into()).contains(&number),
    )
}

#[inline]
pub fn is_allowed(slot: &Slot, number: i64) -> bool {
    let clamped = number.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
    (slot.min..=slot.max).contains(&clamped) && slot.allows(clamped as u32)
}

/// The number that stands for `value` in the text.
#[inline]
pub fn typed(slot: &Slot, value: u32) -> i64 {
    if slot.has(slot_flag::SIGNED) {
        let unused = slot.value_mask().leading_zeros() & 31;
        return ((value << unused) as i32 >> unused).into();
    }
    i64::from(value) - i64::from(slot.implied)
}

#[inline]
pub fn print(out: &mut Text, slot: &Slot, value: u32) {
    if slot.kind == Kind::Number {
        out.key(slot.word());
    }
    let number = typed(slot, value);
    if slot.decimal == 255 || slot.decimal != 0 && number <= slot.decimal.into() {
        return out.signed(number);
    }
    out.push(if number < 0 { "-" } else { "" });
    out.hex(number.unsigned_abs());
}

/// The parts of a mode of rounding or of denormals, each with its lowest bit.
pub const PRECISIONS: [(&str, u32); 2] = [("F32", 0), ("F16_F64", 2)];

/// The immediates that LLVM prints as plain numbers, though some of them have parts. Each is described with
/// its instruction (Vega and RDNA 2 12.5, RDNA 4 16.5, CDNA 5 15.5), and the modes in Vega 6.4.
pub fn explain(operands: &Operands, value: u32, text: &str) -> Meaning {
    let mut meaning = Meaning::new(text, "");
    let target = operands.target;
    let value = value & read_bits(operands);
    let has = |wanted| operands.has(wanted);
    let adds_register = operands
        .index_of(OpName::Sdst)
        .is_some_and(|index| register::class_of(target, operands.values[index]) != Some(takes::NULL));
    if has(OpcodeTrait::WaitsForCounter) && adds_register {
        // RDNA 1 and 2 12.2.
        meaning.detail = format!("waits until the counter is down to SDST + {value}");
    } else if has(OpcodeTrait::WaitsForCounter) {
        meaning.detail = counters::wait_for(target, operands.first.opcode.name(), value);
    } else if has(OpcodeTrait::WaitsForLoadAndDs) || has(OpcodeTrait::WaitsForStoreAndDs) {
        let other = if has(OpcodeTrait::WaitsForLoadAndDs) { "LOADCNT" } else { "STORECNT" };
        counters::explain_one(&mut meaning, target, other, 0x3f00, value);
        counters::explain_one(&mut meaning, target, "DSCNT", 0x3f, value);
    } else if has(OpcodeTrait::Nop) {
        meaning.detail = format!("the wait states, minus one: {} in all", value + 1);
    } else if has(OpcodeTrait::StartsClause) {
        meaning.detail = format!("keeps the next {} instructions together", (value & 63) + 1);
        if let span @ 1.. = value >> 8 & 15 {
            meaning.detail += &format!(", with a break after every {span}");
        }
    } else if has(OpcodeTrait::Sleeps) && value >> 15 == 1 {
        meaning.detail = "sleeps until it is woken".into();
    } else if has(OpcodeTrait::Sleeps) {
        meaning.detail = format!("sleeps for about {} cycles", 64 * value);
    } else if has(OpcodeTrait::SetsRoundMode) || has(OpcodeTrait::SetsDenormMode) {
        let (modes, what) = if has(OpcodeTrait::SetsRoundMode) {
            (ValueList::Rounding, "rounding")
        } else {
            (ValueList::Denormals, "denormals")
        };
        for (part, shift) in PRECISIONS {
            let mode = modes.name(operands.target.processor(), value >> shift & 3);
            meaning.add(part, 3 << shift, mode.unwrap_or_default(), what);
        }
    } else if has(OpcodeTrait::SetsVgprMsb) {
        for (part, shift) in [("SRC0", 0), ("SRC1", 2), ("SRC2", 4), ("DST", 6)] {
            let added = format!("+{}", 256 * (value >> shift & 3));
            meaning.add(part, 3 << shift, &added, "added to that VGPR's number in the instructions that follow");
        }
        // LLVM's AMDGPULowerVGPREncoding.cpp writes these bits.
        meaning.add("PREVIOUS", 0xff00, "", "the compiler notes the setting that this one replaces");
    } else if has(OpcodeTrait::SignedImmediate) {
        meaning = Meaning::new(&format!("{}", value as i16), "a 16-bit constant, sign-extended");
    }
    meaning
}
