//! LLVM's target-specific flags: a word for each opcode, whose bits the AMDGPU back end tests.
//!
//! ```
//! use wavebits_core::explain::tsflags::{Layout, parse};
//!
//! let value = parse("TSFlags = 0x402").unwrap();
//! let names: Vec<_> = Layout::LLVM_22.decode(value).iter().map(|flag| flag.name).collect();
//! assert_eq!(names, ["VALU", "VOP3"]);
//! assert_eq!(Layout::R248657.translate(value), 0x1010);
//! ```

use crate::isa::TSFLAG_ROWS;
use alloc::vec::Vec;

/// Which bit means what, in one version of LLVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Its column in `core/tables/tsflags.txt`.
    column: usize,
    name: &'static str,
    caption: &'static str,
    width: u32,
}

/// One bit of a layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Flag {
    /// LLVM's name.
    pub name: &'static str,
    /// Its place in the layout.
    pub bit: u32,
    /// Whether it tells how the instruction is encoded.
    pub names_encoding: bool,
    /// What it means.
    pub sentence: &'static str,
}

impl Default for Layout {
    fn default() -> Self {
        Self::LLVM_22
    }
}

impl Layout {
    /// The layout of [`Explanation::tsflags`](super::Explanation::tsflags).
    pub const LLVM_22: Self = Self { column: 0, name: "llvm-22", caption: "LLVM 22", width: 64 };
    /// The layout of September 2015.
    pub const R248657: Self =
        Self { column: 1, name: "r248657", caption: "r248657, with LLVM 22's flags mapped by name", width: 22 };
    /// Newest first.
    pub const ALL: &[Self] = &[Self::LLVM_22, Self::R248657];

    /// The layout with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|layout| layout.name == name)
    }

    /// `llvm-22` or `r248657`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// A label for an instruction's flags in this layout.
    pub fn caption(self) -> &'static str {
        self.caption
    }

    /// How many bits it has.
    pub fn width(self) -> u32 {
        self.width
    }

    /// Its named bits, lowest first.
    pub fn flags(self) -> impl Iterator<Item = Flag> {
        let assigned = rows().filter_map(|row| bit(row[self.column])).fold(0, |all, bit| all | 1 << bit);
        self.decode(assigned).into_iter()
    }

    /// The bits that are set in `value`, lowest first. One without a name is called `unassigned`.
    pub fn decode(self, value: u64) -> Vec<Flag> {
        let mut flags = Vec::new();
        for bit in (0..64).filter(|bit| value >> bit & 1 == 1) {
            flags.push(Flag { name: "unassigned", bit, names_encoding: false, sentence: "No flag has this bit." });
        }
        for [bits @ .., kind, name, sentence] in rows() {
            if let Some(bit) = bit(bits[self.column]).filter(|bit| value >> bit & 1 == 1) {
                let position = (value & ((1 << bit) - 1)).count_ones() as usize;
                flags[position] = Flag { name, bit, names_encoding: kind == "e", sentence };
            }
        }
        flags
    }

    /// Moves the flags of LLVM 22 to the bits that have their names here, and drops the others.
    pub fn translate(self, value: u64) -> u64 {
        let moved = |row: [&str; 5]| Some((value >> bit(row[0])? & 1) << bit(row[self.column])?);
        rows().filter_map(moved).fold(0, |all, bit| all | bit)
    }
}

fn rows() -> impl Iterator<Item = [&'static str; 5]> {
    TSFLAG_ROWS.lines().map(|line| {
        let mut columns = line.splitn(5, ' ');
        [(); 5].map(|()| columns.next().unwrap_or_default())
    })
}

fn bit(column: &str) -> Option<u32> {
    column.parse().ok()
}

/// Reads a value as a debugger prints it: decimal, hex or binary, perhaps after `$1 =` or with a suffix such as `ULL`.
/// Debuggers pad only hex with zeros, so a value that starts with one is hex, as is one with a letter.
pub fn parse(text: &str) -> Option<u64> {
    let word = text.rsplit('=').next()?.trim().trim_end_matches([',', ';']).to_ascii_lowercase();
    let digits = word.trim_end_matches(['u', 'l']).replace(['_', '\'', '`'], "");
    // Sixteen digits of hex may begin with `0b`.
    let is_padded_hex = digits.len() == 16 && digits.chars().skip(2).any(|digit| digit > '1');
    match digits.split_at_checked(2) {
        Some(("0x", rest)) => u64::from_str_radix(rest, 16).ok(),
        Some(("0b", rest)) if !is_padded_hex => u64::from_str_radix(rest, 2).ok(),
        _ if digits.starts_with('0') || digits.contains(|c: char| c.is_ascii_alphabetic()) => {
            u64::from_str_radix(digits.trim_end_matches('h'), 16).ok()
        }
        _ => digits.parse().ok().or_else(|| digits.parse::<i64>().ok().map(|signed| signed as u64)),
    }
}
