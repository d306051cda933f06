//! Edits the bits of an instruction. [`BitEditor`](crate::document::BitEditor) turns them into text.

use crate::codec::encode::reassemble;
use crate::codec::{Instruction, Status, stray_bits};
use crate::explain::{Explanation, Field, FieldRole};
use crate::isa::{Kind, LONGEST, Target};
use crate::operand::{self, ValueStatus, Verdict};
use alloc::string::{String, ToString};
use alloc::vec::Vec;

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
        let Some(operands) = instruction.unpack() else { return false };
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
    !matches!(field.role, FieldRole::Stray | FieldRole::Unused) && field.status == ValueStatus::Defined
}

/// Whether `new` has a value in `field` that means something. It may break a rule about several operands, such as
/// that of the constant bus, since those are worth trying out.
fn is_sensible(old: &Instruction, new: &Instruction, field: &Field) -> bool {
    let Some(operands) = new.unpack() else { return false };
    let formats = old.format().zip(new.format());
    if field.role == FieldRole::Opcode {
        return formats.is_some_and(|(old, new)| old.is_like(new));
    }
    let mut verdict = Verdict::Fine;
    for (slot, value) in field.operands.iter().filter_map(|&index| operands.iter().nth(index.into())) {
        verdict = verdict.max(operand::check(&operands, slot, value));
    }
    old.unpack().is_some_and(|old| old.first.opcode == operands.first.opcode)
        && (verdict == Verdict::Fine || verdict == Verdict::Unsure && new.status() != Status::Illegal)
}

/// The bytes of `instruction` with `value` in `field`.
///
/// They are always one whole instruction: a literal that is now called for is zero, and one that is no longer called for
/// is dropped. Another opcode keeps only the bits that it has a use for.
pub fn with_field(instruction: &Instruction, field: &Field, value: u32) -> Vec<u8> {
    let target = instruction.target();
    let mut bytes = instruction.bytes().to_vec();
    for (bit, from) in (field.lo..=field.hi).zip(0..32) {
        if let Some(byte) = bytes.get_mut(bit as usize / 8) {
            *byte = *byte & !(1 << (bit % 8)) | ((value >> from & 1) as u8) << (bit % 8);
        }
    }
    let bytes = whole_instruction(target, bytes);
    if field.role == FieldRole::Opcode && value != field.value { without_leftovers(target, bytes) } else { bytes }
}

/// The bytes of `instruction` with one bit inverted. Their number can change, as for [`with_field`].
pub fn with_bit_flipped(instruction: &Instruction, bit: u32) -> Vec<u8> {
    let mut bytes = instruction.bytes().to_vec();
    if let Some(byte) = bytes.get_mut(bit as usize / 8) {
        *byte ^= 1 << (bit % 8);
    }
    whole_instruction(instruction.target(), bytes)
}

/// The instruction that `bytes` begin, with zeros for any that it lacks.
pub(crate) fn whole_instruction(target: Target, mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.resize(LONGEST, 0);
    Instruction::decode(target, &bytes).bytes().into()
}

/// Clears the bits that the previous opcode used, and this one does not.
fn without_leftovers(target: Target, mut bytes: Vec<u8>) -> Vec<u8> {
    let Some(operands) = Instruction::decode(target, &bytes).unpack() else { return bytes };
    bytes.iter_mut().zip(stray_bits(&operands).0).for_each(|(byte, stray)| *byte ^= stray);
    let bytes = whole_instruction(target, bytes);
    // A field that stays may still hold more than the text shows, such as the high half of a 16-bit literal.
    let instruction = Instruction::decode(target, &bytes);
    let again = (instruction.status() == Status::Noncanonical).then(|| reassemble(target, &instruction.to_string()));
    let is_same = |again: &Instruction| again.unpack().is_some_and(|again| again.first.opcode == operands.first.opcode);
    again.flatten().filter(is_same).map_or(bytes, |again| again.bytes().into())
}
