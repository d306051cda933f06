//! A buffer for one instruction's text, which needs neither the heap nor `core::fmt`.

use alloc::string::String;

/// Longer than any instruction. It is a power of two, so that masking an index proves it in range.
const ROOM: usize = 512;

pub(crate) struct Text {
    bytes: [u8; ROOM],
    length: usize,
}

impl Text {
    #[inline]
    pub fn new() -> Self {
        Self { bytes: [0; ROOM], length: 0 }
    }

    /// What `print` prints.
    pub fn capture(print: impl FnOnce(&mut Self)) -> String {
        let mut text = Self::new();
        print(&mut text);
        text.since(0).into()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.length
    }

    #[inline]
    pub fn since(&self, start: usize) -> &str {
        self.bytes.get(start..self.length).and_then(|bytes| core::str::from_utf8(bytes).ok()).unwrap_or_default()
    }

    #[inline]
    pub fn byte(&mut self, byte: u8) {
        self.bytes[self.length % ROOM] = byte;
        self.length += 1;
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        if let Some(room) = self.bytes.get_mut(self.length..self.length + text.len()) {
            room.copy_from_slice(text.as_bytes());
        }
        self.length += text.len();
    }

    /// `word:`.
    #[inline]
    pub fn key(&mut self, word: &str) {
        self.push(word);
        self.byte(b':');
    }

    #[inline]
    pub fn decimal(&mut self, number: u32) {
        if number >= 1000 {
            self.thousands(number / 1000);
        }
        if number >= 100 {
            self.byte(b'0' + (number / 100 % 10) as u8);
        }
        if number >= 10 {
            self.byte(b'0' + (number / 10 % 10) as u8);
        }
        self.byte(b'0' + (number % 10) as u8);
    }

    /// Keeps the recursion out of [`decimal`](Self::decimal), so that it can be inlined.
    #[inline(never)]
    fn thousands(&mut self, number: u32) {
        self.decimal(number);
    }

    /// A number of at most 32 bits.
    #[inline]
    pub fn signed(&mut self, number: i64) {
        if number < 0 {
            self.byte(b'-');
        }
        self.decimal(number.unsigned_abs() as u32);
    }

    pub fn hex(&mut self, number: u64) {
        self.push("0x");
        for digit in (0..=number.max(1).ilog2() / 4).rev() {
            self.byte(b"0123456789abcdef"[(number >> (4 * digit) & 15) as usize]);
        }
    }

    /// `[1,0,1]`.
    pub fn list(&mut self, numbers: impl Iterator<Item = u32>) {
        for (index, number) in numbers.enumerate() {
            self.byte(if index == 0 { b'[' } else { b',' });
            self.decimal(number);
        }
        self.byte(b']');
    }

    /// Stands for a value that has no name. No assembler takes it.
    pub fn reserved(&mut self, value: u32) {
        self.push("<reserved ");
        self.decimal(value);
        self.byte(b'>');
    }
}
