//! Reads one statement, a token at a time, without allocating.

use super::number::{Number, float, integer, plain_integer};
use super::{Binary, Diagnostic, DiagnosticKind, Result};
use alloc::{boxed::Box, format};
use core::ops::Range;

/// A place in a text. It always rests on a token: blanks and `/* */` comments are behind it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor<'a> {
    text: &'a str,
    position: usize,
    /// Where the last token ended.
    end: usize,
    /// How many `/* */` comments with a line end it has passed. A `bool` would leave padding, which is slow to copy.
    long_comments: usize,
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

#[inline]
pub(crate) fn is_in_name(byte: u8) -> bool {
    CLASSES[usize::from(byte)] & IN_NAME != 0
}

/// Where the blanks and `/* */` comments from `position` end, and how many of those hold a line end.
#[inline(never)]
fn after_blanks(text: &str, mut position: usize) -> (usize, usize) {
    let mut long_comments = 0;
    loop {
        match text.as_bytes().get(position..).unwrap_or_default() {
            [b' ' | b'\t', ..] => position += 1,
            [b'/', b'*', ..] => {
                let Some((comment, _)) = text[position + 2..].split_once("*/") else { break };
                long_comments += usize::from(comment.contains(['\n', '\r']));
                position += comment.len() + 4;
            }
            _ => break,
        }
    }
    (position, long_comments)
}

impl<'a> Cursor<'a> {
    /// Starts at byte `position` of `text`. Spans count from the start of `text`.
    #[inline]
    pub fn new(text: &'a str, position: usize) -> Self {
        let mut cursor = Self { text, position, end: position, long_comments: 0 };
        cursor.advance(0);
        cursor
    }

    /// Starts afresh at `position`. It is faster than assigning a new cursor.
    #[inline]
    pub fn jump(&mut self, position: usize) {
        self.position = position;
        self.long_comments = 0;
        self.advance(0);
    }

    pub fn position(&self) -> usize {
        self.position
    }

    /// Whether a `/* */` comment has carried it to another line.
    pub fn spans_lines(&self) -> bool {
        self.long_comments > 0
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

    /// The same as [`rest`](Self::rest), in less time.
    #[inline]
    pub fn rest_of_bytes(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.position..).unwrap_or_default()
    }

    /// The first two bytes of the token after this one, which has `length` bytes.
    #[inline]
    pub fn peek_past(&self, length: usize) -> [u8; 2] {
        let mut ahead = Self { long_comments: 0, end: 0, ..*self };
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
    #[inline(always)]
    pub fn advance(&mut self, length: usize) {
        self.position += length;
        self.end = self.position;
        match self.peek() {
            b' ' | b'\t' if self.peek_at(1) > b'/' => self.position += 1,
            b' ' | b'\t' | b'/' => {
                let (position, long_comments) = after_blanks(self.text, self.position);
                self.position = position;
                self.long_comments += long_comments;
            }
            _ => {}
        }
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_byte(byte)) }
    }

    #[cold]
    fn expected_byte(&self, byte: u8) -> Box<Diagnostic> {
        self.expected(&format!("`{}`", char::from(byte)))
    }

    /// The length of the run of name characters here, which may begin with a digit.
    #[inline]
    pub fn word_length(&self) -> usize {
        let rest = self.rest_of_bytes();
        let mut length = 0;
        // A loop of a fixed length is unrolled.
        for chunk in rest.as_chunks::<8>().0 {
            match chunk.iter().position(|&byte| !is_in_name(byte)) {
                Some(end) => return length + end,
                None => length += 8,
            }
        }
        length + rest[length..].iter().take_while(|&&byte| is_in_name(byte)).count()
    }

    /// The name here, or an empty string.
    #[inline]
    pub fn peek_name(&self) -> &'a str {
        if CLASSES[usize::from(self.peek())] & STARTS_NAME == 0 || self.peek() == b'.' && self.at_number() {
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

    /// Whether the token here is `name`. Most calls are answered by the first byte.
    #[inline(always)]
    pub fn is_at(&self, name: &str) -> bool {
        name.as_bytes().first() == Some(&self.peek()) && self.is_whole_word(name)
    }

    fn is_whole_word(&self, name: &str) -> bool {
        self.rest_of_bytes().starts_with(name.as_bytes()) && !is_in_name(self.peek_at(name.len()))
    }

    #[inline(always)]
    pub fn eat_name(&mut self, name: &str) -> bool {
        let found = self.is_at(name);
        if found {
            self.advance(name.len());
        }
        found
    }

    /// Takes `name` and the `punctuation` after it, or neither.
    #[inline(always)]
    pub fn eat_name_and(&mut self, name: &str, punctuation: u8) -> bool {
        self.is_at(name) && self.eat_past(name.len(), punctuation)
    }

    fn eat_past(&mut self, length: usize, punctuation: u8) -> bool {
        let mut ahead = *self;
        ahead.advance(length);
        let found = ahead.eat(punctuation);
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
        after | 0x20 == b'e' || !is_in_name(after)
    }

    /// Takes a [`plain_integer`].
    #[inline]
    pub fn small_integer(&mut self) -> Option<u64> {
        let (value, length) = plain_integer(self.rest_of_bytes())?;
        self.advance(length);
        Some(value)
    }

    /// Takes a [`plain_integer`], perhaps after a minus, if it is a whole expression. Most expressions are.
    #[inline(always)]
    pub fn lone_integer(&mut self) -> Option<i64> {
        let is_negative = self.peek() == b'-';
        let (value, length) = plain_integer(self.rest_of_bytes().get(is_negative.into()..)?)?;
        let mut ahead = *self;
        ahead.advance(usize::from(is_negative) + length);
        if ahead.peek() == b'@' || Binary::spelled(ahead.peek(), ahead.peek_at(1)).is_some() {
            return None;
        }
        *self = ahead;
        Some(if is_negative { value.wrapping_neg() } else { value } as i64)
    }

    /// Takes a number: decimal, `0x`, `0b`, octal, or a decimal or hex float.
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
