//! The types that rows give their operands, and that users give their numbers.

use crate::isa::{HAS_GFX940_INSTS, HAS_GFX950_INSTS, Processor};
use wavebits_alu::Float;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    /// So many bits, read as unsigned. `clamp` leaves them alone, and `neg` and `abs` act on the top one.
    Bits(u32),
    Unsigned(u32),
    Signed(u32),
    Float(Float),
    /// A bit for each lane, in scalar registers.
    Mask,
}

const FLOATS: [(&str, Float); 9] = [
    ("f64", Float::F64),
    ("f32", Float::F32),
    ("f16", Float::F16),
    ("bf16", Float::BF16),
    ("fp8", Float::E4M3),
    ("bf8", Float::E5M2),
    ("fp6", Float::E2M3),
    ("bf6", Float::E3M2),
    ("fp4", Float::E2M1),
];

impl Type {
    pub fn parse(name: &str) -> Option<Self> {
        if let Some(&(_, format)) = FLOATS.iter().find(|row| row.0 == name) {
            return Some(Self::Float(format));
        }
        let width = || name.get(1..)?.parse().ok().filter(|width| (1..=64).contains(width));
        match name.as_bytes().first()? {
            b'b' => width().map(Self::Bits),
            b'u' => width().map(Self::Unsigned),
            b'i' => width().map(Self::Signed),
            _ => (name == "mask").then_some(Self::Mask),
        }
    }

    /// CDNA 3 has 8-bit floats of its own (its table 30).
    pub fn on(self, processor: Processor) -> Self {
        let has_own = HAS_GFX940_INSTS.has(processor) && !HAS_GFX950_INSTS.has(processor);
        match self {
            Self::Float(Float::E4M3) if has_own => Self::Float(Float::E4M3_FNUZ),
            Self::Float(Float::E5M2) if has_own => Self::Float(Float::E5M2_FNUZ),
            other => other,
        }
    }

    pub fn width(self) -> u32 {
        match self {
            Self::Bits(width) | Self::Unsigned(width) | Self::Signed(width) => width,
            Self::Float(format) => format.width(),
            Self::Mask => 1,
        }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::Signed(_))
    }

    /// The least and the greatest integer of its width.
    pub fn range(self) -> [i128; 2] {
        let size = 1 << self.width();
        if self.is_signed() { [-size / 2, size / 2 - 1] } else { [0, size - 1] }
    }
}

/// A type, or so many of it side by side from the lowest bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub element: Type,
    pub count: Option<u32>,
}

impl Shape {
    /// Reads `f32` or `fp4[8]`.
    pub fn parse(text: &str) -> Option<Self> {
        let Some((name, count)) = text.split_once('[') else { return Type::parse(text).map(Self::from) };
        Some(Self { element: Type::parse(name)?, count: Some(count.strip_suffix(']')?.parse().ok()?) })
    }

    pub fn width(self) -> u32 {
        self.element.width() * self.count.unwrap_or(1)
    }
}

impl From<Type> for Shape {
    fn from(element: Type) -> Self {
        Self { element, count: None }
    }
}
