//! Writes the pieces of an instruction's text, faster than `core::fmt` does.

use alloc::string::String;

/// Text that is appended to.
#[derive(Default)]
pub(crate) struct Text(pub String);

impl Text {
    /// What `print` prints.
    pub fn capture(print: impl FnOnce(&mut Self)) -> String {
        let mut text = Self(String::with_capacity(64));
        print(&mut text);
        text.0
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn since(&self, start: usize) -> &str {
        self.0.get(start..).unwrap_or_default()
    }

    /// The mask proves it ASCII, which spares encoding it.
    #[inline]
    pub fn byte(&mut self, byte: u8) {
        self.0.push(char::from(byte & 0x7f));
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        if !text.is_empty() {
            self.0.push_str(text);
        }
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
