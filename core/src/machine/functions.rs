//! The functions that rows can call without defining them.

use super::builder::{Builder, Kind, Value};
use crate::lanes::Byte;
use core::f64::consts::TAU;
use wavebits_alu::{Op, scaled_fma};

pub(super) enum Body {
    /// Of integers, in each lane.
    Integer(fn(u64, u64, u64) -> u64),
    /// Of a float, in each lane.
    Float(fn(f64) -> f64),
    /// Of the bits of floats, in each lane.
    OfBits(fn(u64, u64, u64) -> u64, Kind),
    Nodes(fn(&mut Builder, &[Value]) -> Value),
}

const SIGN: u64 = 1 << 63;
const QUIET: u64 = 1 << 51;

/// The first 1,216 bits of 2 / π.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b6bab,
];

/// Each with its name, and with words for a reader unless C has the same function.
const FUNCTIONS: [(&str, &str, Body); 32] = [
    ("min", "", Body::Nodes(|it, x| it.extreme(x[0], x[1], false))),
    ("max", "", Body::Nodes(|it, x| it.extreme(x[0], x[1], true))),
    ("abs", "", Body::Nodes(abs)),
    ("fma", "", Body::Nodes(|it, x| it.apply_to_floats(Op::Fma(it.arithmetic()), x, Kind::Float))),
    ("ldexp", "", Body::Nodes(ldexp)),
    ("copysign", "", Body::OfBits(|x, y, _| x & !SIGN | y & SIGN, Kind::Float)),
    ("floor", "", Body::Float(libm::floor)),
    ("ceil", "", Body::Float(libm::ceil)),
    ("trunc", "", Body::Float(libm::trunc)),
    ("rint", "", Body::Float(libm::rint)),
    ("sqrt", "", Body::Float(libm::sqrt)),
    ("exp2", "", Body::Float(|x| libm::exp2(if x.is_finite() { x.min(1000.0) } else { x }))),
    ("log2", "", Body::Float(libm::log2)),
    ("tanh", "", Body::Float(libm::tanh)),
    ("popcount", "", Body::Integer(|x, _, _| x.count_ones().into())),
    ("sin_turns", "sin_turns(x) is sin(2π × x).", Body::Float(sin_turns)),
    ("cos_turns", "cos_turns(x) is cos(2π × x).", Body::Float(|x| sin_turns(0.25 - (x - libm::rint(x)).abs()))),
    ("sign", "sign(x) is the sign bit.", Body::OfBits(|x, _, _| x >> 63, Kind::Truth)),
    ("quiet", "quiet(x) is the NaN x, made quiet.", Body::OfBits(|x, _, _| x | QUIET, Kind::Float)),
    (
        "is_signalling",
        "is_signalling(x) holds for a NaN that is not quiet.",
        Body::OfBits(|x, _, _| (f64::from_bits(x).is_nan() && x & QUIET == 0).into(), Kind::Truth),
    ),
    (
        "mantissa",
        "mantissa(x) is what C's frexp returns, with a magnitude from 0.5 up to 1.",
        Body::Float(|x| libm::frexp(x).0),
    ),
    (
        "exponent",
        "exponent(x) is the power of 2 that C's frexp gives, and 0 for a zero, an infinity or a NaN.",
        Body::OfBits(|x, _, _| libm::frexp(f64::from_bits(x)).1 as u64, Kind::Signed),
    ),
    (
        "fma_down",
        "fma_down(x, y, z) is (x × y + z) × 2⁻¹²⁸, rounded once.",
        Body::OfBits(|x, y, z| scaled_fma([x, y, z].map(f64::from_bits), -128).to_bits(), Kind::Float),
    ),
    (
        "two_over_pi",
        "two_over_pi(n) is the 53 bits of 2 / π after its first n, as an integer.",
        Body::Integer(two_over_pi),
    ),
    (
        "top_bit",
        "top_bit(x) is the number of the highest set bit, or -1.",
        Body::Integer(|x, _, _| x.checked_ilog2().map_or(u64::MAX, u64::from)),
    ),
    (
        "low_bit",
        "low_bit(x) is the number of the lowest set bit, or -1.",
        Body::Integer(|x, _, _| if x == 0 { u64::MAX } else { x.trailing_zeros().into() }),
    ),
    (
        "reverse",
        "reverse(x, n) has the n bits of x in the opposite order.",
        Body::Integer(|x, count, _| x.reverse_bits() >> (64 - count)),
    ),
    (
        "saturate",
        "saturate(x) is the nearest number that d's type holds.",
        Body::Nodes(|it, x| it.saturate(x[0], it.row.shape("d").element)),
    ),
    ("in_lane", "in_lane(x, n) is x as lane n has it.", Body::Nodes(|it, x| it.apply(Op::InLane, x, x[0].kind))),
    (
        "by_table",
        "by_table(t, x, y, z) has in each place the bit of t whose number is 4 × x + 2 × y + z there.",
        Body::Nodes(by_table),
    ),
    (
        "pick_byte",
        "pick_byte(x, n) is byte n of x. 8 to 11 give the sign of byte 1, 3, 5 or 7, 12 gives 0, and the rest 255.",
        Body::Integer(pick_byte),
    ),
    (
        "next_random",
        "next_random(x, n) shifts 32 bits left n times, and XORs 197 into them whenever a 1 falls out.",
        Body::Integer(|x, times, _| (0..times).fold(x, |x, _| x << 1 & 0xffff_ffff ^ ((x >> 31) * 197))),
    ),
];

