//! One operation on every lane. A lane holds 64 bits: an integer, or an `f64`.

use crate::arithmetic::{Arithmetic, add_to_odd};
use crate::float::{Float, Narrowing, QUIET, Round, SIGN};

/// What an invalid operation gives. Hosts differ in this, and in which NaN they pass on.
const NEW_NAN: u64 = 0xfff8 << 48;

/// An operation on up to three values. A comparison gives 0 or 1.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the usual operators")]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    And,
    Or,
    Xor,
    /// A shift by 64 or more leaves no bit.
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    /// What a program makes of a shift by a constant below 64.
    ShiftLeftBy(u32),
    ShiftRightBy {
        count: u32,
        is_signed: bool,
    },
    Equal,
    Less,
    LessSigned,
    /// The second value where the first is not 0, and else the third.
    Select,
    /// The low bits, extended.
    Extend {
        width: u32,
        is_signed: bool,
    },
    /// The first value, from the lane that the second names.
    InLane,
    /// From the bits of a format to an `f64`.
    Widen {
        format: Float,
        flushes: bool,
    },
    /// From an `f64` to the bits of a format.
    Narrow(Float, Narrowing),
    FloatAdd(Arithmetic),
    FloatSubtract(Arithmetic),
    FloatMultiply(Arithmetic),
    /// It rounds to nearest.
    FloatDivide,
    Fma(Arithmetic),
    Ldexp(Arithmetic),
    FloatEqual,
    FloatLess,
    FloatLessOrEqual,
    /// A function of one float. A NaN is passed on.
    OfFloat(fn(f64) -> f64),
    /// Any other function, called for each lane.
    Call(fn(u64, u64, u64) -> u64),
}

type Sources<'a, const N: usize> = [&'a [u64; N]; 3];

#[inline(always)]
fn each<const N: usize>(out: &mut [u64; N], [a, b, c]: Sources<N>, mut function: impl FnMut(u64, u64, u64) -> u64) {
    for lane in 0..N {
        out[lane] = function(a[lane], b[lane], c[lane]);
    }
}

#[inline(always)]
fn compare<const N: usize>(out: &mut [u64; N], sources: Sources<N>, holds: impl Fn(f64, f64) -> bool) {
    each(out, sources, |a, b, _| holds(f64::from_bits(a), f64::from_bits(b)).into());
}

/// A NaN in the result is the first NaN among the first `count` sources, or else a new one.
#[inline(always)]
fn floats<const N: usize>(
    out: &mut [u64; N],
    sources: Sources<N>,
    count: usize,
    function: impl Fn(f64, f64, f64) -> f64,
) {
    each(out, sources, |a, b, c| function(f64::from_bits(a), f64::from_bits(b), f64::from_bits(c)).to_bits());
    if has_nan(out) {
        choose_nans(out, &sources.map(|source| &source[..])[..count]);
    }
}

/// Only for a NaN does the sum reach the top bit.
#[inline(always)]
fn has_nan<const N: usize>(values: &[u64; N]) -> bool {
    values.iter().fold(0, |any, &value| any | ((value & !SIGN) + (1 << 52) - 1)) >> 63 == 1
}

#[cold]
fn choose_nans(out: &mut [u64], sources: &[&[u64]]) {
    for (lane, result) in out.iter_mut().enumerate().filter(|(_, result)| f64::from_bits(**result).is_nan()) {
        let first = sources.iter().map(|source| source[lane]).find(|&value| f64::from_bits(value).is_nan());
        *result = first.unwrap_or(NEW_NAN) | QUIET;
    }
}

