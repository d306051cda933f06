//! The rows of `classes.txt`, `counters.txt` and `hazards.txt`, whose headers explain their columns.

use super::counter::Counter;
use super::cure::Cure;
use crate::isa::{BitSet, Set};
use crate::syntax::Level;
pub(super) use packed::*;

#[allow(clippy::all, reason = "generated")]
mod packed {
    use super::*;
    include!(concat!(env!("OUT_DIR"), "/hazards.rs"));
}

/// Constants of [`class`].
pub(super) type Classes = u128;

/// How an instruction uses some registers.
pub(super) mod role {
    pub const SOURCE: u16 = 1;
    pub const READ: u16 = 1 << 1;
    pub const RESULT: u16 = 1 << 2;
    pub const WRITE: u16 = 1 << 3;
    pub const FACTOR: u16 = 1 << 4;
    pub const ADDEND: u16 = 1 << 5;
    pub const FIRST: u16 = 1 << 6;
    pub const SECOND: u16 = 1 << 7;
    pub const DATA: u16 = 1 << 8;
    pub const MASK: u16 = 1 << 9;
    pub const OLD: u16 = 1 << 10;
    pub const ZERO: u16 = 1 << 11;
    pub const BASE: u16 = 1 << 12;
    pub const MASKED: u16 = 1 << 13;
    pub const REREAD: u16 = 1 << 14;
}

pub(super) mod file {
    pub const V: u8 = 1;
    pub const A: u8 = 1 << 1;
    /// With the trap temporaries, `flat_scratch` and the like.
    pub const S: u8 = 1 << 2;
    pub const VCC: u8 = 1 << 3;
    pub const EXEC: u8 = 1 << 4;
    pub const M0: u8 = 1 << 5;
    pub const SCC: u8 = 1 << 6;
}

pub(super) mod term {
    pub const EXACT: u16 = 1;
    pub const INEXACT: u16 = 1 << 1;
    pub const SAME: u16 = 1 << 2;
    pub const OTHER: u16 = 1 << 3;
    pub const HWREG: u16 = 1 << 4;
    pub const LATEST: u16 = 1 << 5;
    pub const COUNTED: u16 = 1 << 6;
    pub const STRADDLES: u16 = 1 << 7;
    pub const OWN: u16 = 1 << 8;
    pub const WAVE64: u16 = 1 << 9;
    pub const XNACK: u16 = 1 << 10;
    pub const CALLEE: u16 = 1 << 11;
}

pub(super) struct Filter {
    pub any: Classes,
    pub all: Classes,
    pub none: Classes,
}

impl Filter {
    #[inline]
    pub fn takes(&self, classes: Classes) -> bool {
        classes & self.any != 0 && classes & (self.all | self.none) == self.all
    }

    /// Whether it may take one of some instructions, whose classes come to `union`.
    pub fn may_take(&self, union: Classes) -> bool {
        union & self.any != 0 && union & self.all == self.all
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    Result,
    Lds,
    Data,
    Vgprs,
    Sources,
}

/// A row of `counters.txt`.
pub(super) struct Access {
    pub instructions: Filter,
    pub processors: Set,
    pub counter: Counter,
    pub queue: Option<u8>,
    pub holds: Holds,
    pub level: Level,
    pub rewrite: Option<Level>,
}

/// The producer or the consumer of a hazard.
pub(super) struct Side {
    pub instructions: Filter,
    /// Any of these.
    pub roles: u16,
}

pub(super) struct Distance {
    pub amount: i8,
    pub adds_passes: bool,
    /// The number of the class that counts, if wait states do not.
    pub unit: Option<u8>,
}

impl Distance {
    pub fn after(&self, passes: u8) -> u8 {
        if self.adds_passes { passes } else { 0 }.saturating_add_signed(self.amount)
    }
}

/// A row of `hazards.txt`.
pub(super) struct Hazard {
    pub name: &'static str,
    pub processors: Set,
    pub files: u8,
    pub producer: Side,
    pub consumer: Side,
    /// At most two.
    pub distances: &'static [Distance],
    pub until: &'static [Filter],
    /// At most one.
    pub across: &'static [Filter],
    terms: u16,
    pub cure: Cure,
    pub level: Level,
    pub source: &'static str,
}

impl Hazard {
    pub fn has(&self, term: u16) -> bool {
        self.terms & term != 0
    }
}
