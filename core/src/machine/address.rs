//! Works out each lane's address, in the way of the instruction's format.

use super::Refusal;
use super::binding::Home;
use super::memory::{LDS_APERTURE, SCRATCH_APERTURE, Spot};
use super::operands::Unpacked;
use super::resource::{Request, Resource};
use super::row::{Remark, Row};
use super::wave::{self, Wave};
use crate::codec::Register;
use crate::isa::{self, Kind, OpName, OpcodeTrait, Target, tsflag};
use crate::operand::cache_policy;
use core::cell::Cell;

/// Where a lane's access starts, and how many of its bytes are in range.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub spot: Spot,
    pub room: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Lds,
    /// The second piece lies at a distance that the offset or the address gives.
    LdsWithSecondSource,
    Flat,
    Global,
    Scratch,
    Buffer {
        has_index: bool,
        has_offset: bool,
        is_addr64: bool,
    },
    Scalar,
    ScalarBuffer,
}

pub(super) struct Address {
    way: Way,
    target: Target,
    /// ADDR or VADDR.
    vector: Option<Home>,
    /// SADDR, SBASE or SRSRC.
    base: Option<Home>,
    scalar_offset: Home,
    /// One for each piece.
    offsets: [i64; 2],
    /// For the offset that is in a register.
    scale: u32,
    /// The bytes from one lane to the next.
    lane_step: u32,
    size: u32,
    is_formatted: bool,
    /// Reading a descriptor's fields takes longer than the access.
    recent: Cell<Option<([u32; 4], Resource)>>,
}

/// The bits of M0 that give an address in LDS: CDNA 4 9.1.9, and RDNA 3 and CDNA 5 on `ds_store_addtid_b32`.
pub(super) fn lds_base(wave: &Wave) -> u32 {
    let width = match () {
        _ if isa::HAS_GFX1250_INSTS.has(wave.target) => 20,
        _ if isa::HAS_GFX950_INSTS.has(wave.target) => 18,
        _ => 16,
    };
    wave.scalars[wave::index(Register::M0)] & ((1 << width) - 1)
}

impl Address {
    /// A piece has `size` bytes.
    pub fn new(unpacked: &Unpacked, row: Row, size: u32) -> Result<Self, Refusal> {
        let target = unpacked.operands.target;
        let home = |names: &[OpName]| {
            let operand = names.iter().find_map(|&name| unpacked.find(name));
            operand.map(|operand| unpacked.home(operand)).transpose()
        };
        let is_on = |name| unpacked.number(name) != 0;
        let way = match () {
            _ if row.has(Remark::SecondSource) => Way::LdsWithSecondSource,
            _ if unpacked.is(tsflag::DS) => Way::Lds,
            _ if unpacked.is(tsflag::FLAT_SCRATCH) => Way::Scratch,
            _ if unpacked.is(tsflag::FLAT_GLOBAL) => Way::Global,
            _ if unpacked.is(tsflag::FLAT) => Way::Flat,
            _ if unpacked.is_scalar() && unpacked.operands.has(OpcodeTrait::UsesBuffer) => Way::ScalarBuffer,
            _ if unpacked.is_scalar() => Way::Scalar,
            _ => Way::Buffer {
                has_index: is_on(OpName::Idxen),
                has_offset: is_on(OpName::Offen),
                is_addr64: is_on(OpName::Addr64),
            },
        };
        let offsets = match () {
            _ if row.has(Remark::Two) || row.has(Remark::TwoFar) => {
                let unit = i64::from(size) * if row.has(Remark::TwoFar) { 64 } else { 1 };
                [OpName::Offset0, OpName::Offset1].map(|name| unit * unpacked.number(name))
            }
            // SMRD counts in dwords.
            _ if unpacked.is_scalar() && !isa::HAS_16_BIT_INSTS.has(target) => [4 * unpacked.number(OpName::Offset); 2],
            _ => [unpacked.number(OpName::Offset); 2],
        };
        let is_scaled = |(slot, value): (&isa::Slot, u32)| {
            slot.kind == Kind::CachePolicy && cache_policy::has_hints(slot) && value & cache_policy::SCALE_OFFSET != 0
        };
        let scale = match () {
            _ if unpacked.operands.has(OpcodeTrait::CountsScratchLines) => 64,
            _ if unpacked.operands.iter().any(is_scaled) => size,
            _ => 1,
        };
        Ok(Self {
            way,
            target,
            vector: home(&[OpName::Addr, OpName::Vaddr])?,
            base: home(&[OpName::Saddr, OpName::Sbase, OpName::Srsrc])?,
            scalar_offset: home(&[OpName::Soffset])?.unwrap_or(Home::Constant(0)),
            offsets,
            scale,
            lane_step: if row.has(Remark::ByLane) { 4 } else { 0 },
            size,
            is_formatted: row.has(Remark::Formatted),
            recent: Cell::new(None),
        })
    }

    pub fn offset(&self) -> u32 {
        self.offsets[0] as u32
    }

    pub fn is_in_lds(&self) -> bool {
        matches!(self.way, Way::Lds | Way::LdsWithSecondSource)
    }

    /// Before gfx9, M0 has the size of LDS.
    pub fn lds_limit(&self, wave: &Wave) -> u32 {
        let has_limit = !isa::HAS_GFX9_INSTS.has(self.target) && self.vector.is_some();
        if has_limit { wave.scalars[wave::index(Register::M0)] } else { u32::MAX }
    }

    /// For an address in LDS that is a VGPR plus an offset: the place of the VGPR, and the offset of each piece.
    pub fn plain_in_lds(&self) -> Option<(usize, [u32; 2])> {
        let (Way::Lds, Some(Home::Registers { index, .. })) = (self.way, self.vector) else { return None };
        Some((index, self.offsets.map(|offset| offset as u32)))
    }

