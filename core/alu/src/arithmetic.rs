//! Sums and products that are rounded once, in any direction.

use crate::float::Round;
use rustc_apfloat::ieee::{Double, Quad};
use rustc_apfloat::{self as soft, Float as _, FloatConvert};

/// The precision and the rounding of one instruction's arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arithmetic {
    /// Whether it works on `f64`s. Otherwise its operands have at most 32 bits, so their product is exact, and a sum is
    /// rounded to odd: rounding that again gives what rounding the exact sum would.
    pub is_wide: bool,
    /// The direction.
    pub round: Round,
}

pub(crate) fn soft_round(round: Round) -> soft::Round {
    use soft::Round::*;
    [NearestTiesToEven, TowardPositive, TowardNegative, TowardZero][round as usize]
}

fn soft(value: f64) -> Double {
    Double::from_bits(value.to_bits().into())
}

fn hard(value: Double) -> f64 {
    f64::from_bits(value.to_bits() as u64)
}

/// The sum, with its last bit set if it is not exact.
#[inline(always)]
pub(crate) fn add_to_odd(x: f64, y: f64) -> f64 {
    let sum = x + y;
    let from_y = sum - x;
    let error = (x - (sum - from_y)) + (y - from_y);
    let is_inexact = error.abs() > 0.0;
    let is_past = (error.to_bits() ^ sum.to_bits()) >> 63;
    f64::from_bits(if is_inexact { (sum.to_bits() - is_past) | 1 } else { sum.to_bits() })
}

impl Arithmetic {
    pub(crate) fn add(self, x: f64, y: f64) -> f64 {
        match self.round {
            _ if self.is_wide => hard(soft(x).add_r(soft(y), soft_round(self.round)).value),
            // Only here is x - x a negative zero.
            Round::Down => -add_to_odd(-x, -y),
            _ => add_to_odd(x, y),
        }
    }

    pub(crate) fn multiply(self, x: f64, y: f64) -> f64 {
        hard(soft(x).mul_r(soft(y), soft_round(self.round)).value)
    }

    pub(crate) fn fma(self, x: f64, y: f64, z: f64) -> f64 {
        match self.round {
            _ if !self.is_wide => self.add(x * y, z),
            Round::Nearest => libm::fma(x, y, z),
            _ => hard(soft(x).mul_add_r(soft(y), soft(z), soft_round(self.round)).value),
        }
    }

    pub(crate) fn ldexp(self, x: f64, power: i64) -> f64 {
        // Enough to leave any range, and for a narrow operand too little to leave that of an `f64`.
        let reach = if self.is_wide { 4000 } else { 600 };
        let power = power.clamp(-reach, reach) as i32;
        match self.is_wide && self.round != Round::Nearest {
            true => hard(soft(x).scalbn_r(power, soft_round(self.round))),
            false => libm::scalbn(x, power),
        }
    }
}

/// (x × y + z) × 2 to the `power`, rounded to nearest. A denormal result is not rounded to 53 bits first.
pub fn scaled_fma([x, y, z]: [f64; 3], power: i32) -> f64 {
    let plain = libm::scalbn(libm::fma(x, y, z), power);
    if plain.abs() > f64::MIN_POSITIVE || plain.is_nan() {
        return plain;
    }
    let [x, y, z]: [Quad; 3] = [x, y, z].map(|value| soft(value).convert(&mut false).value);
    hard(x.mul_add(y, z).value.scalbn(power).convert(&mut false).value)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Float, Narrowing};
    use rustc_apfloat::ieee::Single;

    #[test]
    fn a_narrow_fma_is_rounded_once() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..100_000 {
            // Few bits make ties and exact zeros likely.
            let bits = [(); 3].map(|()| random.u32(..) & [0x9fff_ffff, 0xbf80_0801, 0xb000_0001][random.usize(..3)]);
            let [x, y, z] = bits.map(|bits| Single::from_bits(bits.into()));
            let wide = bits.map(|bits| Float::F32.widen(bits.into()));
            for round in [Round::Nearest, Round::Up, Round::Down, Round::Zero] {
                let sum = Arithmetic { is_wide: false, round }.fma(wide[0], wide[1], wide[2]);
                let got = Float::F32.narrow(sum, Narrowing { round, ..Narrowing::NEAREST });
                assert_eq!(
                    u128::from(got),
                    x.mul_add_r(y, z, soft_round(round)).value.to_bits(),
                    "{bits:x?} {round:?}"
                );
            }
        }
    }
}
