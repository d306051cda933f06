//! Remembers the bytes of recent lines that the encoder has no short cut for. Those such as `s_waitcnt` repeat, and
//! comparing a line is several times cheaper than reading it.

use crate::isa::Target;
use crate::syntax::{Cursor, Evaluator, Result, Value};
use alloc::{vec, vec::Vec};

const ENTRIES: usize = 1 << 10;
/// The table is made only after so many lines, since clearing it costs more than a short program or an edit saves.
const WARM_UP: usize = 500;
const WORDS: usize = 10;

/// A short line from its mnemonic on, with zeros after it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Key([u64; WORDS]);

impl Key {
    #[inline]
    fn of(text: &str) -> Option<Self> {
        const ONES: u64 = u64::MAX / 255;
        let mut key = Self::default();
        for (word, bytes) in key.0.iter_mut().zip(text.as_bytes().as_chunks::<8>().0) {
            *word = u64::from_le_bytes(*bytes);
            // The lowest bit of this marks the first line feed.
            let others = *word ^ (ONES * u64::from(b'\n'));
            let feeds = others.wrapping_sub(ONES) & !others & (ONES << 7);
            if feeds != 0 {
                *word &= feeds ^ (feeds - 1);
                return Some(key);
            }
        }
        None
    }

    #[inline]
    fn slot(&self) -> usize {
        let mix = |state: u64, word: &u64| (state.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (self.0.iter().fold(0, mix) >> (64 - ENTRIES.ilog2())) as usize
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    key: Key,
    bytes: [u8; 12],
    size: u8,
    /// How much of the line is the statement.
    length: u8,
}

#[derive(Default)]
pub(super) struct Memo {
    entries: Vec<Entry>,
    target: Option<Target>,
    /// How many lines have come since the target last changed.
    lines: usize,
}

impl Memo {
    /// The key of the line that `text` begins, if it may be remembered.
    #[inline]
    pub fn key(&mut self, target: Target, text: &str) -> Option<Key> {
        if self.target != Some(target) {
            self.target = Some(target);
            self.lines = 0;
        }
        self.lines += 1;
        if self.lines == WARM_UP {
            self.entries = vec![Entry::default(); ENTRIES];
        }
        if self.lines < WARM_UP { None } else { Key::of(text) }
    }

    /// The bytes of the line, and the length of its statement.
    #[inline]
    pub fn recall(&self, key: &Key) -> Option<(&[u8], usize)> {
        let entry = &self.entries[key.slot()];
        (entry.key == *key).then(|| (&entry.bytes[..entry.size.into()], entry.length.into()))
    }

    /// `bytes` must depend on nothing but the line and the target.
    #[inline]
    pub fn remember(&mut self, key: Key, bytes: &[u8], length: usize) {
        let entry = &mut self.entries[key.slot()];
        if let Some(room) = entry.bytes.get_mut(..bytes.len()) {
            room.copy_from_slice(bytes);
            entry.key = key;
            entry.size = bytes.len() as u8;
            entry.length = length as u8;
        }
    }
}

/// Notes whether an evaluator is asked for anything but a number, whose value could differ next time.
pub(super) struct Watch<E> {
    pub evaluator: E,
    pub saw_only_numbers: bool,
}

impl<E> Watch<E> {
    fn watch<T>(&mut self, cursor: &mut Cursor<'_>, read: fn(&mut E, &mut Cursor<'_>) -> Result<T>) -> Result<T> {
        let start = cursor.position();
        let result = read(&mut self.evaluator, cursor);
        self.saw_only_numbers &= result.is_ok()
            && match cursor.slice(&cursor.since(start)).trim_start_matches('-').as_bytes() {
                [b'0', b'x', digits @ ..] => digits.iter().all(u8::is_ascii_hexdigit),
                digits => digits.iter().all(u8::is_ascii_digit),
            };
        result
    }
}

impl<E: Evaluator> Evaluator for Watch<E> {
    fn expression(&mut self, cursor: &mut Cursor<'_>) -> Result<Value> {
        self.watch(cursor, E::expression)
    }

    fn primary(&mut self, cursor: &mut Cursor<'_>) -> Result<Value> {
        self.watch(cursor, E::primary)
    }

    fn constant(&mut self, cursor: &mut Cursor<'_>) -> Result<i64> {
        self.watch(cursor, E::constant)
    }
}
