//! What the names of fields, operands, registers and counters stand for, from `core/tables/glossary.txt`. Names can have
//! any letter case, and the words are empty for one that has no row.

use super::Operands;
use crate::isa::{CONSTANT_PHRASES, EXCEPTION_PHRASES, Processor, READ_BITS_PHRASES, TERM_PHRASES, Type, phrases};
use alloc::string::String;

/// For a name that means the same on every processor.
pub(crate) fn phrase(name: &str) -> String {
    phrases::phrase(TERM_PHRASES, &name.to_ascii_lowercase(), None).unwrap_or_default()
}

/// The usual meaning on `processor`.
pub(crate) fn phrase_on(processor: Processor, name: &str) -> String {
    phrases::phrase(TERM_PHRASES, &name.to_ascii_lowercase(), Some(processor)).unwrap_or_default()
}

/// The meaning in this instruction, if that is not the usual one.
pub(crate) fn exception(operands: &Operands, name: &str) -> Option<String> {
    let key = [name, " ", operands.first.opcode.name()].concat().to_ascii_lowercase();
    phrases::phrase(EXCEPTION_PHRASES, &key, Some(operands.target.processor()))
}

/// The meaning in this instruction.
pub(crate) fn phrase_in(operands: &Operands, name: &str) -> String {
    exception(operands, name).unwrap_or_else(|| phrase_on(operands.target.processor(), name))
}

/// What operand `index` reads a constant as. The assembler's type for it may only tell how to encode one.
pub(crate) fn constant_type(operands: &Operands, index: usize) -> Type {
    let slot = operands.slot(index);
    let key = [slot.word(), " ", operands.first.opcode.name()].concat();
    match phrases::phrase(CONSTANT_PHRASES, &key, Some(operands.target.processor())).as_deref() {
        Some("i16") => Type::I16,
        Some("i32") => Type::I32,
        Some("f16") => Type::F16,
        Some("bf16") => Type::Bf16,
        Some("packed f16") => Type::V2f16,
        Some("f32") => Type::F32,
        _ => slot.constant,
    }
}

/// The bits of this instruction's plain immediate that the hardware reads.
pub(crate) fn read_bits(operands: &Operands) -> u32 {
    let mask = phrases::phrase(READ_BITS_PHRASES, operands.first.opcode.name(), Some(operands.target.processor()));
    mask.and_then(|mask| u32::from_str_radix(&mask, 16).ok()).unwrap_or(u32::MAX)
}
