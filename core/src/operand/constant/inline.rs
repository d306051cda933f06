//! The inline constants, and the bits that each gives an operand.

use crate::isa::{self, Target, Type, takes};

pub const FIRST_FLOAT: u32 = 240;

/// The inline floats from code 240: their text, and their bits as f16, bf16, f32 and f64. The last is 1 / 2π.
pub const FLOATS: [(&str, [u64; 4]); 9] = [
    ("0.5", [0x3800, 0x3f00, 0x3f00_0000, 0x3fe0 << 48]),
    ("-0.5", [0xb800, 0xbf00, 0xbf00_0000, 0xbfe0 << 48]),
    ("1.0", [0x3c00, 0x3f80, 0x3f80_0000, 0x3ff0 << 48]),
    ("-1.0", [0xbc00, 0xbf80, 0xbf80_0000, 0xbff0 << 48]),
    ("2.0", [0x4000, 0x4000, 0x4000_0000, 0x4000 << 48]),
    ("-2.0", [0xc000, 0xc000, 0xc000_0000, 0xc000 << 48]),
    ("4.0", [0x4400, 0x4080, 0x4080_0000, 0x4010 << 48]),
    ("-4.0", [0xc400, 0xc080, 0xc080_0000, 0xc010 << 48]),
    ("0.15915494", [0x3118, 0x3e22, 0x3e22_f983, 0x3fc4_5f30_6dc9_c882]),
];

pub(super) fn floats(target: Target) -> &'static [(&'static str, [u64; 4])] {
    &FLOATS[..8 + usize::from(isa::HAS_INV_2PI_INLINE_IMM.has(target))]
}

/// The width of the number that an operand reads, and the column of [`FLOATS`] that it compares with.
pub(super) fn layout(constant: Type) -> (u32, usize) {
    match constant {
        Type::F16 => (16, 0),
        Type::Bf16 => (16, 1),
        Type::I16 => (16, 2),
        Type::V2f16 | Type::V2f16Splat | Type::V2f16NoInline => (32, 0),
        Type::V2bf16 => (32, 1),
        Type::I32 | Type::F32 | Type::V2i16 | Type::V2i32 | Type::V2f32 => (32, 2),
        Type::I64 | Type::F64 => (64, 3),
    }
}

/// The code of the inline constant that has these bits.
#[inline]
pub fn inline_code(target: Target, constant: Type, bits: u64) -> Option<u32> {
    let integer = match constant {
        Type::V2f16NoInline => return None,
        Type::F16 | Type::Bf16 => i64::from(bits as i16),
        Type::I64 | Type::F64 => bits as i64,
        _ => i64::from(bits as i32),
    };
    let mut float = bits;
    if constant == Type::V2f16Splat && isa::HAS_GFX11_INSTS.has(target) {
        float = if bits >> 16 == bits & 0xffff { bits >> 16 } else { 0 };
    }
    match integer {
        0..=64 => Some(128 + integer as u32),
        -16..0 => Some((192 - integer) as u32),
        _ => floats(target).iter().position(|row| row.1[layout(constant).1] == float).map(|at| FIRST_FLOAT + at as u32),
    }
}

/// The bits that the inline constant `code` gives an operand.
pub fn inline_bits(constant: Type, code: u32) -> u64 {
    let (width, column) = layout(constant);
    match FLOATS.get(code.wrapping_sub(FIRST_FLOAT) as usize) {
        Some(row) => row.1[column],
        None => inline_integer(code) as u64 & !0 >> (64 - width),
    }
}

/// What an operand must take for the inline constant `code`.
pub(super) fn inline_class(code: u32) -> u32 {
    match code {
        ..FIRST_FLOAT => takes::INLINE,
        248 => takes::INV_2PI,
        _ => takes::FLOAT,
    }
}

pub fn inline_integer(code: u32) -> i64 {
    if code <= 192 { i64::from(code) - 128 } else { 192 - i64::from(code) }
}
