//! The spellings of numbers.

use super::cursor::is_in_name;
use alloc::format;

/// A number as typed. Its sign is not part of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Integer(u64),
    Float(f64),
}

/// The value and the length of the commonest numbers: a decimal or `0x` integer too short to overflow.
#[inline]
pub(crate) fn plain_integer(text: &[u8]) -> Option<(u64, usize)> {
    let (digits, radix) = match text {
        [b'0', b'x', digits @ ..] => (digits, 16),
        [b'0', b'0'..=b'9', ..] => return None,
        _ => (text, 10),
    };
    let values = digits.iter().take(16).map_while(|&byte| char::from(byte).to_digit(radix));
    let (value, count) =
        values.fold((0, 0), |(value, count), digit| (value * u64::from(radix) + u64::from(digit), count + 1));
    (count > 0 && !digits.get(count).is_some_and(|&next| is_in_name(next)))
        .then_some((value, text.len() - digits.len() + count))
}

pub(super) fn integer(word: &str) -> Option<u64> {
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] => (digits, 16),
        [b'0', b'b' | b'B', digits @ ..] => (digits, 2),
        digits @ [b'0', ..] => (digits, 8),
        digits => (digits, 10),
    };
    // C's suffixes are allowed, and mean nothing.
    let length = digits.iter().rposition(|byte| !matches!(byte | 0x20, b'u' | b'l'))? + 1;
    digits[..length].iter().try_fold(0u64, |value, &digit| {
        value.checked_mul(radix.into())?.checked_add(char::from(digit).to_digit(radix)?.into())
    })
}

pub(super) fn float(word: &str, hex: bool) -> Option<f64> {
    if !hex {
        return word.contains(['.', 'e', 'E']).then(|| super::decimal::parse(word))?;
    }
    let (digits, exponent) = word[2..].split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()? as f64;
    let exponent = (i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64).clamp(-2000, 2000);
    // Two steps, since 2^exponent alone may lie outside the range of an f64.
    let power = |exponent: i64| f64::from_bits(((exponent + 1023) as u64) << 52);
    Some(mantissa * power(exponent / 2) * power(exponent - exponent / 2))
}