pub(super) fn find(name: &str) -> Option<&'static (&'static str, &'static str, Body)> {
    FUNCTIONS.iter().find(|row| row.0 == name)
}

impl Body {
    pub fn call(&self, builder: &mut Builder, arguments: &[Value]) -> Value {
        match *self {
            Self::Integer(function) => builder.apply(Op::Call(function), arguments, Kind::Signed),
            Self::Float(function) => builder.apply_to_floats(Op::OfFloat(function), arguments, Kind::Float),
            Self::OfBits(function, kind) => builder.apply_to_floats(Op::Call(function), arguments, kind),
            Self::Nodes(function) => function(builder, arguments),
        }
    }
}

fn abs(builder: &mut Builder, x: &[Value]) -> Value {
    match x[0].kind {
        Kind::Float => builder.with(Op::And, x[0], !SIGN),
        _ => Body::Integer(|x, _, _| (x as i64).unsigned_abs()).call(builder, x),
    }
}

fn ldexp(builder: &mut Builder, x: &[Value]) -> Value {
    let float = builder.promote(x[0]);
    builder.apply(Op::Ldexp(builder.arithmetic()), &[float, x[1]], Kind::Float)
}

fn by_table(builder: &mut Builder, x: &[Value]) -> Value {
    let table = builder.program.constant(x[0].id).unwrap_or(0);
    let mut result = builder.integer(0);
    for entry in (0..8).filter(|entry| table >> entry & 1 == 1) {
        let [x, y, z] = [1, 2, 3].map(|n| builder.with(Op::Xor, x[n], if entry & 8 >> n == 0 { u64::MAX } else { 0 }));
        let two = builder.apply(Op::And, &[x, y], Kind::Signed);
        let three = builder.apply(Op::And, &[two, z], Kind::Signed);
        result = builder.apply(Op::Or, &[result, three], Kind::Signed);
    }
    result
}

/// The angle is first brought within a quarter turn, which is exact.
fn sin_turns(x: f64) -> f64 {
    let part = if x == 0.0 { x } else { x - libm::rint(x) };
    libm::sin(TAU * if part.abs() > 0.25 { 0.5f64.copysign(part) - part } else { part })
}

fn two_over_pi(skipped: u64, _: u64, _: u64) -> u64 {
    const KNOWN: u64 = 1201;
    let bit = |at: u64| if at < KNOWN { TWO_OVER_PI[at as usize / 64] >> (63 - at % 64) & 1 } else { 0 };
    (skipped..skipped + 53).fold(0, |bits, at| bits << 1 | bit(at))
}

fn pick_byte(bytes: u64, selector: u64, _: u64) -> u64 {
    match Byte::selected_by(selector as u8) {
        Byte::Copy(byte) => bytes >> (8 * byte) & 0xff,
        Byte::Sign(byte) => (bytes >> (8 * byte + 7) & 1) * 0xff,
        Byte::Constant(value) => value.into(),
    }
}
