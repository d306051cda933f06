//! Reads a decimal number as the nearest `f64`. `str::parse` does the same, but its tables would add 13 KB to the page.

use alloc::{vec, vec::Vec};

/// A whole number of any size, low limb first, with no zeros on top.
struct Whole(Vec<u32>);

impl Whole {
    fn multiply_add(&mut self, factor: u32, mut carry: u32) {
        for limb in &mut self.0 {
            let product = u64::from(*limb) * u64::from(factor) + u64::from(carry);
            (*limb, carry) = (product as u32, (product >> 32) as u32);
        }
        self.0.extend((carry > 0).then_some(carry));
    }

    fn is_below(&self, other: &Self) -> bool {
        self.0.len().cmp(&other.0.len()).then_with(|| self.0.iter().rev().cmp(other.0.iter().rev())).is_lt()
    }

    /// Takes `other` away if it fits, and doubles what is left: one step of long division.
    fn next_bit(&mut self, other: &Self) -> bool {
        let (fits, mut borrow) = (!self.is_below(other), 0);
        for (index, limb) in self.0.iter_mut().enumerate().filter(|_| fits) {
            let difference = i64::from(*limb) - i64::from(other.0.get(index).copied().unwrap_or(0)) + borrow;
            (*limb, borrow) = (difference as u32, difference >> 32);
        }
        while self.0.pop_if(|limb| *limb == 0).is_some() {}
        self.multiply_add(2, 0);
        fits
    }
}

/// `digits` × 10 ^ `power`, rounded to even. The first digit is not zero.
fn nearest(digits: &[u8], power: i64) -> f64 {
    let (mut top, mut bottom, mut exponent) = (Whole(Vec::new()), Whole(vec![1]), 0);
    digits.iter().for_each(|&digit| top.multiply_add(10, digit.into()));
    (0..power.abs()).for_each(|_| if power > 0 { &mut top } else { &mut bottom }.multiply_add(10, 0));
    while !top.is_below(&bottom) {
        bottom.multiply_add(2, 0);
        exponent += 1;
    }
    // Denormals stop short of a leading one.
    while top.is_below(&bottom) && exponent > -1022 {
        top.multiply_add(2, 0);
        exponent -= 1;
    }
    let mantissa = (0..53).fold(0, |bits, _| bits << 1 | u64::from(top.next_bit(&bottom)));
    let rounds_up = top.next_bit(&bottom) && (!top.0.is_empty() || mantissa & 1 == 1);
    f64::from_bits(((((exponent + 1022) as u64) << 52) + mantissa + u64::from(rounds_up)).min(f64::INFINITY.to_bits()))
}

/// Reads digits with an optional point and exponent, such as `1.5e-3`. There is no sign.
pub(crate) fn parse(text: &str) -> Option<f64> {
    /// No tie between two `f64` has more digits, so later ones only count as not all zero.
    const MOST_DIGITS: usize = 800;
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let size = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    let are_digits = [whole, fraction, size].iter().all(|part| part.bytes().all(|byte| byte.is_ascii_digit()));
    if !are_digits || size.is_empty() || whole.len() + fraction.len() == 0 {
        return None;
    }
    let size = size.bytes().fold(0, |value: i64, digit| (10 * value + i64::from(digit - b'0')).min(1 << 40));
    let mut power = if exponent.starts_with('-') { -size } else { size } - fraction.len() as i64;
    let digits = || whole.bytes().chain(fraction.bytes()).map(|digit| digit - b'0').skip_while(|&digit| digit == 0);
    let count = digits().count();
    if count <= 15 && power.abs() <= 22 {
        // Both numbers are exact, so the one operation rounds correctly.
        let value = digits().fold(0.0, |value, digit| 10.0 * value + f64::from(digit));
        let scale = (0..power.abs()).fold(1.0, |scale, _| 10.0 * scale);
        return Some(if power < 0 { value / scale } else { value * scale });
    }
    Some(match count as i64 + power {
        _ if count == 0 => 0.0,
        ..-330 => 0.0,
        311.. => f64::INFINITY,
        _ => {
            let mut kept: Vec<u8> = digits().take(MOST_DIGITS).collect();
            kept.extend(digits().skip(MOST_DIGITS).find(|&digit| digit > 0));
            power += (count - kept.len()) as i64;
            nearest(&kept, power)
        }
    })
}

#[test]
fn agrees_with_the_standard_library() {
    use alloc::format;
    let check = |text: &str| assert_eq!(parse(text).map(f64::to_bits), text.parse().ok().map(f64::to_bits), "{text}");
    let edges = "0 0.0e999 1. .5 . e1 1e 1e+ 1.2.3 1x 1E-2 1e309 1.7976931348623158e308 1.7976931348623159e308 4.9e-324 \
        2.4703282292062327e-324 2.4703282292062328e-324 2.2250738585072011e-308 9007199254740993 9007199254740995 \
        1e99999999999999999999 1e-99999999999999999999";
    edges.split(' ').for_each(check);
    check(&format!("9007199254740993.{}1", "0".repeat(900)));
    let mut state = 1u64;
    for _ in 0..5000 {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        check(&format!("{}.{}e{}", (state >> 8) >> (state % 56), state >> 58, (state >> 20) as i64 % 700 - 360));
        check(&format!("{}.{}", state >> 50, state >> 30 & 0xffff));
    }
}
