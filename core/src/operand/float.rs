//! The floating-point formats of operands: from the `f64` that a number is typed as to their bits, and back.

use alloc::{format, string::String};
use rustc_apfloat::ieee::{BFloat, Double, Half};
use rustc_apfloat::{FloatConvert, Status};

/// A binary format, by the widths of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Float {
    pub exponent: u32,
    pub mantissa: u32,
}

pub const F16: Float = Float { exponent: 5, mantissa: 10 };
pub const BF16: Float = Float { exponent: 8, mantissa: 7 };
pub const F32: Float = Float { exponent: 8, mantissa: 23 };
pub const F64: Float = Float { exponent: 11, mantissa: 52 };

impl Float {
    /// Rounds to nearest even, for a format of at most 32 bits. It is `None` if `value` overflows, or underflows and
    /// loses bits.
    pub fn round(self, value: f64) -> Option<u32> {
        match self {
            F16 => convert::<Double, Half>(value.to_bits()).map(|bits| bits as u32),
            BF16 => convert::<Double, BFloat>(value.to_bits()).map(|bits| bits as u32),
            _ => Some(value as f32).filter(|&near| near.is_normal() || f64::from(near) == value).map(f32::to_bits),
        }
    }

    /// The number that the low bits of `bits` stand for.
    pub fn value(self, bits: u32) -> f64 {
        match self {
            F16 => convert::<Half, Double>((bits & 0xffff).into()).map_or(f64::NAN, f64::from_bits),
            BF16 => f32::from_bits(bits << 16).into(),
            _ => f32::from_bits(bits).into(),
        }
    }

    /// The fewest digits that round back to `value` in this format.
    pub fn shortest(self, value: f64) -> String {
        let mut best = value;
        if self != F64 && value.is_finite() && value != 0.0 {
            let mut scaled = value.abs();
            let mut power = 0i64;
            while scaled >= 10.0 {
                scaled /= 10.0;
                power += 1;
            }
            // Whole numbers stay as they are: 65504.0 says more than 65500.0.
            while scaled < 1e9 && !(value.abs() < 1e9 && value == f64::from(value as i32)) {
                let near = format!("{}e{power}", (scaled + 0.5) as u64).parse().unwrap_or(0f64).copysign(value);
                // `round` refuses inexact denormals. They are evenly spaced, so half a step decides.
                let is_close = (near - value).abs() < self.value(1) / 2.0;
                if is_close || self.round(near).is_some_and(|bits| self.value(bits) == value) {
                    best = near;
                    break;
                }
                scaled *= 10.0;
                power -= 1;
            }
        }
        format!("{best:?}")
    }
}

fn convert<From: FloatConvert<To>, To: rustc_apfloat::Float>(bits: u64) -> Option<u64> {
    let result = From::from_bits(bits.into()).convert(&mut false);
    (!result.status.intersects(Status::OVERFLOW | Status::UNDERFLOW)).then(|| result.value.to_bits() as u64)
}
