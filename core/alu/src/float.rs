//! Binary floating-point formats, from 4 to 64 bits. An `f64` holds any value of any of them.

pub(crate) const SIGN: u64 = 1 << 63;
pub(crate) const QUIET: u64 = 1 << 51;
const INFINITY: u64 = 0x7ff << 52;

/// In the order of MODE's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Round {
    Nearest,
    Up,
    Down,
    Zero,
}

/// How a value is fitted into a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Narrowing {
    /// Which way it is rounded.
    pub round: Round,
    /// Whether a denormal becomes zero.
    pub flushes: bool,
    /// Whether an overflow gives the largest number.
    pub saturates: bool,
}

impl Narrowing {
    /// IEEE 754's default.
    pub const NEAREST: Self = Self { round: Round::Nearest, flushes: false, saturates: false };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Specials {
    /// The top exponent is for infinities and NaNs.
    Ieee,
    /// All ones is a NaN.
    TopNan,
    /// What would be -0 is a NaN.
    NegativeZeroNan,
    None,
}

/// A format: a sign, an exponent and a mantissa.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Float {
    exponent: u32,
    mantissa: u32,
    bias: i32,
    specials: Specials,
}

#[allow(missing_docs, reason = "the usual names of the formats")]
impl Float {
    pub const F64: Self = Self::new(11, 52, Specials::Ieee);
    pub const F32: Self = Self::new(8, 23, Specials::Ieee);
    pub const F16: Self = Self::new(5, 10, Specials::Ieee);
    pub const BF16: Self = Self::new(8, 7, Specials::Ieee);
    pub const E5M6: Self = Self::new(5, 6, Specials::Ieee);
    pub const E5M5: Self = Self::new(5, 5, Specials::Ieee);
    pub const E5M3: Self = Self::new(5, 3, Specials::TopNan);
    pub const E5M2: Self = Self::new(5, 2, Specials::Ieee);
    pub const E4M3: Self = Self::new(4, 3, Specials::TopNan);
    pub const E5M2_FNUZ: Self = Self::new(5, 2, Specials::NegativeZeroNan);
    pub const E4M3_FNUZ: Self = Self::new(4, 3, Specials::NegativeZeroNan);
    pub const E3M2: Self = Self::new(3, 2, Specials::None);
    pub const E2M3: Self = Self::new(2, 3, Specials::None);
    pub const E2M1: Self = Self::new(2, 1, Specials::None);
}

impl Float {
    const fn new(exponent: u32, mantissa: u32, specials: Specials) -> Self {
        let bias = (1 << (exponent - 1)) - !matches!(specials, Specials::NegativeZeroNan) as i32;
        Self { exponent, mantissa, bias, specials }
    }

    /// Its size in bits.
    pub fn width(self) -> u32 {
        1 + self.exponent + self.mantissa
    }

    /// The bits of its mantissa.
    pub fn precision(self) -> u32 {
        self.mantissa
    }

    /// Its smallest normal number.
    pub fn tiny(self) -> f64 {
        self.widen(1 << self.mantissa)
    }

    /// Its largest finite number.
    pub fn huge(self) -> f64 {
        self.widen(self.largest())
    }

    fn sign(self) -> u64 {
        1 << (self.exponent + self.mantissa)
    }

    fn largest(self) -> u64 {
        match self.specials {
            Specials::Ieee => self.sign() - (1 << self.mantissa) - 1,
            Specials::TopNan => self.sign() - 2,
            Specials::NegativeZeroNan | Specials::None => self.sign() - 1,
        }
    }

    /// The value of the low bits of `bits`. A NaN keeps its payload, and stays signalling if it is.
    #[inline(always)]
    pub fn widen(self, bits: u64) -> f64 {
        if self == Self::F64 {
            return f64::from_bits(bits);
        }
        let magnitude = bits & (self.sign() - 1);
        let sign = (bits & self.sign()) << (63 - self.exponent - self.mantissa);
        let aligned = magnitude << (52 - self.mantissa);
        let wide = if magnitude > self.largest() {
            aligned | INFINITY
        } else if magnitude >> self.mantissa != 0 {
            aligned + (((1023 - self.bias) as u64) << 52)
        } else if magnitude == 0 && sign != 0 && self.specials == Specials::NegativeZeroNan {
            INFINITY | QUIET
        } else {
            let step = f64::from_bits(((1024 - self.bias - self.mantissa as i32) as u64) << 52);
            (f64::from(magnitude as i32) * step).to_bits()
        };
        f64::from_bits(sign | wide)
    }

    /// `bits`, or a zero of the same sign if they are a denormal.
    #[inline(always)]
    pub fn flush(self, bits: u64) -> u64 {
        if (bits & (self.sign() - 1)) >> self.mantissa == 0 { bits & self.sign() } else { bits }
    }

