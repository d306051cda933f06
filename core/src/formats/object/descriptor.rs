//! The kernel descriptor, and the `amd_kernel_code_t` that older code objects have in its place.

use alloc::{format, string::String};

pub(super) const SIZE: usize = 64;
/// The size of an `amd_kernel_code_t`.
pub(super) const KERNEL_CODE_SIZE: usize = 256;

pub(super) fn is_wave64(descriptor: &[u8]) -> bool {
    const ENABLE_WAVEFRONT_SIZE32: u8 = 4;
    descriptor[57] & ENABLE_WAVEFRONT_SIZE32 == 0
}

/// `amd_kernel_code_t` holds the logarithm of the wave size.
pub(super) fn kernel_code_is_wave64(header: &[u8]) -> bool {
    header[103] != 5
}

/// Says what the dword at `offset` of a descriptor holds.
pub(crate) fn describe(offset: usize, dword: &[u8]) -> String {
    let value = super::number(dword, 0, 4).unwrap_or(0);
    match offset {
        0 => format!("group_segment_fixed_size: {value} bytes of LDS"),
        4 => format!("private_segment_fixed_size: {value} bytes of scratch"),
        8 => format!("kernarg_size: {value} bytes"),
        16 => "kernel_code_entry_byte_offset, low half".into(),
        20 => "kernel_code_entry_byte_offset, high half".into(),
        44 => "compute_pgm_rsrc3".into(),
        48 => "compute_pgm_rsrc1".into(),
        52 => "compute_pgm_rsrc2".into(),
        56 => format!("kernel_code_properties (wave{}), kernarg_preload", if value & 0x400 == 0 { 64 } else { 32 }),
        _ => "reserved".into(),
    }
}
