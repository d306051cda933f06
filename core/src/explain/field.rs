//! Named runs of bits.

use crate::isa::{FieldName, Processor, ValueList};
use crate::operand::{Meaning, ValueStatus};
use alloc::{format, string::String, string::ToString, vec::Vec};

/// A named run of at most 32 bits.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Field {
    /// AMD's name, in upper case.
    pub name: &'static str,
    /// The highest bit, counted from bit 0 of the first dword.
    pub hi: u32,
    /// The lowest bit.
    pub lo: u32,
    /// The bits, as a number.
    pub value: u32,
    /// What that number means here, in a word or two.
    pub meaning: String,
    /// The same at more length. It may be empty.
    pub detail: String,
    /// What the field is for.
    pub role: FieldRole,
    /// The operands that have bits in it. `NEG` has one for each source.
    pub operands: Vec<u8>,
    /// The parts of a packed immediate, such as the counters of `s_waitcnt`. Bits count as for `hi`.
    pub parts: Vec<Field>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) status: ValueStatus,
    /// Where the names of its values are, in a descriptor or a hardware register.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) names: Option<(ValueList, Processor)>,
    /// The operand whose colour it takes, where there is no text to follow.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) colour: Option<u8>,
}

/// What a [`Field`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum FieldRole {
    /// It selects the format.
    Encoding,
    /// It selects the instruction.
    Opcode,
    /// It holds an operand or a modifier.
    Operand,
    /// The instruction does not use it, and it has the value that an assembler gives it.
    Unused,
    /// It has bits that the instruction's text does not give back.
    Stray,
}

impl Field {
    /// An operand's field of `width` bits, whose meaning so far is its number. Higher bits of `value` are dropped.
    pub(crate) fn new(name: &'static str, lo: u32, width: u32, value: u32) -> Self {
        let value = value & u32::MAX >> (32 - width);
        Self {
            name,
            hi: lo + width - 1,
            lo,
            value,
            meaning: value.to_string(),
            detail: String::new(),
            role: FieldRole::Operand,
            operands: Vec::new(),
            parts: Vec::new(),
            status: ValueStatus::Defined,
            names: None,
            colour: None,
        }
    }

    /// How many bits it has.
    pub fn width(&self) -> u32 {
        self.hi - self.lo + 1
    }

    /// Its place as a manual writes it: `31:26`, or `15` for one bit.
    pub fn bits(&self) -> String {
        bit_range(self.hi, self.lo)
    }

    /// An empty `meaning` keeps the one that it has.
    pub(super) fn set_meaning(&mut self, meaning: &str, detail: &str) {
        if !meaning.is_empty() {
            self.meaning = meaning.into();
            self.status = ValueStatus::Defined;
        }
        self.detail = detail.into();
    }

    /// Takes what an operand says of these bits.
    pub(super) fn set_from(&mut self, meaning: &Meaning) {
        self.set_meaning(&meaning.short, &meaning.detail);
        self.status = meaning.status;
    }

    /// Adds the part of `width` bits from its own bit `from`. One with no name is reserved.
    pub(super) fn add_part(&mut self, name: Option<&'static str>, from: u32, width: u32, meaning: &Meaning) {
        let mut part = Self::new(name.unwrap_or(FieldName::Reserved.text()), self.lo + from, width, self.value >> from);
        part.set_from(meaning);
        part.operands.clone_from(&self.operands);
        if name.is_none() {
            part.role = if part.value == 0 { FieldRole::Unused } else { FieldRole::Stray };
        }
        self.parts.push(part);
    }
}

pub(super) fn bit_range(hi: u32, lo: u32) -> String {
    if hi == lo { lo.to_string() } else { format!("{hi}:{lo}") }
}
