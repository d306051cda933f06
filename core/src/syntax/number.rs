//! The spellings of numbers.

use super::cursor::is_in_name;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::{Double, Single};

/// A number as typed. Its sign is not part of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Integer(u64),
    Float(f64),
}

/// The value and the length of the commonest numbers: a decimal or `0x` integer too short to overflow.
#[inline(always)]
pub(super) fn plain_integer(text: &[u8]) -> Option<(u64, usize)> {
    match text {
        [b'0', b'x', digits @ ..] => plain_digits::<16>(digits).map(|(value, length)| (value, length + 2)),
        [b'0', b'0'..=b'9', ..] => None,
        _ => plain_digits::<10>(text),
    }
}

#[inline(always)]
fn plain_digits<const RADIX: u32>(text: &[u8]) -> Option<(u64, usize)> {
    let mut value = 0u64;
    let mut length = 0;
    for &byte in text {
        match char::from(byte).to_digit(RADIX) {
            Some(digit) => value = value.wrapping_mul(RADIX.into()).wrapping_add(digit.into()),
            None if is_in_name(byte) => return None,
            None => break,
        }
        length += 1;
    }
    (1..=16).contains(&length).then_some((value, length))
}

/// The digits of an integer, and the base that its prefix names.
pub(crate) fn split_radix(word: &str) -> (&str, u32) {
    match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&word[2..], 16),
        [b'0', b'b' | b'B', ..] => (&word[2..], 2),
        [b'0', ..] => (word, 8),
        _ => (word, 10),
    }
}

pub(super) fn integer(word: &str) -> Option<u64> {
    let (digits, radix) = split_radix(word);
    let digits = digits.as_bytes();
    // C's suffixes are allowed, and mean nothing.
    let length = digits.iter().rposition(|byte| !matches!(byte | 0x20, b'u' | b'l'))? + 1;
    digits[..length].iter().try_fold(0u64, |value, &digit| {
        value.checked_mul(radix.into())?.checked_add(char::from(digit).to_digit(radix)?.into())
    })
}

/// Reads a float such as `1.5e-3` or, if `is_hex`, `0x1.8p3`, as the nearest `f64`.
pub(super) fn float(word: &str, is_hex: bool) -> Option<f64> {
    if is_hex {
        return word.parse::<Double>().ok().map(|value| f64::from_bits(value.to_bits() as u64));
    }
    word.contains(['.', 'e', 'E']).then(|| word.parse().ok())?
}

/// Reads a decimal number or a hex float as the nearest `f32`. Going through `f64` would round twice.
pub(crate) fn single(word: &str) -> Option<f32> {
    let hex = || word.parse::<Single>().ok().map(|value| f32::from_bits(value.to_bits() as u32));
    word.parse().ok().or_else(hex)
}
