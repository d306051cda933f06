//! Floating-point formats narrower than the `f64` that a number is typed as.

/// A binary format, by the widths of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Float {
    pub exponent: u32,
    pub mantissa: u32,
}

pub const F16: Float = Float { exponent: 5, mantissa: 10 };
pub const BF16: Float = Float { exponent: 8, mantissa: 7 };
pub const F32: Float = Float { exponent: 8, mantissa: 23 };

impl Float {
    fn bias(self) -> i32 {
        (1 << (self.exponent - 1)) - 1
    }

    /// Rounds to nearest even. It is `None` if `value` overflows, or underflows and loses bits.
    pub fn round(self, value: f64) -> Option<u32> {
        let bits = value.to_bits();
        let infinity = ((1 << self.exponent) - 1) << self.mantissa;
        let sign = ((bits >> 63) as u32) << (self.exponent + self.mantissa);
        if value == 0.0 || value.is_infinite() {
            return Some(sign | if value == 0.0 { 0 } else { infinity as u32 });
        }
        let exponent = (bits >> 52 & 0x7ff) as i32 - 1023 + self.bias();
        let shift = (52 - self.mantissa as i32 + (1 - exponent).max(0)).min(63);
        let significand = bits & ((1 << 52) - 1) | 1 << 52;
        let kept = significand >> shift;
        let rest = significand & ((1 << shift) - 1);
        let half = 1 << (shift - 1);
        // A carry out of the mantissa raises the exponent, as it should.
        let rounded = (((exponent - 1).max(0) as u64) << self.mantissa)
            + kept
            + u64::from(rest > half || rest == half && kept & 1 == 1);
        (rounded < infinity && (rounded >> self.mantissa != 0 || rest == 0)).then_some(sign | rounded as u32)
    }

    /// The number that `bits` stand for.
    pub fn value(self, bits: u32) -> f64 {
        let exponent = bits >> self.mantissa & ((1 << self.exponent) - 1);
        let mantissa = bits & ((1 << self.mantissa) - 1);
        let power =
            |exponent: i32| f64::from_bits(((exponent - self.bias() - self.mantissa as i32 + 1023) as u64) << 52);
        let magnitude = match exponent {
            0 => f64::from(mantissa) * power(1),
            _ if exponent + 1 < 1 << self.exponent => f64::from(mantissa | 1 << self.mantissa) * power(exponent as i32),
            _ if mantissa == 0 => f64::INFINITY,
            _ => f64::NAN,
        };
        if bits >> (self.exponent + self.mantissa) & 1 == 1 { -magnitude } else { magnitude }
    }
}
