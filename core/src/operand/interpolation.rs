//! The attribute that an interpolation reads, and which of a primitive's three values.

use super::glossary::phrase;
use super::{Meaning, Parser, Step, Text};
use crate::syntax::DiagnosticKind;

pub const PARAMETERS: [&str; 3] = ["p10", "p20", "p0"];
pub const CHANNELS: [&str; 4] = [".x", ".y", ".z", ".w"];

/// The value has the attribute's number, and its channel from bit 8.
pub fn parse_attribute(parser: &mut Parser) -> Step<u32> {
    let span = parser.cursor.token_span();
    let name = parser.cursor.peek_name();
    let parts = (0..).zip(CHANNELS).find_map(|(channel, suffix)| {
        Some((name.strip_prefix("attr")?.strip_suffix(suffix)?.parse::<u32>().ok()?, channel))
    });
    match parts {
        Some((number @ 0..=32, channel)) => {
            parser.cursor.advance(name.len());
            Ok(number | channel << 8)
        }
        Some((number, _)) => parser.refuse(DiagnosticKind::OutOfRange, span, |_| {
            alloc::format!("attribute {number} is out of range: they go from attr0 to attr32")
        }),
        None => parser.expected("an attribute and its channel, such as `attr0.x`"),
    }
}

pub fn print_attribute(out: &mut Text, value: u32) {
    out.push("attr");
    out.decimal(value & 0xff);
    out.push(CHANNELS[value as usize >> 8 & 3]);
}

pub fn explain_attribute(value: u32, field_mask: u32) -> Meaning {
    let text = Text::capture(|out| print_attribute(out, value));
    Meaning::new(if field_mask & 1 == 0 { CHANNELS[value as usize >> 8 & 3] } else { &text }, &phrase("attr"))
}
