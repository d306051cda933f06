//! Remembers the text of recent instructions of one dword. Those repeat most, and copying a text is several times
//! cheaper than decoding it, checking its rules and printing it.

use crate::isa::Target;
use crate::operand::Text;
use alloc::{vec, vec::Vec};

/// A larger table is slower, since it no longer fits the CPU's cache.
const MOST_ENTRIES: usize = 1 << 11;
const ROOM: usize = 80;

pub(super) struct Memo(Vec<Entry>);

#[derive(Clone, Copy)]
struct Entry {
    key: Option<(Target, [u8; 4])>,
    length: u8,
    text: [u8; ROOM],
}

impl Memo {
    /// A memo for `size` bytes of code.
    pub fn new(size: usize) -> Self {
        Self(vec![Entry { key: None, length: 0, text: [0; ROOM] }; (size / 16).next_power_of_two().min(MOST_ENTRIES)])
    }

    #[inline]
    fn slot(&self, dword: [u8; 4]) -> usize {
        (u32::from_le_bytes(dword).wrapping_mul(0x9e37_79b9) >> (32 - MOST_ENTRIES.ilog2())) as usize
            & (self.0.len() - 1)
    }

    /// Writes the line of the instruction that `bytes` begin, if it is known. Then it takes four of them.
    #[inline]
    pub fn recall(&self, target: Target, bytes: &[u8], line: &mut Text) -> bool {
        let Some(&dword) = bytes.first_chunk() else { return false };
        let entry = &self.0[self.slot(dword)];
        let is_known = entry.key == Some((target, dword));
        if is_known {
            line.part(entry.text, entry.length.into());
        }
        is_known
    }

    /// `line` must depend on nothing but the bytes, so it cannot be a branch with a label.
    #[inline]
    pub fn remember(&mut self, target: Target, bytes: &[u8], line: &Text) {
        if let (Ok(dword), ..=ROOM) = (bytes.try_into(), line.len()) {
            let slot = self.slot(dword);
            self.0[slot] = Entry { key: Some((target, dword)), length: line.len() as u8, text: line.start() };
        }
    }
}
