//! Moves bytes between memory and the rows that `mem` stands for, before and after a row's code.

use super::Refusal;
use super::access::Touch;
use super::address::{Address, Reach, lds_base};
use super::binding::Home;
use super::compile::{MEM, Needs};
use super::components::Components;
use super::memory::{Memory, Spaces, Spot};
use super::operands::Unpacked;
use super::row::{Remark, Row};
use super::stop::Warning;
use super::texel::Texel;
use super::wave::{LDS_DATA, MEMORY, Wave};
use crate::isa::{OpName, OpcodeTrait};
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;
use wavebits_alu::{Float, LANES, Program, Registers, Row as Dwords, Values, are_within, gather, scatter};

/// Where in LDS the data goes or comes from, in place of a VGPR.
enum LdsSide {
    /// After M0, so many bytes from each lane to the next.
    ByLane(u32),
    At(Home),
}

pub(super) struct Transfer {
    address: Address,
    /// The bytes of a piece. An instruction with two addresses has two pieces.
    size: u32,
    pieces: usize,
    loads: bool,
    /// How many of the pieces it stores.
    stores: usize,
    /// Then its lanes run one after another.
    is_atomic: bool,
    is_scalar: bool,
    components: Option<Components>,
    lds_side: Option<LdsSide>,
}

/// Room for the addresses of both pieces.
pub(super) struct Reaches([[Reach; LANES]; 2]);

impl Default for Reaches {
    fn default() -> Self {
        Self([[Reach { spot: Spot::Lds(0), room: 0 }; LANES]; 2])
    }
}

/// What a transfer works with, beside its wave.
pub(super) struct Surroundings<'a> {
    pub global: &'a Memory,
    pub lds: &'a mut [u8],
    pub values: &'a mut Values,
    pub reaches: &'a mut Reaches,
    pub touches: Option<&'a mut Vec<Touch>>,
}

/// The row in which the second piece starts.
pub(super) fn second_piece(row: Row) -> usize {
    MEMORY + row.shape(MEM).element.width() as usize / 32
}

fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

impl Transfer {
    pub fn new(unpacked: &Unpacked, row: Row, needs: &Needs) -> Result<Self, Refusal> {
        if unpacked.number(OpName::Gds) != 0 {
            return Err("uses GDS, which does not run here".into());
        } else if unpacked.number(OpName::Tfe) != 0 {
            return Err("asks for a status with `tfe`, which does not run here".into());
        }
        let shape = row.shape(MEM);
        let has_second_source = row.has(Remark::SecondSource);
        let pieces = 1 + usize::from(has_second_source || row.has(Remark::Two) || row.has(Remark::TwoFar));
        let size = if pieces == 2 { shape.element.width() } else { shape.width() } / 8;
        let has = |name| unpacked.named(0).iter().any(|it| it.0 == name);
        let lds_side = match (needs.reads_memory, needs.writes_memory) {
            (true, false) if !has("d") => Some(unpacked.find(OpName::Vdst)),
            (false, true) if unpacked.operands.has(OpcodeTrait::StoresFromLds) => Some(unpacked.find(OpName::Vdata)),
            _ => None,
        };
        let lds_side = match lds_side {
            Some(Some(address)) => Some(LdsSide::At(unpacked.home(address)?)),
            Some(None) => Some(LdsSide::ByLane(if size > 4 { 16 } else { 4 })),
            None => None,
        };
        let components = row.has(Remark::Formatted).then(|| Components {
            count: shape.count.unwrap_or(1) as usize,
            held_as: if shape.element.width() == 16 { Float::F16 } else { Float::F32 },
            format: unpacked.operands.get(OpName::Format),
        });
        Ok(Self {
            address: Address::new(unpacked, row, size)?,
            size,
            pieces,
            loads: needs.reads_memory || has_second_source,
            stores: if has_second_source { 1 } else { pieces * usize::from(needs.writes_memory) },
            is_atomic: (needs.reads_memory || has_second_source) && needs.writes_memory && !row.has(Remark::Together),
            is_scalar: unpacked.is_scalar(),
            components,
            lds_side,
        })
    }

