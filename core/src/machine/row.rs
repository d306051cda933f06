//! Finds an opcode's row of `meanings.txt`, and reads its types.

use super::types::{Shape, Type};
use crate::isa::{BitSet, Opcode, Processor, Set};
use alloc::vec::Vec;
use once_cell::race::OnceBox;

#[allow(clippy::all, reason = "generated")]
mod packed {
    use super::*;
    include!(concat!(env!("OUT_DIR"), "/meanings.rs"));
}

/// A word after the types. Each changes what is done around the row's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Remark {
    Approximate,
    Flushes,
    KeepsDenormals,
    KeepsInput,
    Picks,
    Nearest,
    TowardZero,
    Unclamped,
    Unscaled,
    EveryLane,
    ByLane,
    Two,
    TwoFar,
    SecondSource,
    Formatted,
    Together,
    ClearsWithEcc,
}

/// Each with its word in a row, and its sentence for a reader.
const REMARKS: [(Remark, &str, &str); 17] = [
    (Remark::Approximate, "approximate", "This is approximate: the hardware's last bits may differ."),
    (Remark::Flushes, "flushes", "Denormals count as zero, whatever MODE says."),
    (Remark::KeepsDenormals, "keeps_denormals", "Denormals are kept, whatever MODE says."),
    (Remark::KeepsInput, "keeps_input", "Denormal sources are kept, whatever MODE says."),
    (Remark::Picks, "picks", "MODE may flush a denormal source, but never the result that it picks."),
    (Remark::Nearest, "nearest", "It rounds to nearest even, whatever MODE says."),
    (Remark::TowardZero, "toward_zero", "It rounds toward zero, whatever MODE says."),
    (Remark::Unclamped, "unclamped", "It ignores `clamp`."),
    (Remark::Unscaled, "unscaled", "It ignores `mul` and `div`."),
    (Remark::EveryLane, "every_lane", "It ignores EXEC."),
    (Remark::ByLane, "by_lane", "Each lane adds 4 × its number to the address."),
    (Remark::Two, "two", "mem[0] and mem[1] have an offset each, which counts in elements."),
    (Remark::TwoFar, "two_far", "mem[0] and mem[1] have an offset each, which counts in steps of 64 elements."),
    (Remark::SecondSource, "second_source", "a is what lies in LDS at the address plus 4 × the offset."),
    (Remark::Formatted, "formatted", "The buffer's format converts each component."),
    (Remark::Together, "together", "It happens once, and all active lanes get the same value."),
    (Remark::ClearsWithEcc, "ecc", "Unless SRAM ECC is off, the other half of the register is cleared."),
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    /// The usual type, those of single operands as `name:type`, and remarks.
    types: &'static str,
    pub code: &'static str,
}

impl Row {
    pub fn of(opcode: Opcode, processor: Processor) -> Option<Self> {
        static LINES: OnceBox<Vec<&str>> = OnceBox::new();
        let number = opcode.mnemonic().number();
        let exception = packed::EXCEPTIONS.iter().find(|row| usize::from(row.0) == number && row.1.has(processor));
        let line = exception.map_or(packed::USUAL[number], |row| row.2);
        let lines = LINES.get_or_init(|| Vec::from_iter(packed::MEANINGS.split('\n')).into());
        let (types, code) = lines[usize::from(line)].split_once('\t')?;
        Some(Self { types, code })
    }

    /// The type that the row gives this name in particular.
    pub fn declared(self, name: &str) -> Option<&'static str> {
        self.types.split(' ').find_map(|word| word.strip_prefix(name)?.strip_prefix(':'))
    }

    pub fn type_name(self, name: &str) -> &'static str {
        self.declared(name).or(self.types.split(' ').next()).unwrap_or_default()
    }

    pub fn shape(self, name: &str) -> Shape {
        Shape::parse(self.type_name(name)).unwrap_or(Type::Bits(32).into())
    }

    /// The type that `width`, `tiny` and the like speak of.
    pub fn usual(self) -> Type {
        self.shape("").element
    }

    pub fn types(self) -> impl Iterator<Item = Type> {
        self.types.split(' ').filter_map(|word| Some(Shape::parse(word.rsplit(':').next()?)?.element))
    }

    fn remarks(self) -> impl Iterator<Item = &'static (Remark, &'static str, &'static str)> {
        self.types.split(' ').filter_map(|word| REMARKS.iter().find(|row| row.1 == word))
    }

    pub fn has(self, remark: Remark) -> bool {
        self.remarks().any(|row| row.0 == remark)
    }

    pub fn sentences(self, is_wanted: impl Fn(Remark) -> bool) -> impl Iterator<Item = &'static str> {
        self.remarks().filter(move |row| is_wanted(row.0)).map(|row| row.2)
    }
}

/// The line that defines the function `name`.
pub(super) fn definition(name: &str) -> Option<&'static str> {
    packed::DEFINITIONS.lines().find(|line| line.strip_prefix(name).is_some_and(|rest| rest.starts_with('(')))
}

#[test]
fn each_word_among_the_types_is_known() {
    for line in packed::MEANINGS.lines().skip(1) {
        let (types, code) = line.split_once('\t').unwrap();
        let row = Row { types, code };
        let count = row.types().count() + row.remarks().count() + usize::from(types.starts_with('-'));
        assert_eq!(count, types.split(' ').count(), "{line}");
    }
}
