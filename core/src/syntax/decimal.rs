//! Reads a decimal number as the nearest float. `str::parse` does the same, but its tables would add 13 KB to the page.

use alloc::vec::Vec;

/// A whole number of any size, low limb first, with no zeros on top.
struct Whole(Vec<u32>);

impl Whole {
    fn multiply_add(&mut self, factor: u32, mut carry: u32) {
        for limb in &mut self.0 {
            let product = u64::from(*limb) * u64::from(factor) + u64::from(carry);
            *limb = product as u32;
            carry = (product >> 32) as u32;
        }
        self.0.extend((carry > 0).then_some(carry));
    }

    /// Returns the remainder.
    fn divide(&mut self, divisor: u32) -> u32 {
        let mut rest = 0;
        for limb in self.0.iter_mut().rev() {
            let part = u64::from(rest) << 32 | u64::from(*limb);
            *limb = (part / u64::from(divisor)) as u32;
            rest = (part % u64::from(divisor)) as u32;
        }
        self.0.pop_if(|limb| *limb == 0);
        rest
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Rounding {
    /// To the nearest, and a tie to even.
    Nearest,
    /// An inexact value gets an odd mantissa, so it never passes for a tie when it is rounded again.
    Odd,
}

/// `digits` × 10 ^ `power`. The first digit is not zero.
fn round(digits: &[u8], power: i64, rounding: Rounding) -> f64 {
    /// The highest power of 5 that fits a limb.
    const STEP: i64 = 13;
    let mut whole = Whole(Vec::with_capacity(32));
    digits.iter().for_each(|&digit| whole.multiply_add(10, digit.into()));
    // Limbs of fraction, so that three are left after all divisions.
    let fraction = 3 - power.min(0) / STEP;
    (0..fraction).for_each(|_| whole.0.insert(0, 0));
    // The twos of each 10 go to the exponent, so only the fives are left to do.
    let mut is_inexact = false;
    for left in (1..=power.abs()).rev().step_by(STEP as usize) {
        let fives = 5u32.pow(left.min(STEP) as u32);
        if power > 0 { whole.multiply_add(fives, 0) } else { is_inexact |= whole.divide(fives) != 0 }
    }
    let (low, high) = whole.0.split_at(whole.0.len() - 3);
    is_inexact |= low.iter().any(|&limb| limb != 0);
    let head = high.iter().rev().fold(0, |head, &limb| head << 32 | u128::from(limb)) | u128::from(is_inexact);
    let scale = power + 32 * (low.len() as i64 - fraction);
    // Denormals stop short of a leading one.
    let exponent = (scale + i64::from(head.ilog2())).max(-1022);
    let dropped = exponent - 52 - scale;
    let mantissa = match rounding {
        Rounding::Nearest => (head + (1 << (dropped - 1)) - 1 + (head >> dropped & 1)) >> dropped,
        Rounding::Odd => head >> dropped | u128::from(i64::from(head.trailing_zeros()) < dropped),
    };
    f64::from_bits(((((exponent + 1022) as u64) << 52) + mantissa as u64).min(f64::INFINITY.to_bits()))
}

/// Reads digits with an optional point and exponent, such as `1.5e-3`. There is no sign.
pub(crate) fn parse(text: &str) -> Option<f64> {
    read(text, Rounding::Nearest)
}

/// The `f32` nearest to `text`, which reads as `value`. Where that lies between two, only the text can decide.
pub(crate) fn to_single(value: f64, text: &str) -> f32 {
    let may_be_tie = value.to_bits().trailing_zeros() >= 28 && f64::from(value as f32) != value;
    may_be_tie.then(|| read(text, Rounding::Odd)).flatten().unwrap_or(value) as f32
}

fn read(text: &str, rounding: Rounding) -> Option<f64> {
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
    if count <= 15 && power.abs() <= 22 && rounding == Rounding::Nearest {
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
            round(&kept, power, rounding)
        }
    })
}

#[test]
fn agrees_with_the_standard_library() {
    use alloc::format;
    let check = |text: &str| {
        assert_eq!(parse(text).map(f64::to_bits), text.parse().ok().map(f64::to_bits), "{text}");
        assert_eq!(
            parse(text).map(|value| to_single(value, text).to_bits()),
            text.parse().ok().map(f32::to_bits),
            "{text}"
        );
    };
    let edges = "0 0.0e999 1. .5 . e1 1e 1e+ 1.2.3 1x 1E-2 1e309 1.7976931348623158e308 1.7976931348623159e308 4.9e-324 \
        2.4703282292062327e-324 2.4703282292062328e-324 2.2250738585072011e-308 9007199254740993 9007199254740995 \
        1e99999999999999999999 1e-99999999999999999999 7.038531e-26 16777217 16777217.000000001 16777218.999999999";
    edges.split(' ').for_each(check);
    check(&format!("9007199254740993.{}1", "0".repeat(900)));
    let mut state = 1u64;
    for _ in 0..5000 {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        check(&format!("{}.{}e{}", (state >> 8) >> (state % 56), state >> 58, (state >> 20) as i64 % 700 - 360));
        check(&format!("{}.{}", state >> 50, state >> 30 & 0xffff));
    }
}
