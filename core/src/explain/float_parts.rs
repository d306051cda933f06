//! Cuts a float into its sign, exponent and mantissa.

use super::Field;
use crate::operand::float::{F64, Float};
use alloc::{format, vec::Vec};

/// Adds the mantissa, the exponent and the sign of the float at bit `lo`, and returns its value. Unless `is_wide`, an
/// f64 has only its high half.
pub(super) fn split(parts: &mut Vec<Field>, float: Float, bits: u64, lo: u32, is_wide: bool) -> f64 {
    let mut word = (bits >> lo) as u32;
    let mut lo = lo;
    let mut mantissa = float.mantissa;
    let mut value = f64::from_bits(if is_wide { bits } else { bits << 32 });
    if float == F64 {
        mantissa -= 32;
        if is_wide {
            parts.push(Field::new("MANTISSA", 0, 32, word));
            word = (bits >> 32) as u32;
            lo = 32;
        }
    } else {
        value = float.value(word);
    }
    let mut fraction = Field::new("MANTISSA", lo, mantissa, word);
    let mut exponent = Field::new("EXPONENT", lo + mantissa, float.exponent, word >> mantissa);
    let mut sign = Field::new("SIGN", exponent.hi + 1, 1, word >> (mantissa + float.exponent));
    let bias = (1 << (float.exponent - 1)) - 1;
    if value.is_finite() {
        let low = if float == F64 && is_wide { f64::from(bits as u32) / 4_294_967_296.0 } else { 0.0 };
        let significand =
            (f64::from(fraction.value) + low) / f64::from(1 << mantissa) + f64::from(exponent.value.min(1));
        let power = i64::from(exponent.value.max(1)) - bias;
        fraction.set_meaning(&format!("{significand:?}"), "the digits after the point");
        exponent.set_meaning(&format!("× 2^{power}"), &format!("the power of two, plus {bias}"));
    } else {
        exponent.set_meaning(if value.is_nan() { "NaN" } else { "infinity" }, "all ones");
    }
    sign.set_meaning(["+", "-"][sign.value as usize], "");
    parts.extend([fraction, exponent, sign]);
    value
}
