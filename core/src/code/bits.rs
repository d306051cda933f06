//! Reads and writes a run of bits of a descriptor or a header.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Bits {
    pub low: usize,
    pub width: usize,
}

impl Bits {
    pub fn read(self, header: &[u8]) -> i64 {
        (0..self.width)
            .fold(0, |value, bit| value | i64::from(header[(self.low + bit) / 8] >> ((self.low + bit) % 8) & 1) << bit)
    }

    pub fn write(self, header: &mut [u8], value: i64) {
        for bit in 0..self.width {
            let byte = &mut header[(self.low + bit) / 8];
            let shift = (self.low + bit) % 8;
            *byte = *byte & !(1 << shift) | ((value >> bit) as u8 & 1) << shift;
        }
    }
}
