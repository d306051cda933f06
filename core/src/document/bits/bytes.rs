//! Changes the bytes of an instruction, so that they stay one whole instruction.

use crate::codec::encode::reassemble;
use crate::codec::{Instruction, Status, stray_bits};
use crate::explain::{Field, FieldRole};
use crate::isa::{LONGEST, Target};
use alloc::{string::ToString, vec::Vec};

/// The bytes of `instruction` with `value` in `field`.
///
/// They are always one whole instruction: a literal that is now called for is zero, and one that is no longer called for
/// is dropped. Another opcode keeps only the bits that it has a use for.
pub fn with_field(instruction: &Instruction, field: &Field, value: u32) -> Vec<u8> {
    let target = instruction.target();
    let bytes = whole_instruction(target, with_value(instruction.bytes(), field, value));
    if field.role == FieldRole::Opcode && value != field.value { without_leftovers(target, bytes) } else { bytes }
}

/// `bytes` with `value` in `field`, and nothing else changed.
pub fn with_value(bytes: &[u8], field: &Field, value: u32) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for (bit, from) in (field.lo..=field.hi).zip(0..32) {
        if let Some(byte) = bytes.get_mut(bit as usize / 8) {
            *byte = *byte & !(1 << (bit % 8)) | ((value >> from & 1) as u8) << (bit % 8);
        }
    }
    bytes
}

/// The instruction that `bytes` begin, with zeros for any that it lacks.
pub(super) fn whole_instruction(target: Target, mut bytes: Vec<u8>) -> Vec<u8> {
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
    again
        .flatten()
        .filter(|again| again.opcode() == Some(operands.first.opcode))
        .map_or(bytes, |again| again.bytes().into())
}
