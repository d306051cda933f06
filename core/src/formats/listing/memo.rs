//! Remembers the text of recent instructions of one dword. Those repeat most, and copying a text is several times
//! cheaper than decoding it, checking its rules and printing it.

use crate::isa::Target;
use crate::operand::Text;
use alloc::{vec, vec::Vec};

/// A larger table is slower, since it no longer fits the CPU's cache.
const MOST_ENTRIES: usize = 1 << 11;
const ROOM: usize = 80;

pub(super) struct Memo {
    /// They lie apart from the texts, so that a miss touches little memory.
    keys: Vec<Option<(Target, [u8; 4])>>,
    /// Each with its length.
    texts: Vec<([u8; ROOM], u8)>,
}

impl Memo {
    /// A memo for `size` bytes of code.
    pub fn new(size: usize) -> Self {
        let count = (size / 16).next_power_of_two().min(MOST_ENTRIES);
        Self { keys: vec![None; count], texts: vec![([0; ROOM], 0); count] }
    }

    #[inline]
    fn slot(&self, dword: [u8; 4]) -> usize {
        (u32::from_le_bytes(dword).wrapping_mul(0x9e37_79b9) >> (32 - MOST_ENTRIES.ilog2())) as usize
            & (self.keys.len() - 1)
    }

    /// Writes the line of the instruction that `bytes` begin, if it is known. Then it takes four of them.
    #[inline]
    pub fn recall(&self, target: Target, bytes: &[u8], line: &mut Text) -> bool {
        let Some(&dword) = bytes.first_chunk() else { return false };
        let slot = self.slot(dword);
        let is_known = self.keys[slot] == Some((target, dword));
        if is_known {
            let (text, length) = self.texts[slot];
            line.part(text, length.into());
        }
        is_known
    }

    /// `line` must depend on nothing but the bytes, so it cannot be a branch with a label.
    #[inline]
    pub fn remember(&mut self, target: Target, bytes: &[u8], line: &Text) {
        if let (Ok(dword), ..=ROOM) = (bytes.try_into(), line.len()) {
            let slot = self.slot(dword);
            self.keys[slot] = Some((target, dword));
            self.texts[slot] = (line.start(), line.len() as u8);
        }
    }
}
