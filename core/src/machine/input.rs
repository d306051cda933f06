//! The short texts that give a run its arguments.

use super::types::Type;
use crate::analysis::Argument;
use crate::formats::read_hex;
use crate::pace;
use alloc::{format, string::String, vec, vec::Vec};
use wavebits_alu::{Float, Narrowing};

/// The most bytes that the buffers of a run may have together.
pub const MAX_MEMORY: usize = 512 << 20;

const TYPES: [&str; 12] = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16", "bf16", "f32", "f64"];

/// An argument of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// The kernel gets the address of these bytes.
    Buffer(Vec<u8>),
    /// It gets these bytes.
    Value(Vec<u8>),
    /// It gets the address of so many more bytes of LDS.
    Lds(u32),
}

pub(super) fn number_type(name: &str) -> Result<Type, String> {
    let known = TYPES.contains(&name).then(|| Type::parse(name)).flatten();
    known.ok_or_else(|| format!("`{name:.40}` is no type: expected one of {}", TYPES.join(", ")))
}

fn integer(text: &str) -> Option<i128> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let digits = digits.replace('_', "").to_ascii_lowercase();
    let prefixed = |(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix));
    let (digits, radix) = [("0x", 16), ("0b", 2)].into_iter().find_map(prefixed).unwrap_or((&digits, 10));
    Some(sign * i128::from(u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?))
}

pub(super) fn is_integer(text: &str) -> bool {
    integer(text).is_some()
}

/// The bits of a number. For a float, hex gives the bits themselves.
pub(super) fn number(of: Type, text: &str) -> Result<u64, String> {
    let text = text.trim();
    let width = of.width();
    match (of, text.parse::<f64>(), integer(text)) {
        (Type::Float(format), Ok(value), _) => match format.narrow(value, Narrowing::NEAREST) {
            bits if value.is_finite() && !format.widen(bits).is_finite() => {
                Err(format!("{text:.40} does not fit in {width} bits"))
            }
            // Rounding twice could miss by a bit.
            _ if format == Float::F32 => Ok(text.parse::<f32>().unwrap_or_default().to_bits().into()),
            bits => Ok(bits),
        },
        (_, _, Some(value)) if (-1 << (width - 1)..1 << width).contains(&value) => {
            Ok(value as u64 & u64::MAX >> (64 - width))
        }
        (_, _, Some(_)) => Err(format!("{text:.40} does not fit in {width} bits")),
        (Type::Float(_), ..) => Err(format!("`{text:.40}` is no number")),
        _ => Err(format!("`{text:.40}` is no integer")),
    }
}

/// The bits of the integer `n`.
pub(super) fn counted(of: Type, n: u64) -> u64 {
    if let Type::Float(format) = of { format.narrow(n as f64, Narrowing::NEAREST) } else { n }
}

/// Any integer, or a float from -1 up to 1. The constants are those of SplitMix64.
fn random(of: Type, seed: u64, n: u64) -> u64 {
    let mix = |x: u64, (shift, factor): (u32, u64)| (x ^ x >> shift).wrapping_mul(factor);
    let start = (seed << 32).wrapping_add(n + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)].into_iter().fold(start, mix);
    match of {
        Type::Float(format) => format.narrow(bits as i64 as f64 / i64::MAX as f64, Narrowing::NEAREST),
        _ => bits,
    }
}

/// How many things of `size` bytes, within the limit.
fn count(text: &str, size: usize) -> Result<usize, String> {
    let count = integer(text.trim()).filter(|&count| count >= 0).ok_or_else(|| format!("`{text:.40}` is no count"))?;
    match count * size as i128 <= MAX_MEMORY as i128 {
        true => Ok(count as usize),
        false => Err(format!("that is more than the limit of {} MiB", MAX_MEMORY >> 20)),
    }
}

