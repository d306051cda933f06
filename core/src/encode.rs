//! Turns one statement into one instruction.

use crate::diagnostic::{Diagnostic, DiagnosticKind, Result};
use crate::syntax::{Cursor, Evaluator};
use crate::{Instruction, Target};
use alloc::vec::Vec;
use core::ops::Range;

/// What the bytes of an instruction cannot say about the text that made them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Origin {
    /// Where the mnemonic stands in the source.
    pub mnemonic: Range<usize>,
    /// The operands and modifiers, in the order typed.
    pub operands: Vec<TypedOperand>,
}

/// An operand or a modifier as it was typed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TypedOperand {
    /// Which operand of the instruction this is: the number that [`Role`](crate::Role) and fields carry.
    pub operand: u8,
    /// Where it stands in the source.
    pub span: Range<usize>,
    /// Its value, if it is a number.
    pub value: Option<Typed>,
}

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

pub(crate) struct Encoded {
    pub instruction: Instruction,
    pub fixup: Option<Fixup>,
    pub warnings: Vec<Diagnostic>,
}

/// Encodes the instruction whose mnemonic is at `cursor`, and leaves the cursor at the end of the statement.
pub(crate) fn encode(
    _target: Target,
    cursor: &mut Cursor<'_>,
    _evaluator: &mut dyn Evaluator,
    _origin: Option<&mut Origin>,
) -> Result<Encoded> {
    Err(Diagnostic::error(DiagnosticKind::UnknownMnemonic, cursor.token_span(), "the opcode tables are empty"))
}

/// Whether any processor has this mnemonic, in any letter case and with or without a suffix such as `_e64`.
pub(crate) fn is_mnemonic(name: &str) -> bool {
    name.contains('_')
}
