//! Where a branch goes, with the sum worked out.

use crate::codec::{Destination, Flow, Instruction};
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
    pub(super) fn of(instruction: &Instruction, address: u64) -> Option<Self> {
        let (Flow::Branch { target: Destination::Offset(offset), .. } | Flow::Call(Destination::Offset(offset))) =
            instruction.flow()
        else {
            return None;
        };
        let size = instruction.full_size();
        let terms = match instruction.branch_offset() {
            Some(dwords) => format!("{address:#x} + 4 + 4 × {dwords}"),
            None => format!("{address:#x} + {size} + {}", offset.wrapping_sub(size as i64)),
        };
        Some(Self::to(address.wrapping_add_signed(offset), address.wrapping_add(size as u64), &terms))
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
