//! Numbers in LEB128, which has seven bits to a byte.

use alloc::vec::Vec;

pub(super) fn size(value: i64, is_signed: bool) -> u32 {
    let bits = if is_signed { 65 - (value ^ value >> 63).leading_zeros() } else { 64 - value.leading_zeros() };
    bits.div_ceil(7).max(1)
}

/// `size` may be more than the value needs.
pub(super) fn write(value: i64, is_signed: bool, size: u32, out: &mut Vec<u8>) {
    let value = if is_signed { i128::from(value) } else { i128::from(value as u64) };
    out.extend((0..size).map(|index| (value >> (7 * index)) as u8 & 0x7f | u8::from(index + 1 < size) << 7));
}
