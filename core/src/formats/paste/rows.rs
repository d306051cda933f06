//! Reads rows of hex: bare bytes and dwords, and dumps with an address before them and characters after.

use super::annotated::{read_address, read_heading};
use super::line::{Cause, Line, Role, Spelling};
use super::syntax::{column, columns, digits, hex, is_hex, split_comment, split_word};
use crate::code::ByteOrder;

/// How the rows of one text are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rows {
    pub order: ByteOrder,
    /// The base of the addresses, if rows start with one.
    pub radix: Option<u32>,
    /// The size of a number that is written with `0x` and without its leading zeros.
    pub unit: usize,
    /// Whether the first column counts dwords or rows, and so is no address.
    pub is_indexed: bool,
    /// Whether the numbers are in decimal.
    pub is_decimal: bool,
    /// Whether they are the dwords of descriptors or hardware registers, which [`values`](super::values) reads.
    pub is_values: bool,
}

/// The most bytes in a row that has a column of characters, as for `xxd -c`.
const WIDEST_ROW: usize = 256;

const SEPARATORS: [char; 11] = [' ', '\t', ',', '[', ']', '{', '}', '(', ')', '"', '\''];

/// The groups of a row, before any comment.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = &str> + Clone {
    let code = split_comment(text).0;
    let mut parts = code.split("/*");
    let first = parts.next();
    let rest = parts.filter_map(|part| Some(part.split_once("*/")?.1));
    first.into_iter().chain(rest).flat_map(|part| part.split(SEPARATORS)).filter(|token| !token.is_empty())
}

/// The digits of a group, without `0x` and without a C suffix.
pub(crate) fn group(token: &str) -> &str {
    if digits(token).len() == token.len() { token } else { digits(token).trim_end_matches(['u', 'U', 'l', 'L']) }
}

/// Whether a line was meant to be hex, even if it has a fault.
pub(crate) fn looks_like_hex(text: &str) -> bool {
    let mut tokens = tokens(text);
    let Some(first) = tokens.next() else { return false };
    let second = tokens.next();
    let has_digit = first.bytes().any(|byte| byte.is_ascii_digit());
    let is_long =
        |token: &str| token.len() >= 8 && token.bytes().filter(|&byte| !byte.is_ascii_hexdigit()).count() <= 2;
    if is_hex(group(first)) && (has_digit || first.len() % 2 == 0) {
        (has_digit && first.len() >= 8) || first.starts_with("0x") || second.is_none_or(|second| is_hex(group(second)))
    } else {
        has_digit && is_long(first) && first.bytes().all(|byte| byte.is_ascii_alphanumeric())
    }
}

/// Whether `characters` shows `bytes` as a dump's last column does.
pub(crate) fn shows(characters: &str, bytes: &[u8]) -> bool {
    let shown = characters.trim_ascii().as_bytes();
    let framed = if let [b'|', inner @ .., b'|'] | [b'>', inner @ .., b'<'] = shown { inner } else { shown };
    // Blanks at either end of the column are lost in the margins.
    let first = bytes.iter().position(|&byte| byte != b' ').unwrap_or(0);
    let bytes = &bytes[first..bytes.iter().rposition(|&byte| byte != b' ').map_or(first, |last| last + 1)];
    let is_same = |(&shown, &byte): (&u8, &u8)| shown == if (b' '..0x7f).contains(&byte) { byte } else { b'.' };
    let matches =
        |shown: &[u8]| !shown.is_empty() && shown.len() == bytes.len() && shown.iter().zip(bytes).all(is_same);
    matches(shown) || matches(framed.trim_ascii())
}

/// Whether a row is from `xxd -b`. Its groups look like dwords, but each has only one character in the last column.
fn is_binary(row: &str) -> bool {
    let (groups, characters) = row.trim_ascii().split_once("  ").unwrap_or_default();
    let is_byte = |group: &str| group.len() == 8 && group.bytes().all(|digit| matches!(digit, b'0' | b'1'));
    groups.split(' ').all(is_byte) && characters.trim_ascii().len() <= groups.split(' ').count()
}

impl Rows {
    /// Rows of hex with no address.
    pub fn bare(order: ByteOrder, unit: usize) -> Self {
        Self { order, radix: None, unit, is_indexed: false, is_decimal: false, is_values: false }
    }

