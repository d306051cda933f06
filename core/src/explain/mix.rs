//! Mixed precision: multiply-adds that widen 16-bit sources themselves.

use super::fpext::{Fold, Fusion, Precision, is_fpext_foldable};
use crate::isa::{OpName, OpcodeTrait};
use crate::operand::Operands;
use alloc::{string::String, vec::Vec};

/// How a `v_mad_mix*` or a `v_fma_mix*` reads its sources.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Mix {
    /// The two factors, then the addend.
    pub sources: Vec<MixSource>,
    /// [`is_fpext_foldable`] for this operation, with f32 denormals flushed.
    pub denormals_off: Fold,
    /// The same with f32 denormals kept.
    pub denormals_on: Fold,
}

/// A source of a mixed-precision instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct MixSource {
    /// Which operand it is.
    pub operand: u8,
    /// Its text.
    pub text: String,
    /// `f32`, `low f16` or `high f16`, or the same for bf16.
    pub read_as: &'static str,
}

/// The bit that the array `name` has for operand `index`. The sources follow the destination.
fn bit(operands: &Operands, name: OpName, index: usize) -> bool {
    operands.get(name).is_some_and(|array| array << 1 >> index & 1 == 1)
}

pub(super) fn reads_f32(operands: &Operands, index: usize) -> bool {
    operands.has(OpcodeTrait::Mix) && !bit(operands, OpName::OpSelHi, index)
}

impl Mix {
    pub(super) fn of(operands: &Operands) -> Option<Self> {
        if !operands.has(OpcodeTrait::Mix) {
            return None;
        }
        let (from, halves) = match operands.has(OpcodeTrait::MixBf16) {
            true => (Precision::Bf16, ["low bf16", "high bf16"]),
            false => (Precision::F16, ["low f16", "high f16"]),
        };
        let mut sources = Vec::new();
        for index in 1..4 {
            let read_as = if reads_f32(operands, index) {
                "f32"
            } else {
                halves[usize::from(bit(operands, OpName::OpSel, index))]
            };
            sources.push(MixSource { operand: index as u8, text: operands.text_of(index), read_as });
        }
        let fusion = if operands.has(OpcodeTrait::MixUnfused) { Fusion::Mad } else { Fusion::Fma };
        let fold =
            |denormals| is_fpext_foldable(Some(operands.target.processor()), fusion, from, Precision::F32, denormals);
        Some(Self { sources, denormals_off: fold(false), denormals_on: fold(true) })
    }
}
