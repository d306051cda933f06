//! Remembers the text of recent instructions. Real code repeats itself, and copying a text is several times cheaper
//! than printing it and checking its rules.

use super::text::write_instruction;
use crate::{Instruction, Status};
use alloc::{string::String, vec, vec::Vec};

/// With the texts, the table stays within a processor's second-level cache.
const MAX_ENTRIES: usize = 1 << 13;
const MAX_TEXT: usize = 512 << 10;

/// For one target, and for legal instructions of up to eight bytes.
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

    /// Does what [`write_instruction`] does.
    #[inline]
    pub fn write(&mut self, instruction: &Instruction, out: &mut String) -> Status {
        let (bits, size) = match *instruction.bytes() {
            [a, b, c, d] => (u32::from_le_bytes([a, b, c, d]).into(), 4),
            [a, b, c, d, e, f, g, h] => (u64::from_le_bytes([a, b, c, d, e, f, g, h]), 8),
            _ => return write_instruction(instruction, out),
        };
        let index = (bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize & (self.entries.len() - 1);
        let entry = self.entries[index];
        if (entry.bits, entry.size) == (bits, size) {
            out.push_str(&self.texts[entry.start as usize..entry.start as usize + usize::from(entry.length)]);
            return Status::Ok;
        }
        let (start, status) = (out.len(), write_instruction(instruction, out));
        if status == Status::Ok {
            if self.texts.len() > MAX_TEXT {
                self.clear();
            }
            self.entries[index] =
                Entry { bits, start: self.texts.len() as u32, length: (out.len() - start) as u16, size };
            self.texts.push_str(&out[start..]);
        }
        status
    }
}
