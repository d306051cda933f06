//! Follows the straight code above an instruction, to learn which lanes or bytes its selectors choose.

use super::{Neighbours, REACH, fold::is_entered, straight};
use crate::codec::{Instruction, Operand, OperandValue, Register, RegisterFile, RegisterRange};
use crate::isa::{OpName, OpcodeTrait};
use alloc::vec::Vec;

/// What a register or a constant holds in each lane.
pub type Values = [u32; 64];

/// The result in a lane, from the sources there.
type Compute = fn([u32; 3], u32) -> u32;

fn lanes_below(lane: u32) -> u64 {
    (1 << lane) - 1
}

const OPERATIONS: [(OpcodeTrait, Compute); 11] = [
    (OpcodeTrait::MovesScalar, |[a, ..], _| a),
    (OpcodeTrait::MovesVector, |[a, ..], _| a),
    (OpcodeTrait::CountsLowLanes, |[a, b, _], lane| b.wrapping_add((a & lanes_below(lane) as u32).count_ones())),
    (OpcodeTrait::CountsHighLanes, |[a, b, _], lane| {
        b.wrapping_add((a & (lanes_below(lane) >> 32) as u32).count_ones())
    }),
    (OpcodeTrait::AndsVectors, |[a, b, _], _| a & b),
    (OpcodeTrait::OrsVectors, |[a, b, _], _| a | b),
    (OpcodeTrait::XorsVectors, |[a, b, _], _| a ^ b),
    (OpcodeTrait::AddsVectors, |[a, b, _], _| a.wrapping_add(b)),
    (OpcodeTrait::ShiftsVectorLeft, |[a, b, _], _| b.wrapping_shl(a)),
    (OpcodeTrait::MultipliesAndAddsU24, |[a, b, c], _| (a & 0xff_ffff).wrapping_mul(b & 0xff_ffff).wrapping_add(c)),
    (OpcodeTrait::InsertsBits, |[a, b, c], _| a & b | !a & c),
];

/// The values of an operand, if it is a constant or a register that `known` knows.
pub fn of(operand: &Operand, known: &dyn Fn(Register) -> Option<Values>) -> Option<Values> {
    match operand.value {
        OperandValue::Inline(bits) | OperandValue::Literal(bits) => Some([bits as u32; 64]),
        OperandValue::Registers(range) if range.len() == 1 => known(range.first()?),
        OperandValue::Off => Some([0; 64]),
        _ => None,
    }
}

/// What `register` holds just before the instruction being explained, in the lanes that are active.
pub fn before(register: Register, neighbours: Neighbours) -> Option<Values> {
    let is_plain = |instruction: Instruction| !instruction.is_indexed() && instruction.sets_vgpr_msb().is_none();
    let leads_here = |&step: &isize| {
        straight(neighbours, step).is_some_and(is_plain) && is_entered(neighbours, step, 0) == Some(false)
    };
    let first = (-REACH..0).rev().take_while(leads_here).last()?;
    let mut known: Vec<(Register, Values)> = Vec::new();
    let look_up = |known: &[(Register, Values)], register| Some(known.iter().find(|entry| entry.0 == register)?.1);
    for step in first..0 {
        let instruction = straight(neighbours, step)?;
        let result = result(&instruction, &|register| look_up(&known, register));
        let writes = instruction.writes();
        let changes_lanes = writes.overlaps(RegisterRange::new(Register::EXEC_LO, 2));
        let is_stale =
            |register: Register| writes.contains(register) || changes_lanes && register.file() == RegisterFile::Vgpr;
        known.retain(|entry| !is_stale(entry.0));
        known.extend(result);
    }
    look_up(&known, register)
}

fn result(instruction: &Instruction, known: &dyn Fn(Register) -> Option<Values>) -> Option<(Register, Values)> {
    let (_, compute) = OPERATIONS.iter().find(|row| instruction.has(row.0))?;
    let operands = instruction.unpack()?;
    let has_modifiers = operands.form().format().is_extended() || operands.get(OpName::Clamp) == Some(1);
    let written = Some(instruction.operands().next()?.writes).filter(|written| written.len() == 1 && !has_modifiers)?;
    let is_source =
        |operand: &Operand| operand.writes.is_empty() && !matches!(operand.value, OperandValue::Immediate(_));
    let mut sources = [[0; 64]; 3];
    for (values, operand) in sources.iter_mut().zip(instruction.operands().filter(is_source)) {
        *values = of(&operand, known)?;
    }
    let values =
        core::array::from_fn(|lane| compute([sources[0][lane], sources[1][lane], sources[2][lane]], lane as u32));
    Some((written.first()?, values))
}
