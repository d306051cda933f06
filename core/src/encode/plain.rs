//! Evaluates the numbers that the printer writes, so that its text can be assembled without a program around it.

use crate::diagnostic::Result;
use crate::syntax::{Cursor, Evaluator, Number, Value};

pub(crate) struct Plain;

impl Evaluator for Plain {
    fn expression(&mut self, cursor: &mut Cursor<'_>) -> Result<Value> {
        self.primary(cursor)
    }

    fn primary(&mut self, cursor: &mut Cursor<'_>) -> Result<Value> {
        let (before, sign) = (*cursor, if cursor.eat(b'-') { -1 } else { 1 });
        match cursor.at_number().then(|| cursor.number()).transpose()? {
            Some(Number::Integer(value)) => Ok(Value::Known((value as i64).wrapping_mul(sign))),
            _ => Err(before.expected("an integer")),
        }
    }
}
