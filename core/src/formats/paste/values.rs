//! Reads the dwords of descriptors and hardware registers, which people copy from logs, debuggers and source.

use super::Layout;
use super::line::{Cause, Line, Spelling};
use super::rows::{Rows, group, tokens};
use super::survey::Frame;
use super::syntax::{columns, hex, is_hex, split_comment};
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
            let is_decimal = sample().any(|it| it.starts_with("0x") && !it.ends_with(':') || DIRECTIVES.contains(&it));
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
/// Numbers are in hex, but where `has_decimals`, those without `0x` are in decimal.
pub(super) fn read(text: &str, has_decimals: bool, line: &mut Line) {
    let code = split_comment(text).0;
    let list = code.split_once('{').map_or(text, |(name, _)| &text[name.len() + 1..]);
    let mut words = tokens(list).flat_map(|token| token.split_inclusive([':', '='])).filter(|&it| it != "|").peekable();
    while let Some(token) = words.next() {
        let is_name = token.ends_with([':', '=']) || matches!(words.peek(), Some(&(":" | "=")));
        if is_name || DIRECTIVES.contains(&token) {
            continue;
        }
        if let Err(cause) = read_number(text, token, has_decimals, line) {
            line.clear_bytes();
            return line.refuse(columns(text, token), cause);
        }
    }
}

/// The base does not depend on a number's own digits, or an edit of its bits could change how it is read.
fn read_number(text: &str, token: &str, has_decimals: bool, line: &mut Line) -> Result<(), Cause> {
    let digits = group(token);
    let is_bare = digits.len() == token.len();
    if is_bare && has_decimals {
        let value = token.parse::<i64>().ok().filter(|_| token == "0" || !token.starts_with('0'));
        let value = value.ok_or(if is_hex(token) { Cause::NoPrefix } else { Cause::NotNumber })?;
        let dword = u32::try_from(value).or(i32::try_from(value).map(i32::cast_unsigned)).or(Err(Cause::NotDword))?;
        line.push(dword.into(), columns(text, token), 4, Spelling::Decimal);
        return Ok(());
    }
    let size = match digits.len() {
        _ if !is_hex(digits) => return Err(Cause::NotHex),
        ..=8 => 4,
        count @ ..=16 if count == 16 || !is_bare => 8,
        _ => return Err(Cause::NotDword),
    };
    line.push(hex(digits).unwrap_or(0), columns(text, digits), size, Spelling::Number);
    Ok(())
}
