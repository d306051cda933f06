//! Lists the values that a field of an instruction can have.

use super::with_field;
use crate::codec::{Instruction, Status};
use crate::explain::{Explanation, Field, FieldRole};
use crate::isa::Kind;
use crate::operand::{self, ValueStatus, Verdict};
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
        let same = all.find(|it| (it.hi, it.lo, it.name) == (field.hi, field.lo, field.name));
        if let Some(same) = same.filter(|same| is_present || is_named(same)) {
            choices.push(Choice { value, meaning: same.meaning.clone() });
        }
    }
    choices
}

/// The named values of a field of a descriptor or a hardware register, lowest first. Other fields have none.
pub fn named_values(field: &Field) -> impl Iterator<Item = Choice> + use<> {
    let all = field.names.filter(|_| field.width() > 1).map(|names| (names, 0..1 << field.width()));
    all.into_iter().flat_map(|((list, processor), values)| {
        values.filter_map(move |value| Some(Choice { value, meaning: list.name(processor, value)?.into() }))
    })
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
    old.opcode() == new.opcode()
        && (verdict == Verdict::Fine || verdict == Verdict::Unsure && new.status() != Status::Illegal)
}
