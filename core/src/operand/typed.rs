//! What the text says of an operand that its bits do not.

use core::ops::Range;

/// A number before it was fitted to its operand.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Typed {
    /// An integer, or a constant expression.
    Integer(i64),
    /// A floating-point number.
    Float(f64),
    /// An expression that had no value when it was read.
    Deferred,
}

/// Bits of an instruction that wait for the value of an expression. They are zero until then.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fixup {
    pub kind: FixupKind,
    /// The first byte to patch, counted from the start of the instruction.
    pub offset: u8,
    /// The handle from [`Value::Deferred`](crate::syntax::Value).
    pub expression: u32,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FixupKind {
    /// The expression is an address. Sixteen bits take `(address - instruction - 4) / 4`.
    Branch,
    Literal32,
    Literal64,
}

impl FixupKind {
    /// How many bytes wait.
    pub fn size(self) -> u8 {
        match self {
            Self::Branch => 2,
            Self::Literal32 => 4,
            Self::Literal64 => 8,
        }
    }
}
