//! The directives that list data.

use super::Reader;
use super::directives::lower_case;
use super::statement::Statement;
use crate::asm::leb128;
use crate::asm::limits::{Limit, abbreviated};
use crate::asm::state::{FixupKind, Pattern, PieceKind, Rule};
use crate::syntax::{
    Cursor, Diagnostic, DiagnosticKind, Evaluator, Number, Result, Value, lexical, single, split_radix,
};
use alloc::{format, vec, vec::Vec};

#[derive(Clone, Copy)]
pub(crate) enum Element {
    /// Of this many bytes.
    Integer(u8),
    Octa,
    Single,
    Double,
    /// With a zero after each, or without.
    String(bool),
}

impl Reader<'_> {
    /// Reads a list of elements into one piece, or into none if one is wrong.
    pub(super) fn data(&mut self, statement: &mut Statement<'_>, element: Element) -> Result<()> {
        let start = self.state.raw.len();
        let fixups = self.state.fixups.len();
        let mut read = || {
            while !statement.cursor.at_end() {
                self.element(statement, element, self.state.raw.len() - start)?;
                self.check(Limit::Output, self.state.raw.len(), statement)?;
                let is_joined = matches!(element, Element::String(false)) && statement.cursor.peek() == b'"';
                if !is_joined && !statement.cursor.eat(b',') {
                    break;
                }
            }
            statement.end()?;
            self.check_zeros(statement, &self.state.raw[start..])
        };
        let result = read();
        if result.is_ok() {
            self.add_piece(statement, PieceKind::Data, self.state.raw.len() - start);
        } else {
            self.state.raw.truncate(start);
            self.state.fixups.truncate(fixups);
        }
        result
    }

    fn element(&mut self, statement: &mut Statement<'_>, element: Element, offset: usize) -> Result<()> {
        let cursor = &mut statement.cursor;
        match element {
            Element::Integer(size) => {
                let start = cursor.position();
                let value = self.scope().expression(cursor)?;
                let span = cursor.since(start);
                let bits = 8 * u32::from(size);
                let value = match value {
                    Value::Known(value) if (-1 << (bits - 1)..1 << bits).contains(&i128::from(value)) => value,
                    Value::Known(_) => {
                        let message = format!("`{}` does not fit in {bits} bits", cursor.slice(&span));
                        return Err(Diagnostic::error(DiagnosticKind::OutOfRange, span, message));
                    }
                    Value::Deferred(node) => {
                        self.add_fixup(statement, FixupKind::Data, offset, size, node, span);
                        0
                    }
                };
                self.state.raw.extend_from_slice(&value.to_le_bytes()[..size.into()]);
            }
            Element::Octa => self.state.raw.extend_from_slice(&octa(cursor)?.to_le_bytes()),
            Element::Single => self.state.raw.extend_from_slice(&single_bits(real(cursor, true)?).to_le_bytes()),
            Element::Double => self.state.raw.extend_from_slice(&real(cursor, false)?.to_le_bytes()),
            Element::String(is_terminated) => {
                self.state.raw.append(&mut string(cursor)?);
                self.state.raw.extend(is_terminated.then_some(0));
            }
        }
        Ok(())
    }

    pub(super) fn leb128(&mut self, statement: &mut Statement<'_>, is_signed: bool) -> Result<()> {
        let mut values = vec![self.scope().expression(&mut statement.cursor)?];
        while statement.cursor.eat(b',') {
            self.count_statement(statement)?;
            values.push(self.scope().expression(&mut statement.cursor)?);
        }
        statement.end()?;
        let mut start = self.state.raw.len();
        for value in values {
            match value {
                Value::Known(value) => {
                    leb128::write(value, is_signed, leb128::size(value, is_signed), &mut self.state.raw)
                }
                Value::Deferred(value) => {
                    self.charge_text(statement, statement.span().len())?;
                    self.add_piece(statement, PieceKind::Data, self.state.raw.len() - start);
                    start = self.state.raw.len();
                    self.add_relaxable(
                        statement,
                        PieceKind::LateData,
                        Rule::Leb128 { value, is_signed },
                        Pattern::byte(0),
                    );
                }
            }
        }
        self.add_piece(statement, PieceKind::Data, self.state.raw.len() - start);
        Ok(())
    }

    /// Checks that `bytes` would not be lost in the current section.
    pub(super) fn check_zeros(&self, statement: &Statement<'_>, bytes: &[u8]) -> Result<()> {
        if self.has_bytes() || bytes.iter().all(|&byte| byte == 0) {
            return Ok(());
        }
        let section = abbreviated(&self.state.sections[usize::from(self.section)].name);
        statement.error(DiagnosticKind::Syntax, format!("`{section}` can hold only zeros"))
    }

    pub(super) fn add_data(&mut self, statement: &Statement<'_>, bytes: &[u8]) -> Result<()> {
        self.check(Limit::Output, self.state.raw.len() + bytes.len(), statement)?;
        self.check_zeros(statement, bytes)?;
        self.state.raw.extend_from_slice(bytes);
        self.add_piece(statement, PieceKind::Data, bytes.len());
        Ok(())
    }
}

/// Reads a string of data. Decoding puts U+FFFD in place of bytes that are not UTF-8, and their values are lost.
fn string(cursor: &mut Cursor<'_>) -> Result<Vec<u8>> {
    let start = cursor.position();
    let bytes = lexical::string(cursor)?;
    let span = cursor.since(start);
    if cursor.slice(&span).contains(char::REPLACEMENT_CHARACTER) {
        let message = "this string has bytes that are not UTF-8: write them as escapes, such as `\\xe9`";
        return Err(Diagnostic::error(DiagnosticKind::Syntax, span, message));
    }
    Ok(bytes)
}

fn octa(cursor: &mut Cursor<'_>) -> Result<u128> {
    let word = &cursor.rest()[..cursor.word_length()];
    let (digits, radix) = split_radix(word);
    let value = u128::from_str_radix(digits, radix).map_err(|_| cursor.expected("an integer of up to 128 bits"))?;
    cursor.advance(word.len());
    Ok(value)
}

/// Reads a real number, in which a leading zero does not mean octal.
fn real(cursor: &mut Cursor<'_>, is_single: bool) -> Result<f64> {
    let is_negative = !cursor.eat(b'+') && cursor.eat(b'-');
    let start = cursor.position();
    let value = if cursor.at_number() {
        let number = cursor.number()?;
        let text = cursor.slice(&cursor.since(start));
        let value = match number {
            Number::Integer(value) => text.parse().unwrap_or(value as f64),
            Number::Float(value) => value,
        };
        if is_single { single(text).map_or(value, f64::from) } else { value }
    } else {
        let value = match &*lower_case(cursor.peek_name()) {
            "nan" => f64::from_bits(u64::MAX >> 1),
            "inf" | "infinity" => f64::INFINITY,
            _ => return Err(cursor.expected("a number")),
        };
        cursor.name();
        value
    };
    Ok(if is_negative { -value } else { value })
}

/// A cast may change the bits of a NaN, which LLVM fills with ones.
fn single_bits(value: f64) -> u32 {
    if value.is_nan() { (value.to_bits() >> 32) as u32 } else { (value as f32).to_bits() }
}
