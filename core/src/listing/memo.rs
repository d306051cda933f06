//! Remembers the text of recent instructions. Real code repeats itself, and copying a text is several times cheaper
//! than decoding it, checking its rules and printing it.

use crate::Instruction;
use alloc::{string::String, vec, vec::Vec};

/// With the texts, the table stays within a processor's second-level cache.
const MAX_ENTRIES: usize = 1 << 13;
const MAX_TEXT: usize = 512 << 10;

/// For one target, and for instructions of one or two dwords.
pub(super) struct Memo {
    entries: Vec<Entry>,
    texts: String,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    bits: u64,
    start: u32,
    length: u16,
    /// 0 if the entry is empty.
    size: u8,
}

impl Memo {
    /// A memo for `size` bytes of code.
    pub fn new(size: usize) -> Self {
        Self { entries: vec![Entry::default(); (size / 4).next_power_of_two().min(MAX_ENTRIES)], texts: String::new() }
    }

    pub fn clear(&mut self) {
        self.entries.fill(Entry::default());
        self.texts.clear();
    }

    #[inline]
    fn slot(&self, bits: u64) -> usize {
        (bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize & (self.entries.len() - 1)
    }

    /// The text and the size of the instruction at the start of `bytes`.
    #[inline]
    pub fn recall(&self, bytes: &[u8]) -> Option<(&str, usize)> {
        let both = u64::from_le_bytes(*bytes.first_chunk()?);
        let find =
            |bits, size| Some(self.entries[self.slot(bits)]).filter(|entry| (entry.bits, entry.size) == (bits, size));
        let entry = find(both & 0xffff_ffff, 4).or_else(|| find(both, 8))?;
        let start = entry.start as usize;
        Some((&self.texts[start..start + usize::from(entry.length)], entry.size.into()))
    }

    /// `text` must depend on nothing but the bytes, as a branch's label does.
    #[inline]
    pub fn remember(&mut self, instruction: &Instruction, text: &str) {
        let (bits, size) = match *instruction.bytes() {
            [a, b, c, d] => (u32::from_le_bytes([a, b, c, d]).into(), 4),
            // The two dwords that load a matrix's scale may also be the start of a longer instruction.
            [a, b, c, d, e, f, g, h] if !is_scale(text) => (u64::from_le_bytes([a, b, c, d, e, f, g, h]), 8),
            _ => return,
        };
        if self.texts.len() > MAX_TEXT {
            self.clear();
        }
        let slot = self.slot(bits);
        self.entries[slot] = Entry { bits, start: self.texts.len() as u32, length: text.len() as u16, size };
        self.texts.push_str(text);
    }
}

fn is_scale(text: &str) -> bool {
    text.starts_with("v_mfma_ld_scale") || text.starts_with("v_wmma_ld_scale")
}
