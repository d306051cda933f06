//! Reads the text tables, and the two that the others refer to: generations and formats.
//!
//! The table generator includes this file too, so that it writes what the packer reads.

use std::{collections::BTreeSet, fs, path::Path};

/// Small numbers, such as those of processors or properties.
pub type Set = BTreeSet<usize>;

/// No suffix, then those that force an encoding, in the order that LLVM tries them. A form has a bit for each that it
/// accepts.
pub const SUFFIXES: [&str; 6] = ["", "_e32", "_e64", "_sdwa", "_dpp", "_e64_dpp"];

/// The numbers of the high bits of a register operand's value, as `operands.txt` has them.
pub mod bit {
    pub const VECTOR: u32 = 8;
    pub const ACC: u32 = 9;
    pub const HIGH_HALF: u32 = 10;
    pub const NEG: u32 = 11;
    pub const ABS: u32 = 12;
    pub const SEXT: u32 = 13;
    pub const SCALAR: u32 = 14;
    pub const PRESENT: u32 = 15;
}

/// The rows of a table, each split at blanks.
pub fn read(path: &Path) -> Vec<Vec<String>> {
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let rows = text.lines().filter(|line| !line.starts_with('#') && !line.trim().is_empty());
    rows.map(|line| line.split_whitespace().map(String::from).collect()).collect()
}

/// In `pattern`, `*` stands for any text.
pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    text.strip_prefix(start).is_some_and(|tail| (0..=tail.len()).any(|at| matches(rest, &tail[at..])))
}

/// A decimal or `0x` number.
pub fn number(text: &str) -> i64 {
    let value = text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| i64::from_str_radix(hex, 16));
    value.unwrap_or_else(|_| panic!("`{text}` is not a number"))
}

pub struct Generation {
    pub id: String,
    pub name: String,
    pub representative: String,
    pub first: usize,
    pub last: usize,
}

/// The processors in order.
pub struct Processors {
    pub names: Vec<String>,
    pub generations: Vec<Generation>,
}

impl Processors {
    pub fn read(tables: &Path) -> Self {
        let mut names = Vec::new();
        let mut generations = Vec::new();
        for row in read(&tables.join("generations.txt")) {
            let first = names.len();
            names.extend_from_slice(&row[3..]);
            let id = row[0].clone();
            let name = row[1].replace('_', " ");
            let representative = row[2].clone();
            generations.push(Generation { id, name, representative, first, last: names.len() - 1 });
        }
        Self { names, generations }
    }

    pub fn index(&self, name: &str) -> usize {
        self.names.iter().position(|known| known == name).unwrap_or_else(|| panic!("no processor `{name}`"))
    }

    /// Reads a list such as `gfx8..cdna2,gfx1013`.
    pub fn set(&self, text: &str) -> Set {
        let bounds = |name: &str| match self.generations.iter().find(|generation| generation.id == name) {
            Some(generation) => (generation.first, generation.last),
            None => (self.index(name), self.index(name)),
        };
        let members = text.split(',').flat_map(|range| {
            let (from, to) = range.split_once("..").unwrap_or((range, range));
            bounds(from).0..=bounds(to).1
        });
        members.collect()
    }
}

#[derive(Clone, Default)]
pub struct Field {
    pub name: String,
    pub lo: u32,
    pub width: u32,
    /// The value that selects the format.
    pub value: Option<u32>,
    pub selects_form: bool,
    pub calls_literal: bool,
}