    /// The bits of `value`. A NaN becomes a quiet one.
    #[inline(always)]
    pub fn narrow(self, value: f64, how: Narrowing) -> u64 {
        let bits = value.to_bits();
        let sign = if value.is_sign_negative() { self.sign() } else { 0 };
        let is_outward = how.round == if sign == 0 { Round::Up } else { Round::Down };
        let magnitude = if value.is_nan() {
            return self.not_finite(sign, (bits | QUIET) & !(SIGN | INFINITY));
        } else if self == Self::F64 {
            bits & !SIGN
        } else {
            self.round(bits & !SIGN, how.round, is_outward)
        };
        if magnitude > self.largest() {
            // The formats of 8 bits saturate an infinity too.
            let stays_finite = match value.is_finite() {
                true => how.saturates || how.round != Round::Nearest && !is_outward,
                false => how.saturates && self.width() <= 8,
            };
            return if stays_finite { sign | self.largest() } else { self.not_finite(sign, 0) };
        }
        match magnitude {
            0 if self.specials == Specials::NegativeZeroNan => 0,
            _ if how.flushes => self.flush(sign | magnitude),
            _ => sign | magnitude,
        }
    }

    /// The result may be above the largest.
    #[inline(always)]
    fn round(self, magnitude: u64, round: Round, is_outward: bool) -> u64 {
        let exponent = (magnitude >> 52) as i32;
        let significand = magnitude & ((1 << 52) - 1) | u64::from(exponent != 0) << 52;
        let biased = exponent.max(1) - 1023 + self.bias;
        let dropped = (52 - self.mantissa as i32 + (1 - biased).max(0)).min(63);
        let kept = significand >> dropped;
        let rest = significand - (kept << dropped);
        let is_up =
            if round == Round::Nearest { rest + (kept & 1) > 1 << (dropped - 1) } else { is_outward && rest > 0 };
        // The leading 1 of `kept` adds the 1 that the exponent lacks, and so does a carry.
        (((biased.max(1) - 1) as u64) << self.mantissa) + kept + u64::from(is_up)
    }

    /// An infinity if `payload` is 0 and else a NaN, or what the format has in their place.
    fn not_finite(self, sign: u64, payload: u64) -> u64 {
        match self.specials {
            Specials::Ieee => sign | (self.largest() + 1) | payload >> (52 - self.mantissa),
            Specials::TopNan => sign | (self.largest() + 1),
            Specials::NegativeZeroNan => self.sign(),
            Specials::None => sign | self.largest(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arithmetic::soft_round;
    use rustc_apfloat::ieee::{BFloat, Double, Float8E4M3FN, Float8E5M2, Half, Single};
    use rustc_apfloat::{Float as Soft, FloatConvert};

    fn compare<T: Soft + FloatConvert<Double>>(format: Float, rounds: &[Round])
    where
        Double: FloatConvert<T>,
    {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let bits = random.u64(..1 << format.width());
            let wide: Double = T::from_bits(bits.into()).convert(&mut false).value;
            assert_eq!(format.widen(bits).is_nan(), wide.is_nan());
            if !wide.is_finite() {
                continue;
            }
            assert_eq!(u128::from(format.widen(bits).to_bits()), wide.to_bits());
            // Ties and their neighbours, from far below the denormals to past the top.
            let extra = random.u64(..8) << (49 - format.mantissa) | random.u64(..2);
            let value = f64::from_bits(format.widen(bits).to_bits() | extra) * [1.0, 2.0, 0.125][random.usize(..3)];
            for &round in rounds {
                let want: T = Double::from_bits(value.to_bits().into()).convert_r(soft_round(round), &mut false).value;
                let got = format.narrow(value, Narrowing { round, ..Narrowing::NEAREST });
                assert_eq!(u128::from(got), want.to_bits(), "{format:?} {value:e} {round:?}");
            }
        }
    }

    #[test]
    fn conversions_agree_with_apfloat() {
        let all = [Round::Nearest, Round::Up, Round::Down, Round::Zero];
        compare::<Single>(Float::F32, &all);
        compare::<Half>(Float::F16, &all);
        compare::<BFloat>(Float::BF16, &all);
        compare::<Float8E5M2>(Float::E5M2, &all);
        compare::<Float8E4M3FN>(Float::E4M3, &all[..1]);
    }

    /// CDNA 3 and CDNA 4, table 30.
    #[test]
    fn small_formats_have_the_ranges_of_the_manuals() {
        for (format, tiny, huge) in [
            (Float::E4M3_FNUZ, 1.0 / 128.0, 240.0),
            (Float::E5M2_FNUZ, 1.0 / 32768.0, 57344.0),
            (Float::E4M3, 1.0 / 64.0, 448.0),
            (Float::E2M3, 1.0, 7.5),
            (Float::E3M2, 0.25, 28.0),
            (Float::E2M1, 1.0, 6.0),
        ] {
            assert_eq!([format.tiny(), format.huge()], [tiny, huge]);
        }
        assert!(Float::E4M3_FNUZ.widen(0x80).is_nan());
        assert_eq!(Float::E4M3_FNUZ.narrow(-0.0, Narrowing::NEAREST), 0);
        assert_eq!(Float::E2M1.narrow(-100.0, Narrowing::NEAREST), 0xf);
    }
}
