//! The target of a branch: a label, or a distance in dwords from the next instruction.

use super::{Meaning, Parser, Step, Typed, register};
use crate::syntax::{DiagnosticKind, Value};
use alloc::format;

const RULE: &str = "a branch takes a number, an expression or a label";

pub fn parse(parser: &mut Parser) -> Step<u32> {
    let start = parser.cursor.position();
    let mut ahead = parser.cursor;
    ahead.eat(b'-');
    let name = ahead.peek_name();
    let is_call = matches!(name, "abs" | "neg" | "sext" | "lit" | "lit64")
        && ahead.rest().split_once('(').is_some_and(|(before, _)| before.trim() == name);
    let is_keyed = { ahead }.eat_name_and(name, b':');
    if register::is_at(ahead) || ahead.peek() == b'|' || is_call || is_keyed {
        let what = if register::is_at(ahead) {
            "a register: `s_setpc_b64` jumps to an address in registers"
        } else {
            "a modifier"
        };
        return parser.refuse(DiagnosticKind::Operands, ahead.token_span(), |_| format!("{RULE}, and not {what}"));
    }
    let value = parser.expression(false)?;
    let span = parser.cursor.since(start);
    match value {
        Value::Deferred(handle) => {
            parser.typed = Some(Typed::Deferred);
            parser.defer_branch(handle, span);
            Ok(0)
        }
        Value::Known(offset @ -0x8000..=0xffff) => {
            parser.typed = Some(Typed::Integer(offset));
            Ok(offset as u32 & 0xffff)
        }
        Value::Known(offset) => parser.refuse(DiagnosticKind::OutOfRange, span, |_| {
            format!("{offset} is out of range: a branch reaches from -32768 to 32767 dwords")
        }),
    }
}

pub fn explain(value: u32) -> Meaning {
    Meaning::new(&format!("{:+} dwords", value as i16), "the signed distance from the next instruction")
}
