//! Reads one statement, a token at a time, without allocating.

use crate::diagnostic::{Diagnostic, DiagnosticKind, Result};
use alloc::{boxed::Box, format};
use core::ops::Range;

/// A number as typed. Its sign is not part of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Integer(u64),
    Float(f64),
}

/// A place in a text. It always rests on a token: blanks and `/* */` comments are behind it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor<'a> {
    text: &'a str,
    position: usize,
    /// Where the last token ended.
    end: usize,
    spans_lines: bool,
}

const STARTS_NAME: u8 = 1;
const IN_NAME: u8 = 2;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut index = 0;
    while index < 256 {
        classes[index] = match index as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'.' | b'$' => STARTS_NAME | IN_NAME,
            b'0'..=b'9' | b'?' => IN_NAME,
            _ => 0,
        };
        index += 1;
    }
    classes
};

impl<'a> Cursor<'a> {
    /// Starts at byte `position` of `text`. Spans count from the start of `text`.
    pub fn new(text: &'a str, position: usize) -> Self {
        let mut cursor = Self { text, position, end: position, spans_lines: false };
        cursor.advance(0);
        cursor
    }

    /// Starts afresh at `position`. Unlike assigning a new cursor, it does not stall on copying one.
    #[inline]
    pub fn jump(&mut self, position: usize) {
        (self.position, self.spans_lines) = (position, false);
        self.advance(0);
    }

    pub fn position(&self) -> usize {
        self.position
    }

    /// Whether a `/* */` comment has carried it to another line.
    pub fn spans_lines(&self) -> bool {
        self.spans_lines
    }

