//! Moves dwords between rows and a block of bytes, each lane at its own address.

use crate::Row;

/// Whether `size` bytes at each of `addresses`, plus `offset`, lie below `end`.
pub fn are_within(addresses: &[u32], offset: u32, size: u32, end: u32) -> bool {
    let Some(last) = end.checked_sub(size) else { return false };
    addresses.iter().fold(true, |all, address| all & (address.wrapping_add(offset) <= last))
}

/// Each row gets the next dword. The addresses [`are_within`] `bytes`.
pub fn gather(rows: &mut [Row], bytes: &[u8], addresses: &[u32], offset: u32) {
    for (n, row) in (0..).zip(rows) {
        let offset = offset.wrapping_add(4 * n);
        for (out, address) in row.iter_mut().zip(addresses) {
            let at = address.wrapping_add(offset) as usize;
            *out = u32::from_le_bytes(bytes[at..at + 4].try_into().expect("four bytes"));
        }
    }
}

/// The inverse of [`gather`]. Where lanes overlap, the higher one wins.
pub fn scatter(rows: &[Row], bytes: &mut [u8], addresses: &[u32], offset: u32) {
    for (lane, address) in addresses.iter().enumerate() {
        let start = address.wrapping_add(offset) as usize;
        let dwords = bytes[start..start + 4 * rows.len()].as_chunks_mut().0;
        dwords.iter_mut().zip(rows).for_each(|(out, row)| *out = row[lane].to_le_bytes());
    }
}
