//! Strings, character constants, and where lines and statements end.

use super::{Cursor, Diagnostic, DiagnosticKind, Result};
use alloc::vec::Vec;
use core::ops::Range;

pub(crate) fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// The position of the first line end from `position` on, or the length of the text.
#[inline]
pub(crate) fn line_end(text: &str, position: usize) -> usize {
    let rest = text.as_bytes().get(position..).unwrap_or_default();
    if rest.first() == Some(&b'\n') { position } else { text.len() - from_line_end(rest).len() }
}

fn from_line_end(mut bytes: &[u8]) -> &[u8] {
    // Comments are long, and a chunk without an early exit is tested in one vector operation.
    while let Some((chunk, rest)) = bytes.split_first_chunk::<16>()
        && !chunk.iter().fold(false, |found, &byte| found | is_line_end(byte))
    {
        bytes = rest;
    }
    &bytes[bytes.iter().position(|&byte| is_line_end(byte)).unwrap_or(bytes.len())..]
}

/// The bytes that [`statement_end`] must look at.
static MAY_END_STATEMENT: [bool; 256] = {
    let mut all = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        all[byte] = matches!(byte as u8, b'\n' | b'\r' | b';' | b'/' | b'"' | b'\'');
        byte += 1;
    }
    all
};

/// Where the statement at `position` stops, at a line comment or a line end, whether or not it makes sense. `None`
/// if a `/*` in it is never closed.
pub(crate) fn statement_end(text: &str, mut position: usize) -> Option<usize> {
    loop {
        position += match text.as_bytes().get(position..).unwrap_or_default() {
            [] | [b'\n' | b'\r' | b';', ..] | [b'/', b'/', ..] => return Some(position.min(text.len())),
            [b'/', b'*', ..] => text[position + 2..].find("*/")? + 4,
            rest @ [b'"', ..] => quoted_length(rest).unwrap_or_else(|| line_end(text, position) - position),
            rest @ [b'\'', ..] => quoted_length(rest).unwrap_or(1),
            [_, rest @ ..] => 1 + rest.iter().take_while(|&&byte| !MAY_END_STATEMENT[usize::from(byte)]).count(),
        };
    }
}

/// The length of the string or the character constant at the start of `bytes`, if it is closed on its line.
pub(crate) fn quoted_length(bytes: &[u8]) -> Option<usize> {
    match *bytes {
        [b'\'', b'\\', byte, b'\'', ..] if !is_line_end(byte) => return Some(4),
        [b'\'', byte, b'\'', ..] if !is_line_end(byte) => return Some(3),
        [b'"', ..] => {}
        _ => return None,
    }
    let mut escaped = true;
    for (index, &byte) in bytes.iter().enumerate().take_while(|(_, byte)| !is_line_end(**byte)) {
        if byte == b'"' && !escaped {
            return Some(index + 1);
        }
        escaped = byte == b'\\' && !escaped;
    }
    None
}

/// Takes a string, and gives the range between its quotes.
pub(crate) fn quoted(cursor: &mut Cursor<'_>) -> Result<Range<usize>> {
    if cursor.peek() != b'"' {
        return Err(cursor.expected("a string in double quotes"));
    }
    let start = cursor.position();
    let length = quoted_length(cursor.rest().as_bytes())
        .ok_or_else(|| Diagnostic::error(DiagnosticKind::Syntax, start..start + 1, "this string is never closed"))?;
    cursor.advance(length);
    Ok(start + 1..start + length - 1)
}

/// Takes a name, bare or in quotes.
#[inline]
pub(crate) fn symbol_name(cursor: &mut Cursor<'_>) -> Option<Range<usize>> {
    let start = cursor.position();
    if cursor.peek() == b'"' { quoted(cursor).ok() } else { cursor.name().map(|name| start..start + name.len()) }
}

/// Takes a string, and gives the bytes that it stands for.
pub(crate) fn string(cursor: &mut Cursor<'_>) -> Result<Vec<u8>> {
    let span = quoted(cursor)?;
    let mut rest = cursor.slice(&span).as_bytes();
    let mut bytes = Vec::new();
    while let [first, after @ ..] = rest {
        let (byte, length) = match (first, after) {
            (b'\\', [b'x' | b'X', digits @ ..]) if digits.first().is_some_and(u8::is_ascii_hexdigit) => {
                let (byte, length) = leading_digits(digits, 16);
                (Some(byte), length + 2)
            }
            (b'\\', [b'0'..=b'7', ..]) => {
                let (byte, length) = leading_digits(&after[..after.len().min(3)], 8);
                (Some(byte), length + 1)
            }
            (b'\\', [letter, ..]) => (escape(*letter), 2),
            _ => (Some(*first), 1),
        };
        let start = span.end - rest.len();
        let unknown = || Diagnostic::error(DiagnosticKind::Syntax, start..start + 1, "unknown escape in a string");
        bytes.push(byte.ok_or_else(unknown)?);
        rest = &rest[length..];
    }
    Ok(bytes)
}

fn leading_digits(bytes: &[u8], radix: u8) -> (u8, usize) {
    let digits = bytes.iter().map_while(|&byte| char::from(byte).to_digit(radix.into()));
    digits.fold((0u8, 0), |(value, length), digit| (value.wrapping_mul(radix).wrapping_add(digit as u8), length + 1))
}

fn escape(letter: u8) -> Option<u8> {
    b"bfnrt\"\\".iter().position(|&known| known == letter).map(|index| b"\x08\x0c\n\r\t\"\\"[index])
}

/// Takes a character constant such as `'a'` or `'\n'`.
pub(crate) fn character(cursor: &mut Cursor<'_>) -> Result<u8> {
    let length = quoted_length(cursor.rest().as_bytes()).ok_or_else(|| cursor.expected("an expression"))?;
    let byte = cursor.peek_at(length - 2);
    cursor.advance(length);
    Ok(if length == 4 { escape(byte).unwrap_or(byte) } else { byte })
}
