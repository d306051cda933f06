//! Converts between the texel of a formatted buffer access and the components that registers hold.

use super::Refusal;
use super::texel::Texel;
use super::wave::MEMORY;
use crate::isa::Target;
use alloc::format;
use wavebits_alu::{Float, Row as Dwords};

/// The components of a formatted access.
pub(super) struct Components {
    pub count: usize,
    pub held_as: Float,
    /// Only a typed access has one of its own.
    pub format: Option<u32>,
}

impl Components {
    pub fn texel(&self, target: Target, of_resource: Option<u32>) -> Result<Texel, Refusal> {
        let format = self.format.or(of_resource).unwrap_or(0);
        Texel::new(target, format, self.held_as)
            .ok_or_else(|| format!("has the format {format}, which buffers cannot have").into())
    }

    fn gather(vectors: &[Dwords], lane: usize) -> u128 {
        vectors[MEMORY..][..4].iter().rev().fold(0, |bits, row| bits << 32 | u128::from(row[lane]))
    }

    fn scatter(vectors: &mut [Dwords], lane: usize, bits: u128) {
        vectors[MEMORY..][..4].iter_mut().enumerate().for_each(|(at, row)| row[lane] = (bits >> (32 * at)) as u32);
    }

    pub fn unpack(&self, texel: &Texel, channels: [u32; 4], vectors: &mut [Dwords], lane: usize, is_in_range: bool) {
        let bits = Self::gather(vectors, lane);
        let width = self.held_as.width();
        // Out of range, only the channels that are constants are not 0.
        let component = |channel: u32| if is_in_range || channel < 4 { texel.load(bits, channel) } else { 0 };
        let components = channels.iter().rev().map(|&channel| component(channel) & u32::MAX >> (32 - width));
        Self::scatter(vectors, lane, components.fold(0, |all, component| all << width | u128::from(component)));
    }

    /// The first component stands in for those that the instruction lacks (RDNA 4 9.3).
    pub fn pack(&self, texel: &Texel, channels: [u32; 4], vectors: &mut [Dwords], lane: usize) {
        let bits = Self::gather(vectors, lane);
        let width = self.held_as.width() as usize;
        let component = |at| (bits >> (width * if at < self.count { at } else { 0 })) as u32 & u32::MAX >> (32 - width);
        Self::scatter(vectors, lane, texel.store(channels, component));
    }
}