impl Field {
    /// Reads `NAME[hi:lo]` and its marks. `variant` picks among values such as `=00/01/10`.
    fn parse(text: &str, variant: usize) -> Self {
        let (name, rest) = text.split_once('[').unwrap_or_else(|| panic!("`{text}` is not a field"));
        let (bits, marks) = rest.split_once(']').unwrap_or_else(|| panic!("`{text}` is not a field"));
        let (hi, lo) = bits.split_once(':').unwrap_or((bits, bits));
        let hi = number(hi) as u32;
        let lo = number(lo) as u32;
        assert!(hi / 32 == lo / 32, "`{text}` crosses a dword");
        let value = marks.strip_prefix('=').map(|values| {
            let value = values.split('/').nth(variant).unwrap_or(values);
            assert!(value.len() as u32 == hi - lo + 1, "`{text}` needs a digit for each bit");
            u32::from_str_radix(value, 2).expect("a binary value")
        });
        let selects_form = marks.contains('?');
        let calls_literal = marks.contains('+');
        Self { name: name.into(), lo, width: hi - lo + 1, value, selects_form, calls_literal }
    }

    pub fn is_opcode(&self) -> bool {
        matches!(&self.name[..], "OP" | "OP'" | "OPX" | "OPY")
    }

    /// Its bits among the first 128. Only NSA addresses lie beyond.
    pub fn mask(&self) -> u128 {
        ((1u128 << self.width) - 1).checked_shl(self.lo).unwrap_or(0)
    }
}

/// A format, alone or with the dword that may follow it.
#[derive(Clone)]
pub struct Format {
    /// `VOP2`, or `VOP2+DPP16`.
    pub name: String,
    pub processors: Set,
    pub size: u32,
    /// Lowest first, with no gaps.
    pub fields: Vec<Field>,
    /// The values of SRC0 that call for the extra dword.
    pub triggers: Vec<u32>,
}

impl Format {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// The bits that select the format, and their values.
    pub fn pattern(&self) -> (u128, u128) {
        let fixed = self.fields.iter().filter_map(|field| Some((field.mask(), u128::from(field.value?) << field.lo)));
        fixed.fold((0, 0), |all, one| (all.0 | one.0, all.1 | one.1))
    }

    /// Each format by itself in the table's order, then each with each of its extra dwords.
    pub fn read_all(tables: &Path, processors: &Processors) -> Vec<Self> {
        let rows = read(&tables.join("formats.txt"));
        let (extensions, bases): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row[0].starts_with('+'));
        let mut formats = Vec::new();
        for row in bases {
            for (variant, name) in row[0].split('/').enumerate() {
                let size = number(&row[2]) as u32;
                let fields = fill_gaps(row[3..].iter().map(|field| Field::parse(field, variant)), size);
                let processors = processors.set(&row[1]);
                formats.push(Self { name: name.into(), processors, size, fields, triggers: vec![] });
            }
        }
        for base in formats.clone() {
            for row in extensions.iter().filter(|row| row[2].split(',').any(|name| name == base.name)) {
                let added = row[4..].iter().map(|field| Field::parse(field, 0));
                let added = added.map(|field| Field { lo: field.lo + 8 * base.size, ..field });
                let kept = base.fields.iter().map(|field| Field { calls_literal: false, ..field.clone() });
                formats.push(Self {
                    name: format!("{}{}", base.name, row[0]),
                    processors: &base.processors & &processors.set(&row[1]),
                    size: base.size + 4,
                    fields: fill_gaps(kept.chain(added), base.size + 4),
                    triggers: row[3].split(',').map(|value| number(value) as u32).collect(),
                });
            }
        }
        formats.retain(|format| !format.processors.is_empty());
        formats
    }
}

fn fill_gaps(named: impl Iterator<Item = Field>, size: u32) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    let reserve_up_to = |fields: &mut Vec<Field>, end: u32| {
        let mut lo = fields.last().map_or(0, |last| last.lo + last.width);
        while lo < end {
            let width = end.min(lo / 32 * 32 + 32) - lo;
            fields.push(Field { name: "RESERVED".into(), lo, width, ..Field::default() });
            lo += width;
        }
    };
    for field in named {
        assert!(fields.last().is_none_or(|last| last.lo + last.width <= field.lo), "{} is out of order", field.name);
        reserve_up_to(&mut fields, field.lo);
        fields.push(field);
    }
    reserve_up_to(&mut fields, 8 * size);
    fields
}