    /// Its descriptor, if it has one.
    pub fn resource(&self, wave: &Wave) -> Option<Resource> {
        let has_index = match self.way {
            Way::Buffer { has_index, .. } => has_index,
            Way::ScalarBuffer => false,
            _ => return None,
        };
        let dwords = [0, 1, 2, 3].map(|n| self.base.map_or(0, |base| base.dword(wave, n, 0)));
        let known = self.recent.get().filter(|recent| recent.0 == dwords).map(|recent| recent.1);
        let resource =
            known.unwrap_or_else(|| Resource::new(self.target.processor(), dwords, has_index, self.is_formatted));
        self.recent.set(Some((dwords, resource)));
        Some(resource)
    }

    /// Fills in a reach for each of the first lanes, active or not.
    pub fn find(&self, wave: &Wave, resource: Option<&Resource>, piece: usize, out: &mut [Reach]) {
        let lanes = wave.lanes();
        let vector = self.vector.unwrap_or(Home::Constant(0));
        let [lows, highs] = [0, 1].map(|n| vector.row(wave, n));
        let base = self.base.map_or(0, |base| base.pair(wave, 0));
        let scalar = self.scalar_offset.dword(wave, 0, 0);
        let offset = self.offsets[piece];
        let whole = |spot| Reach { spot, room: u32::MAX };
        match (self.way, resource) {
            (Way::Lds | Way::LdsWithSecondSource, _) => {
                let start = (offset as u32).wrapping_add(if self.vector.is_none() { lds_base(wave) } else { 0 });
                let limit = self.lds_limit(wave);
                fill(out, |lane| {
                    let address = match self.way {
                        Way::Lds => lows[lane].wrapping_add(start).wrapping_add(self.lane_step * lane as u32),
                        _ => second_source(lows[lane], offset as u32, piece),
                    };
                    Reach { spot: Spot::Lds(address), room: limit.saturating_sub(address) }
                });
            }
            (Way::Scratch, _) => fill(out, |lane| {
                let offset = lows[lane].wrapping_mul(self.scale).wrapping_add(base as u32).wrapping_add(offset as u32);
                whole(Spot::Scratch { lane: lane as u32, offset })
            }),
            (Way::Flat | Way::Global, _) => {
                let is_gfx1250 = isa::HAS_GFX1250_INSTS.has(self.target);
                fill(out, |lane| {
                    let own = match self.base {
                        None => u64::from(highs[lane]) << 32 | u64::from(lows[lane]),
                        Some(_) if is_gfx1250 => (i64::from(lows[lane] as i32) * i64::from(self.scale)) as u64,
                        Some(_) => lows[lane].into(),
                    };
                    let address =
                        base.wrapping_add(own).wrapping_add_signed(offset + i64::from(self.lane_step) * lane as i64);
                    whole(match self.way {
                        Way::Flat => flat(address, lane as u32, lanes, is_gfx1250),
                        _ => Spot::global(address, lanes),
                    })
                });
            }
            (Way::Buffer { has_index, has_offset, is_addr64 }, Some(resource)) => fill(out, |lane| {
                let own = [lows[lane], highs[lane]];
                let offset = (offset as u32).wrapping_add(if has_offset { own[usize::from(has_index)] } else { 0 });
                let request = Request { lane: lane as u32, index: if has_index { own[0] } else { 0 }, offset, scalar };
                let extra = if is_addr64 { u64::from(own[1]) << 32 | u64::from(own[0]) } else { 0 };
                let room = if is_addr64 { u64::MAX } else { resource.room(request) };
                let spot = Spot::global(resource.address(request).wrapping_add(extra), lanes);
                Reach { spot, room: room.try_into().unwrap_or(u32::MAX) }
            }),
            _ => {
                // The low bits of each term do not count.
                let aligned = |term: u64| term & !u64::from(self.size.min(4) - 1);
                let offset = aligned(offset as u64).wrapping_add(aligned(u64::from(scalar) * u64::from(self.scale)));
                let base = aligned(resource.map_or(base, |resource| resource.base));
                let room = resource.map_or(u64::MAX, |resource| resource.size().saturating_sub(offset));
                out[0] = Reach {
                    spot: Spot::global(base.wrapping_add(offset), lanes),
                    room: room.try_into().unwrap_or(u32::MAX),
                };
            }
        }
    }
}

#[inline(always)]
fn fill(out: &mut [Reach], reach: impl Fn(usize) -> Reach) {
    out.iter_mut().enumerate().for_each(|(lane, out)| *out = reach(lane));
}

/// CDNA 5 10.2 has the lane in a scratch address, so that one lane can reach another's.
fn flat(address: u64, lane: u32, lanes: u32, names_lane: bool) -> Spot {
    if address >> 32 == LDS_APERTURE >> 32 {
        Spot::Lds(address as u32)
    } else if names_lane && address >> 58 == SCRATCH_APERTURE >> 58 {
        Spot::Scratch { lane: (address >> 52 & 31) as u32, offset: address as u32 }
    } else if address >> 32 == SCRATCH_APERTURE >> 32 {
        Spot::Scratch { lane, offset: address as u32 }
    } else {
        Spot::global(address, lanes)
    }
}

/// Vega 12.13: the distance has 15 bits. If the offset's top bit is set, they are the top of the address instead.
fn second_source(address: u32, offset: u32, piece: usize) -> u32 {
    let (first, distance) = if offset >> 15 == 1 { (address & 0x1_ffff, address) } else { (address, offset << 17) };
    first.wrapping_add_signed(4 * (distance as i32 >> 17) * piece as i32)
}
