//! The one literal of an instruction, and when two operands can share it.

use super::fit::Fitted;
use super::has_literal64;
use super::inline::layout;
use crate::isa::{Form, FormatTrait, Kind, Slot, Target, Type};
use crate::operand::Typed;

/// What an operand needs after the instruction.
#[derive(Clone, Copy)]
pub struct Literal {
    pub bits: u64,
    pub size: u8,
    /// What LLVM compares, which keeps the sign of an integer. Nothing equals a value that is not known yet.
    identity: Option<u64>,
    is_16_bit: bool,
    is_mandatory: bool,
}

impl Literal {
    /// The literal of `slot` for `typed`, unless that is inline.
    pub(super) fn new(target: Target, form: &Form, slot: &Slot, typed: Option<Typed>, fitted: Fitted) -> Option<Self> {
        let has_mandatory = || form.iter().any(|slot| slot.kind == Kind::Constant);
        let (bits, size) = match fitted {
            Fitted::Inline(_) => return None,
            // An f64 has all 8 bytes of a mandatory constant.
            Fitted::Literal(high) if slot.constant == Type::F64 && has_mandatory() => (u64::from(high) << 32, 8),
            Fitted::Literal(bits) => (bits.into(), 4),
            Fitted::Literal64(bits) => (bits, 8),
        };
        let width = layout(slot.constant).0;
        let is_cut = width == 64 && !(slot.constant == Type::I64 && has_literal64(target));
        let compares_dwords = || form.format().has(FormatTrait::ScalarAlu) && !has_mandatory();
        let identity = match typed {
            Some(Typed::Integer(value @ ..0)) if (!is_cut || value >= -16) && !compares_dwords() => value as u64,
            _ => bits,
        };
        let is_16_bit = width == 16;
        let is_mandatory = slot.kind == Kind::Constant;
        Some(Self { bits, size, identity: Some(identity), is_16_bit, is_mandatory })
    }

    /// A dword that is taken as it is.
    pub fn plain(bits: u32) -> Self {
        Self { bits: bits.into(), identity: Some(bits.into()), ..Self::deferred(4) }
    }

    pub fn deferred(size: u8) -> Self {
        Self { bits: 0, size, identity: None, is_16_bit: false, is_mandatory: false }
    }

    /// The literal that serves both this operand and a `later` one, if there is one.
    pub fn shared_with(self, later: Self) -> Option<Self> {
        let is_same = self.identity.is_some() && (self.identity, self.size) == (later.identity, later.size);
        let shared = if later.is_mandatory { later } else { self };
        (is_same && (shared.bits == later.bits || later.is_16_bit)).then_some(shared)
    }

    /// Whether `other` has the same bits, even if LLVM takes it for another literal, as with `-17` and `0xffffffef`.
    pub fn has_bits_of(self, other: Self) -> bool {
        self.identity.and(other.identity).is_some() && (self.bits, self.size) == (other.bits, other.size)
    }
}