    /// From `start` to the end of the last token.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.end.max(start)
    }

    pub fn slice(&self, span: &Range<usize>) -> &'a str {
        self.text.get(span.clone()).unwrap_or_default()
    }

    /// All that is left of the text, later statements included.
    pub fn rest(&self) -> &'a str {
        self.text.get(self.position..).unwrap_or_default()
    }

    /// The byte `offset` ahead, or a line end past the text.
    #[inline]
    pub fn peek_at(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(self.position + offset).copied().unwrap_or(b'\n')
    }

    #[inline]
    pub fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    /// The first two bytes of the token after this one, which has `length` bytes.
    #[inline]
    pub fn peek_past(&self, length: usize) -> [u8; 2] {
        let mut ahead = Self { spans_lines: false, end: 0, ..*self };
        ahead.advance(length);
        [ahead.peek(), ahead.peek_at(1)]
    }

    /// Whether the statement ends here, at a line end or a comment.
    #[inline]
    pub fn at_end(&self) -> bool {
        match self.peek() {
            b'\n' | b'\r' | b';' => true,
            b'/' => self.peek_at(1) == b'/',
            _ => false,
        }
    }

    /// Takes a token of `length` bytes.
    #[inline]
    pub fn advance(&mut self, length: usize) {
        self.position += length;
        self.end = self.position;
        loop {
            match self.peek() {
                b' ' | b'\t' => self.position += 1,
                b'/' if self.peek_at(1) == b'*' && self.skip_block_comment() => {}
                _ => return,
            }
        }
    }

    #[cold]
    fn skip_block_comment(&mut self) -> bool {
        let length = self.rest()[2..].find("*/");
        self.spans_lines |= self.rest()[2..][..length.unwrap_or(0)].contains(['\n', '\r']);
        self.position += length.map_or(0, |length| length + 4);
        length.is_some()
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected(&format!("`{}`", char::from(byte)))) }
    }

    /// The length of the run of name characters here, which may begin with a digit.
    #[inline]
    pub fn word_length(&self) -> usize {
        let rest = self.text.as_bytes().get(self.position..).unwrap_or_default();
        rest.iter().position(|&byte| CLASSES[usize::from(byte)] & IN_NAME == 0).unwrap_or(rest.len())
    }

    /// The name here, or an empty string.
    #[inline]
    pub fn peek_name(&self) -> &'a str {
        if CLASSES[usize::from(self.peek())] & STARTS_NAME == 0 || self.at_number() {
            return "";
        }
        self.slice(&(self.position..self.position + self.word_length()))
    }

    #[inline]
    pub fn name(&mut self) -> Option<&'a str> {
        let name = self.peek_name();
        (!name.is_empty()).then(|| {
            self.advance(name.len());
            name
        })
    }

    /// Takes `name` and the `punctuation` after it, or neither.
    pub fn eat_name_and(&mut self, name: &str, punctuation: u8) -> bool {
        let mut ahead = *self;
        let found = ahead.name() == Some(name) && ahead.eat(punctuation);
        if found {
            *self = ahead;
        }
        found
    }

    #[inline]
    pub fn at_number(&self) -> bool {
        self.peek().is_ascii_digit() || (self.peek() == b'.' && self.peek_at(1).is_ascii_digit() && self.at_fraction())
    }

    /// Tells `.5` and `.5e3` from a name such as `.2byte`.
    #[cold]
    fn at_fraction(&self) -> bool {
        let after = self.rest().bytes().skip(1).find(|byte| !byte.is_ascii_digit()).unwrap_or(b'\n');
        after | 0x20 == b'e' || CLASSES[usize::from(after)] & IN_NAME == 0
    }

    /// Takes the commonest numbers, in one pass: a decimal or `0x` integer too short to overflow.
    #[inline]
    pub fn small_integer(&mut self) -> Option<u64> {
        let (start, radix) = match (self.peek(), self.peek_at(1)) {
            (b'0', b'x') => (2, 16),
            (b'0', b'0'..=b'9') => return None,
            (b'0'..=b'9', _) => (0, 10),
            _ => return None,
        };
        let (mut value, mut length) = (0u64, start);
        while let Some(digit) = char::from(self.peek_at(length)).to_digit(radix) {
            value = value.wrapping_mul(radix.into()).wrapping_add(digit.into());
            length += 1;
        }
        let is_whole = CLASSES[usize::from(self.peek_at(length))] & IN_NAME == 0;
        (is_whole && (1..=16).contains(&(length - start))).then(|| {
            self.advance(length);
            value
        })
    }

    /// Takes a number: decimal, `0x`, `0b`, octal, hex ending in `h`, or a decimal or hex float.
    pub fn number(&mut self) -> Result<Number> {
        if let Some(value) = self.small_integer() {
            return Ok(Number::Integer(value));
        }
        let start = self.position;
        let mut length = self.word_length();
        let hex = self.peek() == b'0' && self.peek_at(1) | 0x20 == b'x';
        let exponent = if hex { b'p' } else { b'e' };
        if length > 0 && self.peek_at(length - 1) | 0x20 == exponent && matches!(self.peek_at(length), b'+' | b'-') {
            length += 1;
            while self.peek_at(length).is_ascii_digit() {
                length += 1;
            }
        }
        let word = self.slice(&(start..start + length));
        let Some(number) = integer(word).map(Number::Integer).or_else(|| float(word, hex).map(Number::Float)) else {
            let message = format!("`{word}` is not a number, or does not fit in 64 bits");
            return Err(Diagnostic::error(DiagnosticKind::Syntax, start..start + length, message));
        };
        self.advance(length);
        Ok(number)
    }

    /// The token here, for an error to point at. It is empty at the end of the statement.
    pub fn token_span(&self) -> Range<usize> {
        if self.at_end() {
            return self.end..self.end;
        }
        let character = self.rest().chars().next().map_or(0, char::len_utf8);
        self.position..self.position + self.word_length().max(character)
    }

    /// The error for finding something other than `what` here.
    #[cold]
    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        let span = self.token_span();
        let message = match self.slice(&span) {
            "" => format!("expected {what}, but the line ends"),
            found => format!("expected {what}, found `{found}`"),
        };
        Diagnostic::error(DiagnosticKind::Syntax, span, message)
    }
}

fn integer(word: &str) -> Option<u64> {
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] => (digits, 16),
        [digits @ .., b'h' | b'H'] => (digits, 16),
        [b'0', b'b' | b'B', digits @ ..] => (digits, 2),
        digits @ [b'0', ..] => (digits, 8),
        digits => (digits, 10),
    };
    // C's suffixes are allowed, and mean nothing.
    let length = digits.iter().rposition(|byte| !matches!(byte | 0x20, b'u' | b'l'))? + 1;
    digits[..length].iter().try_fold(0u64, |value, &digit| {
        value.checked_mul(radix.into())?.checked_add(char::from(digit).to_digit(radix)?.into())
    })
}

fn float(word: &str, hex: bool) -> Option<f64> {
    if !hex {
        return word.contains(['.', 'e', 'E']).then(|| super::decimal::parse(word))?;
    }
    let (digits, exponent) = word[2..].split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()? as f64;
    let exponent = (i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64).clamp(-2000, 2000);
    // Two steps, since 2^exponent alone may lie outside the range of an f64.
    let power = |exponent: i64| f64::from_bits(((exponent + 1023) as u64) << 52);
    Some(mantissa * power(exponent / 2) * power(exponent - exponent / 2))
}
