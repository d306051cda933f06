//! Reads the dwords of descriptors and hardware registers, which people copy from logs, debuggers and source.

use super::Layout;
use super::line::{Cause, Line, Spelling, column, columns, hex, is_hex, split_comment};
use super::rows::{Rows, group, tokens};
use super::survey::Frame;
use crate::code::{ByteOrder, Shape};

const DIRECTIVES: [&str; 3] = [".long", ".int", ".4byte"];

impl Layout {
    /// Turns the layout that was found for code into one for words. The order of their bytes cannot be told by which
    /// gives instructions, and a short number is a whole dword.
    pub fn for_words(mut self, text: &str, shape: Option<Shape>, order: Option<ByteOrder>) -> Self {
        let sample = || text.lines().take(64).flat_map(tokens);
        let is_bytes = || {
            sample().nth(3).is_some() && sample().all(|token| group(token).len() == 2 && is_hex(group(token)))
                || sample().next().is_some_and(|token| token.len() > 16 && is_hex(token))
        };
        let stays = match self.shape {
            Shape::Assembly | Shape::Listing => false,
            Shape::Dump | Shape::Array | Shape::Bytes if shape.is_some() => true,
            Shape::Dump => text.contains(':') || text.trim().contains('\n'),
            // umr's rows of SGPRs look like arrays.
            Shape::Array => !text.contains("] = { ") || text.contains("0x"),
            _ => shape.is_none() && (order == Some(ByteOrder::Memory) || is_bytes()),
        };
        if !stays {
            let is_decimal = sample().any(|token| token.starts_with("0x") || DIRECTIVES.contains(&token));
            self.shape = Shape::Dwords;
            self.rows = Rows { is_decimal, is_values: true, ..Rows::bare(ByteOrder::Number, 4) };
            self.wrapping.frame = Frame::Whole;
            self.order_is_assumed = false;
        } else if self.order_is_assumed {
            // `xxd` marks its addresses, and `hexdump` does not.
            let is_memory = self.shape != Shape::Dump || self.rows.unit < 4 && text.contains(':');
            self.rows.order = if is_memory { ByteOrder::Memory } else { ByteOrder::Number };
        }
        Self { has_annotations: false, only_checks: false, is_test: false, ..self }
    }
}

/// Reads the numbers of a line, and passes over the names before them, as in `s4: 00020000` and `[0..3] = { … }`.
/// Numbers are in hex, but where `has_decimals`, a short one without `0x` is in decimal.
pub(super) fn read(text: &str, has_decimals: bool, line: &mut Line) {
    let code = split_comment(text).0;
    let list = code.split_once('{').map_or(text, |(name, _)| &text[name.len() + 1..]);
    let mut words = tokens(list).flat_map(|token| token.split_inclusive([':', '='])).filter(|&it| it != "|").peekable();
    while let Some(token) = words.next() {
        let is_name = token.ends_with([':', '=']) || matches!(words.peek(), Some(&(":" | "=")));
        if is_name || DIRECTIVES.contains(&token) {
            continue;
        }
        let digits = group(token);
        let is_bare = digits.len() == token.len();
        let is_decimal = is_bare && (token.starts_with('-') || digits.len() != 8 || list.contains('.')) && has_decimals;
        let decimal = token.parse::<i64>().ok().filter(|value| (i32::MIN.into()..=u32::MAX.into()).contains(value));
        let start = column(text, digits);
        match (decimal.filter(|_| is_decimal || is_bare && matches!(digits.len(), 9 | 10)), digits.len()) {
            (Some(value), _) => line.push((value as u32).into(), columns(text, token), 4, Spelling::Decimal),
            (None, count @ ..=16) if is_hex(digits) => {
                let size = if count <= 8 { 4 } else { 8 };
                line.push(hex(digits).unwrap_or(0), start..start + count, size, Spelling::Number);
            }
            _ => {
                line.clear_bytes();
                return line.refuse(columns(text, token), if is_hex(digits) { Cause::NotDword } else { Cause::NotHex });
            }
        }
    }
}