    /// Returns the row's column of characters, if it has one.
    pub fn read<'a>(self, text: &'a str, line: &mut Line) -> &'a str {
        let mut rest = text.trim_ascii();
        if tokens(rest).next().is_none() || read_heading(text, text, line) {
            return "";
        }
        if rest == "*" && self.radix.is_some() {
            line.role = Role::RepeatToAddress;
            return "";
        }
        if let (name, ":") = split_word(rest)
            && !is_hex(digits(name))
        {
            line.label(name);
            return "";
        }
        let Some(radix) = self.radix else {
            self.read_bare(text, line);
            return "";
        };
        let (token, after) = split_word(rest);
        match (u64::from_str_radix(digits(token), radix), read_address(rest, line).unwrap_or(after)) {
            (Ok(address), after) if is_hex(digits(split_word(after.trim_ascii_start()).0)) || after.is_empty() => {
                line.address = Some(address).filter(|_| !self.is_indexed);
                rest = after;
            }
            _ => {
                line.clear();
                let cause = if looks_like_hex(&rest.replace(':', " ")) { Cause::NotHex } else { Cause::Prose };
                line.refuse(columns(text, rest), cause);
                return "";
            }
        }
        if is_binary(rest) {
            line.refuse(columns(text, rest.trim_ascii()), Cause::Binary);
            return "";
        }
        self.read_row(text, rest, line)
    }

    fn read_bare(self, text: &str, line: &mut Line) {
        let is_bytes = tokens(text).nth(3).is_some() && tokens(text).all(|token| group(token).len() == 2);
        let rows = if is_bytes && !self.is_decimal { Self { unit: 1, ..self } } else { self };
        for token in tokens(text) {
            if let Err(cause) = rows.read_group(text, token, line) {
                line.clear_bytes();
                return match looks_like_hex(text) || tokens(text).all(|token| is_hex(group(token))) {
                    true => line.refuse(columns(text, token), cause),
                    false => line.refuse(columns(text, text.trim_ascii()), Cause::Prose),
                };
            }
        }
    }

    fn read_row<'a>(self, text: &str, mut rest: &'a str, line: &mut Line) -> &'a str {
        loop {
            let gap = rest.len() - rest.trim_ascii_start().len();
            rest = rest.trim_ascii_start();
            let could_be_characters =
                (1..=WIDEST_ROW).contains(&line.bytes.len()) && rest.len() <= line.bytes.len() + 2;
            if rest.is_empty() || (could_be_characters && self.shows_either_order(rest, line)) {
                return rest;
            }
            let (token, after) = rest.split_at(rest.find([' ', '\t']).unwrap_or(rest.len()));
            let width = line.words.first().map(|word| word.span.len());
            // After an edit, the characters no longer show the bytes. They are still no group of this row.
            let is_stale =
                could_be_characters && gap > 1 && Some(group(token).len()) != width && rest.len() == line.bytes.len();
            let result =
                if is_stale { Err(Cause::NotHex) } else { self.read_group(text, token.trim_end_matches(','), line) };
            match result {
                Ok(()) => rest = after,
                Err(_) if could_be_characters && (gap > 1 || rest.len() == line.bytes.len()) => return rest,
                Err(_) if split_comment(rest).0.is_empty() => return "",
                Err(cause) => {
                    line.clear_bytes();
                    line.refuse(columns(text, token), cause);
                    return "";
                }
            }
            // Some tools put a dash in the middle of a row.
            rest = rest.strip_prefix(" - ").unwrap_or(rest);
        }
    }

    fn shows_either_order(self, characters: &str, line: &Line) -> bool {
        let mut swapped = line.bytes.clone();
        swapped.chunks_mut(line.words[0].size).for_each(<[u8]>::reverse);
        shows(characters, &line.bytes) || shows(characters, &swapped)
    }

    fn read_group(self, text: &str, token: &str, line: &mut Line) -> Result<(), Cause> {
        if self.is_decimal {
            let value = token.parse::<u32>().map_err(|_| Cause::NotNumber)?;
            if self.unit == 1 && value > 0xff {
                return Err(Cause::BadEscape);
            }
            line.push(value.into(), columns(text, token), self.unit, Spelling::Decimal);
            return Ok(());
        }
        let word = group(token);
        let count = word.len();
        let start = column(text, word);
        let has_prefix = word.len() != token.len();
        if !is_hex(word) {
            return Err(Cause::NotHex);
        }
        let mut push = |at: usize, count: usize, size: usize| {
            line.push(hex(&word[at..at + count]).unwrap_or(0), start + at..start + at + count, size, Spelling::Number);
        };
        let is_number = self.order == ByteOrder::Number;
        match count {
            ..=2 if has_prefix => push(0, count, if is_number { self.unit } else { 1 }),
            ..=16 if is_number && has_prefix => push(0, count, count.div_ceil(2).next_power_of_two().max(self.unit)),
            _ if count % 2 == 1 => {
                return Err(if is_number && self.unit == 4 { Cause::NotDword } else { Cause::OddDigits });
            }
            ..=16 if is_number && self.radix.is_some() => push(0, count, count / 2),
            _ if is_number && count.is_multiple_of(8) => (0..count).step_by(8).for_each(|at| push(at, 8, 4)),
            4 if is_number && self.unit == 2 => push(0, 4, 2),
            _ if is_number && self.unit == 4 => return Err(Cause::NotDword),
            _ => line.push_memory(word, start),
        }
        Ok(())
    }
}
