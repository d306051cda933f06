//! The halves of a VOPD pair run together, so they cannot share a port of the register file.

use super::Violation;
use crate::isa::{self, Encoding, Kind, OpcodeTrait, form_flag, slot_flag};
use crate::operand::Operands;
use crate::operand::register::VECTOR;
use alloc::{format, string::String};

/// The operand that is the destination (0) or a source (1 to 3) of a half, if it is a VGPR.
fn vgpr(operands: &Operands, half: Encoding, start: usize, position: usize) -> Option<usize> {
    let form = half.form();
    let index = start + if position == 3 && form.has(form_flag::TIED_FIRST) { 0 } else { position };
    let is_its = index < start + form.slots().len() && operands.slot(index).kind == Kind::Register;
    (is_its && operands.values[index] & VECTOR != 0).then_some(index)
}

pub(super) fn check(operands: &Operands) -> Option<Violation> {
    let x = operands.first;
    let y = operands.second?;
    let target = operands.target;
    let split = usize::from(operands.split);
    let is_vopd3 = !operands.slot(split).has(slot_flag::OTHER_PARITY);
    let number = |index: usize| operands.values[index] & 0xff;
    let width = |index: usize| operands.slot(index).dwords(target);
    let broken = |describe| Some(Violation { operand: split, other: 0, describe });
    if is_vopd3 && number(0) < number(split) + width(split) && number(split) < number(0) + width(0) {
        return broken(|_, y, x| format!("the halves write {x} and {y}, which overlap"));
    }
    if !is_vopd3 && (number(0) ^ number(split)) & 1 == 0 {
        return broken(|_, y, x| {
            format!("one destination of a pair must be even and the other odd, and {x} and {y} are alike")
        });
    }
    // From gfx12, the second of two moves reads through the port of the third source.
    let is_move = |half: Encoding| half.opcode.has(OpcodeTrait::DualMove);
    if isa::HAS_GFX12_INSTS.has(target) && is_move(x) && is_move(y) {
        return None;
    }
    (1..4).find_map(|position| {
        let other = vgpr(operands, x, 0, position)?;
        let operand = vgpr(operands, y, split, position)?;
        let banks = if position == 3 && !is_vopd3 { 2 } else { 4 };
        let set = |index: usize| (0..width(index)).fold(0, |set, step| set | 1 << ((number(index) + step) % banks));
        let is_same = number(other) == number(operand) && width(other) == width(operand);
        let is_shared = is_same && isa::HAS_GFX1250_INSTS.has(target);
        (set(other) & set(operand) != 0 && !is_shared).then_some(Violation { operand, other, describe: describe_banks })
    })
}

fn describe_banks(_: &Operands, y: &str, x: &str) -> String {
    format!(
        "{x} and {y} are in the same VGPR bank, and the same source of both halves needs two banks: \
         the number modulo 4, or modulo 2 for a third source of VOPD"
    )
}
