//! Small modifiers: flags such as `clamp`, arrays such as `op_sel:[0,1]`, names such as `dst_sel:WORD_1`, and omod.

use super::glossary::{phrase, phrase_on};
use super::{Meaning, Operands, Parser, Step, Text, Verdict};
use crate::isa::{Kind, OpName, Slot, Target, slot_flag, takes};
use crate::spelling::either;
use crate::syntax::DiagnosticKind;
use alloc::{format, string::String, vec::Vec};

pub const OMOD: [&str; 4] = ["mul:1", "mul:2", "mul:4", "div:2"];

/// The prefix that a modifier's names share, and the rest of each, in the order of their values.
pub fn names(slot: &Slot) -> (&'static str, &'static [&'static str]) {
    match slot.name {
        OpName::Dim => {
            ("SQ_RSRC_IMG_", &["1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"])
        }
        OpName::DstUnused => ("UNUSED_", &["PAD", "SEXT", "PRESERVE"]),
        OpName::MatrixAFmt | OpName::MatrixBFmt => ("MATRIX_FMT_", &["FP8", "BF8", "FP6", "BF6", "FP4"]),
        OpName::MatrixAScale | OpName::MatrixBScale => ("MATRIX_SCALE_", &["ROW0", "ROW1"]),
        OpName::MatrixAScaleFmt | OpName::MatrixBScaleFmt => ("MATRIX_SCALE_FMT_", &["E8", "E5M3", "E4M3"]),
        _ => ("", &["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"]),
    }
}

/// Refuses a value that the syntax can say, but this instruction cannot have.
fn allow(
    parser: &mut Parser,
    slot: &Slot,
    value: u32,
    start: usize,
    print: fn(&mut Text, &Slot, u32),
) -> Step<Option<u32>> {
    if slot.allows(value) {
        return Ok(Some(value));
    }
    let span = parser.cursor.since(start);
    parser.refuse(DiagnosticKind::OutOfRange, span.clone(), |parser| {
        let text = parser.cursor.slice(&span);
        let form = parser.form_name();
        let others = (0..32).filter(|&other| slot.allows(other) && other & !slot.value_mask() == 0);
        let others: Vec<String> = others.map(|other| Text::capture(|out| print(out, slot, other))).collect();
        match others.len() {
            ..2 => parser.cannot_have(text),
            _ => format!("{form} cannot have `{text}` with these operands, only {}", either(&others)),
        }
    })
}

#[inline]
pub fn parse_flag(parser: &mut Parser, slot: &Slot) -> Step<Option<u32>> {
    let start = parser.cursor.position();
    let is_on = parser.cursor.is_at(slot.word());
    if !is_on && parser.cursor.peek() != b'n' {
        return Ok(None);
    }
    let name = parser.cursor.peek_name();
    if !is_on && name.strip_prefix("no") != Some(slot.word()) {
        return Ok(None);
    }
    parser.cursor.advance(name.len());
    if !is_on && slot.has(slot_flag::HAS_NO_NEGATION) {
        return parser
            .refuse(DiagnosticKind::NotOnTarget, parser.cursor.since(start), |parser| parser.cannot_have(name));
    }
    allow(parser, slot, is_on.into(), start, print_flag)
}

pub fn print_flag(out: &mut Text, slot: &Slot, value: u32) {
    out.push(if value == 0 { "no" } else { "" });
    out.push(slot.word());
}

pub fn parse_array(parser: &mut Parser, slot: &Slot) -> Step<Option<u32>> {
    let start = parser.cursor.position();
    if !parser.eat_key(slot.word()) {
        return Ok(None);
    }
    parser.cursor.expect(b'[')?;
    let mut value = 0;
    for element in 0..4 {
        value |= parser.integer("an element of the array", 0..=1)? << element;
        if element == 3 || !parser.cursor.eat(b',') {
            break;
        }
    }
    parser.cursor.expect(b']')?;
    allow(parser, slot, value, start, print_array)
}

/// The `op_sel` of an instruction that accumulates in a register half. Its third element has no bit, and must repeat
/// the fourth, since the third source is the destination.
#[inline]
pub fn tied_op_sel(operands: &Operands) -> Option<usize> {
    if operands.len() < 4 || !operands.slot(0).takes(takes::HALF) {
        return None;
    }
    operands.iter().position(|(slot, _)| slot.kind == Kind::BitArray && slot.count == 4 && slot.value_mask() == 0b1011)
}

#[inline]
pub fn copy_tied_half(operands: &mut Operands) {
    if let Some(index) = tied_op_sel(operands) {
        operands.values[index] |= operands.values[index] >> 1 & 0b100;
    }
}

pub fn print_array(out: &mut Text, slot: &Slot, value: u32) {
    out.key(slot.word());
    out.list((0..slot.count).map(|element| value >> element & 1));
}

#[inline]
pub fn round_trips(slot: &Slot, value: u32) -> bool {
    value == slot.default.into() && slot.allows(value)
        || slot.takes == !0 && (slot.count == 0 || value >> slot.count == 0)
}

pub fn parse_named(parser: &mut Parser, slot: &Slot) -> Step<Option<u32>> {
    let start = parser.cursor.position();
    let (prefix, names) = names(slot);
    if !parser.eat_key(slot.word()) {
        return Ok(None);
    }
    let span = parser.cursor.token_span();
    let text = parser.cursor.slice(&span);
    let is_dim = slot.name == OpName::Dim;
    let name = text.strip_prefix(prefix).or(is_dim.then_some(text));
    let value = match names.iter().position(|known| Some(*known) == name) {
        Some(value) => {
            parser.cursor.advance(text.len());
            value as u32
        }
        None if !is_dim && parser.cursor.peek_name().is_empty() => {
            parser.integer(slot.word(), 0..=names.len() as i64 - 1)?
        }
        None => {
            let known: Vec<String> = names.iter().map(|name| format!("{prefix}{name}")).collect();
            let known: Vec<&str> = known.iter().map(String::as_str).collect();
            return Err(parser.unknown(&format!("value of `{}`", slot.word()), &known).into());
        }
    };
    allow(parser, slot, value, start, print_named)
}

pub fn print_named(out: &mut Text, slot: &Slot, value: u32) {
    let (prefix, names) = names(slot);
    out.key(slot.word());
    match names.get(value as usize) {
        Some(name) => [prefix, name].into_iter().for_each(|part| out.push(part)),
        None => out.decimal(value),
    }
}

pub fn check_named(slot: &Slot, value: u32) -> Verdict {
    Verdict::reserved_unless((value as usize) < names(slot).1.len()).max(Verdict::fine_if(slot.allows(value)))
}

pub fn parse_omod(parser: &mut Parser) -> Step<Option<u32>> {
    let start = parser.cursor.position();
    let divides = parser.eat_key("div");
    if !divides && !parser.eat_key("mul") {
        return Ok(None);
    }
    match (divides, parser.constant()?) {
        (true, 2) => Ok(Some(3)),
        (_, 1) => Ok(Some(0)),
        (false, factor @ (2 | 4)) => Ok(Some(factor.ilog2())),
        _ => parser.refuse(DiagnosticKind::OutOfRange, parser.cursor.since(start), |_| {
            "the output modifier is `mul:2`, `mul:4` or `div:2`".into()
        }),
    }
}

/// `text` is the value as printed, without its word. The values are those of Vega 13.3.
pub fn explain(target: Target, slot: &Slot, value: u32, text: &str) -> Meaning {
    const FACTORS: [(&str, &str); 4] = [
        ("none", "leaves the result as it is"),
        ("× 2", "multiplies the result by 2"),
        ("× 4", "multiplies the result by 4"),
        ("÷ 2", "divides the result by 2"),
    ];
    const SELECTED: [&str; 7] =
        ["bits 7:0", "bits 15:8", "bits 23:16", "bits 31:24", "bits 15:0", "bits 31:16", "all 32 bits"];
    let text = text.trim_start_matches(names(slot).0);
    let choice = match slot.name {
        OpName::Omod => {
            let (factor, effect) = FACTORS[value as usize & 3];
            let limit = if value == 0 { String::new() } else { phrase_on(target.processor(), "omod_limit") };
            return Meaning::new(factor, &[effect, &limit].concat());
        }
        OpName::DstUnused => ["zeros", "the sign above, and zeros below", "what was there", ""][value as usize & 3],
        OpName::DstSel | OpName::Src0Sel | OpName::Src1Sel => SELECTED.get(value as usize).unwrap_or(&""),
        _ => return Meaning::new(text, ""),
    };
    Meaning::new(text, &[&phrase(slot.word()), ": ", choice].concat())
}
