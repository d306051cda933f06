//! Reads the arrays and byte strings in C, Rust, Python or JavaScript, and skips the code around them.

use super::line::{Cause, Line, Spelling};
use super::syntax::{column, columns, digits, hex, is_hex, split_word};
use alloc::string::String;

/// A scanner that carries its state from line to line.
#[derive(Default)]
pub(crate) struct Arrays {
    /// The size of an element where no type gives it.
    default_unit: usize,
    /// The only array to read, counted among those with a name.
    wanted: Option<usize>,
    /// How many named arrays have begun.
    count: usize,
    in_comment: bool,
    /// The name of the declaration, until its first byte is read.
    name: Option<String>,
    /// Whether the name is final, because a type or a length follows it.
    is_named: bool,
    /// Whether a declaration has begun, and its `=` has not come.
    in_head: bool,
    unit: Option<usize>,
    /// How many brackets of a value are open.
    depth: usize,
    /// Whether the value has given bytes. Until then, a name in it shows that it is no array of numbers.
    has_bytes: bool,
    is_skipped: bool,
}

/// Whether a line starts an array or holds a byte string.
pub(crate) fn starts_array(code: &str) -> bool {
    const VALUES: [&str; 9] = ["{", "[", "&[", "vec![", "b'", "b\"", "bytes", "bytearray", "new Uint"];
    let code = code.trim_ascii();
    let (head, value) =
        code.split_once('=').map_or(("", code), |(head, value)| (head.trim_ascii(), value.trim_ascii()));
    let has_escape = code.split("\\x").skip(1).any(|rest| rest.get(..2).is_some_and(is_hex));
    let is_decimal =
        |list: &str| list.split(',').any(|number| matches!(number.trim_ascii().parse::<u32>(), Ok(..10 | 100..)));
    // `[3] 12, 0` is a row of a table.
    let is_index =
        |list: &str| list.split_once(']').is_some_and(|(_, rest)| rest.contains(|c: char| c.is_ascii_alphanumeric()));
    match head {
        _ if code.starts_with('.') => false,
        "" => {
            has_escape
                || VALUES[4..].iter().any(|start| value.starts_with(start))
                || value.strip_prefix(['[', '{']).is_some_and(|list| is_decimal(list) && !is_index(list))
        }
        _ => {
            has_escape
                || VALUES.iter().any(|start| value.starts_with(start))
                || (value.is_empty() && head.ends_with(']'))
        }
    }
}

fn type_size(name: &str) -> Option<usize> {
    let name = name.to_ascii_lowercase();
    let bits = name.trim_matches('_').trim_end_matches("_t").trim_end_matches("array");
    match bits.trim_start_matches("big").trim_start_matches(['u', 'i', 'n', 't']) {
        "8" | "char" | "byte" | "bytes" => Some(1),
        "16" | "short" => Some(2),
        "32" | "dword" => Some(4),
        "64" => Some(8),
        _ => matches!(&*name, "int" | "uint" | "unsigned").then_some(4),
    }
}

impl Arrays {
    pub fn new(default_unit: usize, wanted: Option<usize>) -> Self {
        Self { default_unit, wanted, ..Self::default() }
    }

    pub fn read(&mut self, text: &str, line: &mut Line) {
        let mut rest = text;
        loop {
            if self.in_comment {
                let Some((_, after)) = rest.split_once("*/") else { return };
                rest = after;
                self.in_comment = false;
            }
            rest = rest.trim_ascii_start();
            if rest.is_empty() || rest.starts_with("//") || rest.starts_with('#') {
                break;
            }
            let before = (line.bytes.len(), line.words.len(), line.labels.len(), line.role.clone());
            rest = self.step(text, rest, line);
            if self.wanted.is_some_and(|wanted| wanted.wrapping_add(1) != self.count || self.count == 0) {
                line.bytes.truncate(before.0);
                line.words.truncate(before.1);
                line.labels.truncate(before.2);
                line.role = before.3;
            }
        }
        // Python ends a statement with its line.
        if self.depth == 0 && (self.has_bytes || self.is_skipped) {
            self.end_statement();
        }
    }

