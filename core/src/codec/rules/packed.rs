//! From gfx1250, packed f32 math reads only the low dword of a scalar source.

use super::Violation;
use crate::isa::{self, OpName, Type, takes};
use crate::operand::Operands;
use crate::operand::register::{self, CODE};
use alloc::{format, string::String};

#[inline]
pub(crate) fn reads_low_dword_only(operands: &Operands) -> bool {
    isa::HAS_GFX1250_INSTS.has(operands.target) && operands.slot(1).constant == Type::V2f32
}

#[inline]
pub(super) fn check(operands: &Operands) -> Option<Violation> {
    if !reads_low_dword_only(operands) {
        return None;
    }
    let high = operands.get(OpName::OpSel)? | operands.get(OpName::OpSelHi)?;
    let reads_high_scalar = |&operand: &usize| {
        let class = register::class_of(operands.target, operands.values[operand] & CODE);
        operands.slot(operand).constant == Type::V2f32
            && high >> (operand - 1) & 1 == 1
            && class.is_some_and(|class| class != takes::NULL)
    };
    (1..4).find(reads_high_scalar).map(|operand| Violation { operand, other: operand, describe })
}

fn describe(_: &Operands, source: &str, _: &str) -> String {
    format!("only the low dword of {source} can be read, so its elements of `op_sel` and `op_sel_hi` must be 0")
}
