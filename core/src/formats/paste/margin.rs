//! Columns that start every line in the same pattern, such as a line number or a time stamp.

use super::syntax::column;
use core::hash::{BuildHasher, Hasher};
use foldhash::quality::FixedState;

/// A pattern of words and punctuation. Blanks, and what the words say, do not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Margin {
    tokens: usize,
    hash: u64,
}

/// Each run of letters and digits, and each other character but blanks.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    core::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        let word = rest.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(rest.len());
        let (token, after) = rest.split_at(word.max(rest.chars().next()?.len_utf8()));
        rest = after;
        Some(token)
    })
}

impl Margin {
    /// The pattern of all of `text`.
    pub fn of(text: &str) -> Self {
        Self::read(text, usize::MAX).0
    }

    /// The pattern of the first tokens, and where they end.
    fn read(text: &str, count: usize) -> (Self, usize) {
        let mut hasher = FixedState::default().build_hasher();
        let mut read = 0;
        let mut end = 0;
        for token in tokens(text).take(count) {
            hasher.write(match token.as_bytes()[0] {
                b'0'..=b'9' => b"0",
                first if first.is_ascii_alphabetic() => b"a",
                _ => token.as_bytes(),
            });
            read += 1;
            end = column(text, token) + token.len();
        }
        (Self { tokens: read, hash: hasher.finish() }, end)
    }

    /// How wide the margin of `line` is, if it has one.
    pub fn width(self, line: &str) -> Option<usize> {
        let (margin, end) = Self::read(line, self.tokens);
        (margin == self).then_some(end)
    }
}
