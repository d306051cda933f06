//! Works out how the numbers of a sample are written: the base of its addresses, their size and their byte order.

use super::annotated;
use super::line::{Line, Role};
use super::rows::{Rows, group, shows, tokens};
use super::syntax::{digits, is_hex, split_comment, split_word};
use crate::code::ByteOrder;
use crate::formats::fit::{self, Fit};
use crate::isa::Target;
use alloc::{borrow::Cow, vec::Vec};

/// Whether a line is a marked address and hex.
pub(super) fn is_row(code: &str) -> bool {
    let rest = annotated::read_address(code.trim_ascii_start(), &mut Line::default());
    rest.is_some_and(|rest| code.contains(':') && is_hex(digits(split_word(rest).0)))
}

/// The base of the rows' addresses, if they have any.
pub(super) fn address_radix(rows: &[&str]) -> Option<u32> {
    let first = rows.iter().find(|&&row| row != "*")?;
    let mut line = Line::default();
    // A first column with no `:` is an address if it grows by the number of bytes in each row.
    let mut steps = |radix: u32| {
        let mut matches = 0;
        let mut next = None;
        for row in rows {
            line.clear();
            Rows { radix: Some(radix), ..Rows::bare(ByteOrder::Number, 1) }.read(row, &mut line);
            matches += usize::from(next.is_some() && next == line.address);
            next = line.address.filter(|_| !line.bytes.is_empty()).map(|at| at.wrapping_add(line.bytes.len() as u64));
        }
        matches
    };
    let (matches, radix) = [10, 8, 16].map(|radix| (steps(radix), radix)).into_iter().max_by_key(|pair| pair.0)?;
    let mut words = first.split_ascii_whitespace();
    let address = words.next()?;
    let word = words.next().unwrap_or_default();
    let stands_out = !first.contains(',')
        && address.len() >= 4
        && digits(address).starts_with('0')
        && (matches!(word.len(), 2 | 4 | 8 | 16)
            || (word.starts_with("0x") && word.len() == 10 && (6..10).contains(&address.len())))
        && (word.len() != address.len() || words.any(|word| !is_hex(word) && word.contains('.')));
    (is_row(split_comment(first).0) || stands_out || (matches > 0 && 3 * matches >= rows.len())).then_some(radix)
}

/// Whether the first column grows by less than the bytes of a row, as an address cannot.
fn is_indexed(rows: &[&str]) -> bool {
    let place = |row: &&str| {
        let mut line = Line::default();
        Rows { radix: Some(16), ..Rows::bare(ByteOrder::Number, 1) }.read(row, &mut line);
        Some((line.address?, line.bytes.len() as u64)).filter(|place| place.1 > 0)
    };
    let places: Vec<_> = rows.iter().filter_map(place).collect();
    let overlaps = |pair: &&[(u64, u64)]| (1..pair[0].1).contains(&pair[1].0.wrapping_sub(pair[0].0));
    places.len() > 1 && 2 * places.windows(2).filter(overlaps).count() >= places.len()
}

/// The size of the numbers, if all are in decimal. One must have too many digits to be of that size in hex.
fn decimal_unit(rows: &[&str]) -> Option<usize> {
    let value = |number: &str| number.parse::<u32>().ok().filter(|_| number == "0" || !number.starts_with('0'));
    let values: Vec<u32> = rows.iter().flat_map(|row| tokens(row)).map(value).collect::<Option<_>>()?;
    match values.iter().max()? {
        100..=255 if values.len().is_multiple_of(4) => Some(1),
        100_000_000.. => Some(4),
        _ => None,
    }
}

