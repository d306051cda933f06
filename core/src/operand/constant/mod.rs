//! Constants: the few that have an operand code of their own, and the literals that follow an instruction.

mod fit;
mod inline;
mod literal;
mod read;
mod spell;

pub use fit::{LitModifier, trailing};
pub use inline::{FIRST_FLOAT, FLOATS, inline_bits, inline_code};
pub use literal::Literal;
pub use read::{parse, parse_mandatory};
pub use spell::{check, is_forced, mandatory_round_trips, print, print_mandatory, unforced_text};

use super::Operands;
use super::register::CODE;
use crate::isa::{self, Kind, Slot, Target};

pub const LITERAL: u32 = 255;
pub const LITERAL64: u32 = 254;

/// Whether the operand is the literal that follows the instruction.
#[inline]
pub fn reads_literal(operands: &Operands, slot: &Slot, value: u32) -> bool {
    let is_called = value & CODE == LITERAL || value & CODE == LITERAL64 && has_literal64(operands.target);
    slot.kind == Kind::Constant || slot.kind == Kind::Register && is_called
}

pub fn has_literal64(target: Target) -> bool {
    isa::HAS_64_BIT_LITERALS.has(target)
}
