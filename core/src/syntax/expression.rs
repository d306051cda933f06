//! The grammar of expressions. Constants are folded as they are read, and only the rest becomes a tree.

use super::{Binary, Cursor, Diagnostic, DiagnosticKind, Function, Number, Result, Unary, Value, lexical};
use crate::isa::{RelocationKind, Target};
use alloc::{boxed::Box, format, vec::Vec};
use core::ops::Range;

/// How deep groups and unary operators may nest. It keeps the parser well within WebAssembly's stack.
const MAX_DEPTH: usize = 256;

/// A part of an expression that had no value when it was read. Its operands are the handles of other nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Node {
    Constant(i64),
    /// The symbol `.`.
    Here,
    /// One of the values that a symbol takes in turn, counted from 0.
    Symbol {
        symbol: u32,
        version: u32,
    },
    /// A symbol that the table has not met yet, by the place of its name in the text.
    NewSymbol {
        start: u32,
        end: u32,
    },
    /// An operand with a specifier such as `@rel32@lo`, which the linker fills in.
    Relocation(RelocationKind, u32),
    Unary(Unary, u32),
    Binary(Binary, u32, u32),
    /// A function and its last [`Argument`](Self::Argument).
    Call(Function, u32),
    /// A value, and the argument before it.
    Argument(u32, Option<u32>),
}

/// Which definition of a name is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reference {
    /// The latest or, if there is none yet, the first.
    Plain,
    /// The latest, as in `1b`.
    Backward,
    /// The next, as in `1f`.
    Forward,
}

