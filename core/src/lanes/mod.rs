//! Which lane reads which, which bytes an operand takes, and where a matrix element lives.
//!
//! [`Permutation`], [`Selection`] and [`Multiplication`] each read one instruction, and then answer questions about
//! it without allocating. [`find`] goes the other way, from a pattern of lanes to instructions.
//!
//! ```
//! use wavebits_core::lanes::{Permutation, Source};
//! use wavebits_core::{Instruction, Target};
//!
//! let shift = Instruction::decode(Target::new("gfx900", "")?, &[0xfa, 0x02, 0x00, 0x7e, 0x01, 0x11, 0x01, 0xff]);
//! assert_eq!(shift.to_string(), "v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bank_mask:0xf");
//! let permutation = Permutation::of(&shift).unwrap();
//! assert_eq!(permutation.source(5, u64::MAX, &|_, _| 0), Source::Lane(4));
//! assert_eq!(permutation.source(16, u64::MAX, &|_, _| 0), Source::Kept);
//! # Ok::<(), wavebits_core::TargetError>(())
//! ```

mod arrangement;
mod layout;
mod multiplication;
mod pattern;
mod permutation;
mod search;
mod selection;

pub use crate::isa::Element;
pub use layout::{Layout, Matrix, Place, Position};
pub use multiplication::Multiplication;
pub(crate) use multiplication::broadcast_blocks;
pub use permutation::{Permutation, Selectors, Source};
pub use search::{PatternError, Recipe, find};
pub use selection::{Byte, Operation, Part, Rest, Selection};

pub(crate) use layout::{Axis, Bit};

use crate::isa::Target;

/// How many lanes a wave has.
pub fn wave_size(target: Target) -> u32 {
    if target.is_wave64() { 64 } else { 32 }
}
