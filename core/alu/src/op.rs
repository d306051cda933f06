//! One operation on every lane. A lane holds 64 bits: an integer, or an `f64`.

use crate::arithmetic::{Arithmetic, add_to_odd};
use crate::float::{Float, Narrowing, QUIET, Round};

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

type Sources<'a> = [&'a [u64]; 3];

#[inline(always)]
fn each(out: &mut [u64], [a, b, c]: Sources, function: impl Fn(u64, u64, u64) -> u64) {
    let [a, b, c] = [&a[..out.len()], &b[..out.len()], &c[..out.len()]];
    for lane in 0..out.len() {
        out[lane] = function(a[lane], b[lane], c[lane]);
    }
}

#[inline(always)]
fn compare(out: &mut [u64], sources: Sources, holds: impl Fn(f64, f64) -> bool) {
    each(out, sources, |a, b, _| holds(f64::from_bits(a), f64::from_bits(b)).into());
}

/// A NaN in the result is the first NaN among the first `count` sources, or else a new one.
#[inline(always)]
fn floats(out: &mut [u64], sources: Sources, count: usize, function: impl Fn(f64, f64, f64) -> f64) {
    each(out, sources, |a, b, c| function(f64::from_bits(a), f64::from_bits(b), f64::from_bits(c)).to_bits());
    if has_nan(out) {
        choose_nans(out, &sources[..count]);
    }
}

fn has_nan(values: &[u64]) -> bool {
    values.iter().fold(false, |any, &value| any | f64::from_bits(value).is_nan())
}

#[cold]
fn choose_nans(out: &mut [u64], sources: &[&[u64]]) {
    for (lane, result) in out.iter_mut().enumerate().filter(|(_, result)| f64::from_bits(**result).is_nan()) {
        let first = sources.iter().map(|source| source[lane]).find(|&value| f64::from_bits(value).is_nan());
        *result = first.unwrap_or(NEW_NAN) | QUIET;
    }
}

impl Op {
    /// Each source is at least as long as `out`.
    pub fn apply(self, out: &mut [u64], sources: Sources) {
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
            Self::Equal => each(out, sources, |a, b, _| (a == b).into()),
            Self::Less => each(out, sources, |a, b, _| (a < b).into()),
            Self::LessSigned => each(out, sources, |a, b, _| ((a as i64) < b as i64).into()),
            Self::Select => each(out, sources, |a, b, c| if a != 0 { b } else { c }),
            Self::Extend { width, is_signed } => {
                let [mask, sign] = extension(width, is_signed);
                each(out, sources, |a, _, _| (a & mask ^ sign).wrapping_sub(sign));
            }
            Self::InLane => {
                let all = &sources[0][..out.len()];
                each(out, sources, |_, lane, _| all[lane as usize % all.len()]);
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

/// The mask of the low `width` bits, and the top one of them if it is a sign.
pub(crate) fn extension(width: u32, is_signed: bool) -> [u64; 2] {
    [u64::MAX >> (64 - width), u64::from(is_signed) << (width - 1)]
}

fn widen(out: &mut [u64], sources: Sources, format: Float, flushes: bool) {
    // The host's own conversion is right for all but NaNs.
    if format == Float::F32 {
        let kept = if flushes { 1 << 31 } else { u32::MAX };
        let flushed = |bits: u32| if bits & 0x7f80_0000 == 0 { bits & kept } else { bits };
        each(out, sources, |a, _, _| f64::from(f32::from_bits(flushed(a as u32))).to_bits());
        if !has_nan(out) {
            return;
        }
    }
    each(out, sources, |a, _, _| format.widen(if flushes { format.flush(a) } else { a }).to_bits());
}

fn narrow(out: &mut [u64], sources: Sources, format: Float, how: Narrowing) {
    if format == Float::F32 && how.round == Round::Nearest && !has_nan(&sources[0][..out.len()]) {
        let kept = if how.flushes { 1 << 31 } else { u32::MAX };
        let flushed = |bits: u32| if bits & 0x7f80_0000 == 0 { bits & kept } else { bits };
        each(out, sources, |a, _, _| flushed((f64::from_bits(a) as f32).to_bits()).into());
    } else {
        each(out, sources, |a, _, _| format.narrow(f64::from_bits(a), how));
    }
}
