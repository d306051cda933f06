//! The rows of `words.txt` and `values.txt`: the fields of descriptors and hardware registers, and their values' names.

use super::{
    DATA_FORMAT_NAMES, NUMBER_FORMAT_NAMES, UNIFIED_FORMAT_NAMES, VALUE_RUNS, WORD_RUNS, WORD_SETS, WORD_TEXT,
};
use super::{Processor, ValueList, WordField, run};

/// Where a line starts in `WORD_TEXT`.
#[derive(Clone, Copy)]
pub(crate) struct Line(pub u16);

impl Line {
    pub fn text(self) -> &'static str {
        WORD_TEXT[self.0.into()..].split('\n').next().unwrap_or_default()
    }
}

/// A descriptor or a hardware register.
pub(crate) struct WordRow {
    pub name: Line,
    pub summary: Line,
    pub processors: u8,
    pub dwords: u8,
    pub runs: (u16, u8),
}

/// A field, or as much of it as lies together in one dword.
pub(crate) struct WordRun {
    /// The same on every processor, whatever its `name` there.
    pub field: WordField,
    pub name: Line,
    /// It is empty if no manual describes the field.
    pub purpose: Line,
    pub processors: u8,
    pub lo: u8,
    pub width: u8,
    /// Its lowest bit within the field.
    pub from: u8,
    pub values: Values,
}

/// How a field's bits are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Values {
    /// A number, or in one bit a switch.
    Plain,
    /// A number that lacks so many low bits.
    Hex(u8),
    /// Fixed point, with so many bits of fraction.
    Unsigned(u8),
    Signed(u8),
    /// A count of blocks, each of `1 << shift`.
    Count {
        is_less_1: bool,
        shift: u8,
    },
    Names(ValueList),
    /// The list names each bit.
    Flags(ValueList),
    /// Two bits for f32, and two for f16 and f64.
    Precisions(ValueList),
}

/// The names of consecutive values, between commas.
pub(crate) struct ValueRun {
    pub list: ValueList,
    pub processors: u8,
    pub first: u8,
    pub names: Line,
}

fn has(set: u8, processor: Processor) -> bool {
    WORD_SETS[usize::from(set)].has(processor)
}

impl WordRow {
    pub fn is_on(&self, processor: Processor) -> bool {
        has(self.processors, processor)
    }

    /// Those of all processors.
    pub fn all_runs(&self) -> &'static [WordRun] {
        run(&WORD_RUNS, self.runs)
    }

    /// Lowest first.
    pub fn runs(&self, processor: Processor) -> impl Iterator<Item = &'static WordRun> + use<> {
        self.all_runs().iter().filter(move |run| has(run.processors, processor))
    }
}

impl ValueList {
    pub fn name(self, processor: Processor, value: u32) -> Option<&'static str> {
        let mut runs = VALUE_RUNS.iter().filter(|run| run.list == self && has(run.processors, processor));
        let own = runs.find_map(|run| run.names.text().split(',').nth(value.checked_sub(run.first.into())? as usize));
        let (names, prefix) = match self {
            Self::DataFormat => (&DATA_FORMAT_NAMES, "BUF_DATA_FORMAT_"),
            Self::NumberFormat => (&NUMBER_FORMAT_NAMES, "BUF_NUM_FORMAT_"),
            Self::UnifiedFormat => (&UNIFIED_FORMAT_NAMES, "BUF_FMT_"),
            _ => return own,
        };
        let of_llvm = names.text(processor.into(), value).and_then(|name| name.strip_prefix(prefix));
        own.or(of_llvm.filter(|name| !name.starts_with("RESERVED_")))
    }
}
