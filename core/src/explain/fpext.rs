//! Whether LLVM folds an extension to f32 into a mixed-precision multiply-add.

use crate::isa::{HAS_FMA_MIX_BF16_INSTS, HAS_FMA_MIX_INSTS, HAS_MAD_MIX_INSTS, Opcode, OpcodeTrait, Processor};
use alloc::{format, string::String};

/// An answer of [`is_fpext_foldable`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Fold {
    /// Whether the extension folds.
    pub holds: bool,
    /// Why, or why not.
    pub reason: String,
}

/// A way to multiply and add in one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fusion {
    /// LLVM's `FMAD`, which rounds the product.
    Mad,
    /// LLVM's `FMA`, which rounds once.
    Fma,
}

/// The type of a float, or of the elements of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// IEEE half precision.
    F16,
    /// The high half of an f32.
    Bf16,
    /// Single precision.
    F32,
    /// Double precision.
    F64,
}

/// LLVM's `isFPExtFoldable`: whether `fpext(a * b) + c` may become one instruction that widens `a` and `b` for free.
///
/// A `processor` of `None` stands for R600. An extension that feeds an existing `fma` does not depend on this answer,
/// and folds in either denormal mode. A test compares the answers with what `llc` gives.
///
/// ```
/// use wavebits_core::Processor;
/// use wavebits_core::explain::{Fusion, Precision::*, is_fpext_foldable};
///
/// let gfx906 = Processor::from_name("gfx906");
/// assert!(is_fpext_foldable(gfx906, Fusion::Fma, F16, F32, false).holds);
/// assert!(!is_fpext_foldable(gfx906, Fusion::Fma, F16, F32, true).holds);
/// ```
pub fn is_fpext_foldable(
    processor: Option<Processor>,
    fusion: Fusion,
    from: Precision,
    to: Precision,
    f32_denormals: bool,
) -> Fold {
    let (set, name) = match fusion {
        Fusion::Mad => (HAS_MAD_MIX_INSTS, "v_mad_mix_f32"),
        Fusion::Fma if from == Precision::Bf16 => (HAS_FMA_MIX_BF16_INSTS, "v_fma_mix_f32_bf16"),
        Fusion::Fma => (HAS_FMA_MIX_INSTS, "v_fma_mix_f32"),
    };
    let is_narrow = from == Precision::F16 || from == Precision::Bf16 && fusion == Fusion::Fma;
    let reason = match processor {
        None => "R600 has no mixed-precision instructions.".into(),
        _ if !is_narrow || to != Precision::F32 => {
            "LLVM fuses only across an extension to f32 from f16 or, into an `fma`, from bf16.".into()
        }
        Some(processor) if !set.has(processor) => format!("{} has no `{name}`.", processor.name()),
        _ if f32_denormals && fusion == Fusion::Mad => {
            "With f32 denormals on, `fpext(a*b) + c` stays a multiply and an add.".into()
        }
        _ if f32_denormals => {
            "With f32 denormals on, `fpext(a*b) + c` stays a multiply and an add. An extension that feeds an existing `fma` still folds.".into()
        }
        Some(processor) => {
            let is_slow = Opcode::with_trait(OpcodeTrait::FmacF32, processor).is_none();
            let effect = match fusion {
                Fusion::Fma if is_slow => "could become one instruction. Yet without `v_fmac_f32`, LLVM prefers `mad`",
                _ => "becomes one instruction",
            };
            let reason = format!("{} has `{name}` and f32 denormals are off, so `fpext(a*b) + c` {effect}.", processor.name());
            return Fold { holds: true, reason };
        }
    };
    Fold { holds: false, reason }
}