impl Input {
    /// Reads a value such as `u32:7`, `f32:1.5,2` or `bytes:0102`, a buffer such as `zeros:4096`, `f32[256]:1,2,3`,
    /// `u32[256]:index`, `f16[64]:random` or `f16[64]:random:2`, or `lds:1024`.
    pub fn parse(spec: &str) -> Result<Self, String> {
        pace::finish(Self::parse_paced(spec))
    }

    /// As [`parse`](Self::parse), [in slices](pace).
    pub async fn parse_paced(spec: &str) -> Result<Self, String> {
        let (kind, rest) = spec
            .trim()
            .split_once(':')
            .ok_or("expected a type and a value, such as u32:7, zeros:4096 or f32[256]:index")?;
        let (name, length) = kind.strip_suffix(']').and_then(|it| it.split_once('[')).unzip();
        let of = match (kind, name) {
            ("zeros", _) => return Ok(Self::Buffer(vec![0; count(rest, 1)?])),
            ("lds", _) => return Ok(Self::Lds(count(rest, 1)? as u32)),
            ("bytes", _) => {
                return read_hex(rest, Some(crate::code::ByteOrder::Memory))
                    .map(Self::Value)
                    .map_err(|it| format!("{it}"));
            }
            (name, None) | (_, Some(name)) => number_type(name)?,
        };
        let size = of.width() as usize / 8;
        let list = || rest.split(',').map(|text| number(of, text)).collect::<Result<Vec<_>, _>>();
        let fill = async |count: usize, element: &dyn Fn(u64) -> u64| {
            let mut bytes = Vec::with_capacity(count * size);
            for n in 0..count {
                pace::step(n).await;
                bytes.extend(&element(n as u64).to_le_bytes()[..size]);
            }
            bytes
        };
        let Some(length) = length else {
            let list = list()?;
            return Ok(Self::Value(fill(list.len(), &|n| list[n as usize]).await));
        };
        let length = count(length, size)?;
        Ok(Self::Buffer(match rest.trim().split_once(':').unwrap_or((rest.trim(), "0")) {
            ("index", "0") => fill(length, &|n| counted(of, n)).await,
            ("random", seed) => {
                let seed = number(Type::Unsigned(32), seed)?;
                fill(length, &|n| random(of, seed, n)).await
            }
            _ if rest.split(',').count() > length.max(1) => return Err(format!("there are more values than {length}")),
            _ => {
                let list = list()?;
                fill(length, &|n| list[n as usize % list.len()]).await
            }
        }))
    }

    /// A text for [`parse`](Self::parse) that suits an argument.
    pub fn example(argument: &Argument) -> String {
        const C_TYPES: [(&str, &str); 4] = [("float", "f32"), ("double", "f64"), ("half", "f16"), ("int", "i32")];
        let c_type = argument.type_name.as_deref().unwrap_or_default().trim_end_matches('*');
        let known = C_TYPES.iter().find(|row| row.0 == c_type).map(|row| row.1);
        match (&argument.kind[..], argument.size) {
            ("global_buffer", _) => format!("{}[1024]:index", known.unwrap_or("u32")),
            ("dynamic_shared_pointer", _) => "lds:1024".into(),
            (_, size @ (1 | 2 | 4 | 8)) => known.map_or(format!("u{}:1", 8 * size), |known| format!("{known}:1")),
            (_, size) => format!("bytes:{}", "00".repeat(size.min(256) as usize)),
        }
    }

    /// Fails if they are larger together than [`MAX_MEMORY`].
    pub fn check_total(inputs: &[Self]) -> Result<(), String> {
        let size = |input: &Self| if let Self::Buffer(bytes) | Self::Value(bytes) = input { bytes.len() } else { 0 };
        Self::check_size(inputs.iter().map(size).fold(0, usize::saturating_add))
    }

    /// The same for buffers of so many bytes, before they are made.
    pub fn check_size(bytes: usize) -> Result<(), String> {
        match bytes <= MAX_MEMORY {
            true => Ok(()),
            false => Err(format!("the buffers are larger than the limit of {} MiB", MAX_MEMORY >> 20)),
        }
    }
}
