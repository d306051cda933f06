//! Converts one component of a buffer format to and from the value in a register.

use crate::isa::{DATA_FORMAT_NAMES, NUMBER_FORMAT_NAMES, Target, UNIFIED_FORMAT_NAMES};
use crate::operand::format::is_unified;
use alloc::vec::Vec;
use wavebits_alu::{Float, Narrowing, Round};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Number {
    Normalised,
    Scaled,
    Integer,
    Float,
}

const NUMBERS: [(&str, Number, bool); 7] = [
    ("UNORM", Number::Normalised, false),
    ("SNORM", Number::Normalised, true),
    ("USCALED", Number::Scaled, false),
    ("SSCALED", Number::Scaled, true),
    ("UINT", Number::Integer, false),
    ("SINT", Number::Integer, true),
    ("FLOAT", Number::Float, false),
];

/// DST_SEL's values for 1 and for the first component. The others give 0.
const ONE: u32 = 1;
const X: u32 = 4;

const TRUNCATION: Narrowing = Narrowing { round: Round::Zero, ..Narrowing::NEAREST };

/// A format, as its name spells it.
#[derive(Clone, Debug)]
pub(super) struct Texel {
    /// From the lowest bit, which is the end of the name.
    widths: Vec<u32>,
    number: Number,
    is_signed: bool,
    /// What a float is in a register.
    held_as: Float,
}

impl Texel {
    /// `None` for a format that has no name, or no such components.
    pub fn new(target: Target, format: u32, held_as: Float) -> Option<Self> {
        let [data, number] = match is_unified(target) {
            true => [UNIFIED_FORMAT_NAMES.text(target, format)?; 2],
            false => [DATA_FORMAT_NAMES.text(target, format & 15)?, NUMBER_FORMAT_NAMES.text(target, format >> 4)?],
        };
        let widths: Vec<u32> = data.rsplit('_').filter_map(|word| word.parse().ok()).collect();
        let &(_, number, is_signed) = NUMBERS.iter().find(|row| number.ends_with(row.0))?;
        let texel = Self { widths, number, is_signed, held_as };
        let has_floats = number != Number::Float || texel.widths.iter().all(|&width| float(width).is_some());
        (has_floats && matches!(texel.widths.iter().sum(), 8 | 16 | 32 | 64 | 96 | 128)).then_some(texel)
    }

    /// In bytes.
    pub fn size(&self) -> u32 {
        self.widths.iter().sum::<u32>() / 8
    }

    /// The channels that a typed access has, which takes no DST_SEL from its descriptor.
    pub fn identity(&self) -> [u32; 4] {
        core::array::from_fn(|at| if at < self.widths.len() { X + at as u32 } else { 0 })
    }

    fn range(&self, width: u32) -> [f64; 2] {
        let top = ((1u64 << (width - u32::from(self.is_signed))) - 1) as f64;
        [if self.is_signed { -top - 1.0 } else { 0.0 }, top]
    }

    /// What a register gets for a value of DST_SEL.
    pub fn load(&self, bits: u128, channel: u32) -> u32 {
        let at = channel.wrapping_sub(X) as usize;
        let value = match self.widths.get(at) {
            // A fourth component that the format lacks is 1.
            None => f64::from(channel == ONE || at == 3),
            Some(&width) => {
                let raised = ((bits >> self.widths[..at].iter().sum::<u32>()) as u32) << (32 - width);
                let plain = raised >> (32 - width);
                let integer = if self.is_signed { f64::from(raised as i32 >> (32 - width)) } else { plain.into() };
                match (self.number, float(width)) {
                    (Number::Float, Some(format)) if format == self.held_as => return plain,
                    // RDNA 4 9.3.1.
                    (Number::Float, Some(format)) => {
                        return self.held_as.narrow(format.widen(plain.into()), TRUNCATION) as u32;
                    }
                    (Number::Normalised, _) => (integer / self.range(width)[1]).max(-1.0),
                    _ => integer,
                }
            }
        };
        match self.number {
            Number::Integer => value as i64 as u32,
            _ => self.held_as.narrow(value, Narrowing::NEAREST) as u32,
        }
    }

    /// The bits for the components that `registers` gives by their numbers. DST_SEL applies backwards.
    pub fn store(&self, channels: [u32; 4], registers: impl Fn(usize) -> u32) -> u128 {
        let held = |at: usize| channels.iter().position(|&channel| channel == X + at as u32).map_or(0, &registers);
        self.widths.iter().enumerate().rev().fold(0, |bits, (at, &width)| {
            let value = self.held_as.widen(held(at).into());
            let [low, top] = self.range(width);
            let spare = 32 - self.held_as.width();
            let component = match (self.number, float(width)) {
                (Number::Float, Some(format)) if format == self.held_as => held(at),
                // Those of 10 and 11 bits have no sign.
                (Number::Float, Some(_)) if width < 16 && value <= 0.0 => 0,
                (Number::Float, Some(format)) => format.narrow(value, Narrowing::NEAREST) as u32,
                (Number::Normalised, _) => libm::rint(value.clamp(low.max(-1.0), 1.0) * top) as i64 as u32,
                (Number::Scaled, _) => value.clamp(low, top) as i64 as u32,
                _ if self.is_signed => f64::from((held(at) << spare) as i32 >> spare).clamp(low, top) as i32 as u32,
                _ => f64::from(held(at)).min(top) as u32,
            };
            bits << width | u128::from(component & u32::MAX >> (32 - width))
        })
    }
}

fn float(width: u32) -> Option<Float> {
    [(32, Float::F32), (16, Float::F16), (11, Float::E5M6), (10, Float::E5M5)]
        .iter()
        .find(|row| row.0 == width)
        .map(|row| row.1)
}
