//! Edits the bits of an instruction. [`Document::rewrite`](crate::document::Document::rewrite) turns them into text.

use crate::explain::{Explanation, Field, FieldRole};
use crate::operand::{self, Verdict};
use crate::table::Kind;
use crate::{Instruction, Status};
use alloc::{string::String, vec::Vec};

/// The width of the widest opcode. Wider fields hold numbers.
const WIDEST: u32 = 10;

/// A value that a field can have.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The bits, as a number.
    pub value: u32,
    /// What the field would then mean.
    pub meaning: String,
}

/// Whether the values of `field`, or of a part of one, have names to choose from. A single bit is only flipped.
pub fn has_choices(instruction: &Instruction, field: &Field) -> bool {
    if !(1..WIDEST).contains(&field.hi.wrapping_sub(field.lo)) {
        return false;
    }
    let has_names = || {
        let Some(operands) = instruction.operands() else { return false };
        let mut slots = field.operands.iter().filter_map(|&index| operands.iter().nth(index.into()));
        slots.any(|(slot, _)| !matches!(slot.kind, Kind::Integer | Kind::Number | Kind::Branch | Kind::Token))
    };
    field.role == FieldRole::Opcode || field.role == FieldRole::Operand && has_names()
}

/// The values of `field` that have a meaning in this instruction, lowest first. The present one is always among them.
pub fn choices(instruction: &Instruction, field: &Field) -> Vec<Choice> {
    let mut choices = Vec::new();
    if !has_choices(instruction, field) {
        return choices;
    }
    for value in 0..2 << (field.hi - field.lo) {
        let other = Instruction::decode(instruction.target(), &with_field(instruction, field, value));
        let is_present = value == field.value;
        if !is_present && !is_sensible(instruction, &other, field) {
            continue;
        }
        // The explanation words it, so that the list and the field table agree.
        let fields = Explanation::new(&other, 0, None).fields;
        let mut all = fields.iter().flat_map(|whole| whole.parts.iter().chain([whole]));
        match all.find(|it| (it.hi, it.lo, it.name) == (field.hi, field.lo, field.name)) {
            Some(same) if is_present || is_named(same) => {
                choices.push(Choice { value, meaning: same.meaning.clone() });
            }
            _ => {}
        }
    }
    choices
}

/// Immediates take any number, and only their explanation knows which have a name.
fn is_named(field: &Field) -> bool {
    !matches!(field.role, FieldRole::Stray | FieldRole::Unused)
        && field.meaning != "reserved"
        && !field.meaning.contains("unnamed")
}

/// Whether `new` has a value in `field` that means something. It may break a rule about several operands, such as
/// that of the constant bus, since those are worth trying out.
fn is_sensible(old: &Instruction, new: &Instruction, field: &Field) -> bool {
    let Some(operands) = new.operands() else { return false };
    let formats = old.format().zip(new.format());
    if field.role == FieldRole::Opcode {
        return formats.is_some_and(|(old, new)| old.is_like(new));
    }
    let mut verdict = Verdict::Fine;
    for (slot, value) in field.operands.iter().filter_map(|&index| operands.iter().nth(index.into())) {
        verdict = verdict.max(operand::check(&operands, slot, value));
    }
    old.mnemonic() == new.mnemonic()
        && (verdict == Verdict::Fine || verdict == Verdict::Unsure && new.status() != Status::Illegal)
}

/// The bytes of `instruction` with `value` in `field`.
///
/// If they now call for more, such as a literal, zeros are added, so that the next instruction stays what it is. A
/// literal or a DPP dword that is no longer called for is dropped. If the instruction became another, no byte is.
pub fn with_field(instruction: &Instruction, field: &Field, value: u32) -> Vec<u8> {
    let mut bytes = instruction.bytes().to_vec();
    for (bit, from) in (field.lo..=field.hi).zip(0..32) {
        if let Some(byte) = bytes.get_mut(bit as usize / 8) {
            *byte = *byte & !(1 << (bit % 8)) | ((value >> from & 1) as u8) << (bit % 8);
        }
    }
    resized(instruction, bytes)
}

/// The bytes of `instruction` with one bit inverted. Their number can change, as for [`with_field`].
pub fn with_bit_flipped(instruction: &Instruction, bit: u32) -> Vec<u8> {
    let mut bytes = instruction.bytes().to_vec();
    if let Some(byte) = bytes.get_mut(bit as usize / 8) {
        *byte ^= 1 << (bit % 8);
    }
    resized(instruction, bytes)
}

fn resized(old: &Instruction, mut bytes: Vec<u8>) -> Vec<u8> {
    let length = bytes.len();
    bytes.resize(length + 16, 0);
    let new = Instruction::decode(old.target(), &bytes);
    let is_same = new.mnemonic().is_some() && new.mnemonic() == old.mnemonic();
    bytes.truncate(new.bytes().len().max(if is_same { 0 } else { length }));
    bytes
}
