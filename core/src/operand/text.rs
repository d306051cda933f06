//! Writes the pieces of an instruction's text, faster than `core::fmt` or a `String` does.

use crate::isa::{Mnemonic, SlotId};
use alloc::string::String;

/// More than the longest line takes: that of a scaled WMMA with every modifier has about 500 bytes.
const ROOM: usize = 1024;
/// The most that [`Text::part`] copies.
const SPARE: usize = 80;

/// The digits of each number below 256, and in the last byte how many they are.
static DIGITS: [[u8; 4]; 256] = {
    let mut all = [[0; 4]; 256];
    let mut number = 0;
    while number < 256 {
        let a = b'0' + (number / 100) as u8;
        let b = b'0' + (number / 10 % 10) as u8;
        let c = b'0' + (number % 10) as u8;
        all[number] = match number {
            ..10 => [c, 0, 0, 1],
            10..100 => [b, c, 0, 2],
            _ => [a, b, c, 3],
        };
        number += 1;
    }
    all
};

/// What a piece of an instruction's text is. The number tells operands apart, and ties each to its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The mnemonic, with its suffix.
    Mnemonic,
    /// An operand, with its source modifiers.
    Operand(u8),
    /// A modifier after the operands.
    Modifier(u8),
    /// Blanks, commas and `::`.
    Punctuation,
}

/// The text of one instruction, which is appended to.
pub(crate) struct Text {
    bytes: [u8; ROOM + SPARE],
    length: usize,
}

#[inline(always)]
fn copy_ends<const N: usize>(from: &[u8], to: &mut [u8]) {
    let last = from.len() - N;
    to[..N].copy_from_slice(&from[..N]);
    to[last..][..N].copy_from_slice(&from[last..][..N]);
}

impl Default for Text {
    #[inline]
    fn default() -> Self {
        Self { bytes: [0; ROOM + SPARE], length: 0 }
    }
}

impl Text {
    /// What `print` prints.
    pub fn capture(print: impl FnOnce(&mut Self)) -> String {
        let mut text = Self::default();
        print(&mut text);
        text.since(0).into()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.length
    }

    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }

    /// Its first `N` bytes, with anything after its end.
    #[inline]
    pub fn start<const N: usize>(&self) -> [u8; N] {
        core::array::from_fn(|index| self.bytes[index])
    }

    pub fn since(&self, start: usize) -> &str {
        self.bytes().get(start..).and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_or_default()
    }

    /// Appends the first `length` of `ascii`. It copies all `N` bytes, since a copy of fixed size is faster.
    #[inline]
    pub fn part<const N: usize>(&mut self, ascii: [u8; N], length: usize) {
        self.bytes[self.length % ROOM..][..N].copy_from_slice(&ascii);
        self.length += length;
    }

    #[inline]
    pub fn byte(&mut self, ascii: u8) {
        self.part([ascii], 1);
    }

    /// Most texts are short, and for those two overlapping copies of fixed size are faster than a call.
    #[inline]
    pub fn push(&mut self, text: &str) {
        let text = text.as_bytes();
        let room = &mut self.bytes[self.length..][..text.len()];
        match text.len() {
            0 => {}
            4..=8 => copy_ends::<4>(text, room),
            9..=16 => copy_ends::<8>(text, room),
            _ => room.copy_from_slice(text),
        }
        self.length += text.len();
    }

    #[inline(always)]
    pub fn mnemonic(&mut self, mnemonic: Mnemonic, suffix: &str) {
        match mnemonic.padded::<32>() {
            Some((padded, length)) => self.part(padded, length),
            None => self.push(mnemonic.text()),
        }
        self.push(suffix);
    }

    /// What comes before an operand.
    #[inline]
    pub fn separator(&mut self, operand: SlotId) {
        self.part(if operand.follows_comma() { *b", " } else { *b"  " }, 1 + usize::from(operand.follows_comma()));
    }

    /// `word:`.
    #[inline]
    pub fn key(&mut self, word: &str) {
        self.push(word);
        self.byte(b':');
    }

    #[inline]
    pub fn decimal(&mut self, number: u32) {
        match DIGITS.get(number as usize) {
            Some(&digits) => self.part(digits, digits[3].into()),
            None => self.long_decimal(number),
        }
    }

    #[inline(never)]
    fn long_decimal(&mut self, number: u32) {
        self.decimal(number / 100);
        let [_, tens, ones, _] = DIGITS[100 + number as usize % 100];
        self.part([tens, ones], 2);
    }

    /// A number of at most 32 bits.
    #[inline]
    pub fn signed(&mut self, number: i64) {
        self.part([b'-'], (number < 0).into());
        self.decimal(number.unsigned_abs() as u32);
    }

    pub fn hex(&mut self, number: u64) {
        self.push("0x");
        for digit in (0..number.max(1).ilog2() / 4 + 1).rev() {
            self.byte(b"0123456789abcdef"[(number >> (4 * digit) & 15) as usize]);
        }
    }

    /// `name`, or else `prefix` and the number that has no name.
    pub fn name_or(&mut self, name: Option<&str>, prefix: &str, number: u32) {
        self.push(name.unwrap_or(prefix));
        if name.is_none() {
            self.decimal(number);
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
