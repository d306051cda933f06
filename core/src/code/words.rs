//! Words that are not instructions: descriptors, and the values of hardware registers.

use super::bits::Bits;
use crate::isa::{self, HWREG_NAMES, Processor, WORD_ROWS, WordField, WordRow, WordRun};
use crate::spelling::{all_of, either, nearest};
use alloc::{format, string::String, vec::Vec};

/// A kind of descriptor, or a hardware register.
///
/// ```
/// use wavebits_core::{Processor, code::WordKind};
///
/// let status = WordKind::from_name("hw_reg_status").unwrap();
/// assert_eq!((status.name(), status.size()), ("STATUS", 4));
/// assert!(!WordKind::IMAGE.is_on(Processor::from_name("gfx942").unwrap()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WordKind(u8);

impl WordKind {
    /// A buffer descriptor, or V#.
    pub const BUFFER: Self = Self(isa::BUFFER_WORDS);
    /// An image descriptor, or T#.
    pub const IMAGE: Self = Self(isa::IMAGE_WORDS);
    /// A sampler descriptor, or S#.
    pub const SAMPLER: Self = Self(isa::SAMPLER_WORDS);
    /// A kernel descriptor.
    pub const KERNEL: Self = Self(isa::KERNEL_WORDS);
    /// The hardware register MODE.
    pub const MODE: Self = Self(isa::MODE_WORDS);

    /// The descriptors, and then the hardware registers of all processors.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..WORD_ROWS.len() as u8).map(Self)
    }

    /// Finds one by its [`name`](Self::name), in either case, and with any prefix that LLVM, umr or Linux gives it.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_uppercase();
        let prefixes = ["IX", "HW_REG_", "SQ_", "WAVE_"];
        let bare = prefixes.iter().fold(&*name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
        let bare = bare.replace("FLAT_SCRATCH", "FLAT_SCR");
        Self::all().find(|kind| kind.name().eq_ignore_ascii_case(&bare))
    }

    /// As [`from_name`](Self::from_name), with an error that says what would work.
    pub fn parse(name: &str) -> Result<Self, String> {
        Self::from_name(name).ok_or_else(|| {
            let typed = [name.to_ascii_lowercase(), name.to_ascii_uppercase()];
            let mut near = typed.iter().map(|typed| nearest(typed, Self::all().map(Self::name)));
            let usual = "buffer, image, sampler, kernel, or a register such as MODE or STATUS";
            let advice = near.find(|near| !near.is_empty()).map_or(usual.into(), |near| either(&near));
            format!("`{name:.40}` is no descriptor or hardware register: try {advice}")
        })
    }

    /// The register that `s_getreg_b32` knows by this number.
    pub fn of_hwreg(processor: Processor, id: u32) -> Option<Self> {
        Self::from_name(HWREG_NAMES.text(processor.into(), id)?)
    }

    fn row(self) -> &'static WordRow {
        &WORD_ROWS[usize::from(self.0)]
    }

    /// The word for options and links: `buffer`, `image`, `sampler`, `kernel`, or a register's name such as `MODE`.
    pub fn name(self) -> &'static str {
        self.row().name.text()
    }

    /// The words for people, such as `buffer descriptor` or `MODE`.
    pub fn title(self) -> String {
        [self.name(), if self.is_register() { "" } else { " descriptor" }].concat()
    }

    /// What it is, in a sentence.
    pub fn summary(self) -> &'static str {
        self.row().summary.text()
    }

    /// Whether it is a hardware register, and no descriptor.
    pub fn is_register(self) -> bool {
        self.row().dwords == 1
    }

    /// How many bytes it has.
    pub fn size(self) -> usize {
        4 * usize::from(self.row().dwords)
    }

    /// Whether `size` bytes are all of one. An image descriptor also comes without its last four dwords.
    pub(crate) fn is_whole(self, size: usize) -> bool {
        size == self.size() || (self == Self::IMAGE && 2 * size == self.size())
    }

    /// Whether `processor` has it.
    pub fn is_on(self, processor: Processor) -> bool {
        self.row().is_on(processor)
    }

    /// Whether it is more than one number.
    pub(crate) fn has_fields(self) -> bool {
        self.row().all_runs().iter().any(|run| run.width < 32)
    }

    /// Says that `processor` lacks it, and what it has instead.
    pub(crate) fn absence(self, processor: Processor) -> [String; 2] {
        let own = Self::all().filter(|other| other.is_register() == self.is_register() && other.is_on(processor));
        let names = all_of(&Vec::from_iter(own.map(Self::name)));
        let group = if self.is_register() { "hardware registers" } else { "descriptors" };
        [format!("{} has no {}", processor.name(), self.title()), format!("its {group} are {names}")]
    }

    /// Its fields, lowest first. Those of a kernel descriptor are in [`super::descriptor`].
    pub(crate) fn runs(self, processor: Processor) -> impl Iterator<Item = &'static WordRun> {
        self.row().runs(processor)
    }
}

/// The bytes of one descriptor or hardware register.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a> {
    pub kind: WordKind,
    pub processor: Processor,
    pub bytes: &'a [u8],
}

impl Words<'_> {
    /// The value of a field, joined from all its runs, and how many bits it has. It is `None` if the processor lacks
    /// the field, or the bytes end before it does.
    pub fn get_with_width(self, field: WordField) -> Option<(u64, u32)> {
        let mut value = 0;
        let mut width = 0;
        for run in self.kind.runs(self.processor).filter(|run| run.field == field) {
            let bits = Bits { low: run.lo.into(), width: run.width.into() };
            (bits.low + bits.width <= 8 * self.bytes.len()).then_some(())?;
            value |= (bits.read(self.bytes) as u64) << run.from;
            width += u32::from(run.width);
        }
        (width > 0).then_some((value, width))
    }

    /// The run that starts at bit `lo`.
    pub fn run_at(self, lo: u32) -> Option<&'static WordRun> {
        self.kind.runs(self.processor).find(|run| u32::from(run.lo) == lo)
    }

    pub fn get(self, field: WordField) -> Option<u64> {
        Some(self.get_with_width(field)?.0)
    }
}
