//! Evaluates the numbers that the printer writes, so that its text can be assembled without a program around it.

use crate::operand::version;
use crate::syntax::{Cursor, Evaluator, Number, Result, Value};

pub(crate) struct Printed;

fn number(cursor: &mut Cursor<'_>) -> Result<i64> {
    if let Some(value) = version::symbol(cursor.peek_name()) {
        cursor.name();
        return Ok(value);
    }
    let before = *cursor;
    let sign = if cursor.eat(b'-') { -1 } else { 1 };
    match cursor.at_number().then(|| cursor.number()).transpose()? {
        Some(Number::Integer(value)) => Ok((value as i64).wrapping_mul(sign)),
        _ => Err(before.expected("an integer")),
    }
}

impl Evaluator for Printed {
    /// The only expression that is ever printed is the operand of `s_version`: `(A|B)|C`.
    fn expression(&mut self, cursor: &mut Cursor<'_>) -> Result<Value> {
        let mut depth = 0;
        while cursor.eat(b'(') {
            depth += 1;
        }
        let mut value = number(cursor)?;
        while cursor.peek() == b'|' && cursor.rest().starts_with("|UC_") {
            cursor.advance(1);
            value |= number(cursor)?;
            depth -= i32::from(depth > 0 && cursor.eat(b')'));
        }
        Ok(Value::Known(value))
    }

    fn primary(&mut self, cursor: &mut Cursor<'_>) -> Result<Value> {
        number(cursor).map(Value::Known)
    }
}