    /// Runs `program` in the first `count` lanes, with the loads before it and the stores after it.
    pub fn run(
        &self,
        program: &Program,
        wave: &mut Wave,
        count: usize,
        active: u64,
        mut around: Surroundings,
    ) -> Result<Option<Warning>, Refusal> {
        if around.touches.is_none()
            && active == u64::MAX >> (64 - count)
            && self.run_whole_in_lds(program, wave, count, &mut around)
        {
            return Ok(None);
        }
        let resource = self.address.resource(wave);
        let format = self.components.as_ref().and_then(|it| it.format);
        let is_unbound = !self.is_scalar && format.is_none() && resource.is_some_and(|it| it.is_unbound());
        let texel = match &self.components {
            Some(components) if !is_unbound => Some(components.texel(wave.target, resource.and_then(|it| it.format))?),
            _ => None,
        };
        let size = texel.as_ref().map_or(self.size, Texel::size);
        let reaches = &mut around.reaches.0[..self.pieces];
        for (piece, reaches) in reaches.iter_mut().enumerate() {
            self.address.find(wave, resource.as_ref(), piece, &mut reaches[..count]);
            if is_unbound {
                reaches.iter_mut().for_each(|reach| reach.room = 0);
            }
        }
        let mut has_left_lds = false;
        if self.is_atomic || texel.is_some() || self.address.is_in_lds() {
            // These are in range as a whole or not at all.
            for lane in lanes_of(active) {
                for reach in reaches.iter_mut().map(|it| &mut it[lane]).filter(|it| it.room < size) {
                    reach.room = 0;
                    has_left_lds |= self.address.is_in_lds();
                }
            }
        }
        if self.is_atomic {
            self.check_alignment(reaches, size, active)?;
        }
        let in_lds = self.lds_side.as_ref().map(|lds_side| self.in_lds(lds_side, wave));
        if let Some(touches) = around.touches {
            let pieces = reaches.iter().map(|reaches| (reaches, size));
            for (reaches, size) in pieces.chain(in_lds.iter().map(|(reaches, size)| (reaches, *size))) {
                touches.extend(lanes_of(active).filter(|&lane| reaches[lane].room > 0).map(|lane| {
                    let (space, address) = reaches[lane].spot.address();
                    Touch { lane: lane as u32, space, address, size: size.min(reaches[lane].room) }
                }));
            }
        }

        let Wave { vectors, scalars, scratch, .. } = wave;
        let mut spaces = Spaces { global: around.global, lds: around.lds, scratch, recent: None, has_left_lds };
        let rows = |piece: usize| MEMORY + piece * size.div_ceil(4) as usize;
        let mut turn = |lanes: Range<usize>, active: u64| -> Result<(), Refusal> {
            for piece in (0..self.pieces).filter(|_| self.loads) {
                self.load(&mut spaces, &reaches[piece], size, active, &mut vectors[rows(piece)..])?;
            }
            if let Some((reaches, size)) = in_lds.as_ref().filter(|_| !self.loads) {
                self.load(&mut spaces, reaches, *size, active, &mut vectors[LDS_DATA..])?;
            }
            let formatted = self.components.as_ref().zip(texel.as_ref());
            let channels =
                |texel: &Texel| resource.filter(|_| format.is_none()).map_or(texel.identity(), |it| it.channels);
            if let Some((components, texel)) = formatted.filter(|_| self.loads) {
                lanes_of(active).for_each(|lane| {
                    components.unpack(texel, channels(texel), vectors, lane, reaches[0][lane].room > 0)
                });
            }
            program.run(Registers { vectors, scalars }, lanes, active, around.values);
            if let Some((components, texel)) = formatted.filter(|_| !self.loads) {
                lanes_of(active).for_each(|lane| components.pack(texel, channels(texel), vectors, lane));
            }
            if let Some((reaches, size)) = in_lds.as_ref().filter(|_| self.loads) {
                self.store(&mut spaces, reaches, *size, active, &vectors[LDS_DATA..])?;
            }
            (0..self.stores)
                .try_for_each(|piece| self.store(&mut spaces, &reaches[piece], size, active, &vectors[rows(piece)..]))
        };
        if !self.is_atomic {
            turn(0..count, active)?;
        } else {
            let mut all = || lanes_of(active).try_for_each(|lane| turn(lane..lane + 1, 1 << lane));
            if self.address.is_in_lds() { all() } else { around.global.alone(all) }?;
        }
        let warning =
            if is_unbound { Some(Warning::Unbound) } else { spaces.has_left_lds.then_some(Warning::OutsideLds) };
        Ok(warning.filter(|_| active != 0))
    }

