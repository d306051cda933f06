//! Turns a file's bytes into clean text, and makes any text safe to show.

use alloc::{borrow::Cow, string::String, vec::Vec};

/// The text in `bytes`, or the bytes themselves if they are not text.
pub(super) fn decode(bytes: Vec<u8>) -> Result<String, Vec<u8>> {
    if let Some(text) = utf16(&bytes) {
        return Ok(normalise(text));
    }
    let head = &bytes[..bytes.len().min(4096)];
    let is_control = |byte: u8| byte < b' ' && !matches!(byte, b'\t'..=b'\r' | 0x1a | 0x1b);
    let controls = head.iter().filter(|&&byte| is_control(byte)).count();
    let invalid: usize = head.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    // Machine code is full of both kinds. Text in a legacy encoding has a few invalid bytes, and no controls.
    if controls * 8 > head.len() || (controls > 0 && (controls + invalid) * 8 > head.len()) || invalid * 3 > head.len()
    {
        return Err(bytes);
    }
    // Read as Latin-1, a no-break space stays a space.
    let latin1 = |error: alloc::string::FromUtf8Error| {
        let mut text = String::new();
        for chunk in error.as_bytes().utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
        }
        text
    };
    Ok(normalise(String::from_utf8(bytes).unwrap_or_else(latin1)))
}

/// Machine code can start like a byte-order mark, so the first characters decide: most must be ASCII text.
fn utf16(bytes: &[u8]) -> Option<String> {
    [u16::from_le_bytes, u16::from_be_bytes].into_iter().find_map(|unit| {
        let units = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
        let head = units.clone().take(256);
        let plain = head.clone().filter(|unit| matches!(unit, 9..=13 | 0x20..0x7f)).count();
        let needed = if head.clone().next() == Some(0xfeff) { head.len() / 3 } else { head.len() - head.len() / 8 };
        (plain >= needed.max(2))
            .then(|| char::decode_utf16(units).map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
    })
}

/// Drops a byte-order mark, and makes every line end a `\n`.
pub(crate) fn normalise(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    // A chunk without an early exit is tested in vector operations.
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