    /// Reads one token, and returns what follows it.
    fn step<'a>(&mut self, text: &str, rest: &'a str, line: &mut Line) -> &'a str {
        if let Some(after) = rest.strip_prefix("/*") {
            self.in_comment = true;
            return after;
        }
        let (word, after) = split_word(rest);
        if after.starts_with(['"', '\'']) && matches!(word, "" | "b" | "B") {
            return self.string(text, after, !word.is_empty(), line);
        }
        if rest.starts_with("\\x") {
            return self.characters(text, rest, ' ', line);
        }
        if let Some(address) = self.address(word, after) {
            line.address = Some(address).filter(|_| self.wanted.is_none() && line.bytes.is_empty());
            self.name = None;
            self.is_named = true;
            return after;
        }
        if !word.is_empty() {
            self.word(text, word, line);
            return after;
        }
        let mut characters = rest.chars();
        match characters.next().unwrap_or(' ') {
            '=' if self.depth == 0 => {
                self.in_head = false;
                self.is_named = true;
            }
            '[' | ':' if self.in_head => self.is_named = true,
            '{' | '}' if self.in_head => self.end_statement(),
            // Rust writes a type as `[u32; 4]`.
            ';' if self.in_head && rest.bytes().skip(1).find(|byte| b";=[]".contains(byte)) == Some(b']') => {}
            ';' if self.depth == 0 => self.end_statement(),
            '{' | '[' | '(' if !self.in_head => self.depth += 1,
            '}' | ']' | ')' if !self.in_head => self.depth = self.depth.saturating_sub(1),
            '-' | '+' | '|' | '<' | '>' | '*' | '~' | '^' if self.depth > 0 && self.has_bytes && !self.is_skipped => {
                let (element, after) = rest.split_at(rest.find([',', '}', ']', ')']).unwrap_or(rest.len()));
                line.refuse(columns(text, element.trim_ascii_end()), Cause::NotNumber);
                return after;
            }
            _ => {}
        }
        characters.as_str()
    }

    /// A log may give a list an address and no name, as in `at pc 0x40: raw=[…]`.
    fn address(&self, word: &str, after: &str) -> Option<u64> {
        let is_announced = !self.is_named && matches!(self.name.as_deref(), Some("pc" | "PC" | "at" | "address"));
        let address = hex(word.strip_prefix("0x").filter(|_| is_announced)?)?;
        starts_array(after.trim_start_matches([':', ','])).then_some(address)
    }

    fn end_statement(&mut self) {
        *self = Self { in_comment: self.in_comment, count: self.count, ..Self::new(self.default_unit, self.wanted) };
    }

    fn word(&mut self, text: &str, word: &str, line: &mut Line) {
        let is_number = word.starts_with(|c: char| c.is_ascii_digit());
        if self.is_skipped {
        } else if self.depth > 0 && is_number {
            self.number(text, word, line);
        } else if self.depth > 0 && self.has_bytes {
            line.refuse(columns(text, word), Cause::NotNumber);
        } else if let Some(size) = type_size(word) {
            // The second word of `unsigned char` decides, and the first of `short int`.
            self.unit = if word == "int" { self.unit.or(Some(size)) } else { Some(size) };
            self.in_head |= !self.is_named && !word.starts_with("byte");
        } else if self.depth > 0 || (is_number && !self.in_head) || matches!(word, "float" | "double") {
            self.is_skipped = true;
        } else if !self.is_named && !word.starts_with("byte") {
            self.name = Some(word.into());
            self.in_head = true;
        }
    }

    fn begin(&mut self, line: &mut Line) {
        self.has_bytes = true;
        self.count += usize::from(self.name.is_some());
        self.name.take().inspect(|name| line.label(name));
    }

    fn number(&mut self, text: &str, word: &str, line: &mut Line) {
        let size = self.unit.unwrap_or(self.default_unit);
        let is_hex = digits(word).len() != word.len();
        let number = digits(word).split(['u', 'U', 'l', 'L', 'n', 'i']).next().unwrap_or_default();
        let plain = number.replace('_', "");
        let (radix, plain) = match plain.strip_prefix("0b") {
            _ if is_hex => (16, &*plain),
            Some(bits) => (2, bits),
            None => (if plain.starts_with('0') { 8 } else { 10 }, &*plain),
        };
        self.begin(line);
        match u64::from_str_radix(plain, radix) {
            Ok(value) if size < 8 && value >> (8 * size) != 0 => line.refuse(columns(text, word), Cause::TooWide),
            Ok(value) => {
                line.push(value, columns(text, number), size, if is_hex { Spelling::Number } else { Spelling::Decimal })
            }
            Err(_) => line.refuse(columns(text, word), Cause::NotNumber),
        }
    }

    /// Reads the string at the start of `rest`, if it holds bytes and not words.
    fn string<'a>(&mut self, text: &str, rest: &'a str, is_bytes: bool, line: &mut Line) -> &'a str {
        let quote = if rest.starts_with('"') { '"' } else { '\'' };
        let inside = &rest[1..];
        let mut escaped = false;
        let end = inside.find(|c| {
            let closes = c == quote && !escaped;
            escaped = c == '\\' && !escaped;
            closes
        });
        let Some(end) = end else {
            if is_bytes || inside.contains("\\x") {
                line.refuse(columns(text, rest), Cause::OpenString);
            }
            return "";
        };
        let body = &inside[..end];
        let groups = || body.split_ascii_whitespace();
        if self.is_skipped {
        } else if is_bytes || body.contains("\\x") {
            self.characters(text, body, quote, line);
        } else if body.len() >= 8 && groups().all(|group| is_hex(group) && group.len() % 2 == 0) {
            self.begin(line);
            groups().for_each(|group| line.push_memory(group, column(text, group)));
        } else if self.has_bytes {
            self.characters(text, body, quote, line);
        }
        &inside[end + 1..]
    }

    /// Reads characters and escapes, up to `stop`.
    fn characters<'a>(&mut self, text: &str, mut rest: &'a str, stop: char, line: &mut Line) -> &'a str {
        self.begin(line);
        self.in_head = false;
        while let Some(first) = rest.chars().next().filter(|&c| c != stop) {
            let (size, value) = match rest.as_bytes() {
                [b'\\', b'x', ..] => (4, rest.get(2..4).and_then(hex)),
                [b'\\', b'0'..=b'7', ..] => {
                    let count = rest[1..].bytes().take(3).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
                    (1 + count, u8::from_str_radix(&rest[1..=count], 8).ok().map(u64::from))
                }
                [b'\\', name @ (b'\\' | b'\'' | b'"'), ..] => (2, Some(u64::from(*name))),
                [b'\\', name, ..] => {
                    (2, b"abtnvfr".iter().position(|other| other == name).map(|index| 7 + index as u64))
                }
                _ => (1, first.is_ascii().then_some(first as u64)),
            };
            let start = column(text, rest);
            let Some(value) = value else {
                line.refuse(
                    start..start + rest.chars().take(size).map(char::len_utf8).sum::<usize>(),
                    Cause::BadEscape,
                );
                return "";
            };
            line.push(value, start..start + size, 1, Spelling::Character);
            rest = &rest[size..];
        }
        rest
    }
}