    fn check_alignment(&self, pieces: &[[Reach; LANES]], size: u32, active: u64) -> Result<(), Refusal> {
        for lane in lanes_of(active) {
            for Reach { spot, room } in pieces.iter().map(|reaches| reaches[lane]) {
                if room > 0 && spot.address().1 % u64::from(size) != 0 {
                    return Err(self.fault("is atomic", spot, lane, &format!("which is no multiple of {size}")));
                }
            }
        }
        Ok(())
    }

    /// The inner loops of most kernels load whole dwords from LDS in every lane, which needs no look at each address.
    /// Returns false, having done nothing, for any other access.
    fn run_whole_in_lds(&self, program: &Program, wave: &mut Wave, count: usize, around: &mut Surroundings) -> bool {
        let is_plain = self.size.is_multiple_of(4) && self.loads != (self.stores > 0);
        let Some((index, offsets)) = self.address.plain_in_lds().filter(|_| is_plain) else { return false };
        let addresses = wave.vectors[index];
        let addresses = &addresses[..count];
        let end = self.address.lds_limit(wave).min(around.lds.len() as u32);
        let offsets = &offsets[..self.pieces];
        if !offsets.iter().all(|&offset| are_within(addresses, offset, self.size, end)) {
            return false;
        }
        let dwords = self.size as usize / 4;
        if self.loads {
            let pieces = wave.vectors[MEMORY..].chunks_mut(dwords).zip(offsets);
            pieces.for_each(|(rows, &offset)| gather(rows, around.lds, addresses, offset));
        }
        program.run(wave.for_program(), 0..count, u64::MAX, around.values);
        let pieces = wave.vectors[MEMORY..].chunks(dwords).zip(&offsets[..self.stores]);
        pieces.for_each(|(rows, &offset)| scatter(rows, around.lds, addresses, offset));
        true
    }

    /// CDNA 4 9.1.9, and CDNA 5 on the asynchronous copies. Also gives the bytes for each lane.
    fn in_lds(&self, lds_side: &LdsSide, wave: &Wave) -> ([Reach; LANES], u32) {
        let start = |lane: usize| match lds_side {
            LdsSide::ByLane(step) => (lds_base(wave) & !3) + step * lane as u32,
            LdsSide::At(address) => address.dword(wave, 0, lane),
        };
        let reach = |lane| Reach { spot: Spot::Lds(start(lane).wrapping_add(self.address.offset())), room: u32::MAX };
        (core::array::from_fn(reach), if matches!(lds_side, LdsSide::ByLane(_)) { self.size.max(4) } else { self.size })
    }

    fn load(
        &self,
        spaces: &mut Spaces,
        reaches: &[Reach],
        size: u32,
        active: u64,
        rows: &mut [Dwords],
    ) -> Result<(), Refusal> {
        for (at, row) in (0..size).step_by(4).zip(rows) {
            let length = (size - at).min(4);
            for lane in lanes_of(active) {
                let Reach { spot, room } = reaches[lane];
                row[lane] = match (at + length <= room).then(|| spaces.load(spot.after(at), length as usize)) {
                    Some(Ok(dword)) => dword,
                    Some(Err(fault)) if !self.is_scalar => return Err(self.fault("loads", spot, lane, &fault)),
                    // Compilers widen scalar loads, so only the first byte has to be there.
                    Some(Err(fault)) => {
                        spaces.load(spot, 1).map_err(|_| self.fault("loads", spot, lane, &fault))?;
                        (0..length).map(|n| spaces.load(spot.after(at + n), 1).unwrap_or(0) << (8 * n)).sum()
                    }
                    None => 0,
                };
            }
        }
        Ok(())
    }

    fn store(
        &self,
        spaces: &mut Spaces,
        reaches: &[Reach],
        size: u32,
        active: u64,
        rows: &[Dwords],
    ) -> Result<(), Refusal> {
        for lane in lanes_of(active) {
            let Reach { spot, room } = reaches[lane];
            for (at, row) in (0..size).step_by(4).zip(rows) {
                let length = (size - at).min(4);
                if at + length <= room {
                    let stored = spaces.store(spot.after(at), length as usize, row[lane]);
                    stored.map_err(|fault| self.fault("stores", spot, lane, &fault))?;
                }
            }
        }
        Ok(())
    }

    #[cold]
    fn fault(&self, verb: &str, spot: Spot, lane: usize, fault: &str) -> Refusal {
        let lane = if self.is_scalar { String::new() } else { format!(" in lane {lane}") };
        format!("{verb} at {:#x}{lane}, {fault}", spot.address().1).into()
    }
}
