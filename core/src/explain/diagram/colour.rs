//! Gives an operand and its bits the same colour.

use crate::explain::{Field, FieldRole, Token};
use alloc::vec::Vec;

/// How many colours operands take before they repeat.
pub const OPERAND_COLOURS: u8 = 7;

/// What a field is drawn in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Colour {
    /// The bits that select the format.
    Encoding,
    /// The opcode, and the mnemonic.
    Opcode,
    /// One operand. The number is below [`OPERAND_COLOURS`].
    Operand(u8),
    /// A field that several operands share, or a modifier that the text leaves out.
    Neutral,
    /// Bits that nothing uses.
    Unused,
    /// Bits that nothing uses, yet are set.
    Stray,
}

impl Colour {
    /// A word for a style sheet, such as `opcode` or `operand2`.
    pub fn name(self) -> &'static str {
        const OPERANDS: [&str; OPERAND_COLOURS as usize] =
            ["operand0", "operand1", "operand2", "operand3", "operand4", "operand5", "operand6"];
        match self {
            Self::Encoding => "encoding",
            Self::Opcode => "opcode",
            Self::Operand(index) => OPERANDS[usize::from(index % OPERAND_COLOURS)],
            Self::Neutral => "neutral",
            Self::Unused => "unused",
            Self::Stray => "stray",
        }
    }
}

/// The colours of one instruction. They go in the order of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette(Vec<u8>);

impl Palette {
    /// The colours for an instruction with this text.
    pub fn new(tokens: &[Token]) -> Self {
        let mut operands = Vec::new();
        for operand in tokens.iter().filter_map(|token| token.operand) {
            if !operands.contains(&operand) {
                operands.push(operand);
            }
        }
        Self(operands)
    }

    /// The colour of an operand's text.
    pub fn operand(&self, operand: u8) -> Colour {
        let rank = self.0.iter().position(|&other| other == operand);
        rank.map_or(Colour::Neutral, |rank| Colour::Operand(rank as u8 % OPERAND_COLOURS))
    }

    /// The colour of a piece of the text. Punctuation has none.
    pub fn token(&self, token: &Token) -> Option<Colour> {
        if token.mnemonic { Some(Colour::Opcode) } else { token.operand.map(|operand| self.operand(operand)) }
    }

    /// The colour of a field's bits.
    pub fn field(&self, field: &Field) -> Colour {
        match (field.role, field.operands.as_slice()) {
            (FieldRole::Encoding, _) => Colour::Encoding,
            (FieldRole::Opcode, _) => Colour::Opcode,
            (FieldRole::Unused, _) => Colour::Unused,
            (FieldRole::Stray, _) => Colour::Stray,
            (FieldRole::Operand, [only]) => self.operand(*only),
            // Operands that share a literal hold the same value, so the first stands for all.
            (FieldRole::Operand, [first, ..]) if field.width() == 32 => self.operand(*first),
            (FieldRole::Operand, _) => field.colour.map_or(Colour::Neutral, Colour::Operand),
        }
    }
}

/// The colours of a format's fields. It has no text to follow, so its wide fields take the operands' colours in turn.
pub fn format_colours(fields: &[Field]) -> Vec<Colour> {
    let mut colours = Vec::new();
    let mut operands = (0..OPERAND_COLOURS).cycle();
    for field in fields {
        colours.push(match field.role {
            FieldRole::Operand if field.hi - field.lo >= 4 => Colour::Operand(operands.next().unwrap_or(0)),
            _ => Palette(Vec::new()).field(field),
        });
    }
    colours
}
