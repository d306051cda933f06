//! Tells text from machine code, cleans its line ends, and makes it safe to show. Decoding is left to the caller.

use super::Error;
use alloc::{borrow::Cow, string::String};

/// A file is judged by this many bytes at its start.
const HEAD: usize = 4096;

/// The encoding of a text file, as the Encoding Standard labels it: the one that a byte-order mark names, or `utf-8`.
/// UTF-16 without a mark is an error.
pub fn encoding(bytes: &[u8]) -> Result<&'static str, Error> {
    let head = &bytes[..bytes.len().min(HEAD)];
    let units = head.len() / 2;
    let ascii_units = |unit: fn([u8; 2]) -> u16| {
        head.as_chunks().0.iter().filter(|&&pair| matches!(unit(pair), 9..=13 | 0x20..0x7f)).count()
    };
    let little = ascii_units(u16::from_le_bytes);
    let big = ascii_units(u16::from_be_bytes);
    // An instruction can start like a mark, as `s_branch -2` does, so a third of the rest must be ASCII.
    match head {
        [0xff, 0xfe, ..] if 3 * little >= units - 1 => Ok("utf-16le"),
        [0xfe, 0xff, ..] if 3 * big >= units - 1 => Ok("utf-16be"),
        _ if units > 1 && 3 * little.max(big) > 2 * units => {
            Err(Error("the file looks like UTF-16, but has no byte-order mark: save it as UTF-8".into()))
        }
        _ => Ok("utf-8"),
    }
}

/// Machine code is full of control characters and of bytes that are not UTF-8. Text in an older encoding has only the
/// second kind, and has many of them only in long comments.
pub(super) fn is_text(bytes: &[u8]) -> Result<bool, Error> {
    let head = &bytes[..bytes.len().min(HEAD)];
    let controls = head.iter().filter(|&&byte| byte < b' ' && !matches!(byte, b'\t'..=b'\r' | 0x1a | 0x1b)).count();
    let invalid: usize = head.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    Ok(match controls {
        _ if encoding(head)? != "utf-8" => true,
        0 => 3 * invalid <= head.len() || (head.len() > 32 && head.contains(&b'\n')),
        _ => 8 * (controls + invalid) <= head.len(),
    })
}

/// Drops a byte-order mark, and makes every line end a `\n`.
pub fn normalise(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    // `fold` has no early exit, so the compiler can search each chunk with vector instructions.
    let has_return =
        text.as_bytes().chunks(256).any(|chunk| chunk.iter().fold(false, |has, &byte| has | (byte == b'\r')));
    if has_return { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// Spells out control characters, so that text from a file can neither steer a terminal nor start a new line.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe =
        |c: char| (c.is_control() && c != '\t') || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut safe = String::new();
    for c in text.chars() {
        if is_unsafe(c) { safe.extend(c.escape_unicode()) } else { safe.push(c) }
    }
    safe.into()
}
