//! The target and the sources of an export.

use super::glossary::phrase;
use super::register::{self, PRESENT, VECTOR};
use super::{Meaning, Operands, Parser, Step, Text, source};
use crate::isa::{EXPORT_TARGET_NAMES, OpName, Slot};

/// The sources are the four operands after the target.
const SOURCES: core::ops::Range<usize> = 1..5;

pub fn parse_target(parser: &mut Parser) -> Step<u32> {
    let value = parser.name_in(&EXPORT_TARGET_NAMES);
    Ok(value.ok_or_else(|| parser.unknown_name(&EXPORT_TARGET_NAMES, "export target"))?)
}

pub fn parse_source(parser: &mut Parser, slot: &Slot) -> Step<u32> {
    if parser.cursor.eat_name("off") { Ok(VECTOR) } else { Ok(source::parse(parser, slot)? | PRESENT) }
}

pub fn is_compressed(operands: &Operands) -> bool {
    operands.get(OpName::Compr) == Some(1)
}

/// A compressed export names each of its two registers twice. They go in the first two fields, and each enables
/// two channels.
pub fn compress(operands: &mut Operands) {
    let [first, _, second, _] = operands.values[SOURCES] else { return };
    let values = [first, second & !PRESENT | first & PRESENT, second & PRESENT, second & PRESENT];
    operands.values[SOURCES].copy_from_slice(&values);
}

pub fn print_source(out: &mut Text, operands: &Operands, index: usize) {
    if operands.values[index] & PRESENT == 0 {
        return out.push("off");
    }
    register::print(out, operands.target, operands.values[register_operand(operands, index)], 1);
}

pub fn explain_target(text: &str) -> Meaning {
    let kind = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
    Meaning::new(text, &["exports ", &phrase(&["EXP_", kind].concat())].concat())
}

/// The operand in whose field the register of source `index` lies.
pub fn register_operand(operands: &Operands, index: usize) -> usize {
    if is_compressed(operands) { SOURCES.start + (index - SOURCES.start) / 2 } else { index }
}
