//! The bits of one instruction.

use core::array;

/// The longest instruction is an image opcode with three dwords of addresses.
pub(crate) const LONGEST: usize = 20;

/// An instruction, with zeros after it. Every `u8` numbers one of its bits, so no access needs a check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(4))]
pub(crate) struct Bits(pub [u8; 32]);

impl Bits {
    #[inline]
    pub fn from_words(words: [u32; 4]) -> Self {
        let mut bits = Self::default();
        for (index, word) in words.into_iter().enumerate() {
            bits.set_word(index, word);
        }
        bits
    }

    /// As much of the start of `bytes` as an instruction can take.
    #[inline]
    pub fn from_bytes(bytes: &[u8]) -> Self {
        match bytes.first_chunk::<LONGEST>() {
            Some(chunk) => Self(array::from_fn(|index| if index < LONGEST { chunk[index] } else { 0 })),
            None => Self::from_few_bytes(bytes),
        }
    }

    #[cold]
    #[inline(never)]
    fn from_few_bytes(bytes: &[u8]) -> Self {
        let mut bits = Self::default();
        bits.0[..bytes.len()].copy_from_slice(bytes);
        bits
    }

    /// Its first `size` bytes.
    #[inline]
    pub fn truncated(&self, size: u8) -> Self {
        static KEPT: [[u8; 32]; 2] = [[0xff; 32], [0; 32]];
        let kept = KEPT.as_flattened()[32 - usize::from(size % 32)..].as_chunks().0;
        let mut bits = Self::default();
        for (index, &kept) in kept[..LONGEST / 4].iter().enumerate() {
            bits.set_word(index, self.word(index) & u32::from_le_bytes(kept));
        }
        bits
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        (0..LONGEST / 4).fold(0, |all, index| all | self.word(index)) == 0
    }

    #[inline]
    pub fn word(&self, index: usize) -> u32 {
        u32::from_le_bytes(self.0.as_chunks().0[index % 8])
    }

    #[inline]
    pub fn set_word(&mut self, index: usize, word: u32) {
        self.0.as_chunks_mut().0[index % 8] = word.to_le_bytes();
    }

    /// The `width` bits from bit `lo`, which lie in one dword.
    #[inline]
    pub fn get(&self, lo: u8, width: u8) -> u32 {
        self.word(usize::from(lo / 32)) >> (lo % 32) & mask(width)
    }

    /// Sets those of the `width` bits from bit `lo` that are set in `value`.
    #[inline]
    pub fn merge(&mut self, lo: u8, width: u8, value: u32) {
        self.merge_word(usize::from(lo / 32), (value & mask(width)) << (lo % 32));
    }

    #[inline]
    pub fn merge_word(&mut self, index: usize, word: u32) {
        self.set_word(index, self.word(index) | word);
    }
}

#[inline]
fn mask(width: u8) -> u32 {
    !(!0u64 << (width & 63)) as u32
}
