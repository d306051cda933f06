//! The ways to show the bits of a register, and to read them back.

use super::input::{number, number_type};
use super::preset::Preset;
use super::types::{Shape, Type};
use super::wave::{self};
use crate::codec::{Register, RegisterRange};
use crate::operand::float;
use alloc::{format, string::String};
use wavebits_alu::Float;

/// A way to read the bits of a register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Format {
    #[default]
    Hex,
    U32,
    I32,
    F16,
    Bf16,
    F32,
    F64,
}

impl Format {
    /// Each.
    pub const ALL: [Self; 7] = [Self::Hex, Self::U32, Self::I32, Self::F16, Self::Bf16, Self::F32, Self::F64];

    /// Such as `hex` or `f32`.
    pub fn name(self) -> &'static str {
        ["hex", "u32", "i32", "f16", "bf16", "f32", "f64"][self as usize]
    }

    /// Finds one by its [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.name() == name)
    }

    /// How many registers a value takes.
    pub fn dwords(self) -> u32 {
        1 + u32::from(self == Self::F64)
    }

    /// The 16-bit formats give the low half, and then the high one.
    pub fn show(self, bits: u64) -> String {
        let dword = bits as u32;
        let shown = |format: float::Float, bits| format.shortest(format.value(bits));
        let halves = |format| format!("{}, {}", shown(format, dword), shown(format, dword >> 16));
        match self {
            Self::Hex => format!("{dword:#010x}"),
            Self::U32 => format!("{dword}"),
            Self::I32 => format!("{}", dword as i32),
            Self::F16 => halves(float::F16),
            Self::Bf16 => halves(float::BF16),
            Self::F32 => shown(float::F32, dword),
            Self::F64 => float::F64.shortest(f64::from_bits(bits)),
        }
    }

    /// Reads what was typed in place of what [`show`](Self::show) gave, for one lane or for all.
    pub fn preset(self, register: Register, lane: Option<u32>, typed: &str) -> Result<Preset, String> {
        let registers = RegisterRange::new(register, self.dwords());
        let left = lane
            .filter(|_| wave::is_vector(register))
            .map_or(format!("{registers}"), |lane| format!("{registers}.{lane}"));
        let right = match (self, typed.split_once(',')) {
            _ if typed.contains(':') || register == Register::SCC => typed.into(),
            (Self::F16 | Self::Bf16, Some((low, high))) => {
                let of = number_type(self.name())?;
                format!("{:#x}", number(of, high)? << 16 | number(of, low)?)
            }
            (Self::Hex | Self::U32 | Self::I32, _) => typed.into(),
            _ => format!("{}:{typed}", self.name()),
        };
        Preset::parse(&format!("{left}={right}"))
    }

    /// The likeliest format of dwords whose type is not known.
    ///
    /// ```
    /// use wavebits_core::machine::Format;
    ///
    /// assert_eq!(Format::guess(&[0, 7, u32::MAX]), Format::I32);
    /// assert_eq!(Format::guess(&[0, 1.5f32.to_bits()]), Format::F32);
    /// assert_eq!(Format::guess(&[7, 1.5f32.to_bits()]), Format::Hex);
    /// ```
    pub fn guess(dwords: &[u32]) -> Self {
        let is_usual_float = |&bits: &u32| bits == 0 || (1e-6..1e8).contains(&f32::from_bits(bits).abs());
        match () {
            _ if dwords.iter().all(|&bits| (bits as i32).unsigned_abs() < 1 << 20) => Self::I32,
            _ if dwords.iter().all(is_usual_float) => Self::F32,
            _ => Self::Hex,
        }
    }

    pub(super) fn of(shape: Shape) -> Option<Self> {
        Some(match shape.element {
            Type::Float(Float::F64) => Self::F64,
            Type::Float(Float::F32) => Self::F32,
            Type::Float(Float::F16) => Self::F16,
            Type::Float(Float::BF16) => Self::Bf16,
            Type::Unsigned(24 | 32) => Self::U32,
            Type::Signed(24 | 32) => Self::I32,
            Type::Float(_) => Self::Hex,
            _ => return shape.count.filter(|_| shape.element.width() < 32).map(|_| Self::Hex),
        })
    }
}