/// Gives names their values, and keeps the nodes.
pub(crate) trait Names {
    fn symbol(&mut self, name: &str, span: Range<usize>, reference: Reference) -> Result<Value>;
    fn node(&mut self, node: Node, cursor: &Cursor<'_>) -> Result<u32>;
    fn target(&self) -> Option<Target>;
}

#[inline]
pub(crate) fn expression(names: &mut impl Names, cursor: &mut Cursor<'_>) -> Result<Value> {
    let left = primary(names, cursor)?;
    if operator(cursor).is_none() { Ok(left) } else { operations(names, cursor, left, 0, 0) }
}

#[inline]
pub(crate) fn primary(names: &mut impl Names, cursor: &mut Cursor<'_>) -> Result<Value> {
    cursor.small_integer().map_or_else(|| operand(names, cursor, 0), |value| Ok(Value::Known(value as i64)))
}

#[inline]
fn operator(cursor: &Cursor<'_>) -> Option<(Binary, usize)> {
    Binary::spelled(cursor.peek(), cursor.peek_at(1))
}

fn nested(names: &mut impl Names, cursor: &mut Cursor<'_>, depth: usize) -> Result<Value> {
    let left = operand(names, cursor, depth + 1)?;
    operations(names, cursor, left, 0, depth + 1)
}

/// Applies to `left` the operators that follow, while they bind tighter than `floor`.
fn operations(names: &mut impl Names, cursor: &mut Cursor<'_>, left: Value, floor: u8, depth: usize) -> Result<Value> {
    let mut left = left;
    while let Some((operator, length)) = operator(cursor).filter(|(operator, _)| operator.precedence() > floor) {
        let start = cursor.position();
        cursor.advance(length);
        let right = operand(names, cursor, depth)?;
        let is_last = self::operator(cursor).is_none();
        let right = if is_last { right } else { operations(names, cursor, right, operator.precedence(), depth + 1)? };
        left = if let (Value::Known(left), Value::Known(right)) = (left, right) {
            Value::Known(operator.apply(left, right).ok_or_else(|| division_by_zero(cursor.since(start)))?)
        } else {
            let node = Node::Binary(operator, handle(names, cursor, left)?, handle(names, cursor, right)?);
            Value::Deferred(names.node(node, cursor)?)
        };
    }
    Ok(left)
}

fn operand(names: &mut impl Names, cursor: &mut Cursor<'_>, depth: usize) -> Result<Value> {
    if depth > MAX_DEPTH {
        let message = format!("the expression passes the limit of {MAX_DEPTH} levels of nesting");
        return Err(Diagnostic::error(DiagnosticKind::Limit, cursor.token_span(), message));
    }
    let value = match cursor.peek() {
        open @ (b'(' | b'[') => {
            cursor.advance(1);
            let value = nested(names, cursor, depth)?;
            cursor.expect(if open == b'(' { b')' } else { b']' })?;
            value
        }
        sign @ (b'+' | b'-' | b'~' | b'!') => {
            cursor.advance(1);
            let value = operand(names, cursor, depth + 1)?;
            let operator = match sign {
                b'+' => return Ok(value),
                b'-' => Unary::Negate,
                b'~' => Unary::Complement,
                _ => Unary::Not,
            };
            match value {
                Value::Known(value) => Value::Known(operator.apply(value)),
                Value::Deferred(node) => Value::Deferred(names.node(Node::Unary(operator, node), cursor)?),
            }
        }
        b'\'' => Value::Known(lexical::character(cursor)?.into()),
        _ if cursor.at_number() => number(names, cursor)?,
        _ => named(names, cursor, depth)?,
    };
    if cursor.peek() == b'@' { relocation(names, cursor, value) } else { Ok(value) }
}

fn number(names: &mut impl Names, cursor: &mut Cursor<'_>) -> Result<Value> {
    if let Some(value) = cursor.small_integer() {
        return Ok(Value::Known(value as i64));
    }
    let start = cursor.position();
    let length = cursor.word_length();
    let label = start..start + length - 1;
    let reference = match cursor.peek_at(length - 1) {
        b'b' => Reference::Backward,
        b'f' => Reference::Forward,
        _ => Reference::Plain,
    };
    if reference != Reference::Plain && cursor.slice(&label).bytes().all(|byte| byte.is_ascii_digit()) {
        cursor.advance(length);
        return names.symbol(cursor.slice(&label), label, reference);
    }
    Ok(Value::Known(match cursor.number()? {
        Number::Integer(value) => value as i64,
        Number::Float(value) => value.to_bits() as i64,
    }))
}

fn named(names: &mut impl Names, cursor: &mut Cursor<'_>, depth: usize) -> Result<Value> {
    let span = lexical::symbol_name(cursor).ok_or_else(|| cursor.expected("an expression"))?;
    let name = cursor.slice(&span);
    if name == "." {
        return names.node(Node::Here, cursor).map(Value::Deferred);
    }
    let Some((function, arity)) = (cursor.peek() == b'(').then(|| Function::named(name)).flatten() else {
        return names.symbol(name, span, Reference::Plain);
    };
    let mut arguments = Vec::new();
    while cursor.eat(if arguments.is_empty() { b'(' } else { b',' }) {
        arguments.push(nested(names, cursor, depth)?);
    }
    cursor.expect(b')')?;
    if let Some(arity) = arity.filter(|&arity| arity != arguments.len()) {
        let message = format!("`{name}` takes {arity} arguments, not {}", arguments.len());
        return Err(Diagnostic::error(DiagnosticKind::Syntax, cursor.since(span.start), message));
    }
    if let Some(values) = arguments.iter().map(|argument| argument.known()).collect::<Option<Vec<_>>>() {
        let value = function.apply(&values, names.target());
        return value.map(Value::Known).ok_or_else(|| division_by_zero(cursor.since(span.start)));
    }
    let mut last = None;
    for argument in arguments {
        let argument = handle(names, cursor, argument)?;
        last = Some(names.node(Node::Argument(argument, last), cursor)?);
    }
    names.node(Node::Call(function, last.unwrap_or_default()), cursor).map(Value::Deferred)
}

#[cold]
fn relocation(names: &mut impl Names, cursor: &mut Cursor<'_>, value: Value) -> Result<Value> {
    let start = cursor.position();
    while cursor.eat(b'@') {
        cursor.name();
    }
    let span = cursor.since(start);
    let typed = cursor.slice(&span);
    let Some(kind) = RelocationKind::from_specifier(&typed[1..]) else {
        let error = Diagnostic::error(DiagnosticKind::UnknownName, span, format!("unknown relocation `{typed}`"));
        return Err(error.with_help(format!("the relocations are @{}", RelocationKind::specifiers().join(", @"))));
    };
    let Value::Deferred(node) = value else {
        let message = format!("`{typed}` needs a label or an external symbol, not a constant");
        return Err(Diagnostic::error(DiagnosticKind::Symbol, span, message));
    };
    names.node(Node::Relocation(kind, node), cursor).map(Value::Deferred)
}

/// The node that stands for `value`.
pub(crate) fn handle(names: &mut impl Names, cursor: &Cursor<'_>, value: Value) -> Result<u32> {
    match value {
        Value::Known(value) => names.node(Node::Constant(value), cursor),
        Value::Deferred(node) => Ok(node),
    }
}

fn division_by_zero(span: Range<usize>) -> Box<Diagnostic> {
    Diagnostic::error(DiagnosticKind::OutOfRange, span, "division by zero")
}
