//! The LDS banks and the cache lines that an access touches.

use crate::isa::{Limits, Processor};
use crate::sorting::CompactSort;
use alloc::{format, string::String, vec::Vec};

/// A kind of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Space {
    Global,
    Lds,
    Scratch,
}

impl Space {
    /// Such as `LDS`.
    pub fn name(self) -> &'static str {
        ["global", "LDS", "scratch"][self as usize]
    }
}

/// Bytes that one lane reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Touch {
    /// It is 0 for a scalar access.
    pub lane: u32,
    /// Which memory.
    pub space: Space,
    /// In scratch, it is the offset in the lane's own.
    pub address: u64,
    /// In bytes.
    pub size: u32,
}

/// Lanes that want different dwords of one bank at once.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// The bank.
    pub bank: u32,
    /// The lanes.
    pub lanes: Vec<u32>,
}

/// How an access spreads over the banks of LDS.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Banks {
    /// How many banks there are. The dword at address n is in bank n / 4 modulo this.
    pub count: u32,
    /// The most different dwords that one bank is asked for at once. With 1 there is no conflict.
    pub ways: u32,
    /// In sentences.
    pub summary: String,
    /// Each bank that is asked for more than one.
    pub conflicts: Vec<Conflict>,
}

/// A cache line that an access touches.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// That of its first byte.
    pub address: u64,
    /// The lanes that touch it.
    pub lanes: Vec<u32>,
    /// How many of its bytes they touch.
    pub bytes_used: u32,
}

/// How an access spreads over cache lines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lines {
    /// The bytes of a line.
    pub size: u32,
    /// In a sentence.
    pub summary: String,
    /// In the order of their addresses.
    pub lines: Vec<Line>,
}

/// The memory that one instruction reached.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// By lane. With two addresses, those of the second follow those of the first.
    pub touches: Vec<Touch>,
    /// If it reached LDS.
    pub banks: Option<Banks>,
    /// If it reached global memory.
    pub lines: Option<Lines>,
}

impl Access {
    pub(super) fn new(touches: Vec<Touch>, processor: Processor, is_scalar: bool) -> Self {
        /// The scalar cache's, in every manual that gives one.
        const SCALAR_LINE: u32 = 64;
        let Limits { lds_banks, cache_line, .. } = processor.limits();
        let within = |space| {
            Some(Vec::from_iter(touches.iter().copied().filter(|it| it.space == space))).filter(|it| !it.is_empty())
        };
        let banks = within(Space::Lds).map(|touches| banks(&touches, lds_banks));
        let lines =
            within(Space::Global).map(|touches| lines(&touches, if is_scalar { SCALAR_LINE } else { cache_line }));
        Self { touches, banks, lines }
    }
}

/// Each unit of `size` bytes that is touched, with the lane, in order.
fn units(touches: &[Touch], size: u64) -> Vec<(u64, u32)> {
    let span = |it: &Touch| it.address / size..=it.address.saturating_add(u64::from(it.size) - 1) / size;
    let mut units = Vec::from_iter(touches.iter().flat_map(|it| span(it).map(|unit| (unit, it.lane))));
    units.compact_sort_by_key(|&unit| unit);
    units
}

fn lanes(units: &[(u64, u32)]) -> Vec<u32> {
    let mask = units.iter().fold(0u64, |mask, unit| mask | 1 << unit.1);
    (0..64).filter(|lane| mask >> lane & 1 == 1).collect()
}

fn distinct(units: &[(u64, u32)]) -> u32 {
    units.chunk_by(|one, other| one.0 == other.0).count() as u32
}

fn banks(touches: &[Touch], count: u32) -> Banks {
    let together = count / touches[0].size.div_ceil(4).next_power_of_two();
    let mut conflicts = Vec::new();
    let mut ways = 1;
    for cycle in touches.chunk_by(|one, next| one.lane < next.lane && one.lane / together == next.lane / together) {
        let dwords = units(cycle, 4);
        for bank in 0..count {
            let here = Vec::from_iter(dwords.iter().copied().filter(|dword| dword.0 % u64::from(count) == bank.into()));
            ways = ways.max(distinct(&here));
            conflicts.extend((distinct(&here) > 1).then(|| Conflict { bank, lanes: lanes(&here) }));
        }
    }
    let verdict = if ways == 1 { "No bank conflict".into() } else { format!("A {ways}-way bank conflict") };
    let summary = format!("{verdict}, if the {count} banks serve {together} neighbouring lanes at a time.");
    Banks { count, ways, summary, conflicts }
}

fn lines(touches: &[Touch], size: u32) -> Lines {
    let bytes = units(touches, 1);
    let number = |byte: &(u64, u32)| byte.0 / u64::from(size);
    let line = |here: &[(u64, u32)]| Line {
        address: number(&here[0]) * u64::from(size),
        lanes: lanes(here),
        bytes_used: distinct(here),
    };
    let lines = Vec::from_iter(bytes.chunk_by(|one, other| number(one) == number(other)).map(line));
    let count = lines.len() as u32;
    let used = distinct(&bytes);
    let plural = if count == 1 { "" } else { "s" };
    let summary = format!(
        "It touches {count} cache line{plural} of {size} bytes, and uses {used} of those {} bytes.",
        count * size
    );
    Lines { size, summary, lines }
}
