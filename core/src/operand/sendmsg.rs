//! A message to the hardware around the shader: its id and, before gfx11, an operation and a stream.

use super::{Meaning, Parser, Step, Text};
use crate::isa::{self, GS_OPERATION_NAMES, MESSAGE_NAMES, Names, SYSTEM_OPERATION_NAMES, Target};
use crate::syntax::DiagnosticKind;
use alloc::format;

const GS: u32 = 2;
const GS_DONE: u32 = 3;
const SYSTEM: u32 = 15;

fn has_wide_ids(target: Target) -> bool {
    isa::HAS_GFX11_INSTS.has(target)
}

/// The id, the operation and the stream.
pub fn split(target: Target, value: u32) -> [u32; 3] {
    if has_wide_ids(target) { [value & 0xff, 0, 0] } else { [value & 15, value >> 4 & 7, value >> 8 & 3] }
}

fn join([id, operation, stream]: [u32; 3]) -> u32 {
    id | operation << 4 | stream << 8
}

/// The operations of a message, if it needs one.
pub fn operations(target: Target, id: u32) -> Option<&'static Names> {
    match id {
        SYSTEM => Some(&SYSTEM_OPERATION_NAMES),
        GS | GS_DONE if !has_wide_ids(target) => Some(&GS_OPERATION_NAMES),
        _ => None,
    }
}

fn has_stream(target: Target, [id, operation, _]: [u32; 3]) -> bool {
    id != SYSTEM && operations(target, id).is_some() && operation != 0
}

fn has_operation(target: Target, [id, operation, _]: [u32; 3]) -> bool {
    let is_it = |names: &Names| names.on(target).any(|name| u32::from(name.value) == operation);
    operations(target, id).is_some_and(is_it) && (id, operation) != (GS, 0)
}

pub fn parse(parser: &mut Parser) -> Step<u32> {
    let start = parser.cursor.position();
    let target = parser.target;
    if !parser.eat_call("sendmsg") {
        return parser.integer("the immediate", 0..=0xffff);
    }
    // As in LLVM, the operation and the stream are checked only if the message is given by name.
    let name = Some(parser.cursor.peek_name()).filter(|name| MESSAGE_NAMES.value(target, name).is_some());
    let id =
        parser.name_or_integer(&MESSAGE_NAMES, "MSG_", "message", 0..=if has_wide_ids(target) { 255 } else { 15 })?;
    let mut operation = None;
    let mut stream = None;
    if parser.cursor.eat(b',') {
        let names = operations(target, id).unwrap_or(&Names(&[]));
        operation = Some(parser.name_or_integer(names, "_OP_", "operation of this message", 0..=7)?);
        stream = parser.cursor.eat(b',').then(|| parser.integer("the stream", 0..=3)).transpose()?;
    }
    parser.cursor.expect(b')')?;
    let parts = [id, operation.unwrap_or(0), stream.unwrap_or(0)];
    let fault = match (name, operations(target, id).is_some(), operation) {
        (None, ..) => return Ok(join(parts)),
        (_, true, None) => "needs an operation",
        (_, false, Some(_)) => "takes no operation",
        (_, true, _) if !has_operation(target, parts) => "has no such operation",
        _ if stream.is_some() && !has_stream(target, parts) => "takes no stream with this operation",
        _ => return Ok(join(parts)),
    };
    parser.refuse(DiagnosticKind::Operands, parser.cursor.since(start), |_| {
        format!("{} {fault}", name.unwrap_or_default())
    })
}

pub fn print(out: &mut Text, target: Target, value: u32) {
    let parts @ [id, operation, stream] = split(target, value);
    if join(parts) != value {
        return out.decimal(value);
    }
    let names = operations(target, id);
    let is_whole = if names.is_some() { has_operation(target, parts) } else { operation == 0 };
    out.push("sendmsg(");
    match MESSAGE_NAMES.text(target, id).filter(|_| is_whole && (stream == 0 || has_stream(target, parts))) {
        Some(name) => {
            out.push(name);
            if let Some(name) = names.and_then(|names| names.text(target, operation)) {
                out.push(", ");
                out.push(name);
            }
            if has_stream(target, parts) {
                out.push(", ");
                out.decimal(stream);
            }
        }
        None => {
            for (index, part) in parts.into_iter().enumerate() {
                out.push(if index == 0 { "" } else { ", " });
                out.decimal(part);
            }
        }
    }
    out.byte(b')');
}

/// The parts are those of LLVM's SIDefines.h.
pub fn explain(target: Target, value: u32, text: &str) -> Meaning {
    let [id, operation, _] = split(target, value);
    let mut meaning = Meaning::new(text, "a message to the hardware around the shader");
    let message = Meaning::named_or(MESSAGE_NAMES.text(target, id), "unnamed", "which message");
    meaning.add_part("MSG", if has_wide_ids(target) { 0xff } else { 15 }, message);
    if !has_wide_ids(target) {
        let name = operations(target, id).and_then(|names| names.text(target, operation));
        meaning.add("OP", 7 << 4, name.unwrap_or(""), "the operation, for a geometry or system message");
        meaning.add("STREAM", 3 << 8, "", "the output stream, for a geometry message");
    }
    meaning
}
