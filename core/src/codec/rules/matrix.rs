//! A large matrix multiply writes its result while it still reads its accumulator.

use super::Violation;
use crate::isa::OpName;
use crate::operand::Operands;
use crate::operand::register::{ACC, CODE, VECTOR};
use alloc::{format, string::String};

pub(super) fn check(operands: &Operands) -> Option<Violation> {
    let operand = operands.index_of(OpName::Src2)?;
    let result = operands.values[0] & (CODE | ACC);
    let source = operands.values[operand] & (CODE | ACC);
    let dwords = operands.slot(0).dwords(operands.target);
    let overlaps = source & VECTOR != 0 && (1..dwords).contains(&result.abs_diff(source));
    overlaps.then_some(Violation { operand, other: 0, describe })
}

fn describe(_: &Operands, source: &str, result: &str) -> String {
    format!("the accumulator {source} partly overlaps the result {result}: they must be the same registers, or apart")
}
