//! What can be pointed at in an instruction, and what lights up with it.

use wavebits_core::explain::{Field, FieldRole};

/// A part of the instruction that the inspector shows. Elements name theirs in `data-link`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Mnemonic,
    Operand(u8),
    /// An index among the fields.
    Field(usize),
    /// A hex digit, counted from the low end of the first dword.
    Digit(u32),
}

impl Part {
    pub fn number(self) -> u32 {
        match self {
            Self::Mnemonic => 0,
            Self::Operand(operand) => u32::from(operand) << 2 | 1,
            Self::Field(index) => (index as u32) << 2 | 2,
            Self::Digit(digit) => digit << 2 | 3,
        }
    }

    pub fn from_number(number: u32) -> Self {
        match number & 3 {
            0 => Self::Mnemonic,
            1 => Self::Operand((number >> 2) as u8),
            2 => Self::Field((number >> 2) as usize),
            _ => Self::Digit(number >> 2),
        }
    }

    pub fn attribute(self) -> String {
        self.number().to_string()
    }

    /// Whether it has bits in `field`, the one at `index`.
    pub fn touches(self, index: usize, field: &Field) -> bool {
        match self {
            Self::Mnemonic => field.role == FieldRole::Opcode,
            Self::Operand(operand) => field.operands.contains(&operand),
            Self::Field(other) => other == index,
            Self::Digit(digit) => (field.lo / 4..=field.hi / 4).contains(&digit),
        }
    }

    /// Whether it lights up while `pointed` is pointed at.
    pub fn is_lit(self, pointed: Option<Self>, fields: &[Field]) -> bool {
        match (self, pointed) {
            (_, None) => false,
            // Operands share fields such as NEG, and digits share fields too, yet one does not light another.
            (Self::Operand(_), Some(Self::Operand(_))) | (Self::Digit(_), Some(Self::Digit(_))) => {
                pointed == Some(self)
            }
            (_, Some(pointed)) => {
                fields.iter().enumerate().any(|(i, field)| pointed.touches(i, field) && self.touches(i, field))
            }
        }
    }
}
