//! The bits of one instruction.

/// Room for the longest instruction: an image opcode with three dwords of addresses. Bits past its end are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(4))]
pub(crate) struct Bits(pub [u8; 20]);

impl Bits {
    #[inline]
    pub fn from_words(words: [u32; 4]) -> Self {
        let mut bits = Self::default();
        for (index, word) in words.into_iter().enumerate() {
            bits.set_word(index, word);
        }
        bits
    }

    #[inline]
    pub fn word(&self, index: usize) -> u32 {
        self.0.as_chunks().0.get(index).map_or(0, |bytes| u32::from_le_bytes(*bytes))
    }

    #[inline]
    pub fn set_word(&mut self, index: usize, word: u32) {
        if let Some(bytes) = self.0.as_chunks_mut().0.get_mut(index) {
            *bytes = word.to_le_bytes();
        }
    }

    /// The `width` bits from bit `lo`, which lie in one dword.
    #[inline]
    pub fn get(&self, lo: u8, width: u8) -> u32 {
        self.word(usize::from(lo / 32)) >> (lo % 32) & mask(width)
    }

    /// Sets those of the `width` bits from bit `lo` that are set in `value`.
    #[inline]
    pub fn merge(&mut self, lo: u8, width: u8, value: u32) {
        let index = usize::from(lo / 32);
        self.set_word(index, self.word(index) | (value & mask(width)) << (lo % 32));
    }
}

#[inline]
fn mask(width: u8) -> u32 {
    ((1u64 << (width & 63)) - 1) as u32
}
