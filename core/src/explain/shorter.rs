//! Finds a shorter encoding of an instruction, or what stands in its way. Each candidate is assembled to check it.

use super::notes::refusal;
use crate::codec::{Instruction, Status, encode};
use crate::isa::{Encoding, Form, FormatTrait, Kind, OpName, OpcodeTrait, Suffix, Type, slot_flag, takes};
use crate::operand::register::{ABS, CODE, NEG, SEXT, VCC, VECTOR};
use crate::operand::{Operands, Role, Text, constant, image, is_omitted};
use alloc::{format, string::String, vec, vec::Vec};

pub(super) fn note(instruction: &Instruction, operands: &Operands, status: Status) -> String {
    let form = operands.form();
    let size = instruction.bytes().len();
    let format = form.format();
    let name = operands.first.opcode.name();
    if size == 4 || status != Status::Ok {
        return String::new();
    }
    let rest = operand_list(operands, |index| index);
    // The suffix that keeps the SDWA or DPP dword, and lets the assembler choose the format before it.
    let extension = match () {
        _ if Suffix::Sdwa.is_of(form) => Suffix::Sdwa,
        _ if Suffix::Dpp.is_of(form) || Suffix::E64Dpp.is_of(form) => Suffix::Dpp,
        _ => Suffix::None,
    };
    for (name, rest) in alternatives(operands, name, &rest) {
        let found = encode::reassemble(operands.target, &[name, extension.text(), &rest].concat());
        if let Some(shorter) = found.filter(|other| other.bytes().len() < size) {
            return format!("`{shorter}` does the same in {} bytes.", shorter.bytes().len());
        }
    }
    if let Some(index) = operands.find_kind(Kind::ImageAddress).filter(|_| format.has_nsa() && size > 8) {
        let count = image::total(image::shape(operands.values[index]));
        return format!("With its {count} address registers in one range, it would take 8 bytes.");
    }
    let mut forms = operands.first.opcode.encodings_on(operands.target).map(Encoding::form);
    match forms.find(|other| other.format().size < format.size && other.format().has_same_extension(format)) {
        Some(other) if format.is_dual => {
            format!("{} is shorter, but has fewer operands and stricter rules.", other.format().name)
        }
        Some(other) => {
            let suffix = if extension == Suffix::None { Suffix::E32 } else { extension };
            let text = [name, suffix.text(), &rest].concat();
            let reason = obstacle(operands, other).or_else(|| refusal(operands.target, &text));
            reason.map_or(String::new(), |reason| format!("{} is shorter, but {reason}.", other.format().name))
        }
        None if format.has(FormatTrait::Vop3) && !format.is_extended() => format!("`{name}` has no 32-bit encoding."),
        None => String::new(),
    }
}

/// The first operand that `shorter` has no bits for.
fn obstacle(operands: &Operands, shorter: &Form) -> Option<String> {
    operands.iter().enumerate().find_map(|(index, (slot, value))| {
        let reason = match (shorter.iter().find(|other| other.name == slot.name), slot.kind) {
            (None, Kind::Register) if shorter.iter().any(|other| other.kind == Kind::Vcc) => {
                (value != VCC).then_some("it can have only VCC in place of")
            }
            (Some(other), Kind::Register) if value & (NEG | ABS) != 0 && !other.takes(takes::NEG) => {
                Some("it has no `neg` or `abs` for")
            }
            (None, _) if slot.has(slot_flag::MODIFIER) && !is_omitted(slot, value) => Some("it has no room for"),
            _ => None,
        };
        Some(format!("{} `{}`", reason?, operands.text_of(index)))
    })
}

/// All that follows the mnemonic, with operand `order(index)` in the place of operand `index`.
fn operand_list(operands: &Operands, order: impl Fn(usize) -> usize) -> String {
    let mut list = String::new();
    operands.print(&mut Text::default(), |out, start, role| match role {
        Role::Mnemonic if start == 0 => {}
        Role::Operand(index) => list += &operands.text_of(order(index.into())),
        _ => list += out.since(start),
    });
    list
}

/// Other statements with the same effect, each as a mnemonic and what follows it.
fn alternatives(operands: &Operands, name: &'static str, rest: &str) -> Vec<(&'static str, String)> {
    let mut alternatives = vec![(name, rest.into())];
    let text = |index: usize| operands.text_of(index);
    for (index, (slot, value)) in operands.iter().enumerate() {
        let is_bare = slot.kind == Kind::Register && value & (NEG | ABS | SEXT) == 0;
        // Without `lit()`, the digits of a 64-bit operand may mean another value.
        if is_bare && !matches!(slot.constant, Type::I64 | Type::F64) && constant::is_forced(operands, slot, value) {
            alternatives.push((name, rest.replace(&text(index), &constant::unforced_text(operands, slot, value))));
        }
    }
    let sources = operands.index_of(OpName::Src0).zip(operands.index_of(OpName::Src1));
    // An instruction with a modifier needs its long encoding, in any order of the sources.
    let has_modifier = operands.iter().any(|(slot, value)| slot.has(slot_flag::MODIFIER) && !is_omitted(slot, value));
    if let Some((first, second)) = sources.filter(|_| !has_modifier && !operands.form().format().is_extended()) {
        if operands.has(OpcodeTrait::Commutative) {
            let swap = |index| if index == first || index == second { first + second - index } else { index };
            alternatives.push((name, operand_list(operands, swap)));
        }
        let accumulates = operands.get(OpName::Src2) == Some(operands.values[0]) && operands.values[0] & !CODE == 0;
        let (one, other) = if operands.values[second] & VECTOR == 0 { (second, first) } else { (first, second) };
        for (shrinks, short) in [(OpcodeTrait::ShrinksToFmac, "v_fmac_f32"), (OpcodeTrait::ShrinksToMac, "v_mac_f32")] {
            if accumulates && operands.has(shrinks) {
                alternatives.push((short, format!(" {}, {}, {}", text(0), text(one), text(other))));
            }
        }
    }
    if let Ok(small) = i16::try_from(operands.literal as i32)
        && operands.has(OpcodeTrait::ShrinksToMovk)
    {
        alternatives.push(("s_movk_i32", format!(" {}, {small}", text(0))));
    }
    alternatives
}