/// How the groups of `rows` read, and whether that is a guess.
pub(super) fn guess_rows(rows: &[&str], radix: Option<u32>, has_heading: bool, target: Option<Target>) -> (Rows, bool) {
    let groups = rows.iter().flat_map(|row| {
        let after_symbol = row.rsplit_once(">:").filter(|_| radix.is_some());
        let (row, skipped) = after_symbol.map_or((*row, usize::from(radix.is_some())), |(_, rest)| (rest, 0));
        tokens(row).skip(skipped).take(if radix.is_some() { 1 } else { usize::MAX })
    });
    let groups = groups.filter(|token| is_hex(group(token)));
    let widest = groups.clone().max_by_key(|token| group(token).len()).unwrap_or_default();
    let width = group(widest).len();
    let has_prefix = group(widest) != widest;
    let narrow = groups.clone().filter(|token| group(token).len() <= 2).count();
    let unit = match width {
        _ if width <= 2 || (narrow >= 4 && !has_prefix) => 1,
        3..=4 => 2,
        _ => 4,
    };
    let is_indexed = radix.is_some() && is_indexed(rows);
    let with = |order| Rows { radix, is_indexed, ..Rows::bare(order, unit) };
    if let Some(unit) = decimal_unit(rows).filter(|_| radix.is_none()) {
        return (Rows { is_decimal: true, ..Rows::bare(ByteOrder::Number, unit) }, false);
    }
    if width <= 2 || (has_prefix && width <= 16) {
        return (with(ByteOrder::Number), false);
    }
    let read = |order| {
        let mut line = Line::default();
        let mut bytes = Vec::new();
        let mut shown = 0;
        let mut unread = 0;
        for row in rows {
            line.clear();
            shown += usize::from(shows(with(order).read(row, &mut line), &line.bytes));
            unread += usize::from(matches!(line.role, Role::Unread(..)));
            bytes.extend(&line.bytes);
        }
        (bytes, shown, unread)
    };
    let memory = read(ByteOrder::Memory);
    let number = read(ByteOrder::Number);
    if has_heading || memory.1 != number.1 {
        return (with(if has_heading || memory.1 > number.1 { ByteOrder::Memory } else { ByteOrder::Number }), false);
    }
    if width > 8 && memory.2 < number.2 {
        return (with(ByteOrder::Memory), false);
    }
    // The habits of the tools: xxd marks its addresses, and LLVM and Mesa write dwords in upper case.
    let is_upper = groups.clone().any(|token| token.contains(|c: char| c.is_ascii_uppercase()));
    let is_memory = match radix {
        Some(_) => width == 4 && rows.iter().any(|row| is_row(row)),
        None => width < 7 || (width > 9 && !is_upper),
    };
    let usual = if is_memory { ByteOrder::Memory } else { ByteOrder::Number };
    let score = |order| {
        let bytes = if order == ByteOrder::Memory { &memory.0 } else { &number.0 };
        let on = |target| Fit::of(target, bytes).score();
        target.map_or_else(|| fit::generations().map(on).max().unwrap_or(0), on)
    };
    let other = score(usual.other());
    (with(if other > 0 && other > score(usual) { usual.other() } else { usual }), memory.0 != number.0)
}

/// A line without what stands around its list, such as an address or a length.
fn elements(line: &str) -> &str {
    match line.split_once('=') {
        Some((_, list)) if list.trim_start().starts_with(['[', '{']) => {
            list.rsplit_once([']', '}']).map_or(list, |it| it.0)
        }
        _ => line,
    }
}

/// The size of an element of an array without a type: that of its widest number.
pub(super) fn array_unit(lines: &[Cow<'_, str>]) -> usize {
    let size = |token: &str| match token.parse::<u64>() {
        Ok(value) => (71 - value.leading_zeros() as usize) / 8,
        // An address is no element.
        Err(_) if token.ends_with(':') => 0,
        Err(_) if token.starts_with("0x") => group(token).bytes().filter(u8::is_ascii_hexdigit).count().div_ceil(2),
        Err(_) => 0,
    };
    let lists = lines.iter().filter(|line| line.contains(',') || line.contains("0x"));
    match lists.flat_map(|line| tokens(elements(line))).map(size).max() {
        None | Some(..=1) => 1,
        Some(2..=4) => 4,
        Some(_) => 8,
    }
}
