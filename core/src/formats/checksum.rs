//! The CRC-32 by which a listing names its code object.

use alloc::boxed::Box;
use crc::{CRC_32_ISO_HDLC, Crc, Table};
use once_cell::race::OnceBox;

pub(super) fn crc32(bytes: &[u8]) -> u32 {
    // Its tables would add 16 KB that do not compress to the download, so the first call works them out.
    static CRC: OnceBox<Crc<u32, Table<16>>> = OnceBox::new();
    CRC.get_or_init(|| Box::new(Crc::<u32, Table<16>>::new(&CRC_32_ISO_HDLC))).checksum(bytes)
}
