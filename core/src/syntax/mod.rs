//! The parts of the assembly language that know no instruction: characters, numbers and expressions.

mod cursor;
mod diagnostic;
pub(crate) mod expression;
mod function;
pub(crate) mod lexical;
mod lines;
mod number;
mod operator;

pub(crate) use cursor::{Cursor, is_in_name};
pub(crate) use function::{Function, extra_sgprs, waves_by_sgprs};
pub(crate) use lines::Lines;
pub(crate) use number::{Number, single, split_radix};
pub(crate) use operator::{Binary, Unary};

pub(crate) use diagnostic::Result;
pub use diagnostic::{Diagnostic, DiagnosticKind, Fix, Frame, Level};

/// The value of an expression at the moment it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Known(i64),
    /// Needs the layout or a later definition. The number is the evaluator's handle for the expression.
    Deferred(u32),
}

impl Value {
    pub fn known(self) -> Option<i64> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }
}

/// Reads expressions on behalf of the instruction parser, which knows nothing of symbols.
pub(crate) trait Evaluator {
    /// Reads a whole expression.
    fn expression(&mut self, cursor: &mut Cursor<'_>) -> Result<Value>;

    /// Reads a number, a symbol, a unary operation or a group. Inside `|x|`, a `|` closes and is no operator.
    fn primary(&mut self, cursor: &mut Cursor<'_>) -> Result<Value>;

    /// Reads an expression whose value is needed now.
    fn constant(&mut self, cursor: &mut Cursor<'_>) -> Result<i64> {
        let start = cursor.position();
        match self.expression(cursor)? {
            Value::Known(value) => Ok(value),
            Value::Deferred(_) => {
                let span = cursor.since(start);
                let message = alloc::format!("`{}` must be a constant here, but has no value yet", cursor.slice(&span));
                Err(Diagnostic::error(DiagnosticKind::Symbol, span, message))
            }
        }
    }
}
