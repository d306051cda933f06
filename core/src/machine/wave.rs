//! The registers of a wave.

use super::memory::Scratch;
use crate::codec::{Register, RegisterFile, RegisterSet};
use crate::isa::{HAS_1024_ADDRESSABLE_VGPRS, Target};
use crate::lanes::wave_size;
use alloc::{vec, vec::Vec};
use core::ops::Range;
use wavebits_alu::{LANES, Registers, Row};

/// The first rows of the vectors are no registers. They hold what lies in memory at each lane's address.
pub(super) const MEMORY: usize = 0;
/// What goes to LDS or comes from it, in place of a VGPR.
pub(super) const LDS_DATA: usize = MEMORY + 16;
/// One or two operands, as other lanes have them.
pub(super) const SHUFFLED: [usize; 2] = [LDS_DATA + 4, LDS_DATA + 6];
const VGPRS: usize = SHUFFLED[1] + 2;
/// No processor with AGPRs has more than 256 VGPRs.
const AGPRS: usize = VGPRS + 256;

const TTMPS: usize = 128;
const SPECIALS: usize = TTMPS + 16;
/// These two are read for every instruction.
pub(super) const MODE: usize = SPECIALS + Register::MODE.number_among_specials();
const EXEC: usize = SPECIALS + Register::EXEC_LO.number_among_specials();
/// While an instruction runs, the address of the next one.
pub(super) const PC: usize = SPECIALS + 16;
/// How many instructions the wave has run.
pub(super) const CLOCK: usize = PC + 2;
/// The number that a barrier instruction is given.
pub(super) const BARRIER: usize = CLOCK + 2;

pub(super) fn is_vector(register: Register) -> bool {
    matches!(register.file(), RegisterFile::Vgpr | RegisterFile::Agpr)
}

/// Its place among the vectors or among the scalars.
pub(super) fn index(register: Register) -> usize {
    let first = match register.file() {
        RegisterFile::Vgpr => VGPRS,
        RegisterFile::Agpr => AGPRS,
        RegisterFile::Sgpr => 0,
        RegisterFile::Ttmp => TTMPS,
        RegisterFile::Special => SPECIALS,
    };
    first + register.number() as usize
}

/// The places of all registers in the file that has the one at `index`.
pub(super) fn file_around(is_vector: bool, index: usize, target: Target) -> Range<usize> {
    let row = target.processor().row();
    match is_vector {
        true if HAS_1024_ADDRESSABLE_VGPRS.has(target) => VGPRS..VGPRS + 1024,
        true if index < AGPRS => VGPRS..AGPRS,
        true => AGPRS..AGPRS + 256,
        false if index < TTMPS => 0..row.sgprs.into(),
        false => TTMPS..TTMPS + usize::from(row.ttmps),
    }
}

/// The state of one wave. With the feature `serde` it serialises as a map of the registers that are not 0.
#[derive(Clone, Debug)]
pub struct Wave {
    pub(super) target: Target,
    /// It grows as instructions name higher registers.
    pub(super) vectors: Vec<Row>,
    pub(super) scalars: [u32; BARRIER + 1],
    pub(super) scratch: Scratch,
    pub(super) has_ended: bool,
    /// The registers that a debugger has seen it use.
    pub(super) seen: RegisterSet,
}

impl Wave {
    pub(super) fn new(target: Target, scratch: u32) -> Self {
        Self {
            target,
            vectors: vec![[0; LANES]; VGPRS],
            scalars: [0; BARRIER + 1],
            scratch: Scratch::new(wave_size(target), scratch),
            has_ended: false,
            seen: RegisterSet::default(),
        }
    }

    /// 32 or 64.
    pub fn lanes(&self) -> u32 {
        wave_size(self.target)
    }

    /// A bit for each active lane.
    pub fn exec(&self) -> u64 {
        self.pair(EXEC) & u64::MAX >> (64 - self.lanes())
    }

    /// A scalar register has the same value in every lane.
    pub fn get(&self, register: Register, lane: u32) -> u32 {
        match is_vector(register) {
            true => self.vectors.get(index(register)).map_or(0, |row| row[lane as usize % LANES]),
            false => self.scalars[index(register)],
        }
    }

    /// One value for a scalar register, and else one for each lane.
    pub fn values(&self, register: Register) -> Vec<u32> {
        (0..if is_vector(register) { self.lanes() } else { 1 }).map(|lane| self.get(register, lane)).collect()
    }

    /// Those that are not 0, and those that a [`Debugger`](super::Debugger) has seen it read or write.
    pub fn registers(&self) -> impl Iterator<Item = Register> {
        self.all().filter(|&register| self.seen.contains(register) || !self.is_zero(register))
    }

    fn all(&self) -> impl Iterator<Item = Register> {
        use RegisterFile::*;
        let files = [Vgpr, Agpr, Sgpr, Ttmp, Special].into_iter();
        files.flat_map(|file| (0..).map_while(move |number| Register::new(file, number))).filter(|register| {
            // VGPRs from 256 lie where other processors have their AGPRs.
            let has_many = HAS_1024_ADDRESSABLE_VGPRS.has(self.target);
            if register.file() == Agpr { !has_many } else { has_many || register.number() < 256 }
        })
    }

    fn is_zero(&self, register: Register) -> bool {
        (0..self.lanes()).all(|lane| self.get(register, lane) == 0)
    }

    pub(super) fn set(&mut self, register: Register, lane: u32, value: u32) {
        if is_vector(register) {
            self.reserve(index(register) + 1);
            self.vectors[index(register)][lane as usize] = value;
        } else {
            self.scalars[index(register)] = value;
        }
    }

    pub(super) fn reserve(&mut self, rows: usize) {
        if self.vectors.len() < rows {
            self.vectors.resize(rows, [0; LANES]);
        }
    }

    pub(super) fn pair(&self, index: usize) -> u64 {
        u64::from(self.scalars[index + 1]) << 32 | u64::from(self.scalars[index])
    }

    pub(super) fn set_pair(&mut self, index: usize, value: u64) {
        self.scalars[index] = value as u32;
        self.scalars[index + 1] = (value >> 32) as u32;
    }

    pub(super) fn for_program(&mut self) -> Registers<'_> {
        Registers { vectors: &mut self.vectors, scalars: &mut self.scalars }
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Wave {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;
        let mut map = serializer.serialize_map(None)?;
        for register in self.all().filter(|&register| !self.is_zero(register)) {
            let name = alloc::format!("{register}");
            match is_vector(register) {
                true => map.serialize_entry(&name, &self.values(register))?,
                false => map.serialize_entry(&name, &self.get(register, 0))?,
            }
        }
        map.end()
    }
}
