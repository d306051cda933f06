//! The hash of a mnemonic. The packer includes this file too.

pub const BUCKETS: usize = 1 << 12;

/// Mnemonics mostly differ near their ends, so two overlapping words and the length tell them apart well enough.
#[inline]
pub fn hash(name: &[u8]) -> usize {
    let word = |bytes: Option<&[u8; 8]>| bytes.map(|bytes| u64::from_le_bytes(*bytes));
    let short = || name.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let (head, tail) = word(name.first_chunk()).zip(word(name.last_chunk())).unwrap_or_else(|| (short(), 0));
    let middle = word(name.get(name.len() / 3..).and_then(<[u8]>::first_chunk)).unwrap_or(0);
    let mix = |state: u64, word: u64| (state.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mix(mix(mix(name.len() as u64, head), middle), tail) >> (64 - BUCKETS.ilog2())) as usize
}
