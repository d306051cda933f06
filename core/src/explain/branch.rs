//! Where a branch goes, with the sum worked out.

use crate::codec::Instruction;
use crate::isa::{Kind, OpcodeTrait};
use crate::operand::source::is_constant;
use crate::operand::{Operands, constant};
use alloc::{format, string::String};

/// Where a branch goes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Branch {
    /// Signed dwords from the next instruction.
    pub offset: i64,
    /// The address.
    #[cfg_attr(feature = "serde", serde(serialize_with = "super::json::hex"))]
    pub target: u64,
    /// The label at that address, if the program has one.
    pub label: Option<String>,
    /// How the target comes about, such as `0x100 + 4 + 4 × -2 = 0xfc`.
    pub sum: String,
}

impl Branch {
    /// The branch whose distance `instruction` holds itself.
    pub(super) fn of(instruction: &Instruction, operands: &Operands, address: u64) -> Option<Self> {
        let size = instruction.full_size();
        let next = address.wrapping_add(size as u64);
        if let Some(offset) = instruction.branch_offset() {
            let target = next.wrapping_add_signed(4 * i64::from(offset));
            return Some(Self::to(target, next, &format!("{address:#x} + 4 + 4 × {offset}")));
        }
        let distance = constant_of(operands, 0).filter(|_| operands.has(OpcodeTrait::AddsToPc))?;
        Some(Self::to(next.wrapping_add_signed(distance), next, &format!("{address:#x} + {size} + {distance}")))
    }

    /// `next` is the address after the instruction, and `terms` add up to `target`.
    pub(super) fn to(target: u64, next: u64, terms: &str) -> Self {
        Self {
            offset: target.wrapping_sub(next) as i64 >> 2,
            target,
            label: None,
            sum: format!("{terms} = {target:#x}"),
        }
    }
}

/// The signed value of a source that is an integer constant.
pub(super) fn constant_of(operands: &Operands, index: usize) -> Option<i64> {
    let (slot, code) = operands.iter().nth(index)?;
    match code {
        _ if slot.kind != Kind::Register || !is_constant(operands, code) || operands.is_cut_off => None,
        constant::LITERAL => Some((operands.literal as i32).into()),
        constant::LITERAL64 => Some(operands.literal as i64),
        _ => Some(constant::inline_bits(slot.constant, code) as i64).map(|bits| match slot.dwords(operands.target) {
            1 => (bits as i32).into(),
            _ => bits,
        }),
    }
}
