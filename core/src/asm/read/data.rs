//! The directives that give data, space and alignment.

use super::Reader;
use super::directives::lower_case;
use super::statement::Statement;
use crate::asm::leb128;
use crate::asm::limits::{Limit, abbreviated};
use crate::asm::state::{FixupKind, Pattern, PieceKind, Rule};
use crate::syntax::{
    Cursor, Diagnostic, DiagnosticKind, Evaluator, Level, Number, Result, Value, expression, lexical, single,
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
                    self.add_relaxable(statement, PieceKind::LateData, Rule::Leb128 { value, is_signed }, byte(0));
                }
            }
        }
        self.add_piece(statement, PieceKind::Data, self.state.raw.len() - start);
        Ok(())
    }

    /// Reads `, value` if it is there.
    pub(super) fn optional(&mut self, cursor: &mut Cursor<'_>) -> Result<Option<i64>> {
        let is_given = cursor.eat(b',') && cursor.peek() != b',' && !cursor.at_end();
        is_given.then(|| self.constant(cursor)).transpose()
    }

    /// `.fill count, size, value`, or `.space count, value` if it has no size.
    pub(super) fn fill(&mut self, statement: &mut Statement<'_>, has_size: bool) -> Result<()> {
        let count = self.scope().expression(&mut statement.cursor)?;
        let size = if has_size { self.optional(&mut statement.cursor)? } else { None }.unwrap_or(1);
        let value = self.optional(&mut statement.cursor)?.unwrap_or(0);
        statement.end()?;
        let mut warn =
            |message: &str| self.tell(statement, Level::Warning, DiagnosticKind::ValueChanged, message.into());
        if size < 0 || (has_size && matches!(count, Value::Known(..0))) {
            warn("a negative count or size gives no bytes");
            return Ok(());
        }
        if size > 8 {
            warn("the size is cut to 8 bytes");
        }
        if size > 4 && u32::try_from(value).is_err() {
            warn("the value is cut to 32 bits");
        }
        let pattern = Pattern { value: (value as u32).into(), size: size.min(8) as u8 };
        match count {
            Value::Known(count @ ..0) => {
                return statement.error(DiagnosticKind::OutOfRange, format!("the count is negative: {count}"));
            }
            Value::Known(count) => {
                let length = usize::try_from(count).unwrap_or(usize::MAX).saturating_mul(pattern.size.into());
                if !self.has_bytes() {
                    return self
                        .check_zeros(statement, &value.to_le_bytes())
                        .and_then(|()| self.add_zeros(statement, length));
                }
                self.check(Limit::Output, length.saturating_add(self.state.raw.len()), statement)?;
                pattern.write(length, &mut self.state.raw);
                self.add_piece(statement, PieceKind::Data, length);
            }
            Value::Deferred(count) => self.add_relaxable(statement, PieceKind::LateData, Rule::Fill { count }, pattern),
        }
        Ok(())
    }

    /// `.p2align` or `.balign`, with a fill value of `size` bytes.
    pub(super) fn align(&mut self, statement: &mut Statement<'_>, is_power: bool, size: u8) -> Result<()> {
        let amount =
            self.constant_in(&mut statement.cursor, "the alignment", 0..if is_power { 32 } else { 1 << 32 })?;
        let alignment = if is_power { 1 << amount } else { amount.max(1) as u32 };
        if !alignment.is_power_of_two() {
            return statement.error(DiagnosticKind::OutOfRange, format!("the alignment {amount} is no power of two"));
        }
        let value = self.optional(&mut statement.cursor)?;
        let most = self.optional(&mut statement.cursor)?;
        statement.end()?;
        if most.is_some_and(|most| most < 1) {
            return statement.error(DiagnosticKind::OutOfRange, "the most bytes to skip must be at least 1");
        }
        let most = most.and_then(|most| most.try_into().ok()).unwrap_or(u32::MAX);
        self.add_alignment(statement, alignment, most, value.map(|value| Pattern { value: value as u64, size }));
        Ok(())
    }

    /// Without a pattern, code is padded with `s_nop 0` and data with zeros.
    pub(super) fn add_alignment(
        &mut self,
        statement: &Statement<'_>,
        alignment: u32,
        most: u32,
        fill: Option<Pattern>,
    ) {
        let section = &mut self.state.sections[usize::from(self.section)];
        let pattern = fill.unwrap_or(if section.is_code { Pattern::S_NOP } else { byte(0) });
        section.attributes.alignment = section.attributes.alignment.max(alignment.into());
        self.add_relaxable(statement, PieceKind::Padding, Rule::Align { alignment, most }, pattern);
    }

    /// Adds zeros to a section that has no bytes.
    pub(super) fn add_zeros(&mut self, statement: &Statement<'_>, length: usize) -> Result<()> {
        self.check(Limit::Zeros, self.state.zeros.saturating_add(length), statement)?;
        self.state.zeros += length;
        self.add_piece(statement, PieceKind::Zeros, length);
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

    pub(super) fn org(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let offset = self.scope().expression(&mut statement.cursor)?;
        let offset = expression::handle(&mut self.scope(), &statement.cursor, offset)?;
        let value = self.optional(&mut statement.cursor)?.unwrap_or(0);
        statement.end()?;
        self.add_relaxable(statement, PieceKind::Padding, Rule::Org { offset }, byte(value));
        Ok(())
    }

    pub(super) fn add_data(&mut self, statement: &Statement<'_>, bytes: &[u8]) -> Result<()> {
        self.check(Limit::Output, self.state.raw.len() + bytes.len(), statement)?;
        self.check_zeros(statement, bytes)?;
        self.state.raw.extend_from_slice(bytes);
        self.add_piece(statement, PieceKind::Data, bytes.len());
        Ok(())
    }
}

fn byte(value: i64) -> Pattern {
    Pattern { value: value as u64, size: 1 }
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
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&word[2..], 16),
        [b'0', b'b' | b'B', ..] => (&word[2..], 2),
        [b'0', ..] => (word, 8),
        _ => (word, 10),
    };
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
