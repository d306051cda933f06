//! Finds mnemonics by name. A hash table compresses badly, so to keep the download small the first lookup builds
//! it, in a fraction of a millisecond.

use super::MNEMONIC_TEXT;
use super::columns::rows;
use alloc::{boxed::Box, vec, vec::Vec};
use core::ops::Range;
use once_cell::race::OnceBox;

const BUCKETS: usize = 1 << 14;

pub(super) struct Index {
    /// Where each mnemonic starts in the text, in alphabetical order, and last where they all end.
    starts: Vec<u32>,
    /// Where each mnemonic's opcodes start, and last where they all end.
    pub first_opcodes: Vec<u16>,
    buckets: [u16; BUCKETS],
}

#[inline]
pub(super) fn index() -> &'static Index {
    static INDEX: OnceBox<Index> = OnceBox::new();
    INDEX.get_or_init(Index::build)
}

/// Mnemonics differ near their ends or their middle, so three words and the length tell them apart well enough.
#[inline]
fn hash(name: &[u8]) -> usize {
    let word = |bytes: Option<&[u8; 8]>| bytes.map(|bytes| u64::from_le_bytes(*bytes));
    let short = || name.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let (head, tail) = word(name.first_chunk()).zip(word(name.last_chunk())).unwrap_or_else(|| (short(), 0));
    let middle = word(name.get(name.len() / 2..).and_then(<[u8]>::first_chunk)).unwrap_or(0);
    let mix = |state: u64, word: u64| (state.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mix(mix(mix(name.len() as u64, head), middle), tail) >> (64 - BUCKETS.ilog2())) as usize
}

impl Index {
    #[cold]
    fn build() -> Box<Self> {
        let mut index = Box::new(Self { starts: vec![0], first_opcodes: vec![0], buckets: [u16::MAX; BUCKETS] });
        for (number, name) in (0..).zip(MNEMONIC_TEXT.split_terminator(' ')) {
            let mut at = hash(name.as_bytes());
            while index.buckets[at] != u16::MAX {
                at = (at + 1) % BUCKETS;
            }
            index.buckets[at] = number;
            index.starts.push(index.starts[usize::from(number)] + name.len() as u32 + 1);
            index.first_opcodes.push(rows().opcodes.partition_point(|row| row.mnemonic <= number) as u16);
        }
        index
    }

    pub fn count(&self) -> u16 {
        self.starts.len() as u16 - 1
    }

    /// Where a mnemonic lies in the text.
    #[inline]
    pub fn span(&self, number: u16) -> Option<Range<usize>> {
        let &[start, next] = self.starts.get(usize::from(number)..)?.first_chunk()?;
        Some(start as usize..next as usize - 1)
    }

    #[inline(always)]
    pub fn mnemonic(&self, name: &str) -> Option<u16> {
        let mut at = hash(name.as_bytes());
        loop {
            // An empty bucket is past the last mnemonic.
            let number = self.buckets[at % BUCKETS];
            if MNEMONIC_TEXT.as_bytes()[self.span(number)?] == *name.as_bytes() {
                return Some(number);
            }
            at += 1;
        }
    }
}
