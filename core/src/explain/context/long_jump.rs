//! A jump beyond the reach of a branch reads the program counter, adds to it, and jumps to the sum.

use super::{Neighbours, REACH, straight};
use crate::codec::{Destination, Flow, Instruction, OperandValue, Register};
use crate::explain::Branch;
use crate::isa::OpcodeTrait;
use alloc::format;

/// Where `jump`, at `address`, goes if the code just before it works that out.
pub(super) fn resolve(jump: &Instruction, address: u64, neighbours: Neighbours) -> Option<Branch> {
    let (Flow::Branch { target: Destination::Address(pair), .. } | Flow::Call(Destination::Address(pair))) =
        jump.flow()
    else {
        return None;
    };
    let is_start = |it: &Instruction| it.has(OpcodeTrait::GetsPc) && it.writes().ranges().eq([pair]);
    let mut start = -1;
    while !is_start(&straight(neighbours, start).filter(|_| start >= -REACH)?) {
        start -= 1;
    }
    let base = neighbours(start)?.1;
    let mut distance = 0i64;
    // The low half of a sum and its sign, while the carry waits in SCC.
    let mut pending = None;
    for step in start + 1..0 {
        let instruction = straight(neighbours, step)?;
        let writes = instruction.writes();
        if !writes.overlaps(pair) {
            if pending.is_some() && writes.contains(Register::SCC) {
                return None;
            }
            continue;
        }
        let mut operands = instruction.operands();
        let result = operands.next()?;
        let first = operands.next()?.value;
        let is_high = result.writes == pair.part(1, 1);
        // On gfx12 the address comes without its sign extended.
        if instruction.has(OpcodeTrait::ExtendsI16) && is_high && first == result.value && pending.is_none() {
            continue;
        }
        let subtracts = instruction.has(OpcodeTrait::SubtractsScalars);
        let sign = if subtracts { -1 } else { instruction.has(OpcodeTrait::AddsScalars).then_some(1)? };
        let term = match (first, operands.next()?.value) {
            (own, OperandValue::Inline(bits) | OperandValue::Literal(bits)) if own == result.value => bits,
            (OperandValue::Inline(bits) | OperandValue::Literal(bits), own) if own == result.value && !subtracts => {
                bits
            }
            _ => return None,
        };
        let takes_carry = instruction.reads().contains(Register::SCC);
        let added = match pending.take() {
            None if result.writes == pair => term,
            None if !is_high && !takes_carry => {
                pending = Some((term, sign));
                0
            }
            Some((low, own)) if is_high && takes_carry && own == sign => term << 32 | low,
            _ => return None,
        };
        distance = distance.wrapping_add((added as i64).wrapping_mul(sign));
    }
    // Until the linker has filled them in, the constants are zero.
    let target = base.wrapping_add(4).wrapping_add_signed(distance);
    let terms = || format!("{base:#x} (where the program counter is read) + 4 + {distance}");
    (distance != 0 && pending.is_none()).then(|| Branch::to(target, address.wrapping_add(4), &terms()))
}