impl Op {
    /// With the number of lanes known, each loop becomes a few vector instructions.
    #[inline(never)]
    pub(crate) fn apply<const N: usize>(self, out: &mut [u64; N], sources: Sources<N>) {
        const NEAREST: Arithmetic = Arithmetic { is_wide: true, round: Round::Nearest };
        const NARROW: Arithmetic = Arithmetic { is_wide: false, round: Round::Nearest };
        match self {
            Self::Add => each(out, sources, |a, b, _| a.wrapping_add(b)),
            Self::Subtract => each(out, sources, |a, b, _| a.wrapping_sub(b)),
            Self::Multiply => each(out, sources, |a, b, _| a.wrapping_mul(b)),
            Self::And => each(out, sources, |a, b, _| a & b),
            Self::Or => each(out, sources, |a, b, _| a | b),
            Self::Xor => each(out, sources, |a, b, _| a ^ b),
            Self::ShiftLeft => each(out, sources, |a, b, _| if b < 64 { a << b } else { 0 }),
            Self::ShiftRight => each(out, sources, |a, b, _| if b < 64 { a >> b } else { 0 }),
            Self::ShiftRightSigned => each(out, sources, |a, b, _| (a as i64 >> b.min(63)) as u64),
            Self::ShiftLeftBy(count) => each(out, sources, |a, _, _| a << (count % 64)),
            Self::ShiftRightBy { count, is_signed } => {
                let sign = u64::from(is_signed) << 63 >> (count % 64);
                each(out, sources, |a, _, _| (a >> (count % 64) ^ sign).wrapping_sub(sign));
            }
            Self::Equal => each(out, sources, |a, b, _| is_zero(a ^ b)),
            Self::Less => each(out, sources, |a, b, _| (a < b).into()),
            Self::LessSigned => each(out, sources, |a, b, _| ((a as i64) < b as i64).into()),
            Self::Select => each(out, sources, |a, b, c| b ^ (b ^ c) & is_zero(a).wrapping_neg()),
            Self::Extend { width, is_signed } => {
                let [mask, sign] = extension(width, is_signed);
                each(out, sources, |a, _, _| (a & mask ^ sign).wrapping_sub(sign));
            }
            Self::InLane => {
                each(out, sources, |_, lane, _| sources[0][lane as usize % N]);
            }
            Self::Widen { format, flushes } => widen(out, sources, format, flushes),
            Self::Narrow(format, how) => narrow(out, sources, format, how),
            Self::FloatAdd(NEAREST) => floats(out, sources, 2, |a, b, _| a + b),
            Self::FloatAdd(NARROW) => floats(out, sources, 2, |a, b, _| add_to_odd(a, b)),
            Self::FloatAdd(how) => floats(out, sources, 2, |a, b, _| how.add(a, b)),
            Self::FloatSubtract(NEAREST) => floats(out, sources, 2, |a, b, _| a - b),
            Self::FloatSubtract(NARROW) => floats(out, sources, 2, |a, b, _| add_to_odd(a, -b)),
            Self::FloatSubtract(how) => floats(out, sources, 2, |a, b, _| how.add(a, -b)),
            Self::FloatMultiply(NEAREST | Arithmetic { is_wide: false, .. }) => {
                floats(out, sources, 2, |a, b, _| a * b)
            }
            Self::FloatMultiply(how) => floats(out, sources, 2, |a, b, _| how.multiply(a, b)),
            Self::FloatDivide => floats(out, sources, 2, |a, b, _| a / b),
            Self::Fma(NARROW) => floats(out, sources, 3, |a, b, c| add_to_odd(a * b, c)),
            Self::Fma(how) => floats(out, sources, 3, |a, b, c| how.fma(a, b, c)),
            Self::Ldexp(how) => floats(out, sources, 1, |a, b, _| how.ldexp(a, b.to_bits() as i64)),
            Self::FloatEqual => compare(out, sources, |a, b| a == b),
            Self::FloatLess => compare(out, sources, |a, b| a < b),
            Self::FloatLessOrEqual => compare(out, sources, |a, b| a <= b),
            Self::OfFloat(function) => floats(out, sources, 1, |a, _, _| function(a)),
            Self::Call(function) => each(out, sources, function),
        }
    }
}

/// 1 or 0. Not every host can compare vectors of 64 bits.
#[inline(always)]
pub(crate) fn is_zero(value: u64) -> u64 {
    (!value & value.wrapping_sub(1)) >> 63
}

/// The mask of the low `width` bits, and the top one of them if it is a sign.
pub(crate) fn extension(width: u32, is_signed: bool) -> [u64; 2] {
    [u64::MAX >> (64 - width), u64::from(is_signed) << (width - 1)]
}

/// The bits of an `f32`, or a zero of its sign if it is a denormal.
#[inline(always)]
fn flush_single(bits: u32) -> u32 {
    if bits & 0x7f80_0000 == 0 { bits & 1 << 31 } else { bits }
}

/// The host's own conversion is right for all but NaNs.
#[inline(always)]
pub(crate) fn widen_singles<const N: usize>(out: &mut [u64; N], bits: &[u32; N], flushes: bool) {
    let has_nan = bits.iter().fold(0, |any, &bits| any | ((bits & !(1 << 31)) + (1 << 23) - 1)) >> 31 == 1;
    let lanes = out.iter_mut().zip(bits);
    if has_nan {
        lanes.for_each(|(out, &bits)| {
            *out = Float::F32.widen(if flushes { flush_single(bits) } else { bits }.into()).to_bits()
        });
    } else if flushes {
        lanes.for_each(|(out, &bits)| *out = f64::from(f32::from_bits(flush_single(bits))).to_bits());
    } else {
        lanes.for_each(|(out, &bits)| *out = f64::from(f32::from_bits(bits)).to_bits());
    }
}

fn widen<const N: usize>(out: &mut [u64; N], sources: Sources<N>, format: Float, flushes: bool) {
    match format {
        Float::F32 => widen_singles(out, &sources[0].map(|bits| bits as u32), flushes),
        _ => each(out, sources, |a, _, _| format.widen(if flushes { format.flush(a) } else { a }).to_bits()),
    }
}

fn narrow<const N: usize>(out: &mut [u64; N], sources: Sources<N>, format: Float, how: Narrowing) {
    let single = |bits| (f64::from_bits(bits) as f32).to_bits();
    if format != Float::F32 || how.round != Round::Nearest || how.saturates || has_nan(sources[0]) {
        each(out, sources, |a, _, _| format.narrow(f64::from_bits(a), how));
    } else if how.flushes {
        each(out, sources, |a, _, _| flush_single(single(a)).into());
    } else {
        each(out, sources, |a, _, _| single(a).into());
    }
}
