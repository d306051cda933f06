//! Splits the arguments of a macro call or an `.irp`. Commas separate them, and so do blanks that are
//! not next to an operator.

use super::Reader;
use super::statement::Statement;
use crate::syntax::{Binary, Cursor, DiagnosticKind, Result, lexical};
use alloc::string::{String, ToString};

impl Reader<'_> {
    /// Reads one argument, which may be empty, and stops before the comma after it.
    pub(super) fn argument(&mut self, statement: &mut Statement<'_>) -> Result<String> {
        if self.expander.is_altmacro {
            if statement.cursor.eat(b'%') {
                return Ok(self.constant(&mut statement.cursor)?.to_string());
            }
            if statement.cursor.peek() == b'<' {
                match angle_string(&mut statement.cursor) {
                    Some(text) => return Ok(text),
                    // The search for its end took the whole line, so that counts towards the limits.
                    None => self.charge_text(statement, lexical::line_end(statement.cursor.rest(), 0))?,
                }
            }
        }
        let mut value = String::new();
        let mut depth = 0usize;
        let cursor = &mut statement.cursor;
        while !cursor.at_end() && (depth > 0 || cursor.peek() != b',') {
            let operator = operator_length(cursor);
            let quoted = lexical::quoted_length(cursor.rest().as_bytes());
            let token = &cursor.rest()[..operator.or(quoted).unwrap_or_else(|| cursor.token_span().len())];
            match token {
                "(" => depth += 1,
                ")" => depth = depth.saturating_sub(1),
                "\"" => return lexical::quoted(cursor).map(|_| value),
                _ => {}
            }
            value.push_str(if token.starts_with('"') { &token[1..token.len() - 1] } else { token });
            let end = cursor.position() + token.len();
            cursor.advance(token.len());
            if cursor.position() > end {
                if depth > 0 {
                    let gap = cursor.slice(&(end..cursor.position()));
                    value.push_str(if gap.contains('/') { " " } else { gap });
                } else if operator.is_none() && operator_length(cursor).is_none() {
                    break;
                }
            }
        }
        if depth > 0 {
            return statement.error(DiagnosticKind::Syntax, "a `(` in this argument is never closed");
        }
        Ok(value)
    }
}

/// The length of the operator here, if it is one that joins its neighbours. `%` is not.
fn operator_length(cursor: &Cursor<'_>) -> Option<usize> {
    match cursor.peek() {
        b'%' => None,
        b'~' => Some(1),
        b'.' => (cursor.word_length() == 1).then_some(1),
        b'=' if cursor.peek_at(1) != b'=' => Some(1),
        first => Binary::spelled(first, cursor.peek_at(1)).map(|(_, length)| length),
    }
}

/// Takes `<text>`, in which `!` protects the next character.
fn angle_string(cursor: &mut Cursor<'_>) -> Option<String> {
    let rest = cursor.rest().strip_prefix('<')?;
    let mut characters = rest.char_indices().take_while(|&(_, character)| !matches!(character, '\n' | '\r'));
    let mut text = String::new();
    loop {
        match characters.next()? {
            (index, '>') => {
                cursor.advance(index + 2);
                return Some(text);
            }
            (_, '!') => text.push(characters.next()?.1),
            (_, character) => text.push(character),
        }
    }
}
