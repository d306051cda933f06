//! Processors, and their generations.

use super::{FEATURES, GENERATIONS, GENERICS, LIMITS, Limits, PROCESSORS, ProcessorRow, Set, Target};
use crate::isa;
use alloc::{format, string::String, vec::Vec};
use core::fmt;

/// Processors that LLVM has dropped: the name, the number in an ELF header, and the processor that runs their code.
pub(super) const DROPPED: [(&str, u8, &str); 2] = [("gfx940", 0x40, "gfx942"), ("gfx941", 0x4b, "gfx942")];

/// Processors that share an instruction set manual.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Generation(u8);

impl Generation {
    /// Every generation, in the order of their processors' numbers.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..GENERATIONS.len() as u8).map(Self)
    }

    /// AMD's name, such as `RDNA 3`.
    pub fn name(self) -> &'static str {
        GENERATIONS[usize::from(self.0)].name
    }

    /// Its processors.
    pub fn processors(self) -> impl Iterator<Item = Processor> {
        Processor::all().filter(move |processor| processor.generation() == self)
    }

    /// The processor that stands for it where generations are compared.
    pub fn representative(self) -> Processor {
        Processor(GENERATIONS[usize::from(self.0)].representative)
    }
}

/// A processor that LLVM knows, such as gfx1100.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Processor(u8);

impl Processor {
    /// Every processor, by generation.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..PROCESSORS.len() as u8).map(Self)
    }

    /// Finds a processor by its name or an older one, such as `tonga`.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = DROPPED.iter().find(|(old, ..)| *old == name).map_or(name, |(.., new)| new);
        Self::all().find(|processor| processor.names().any(|known| known == name))
    }

    /// Finds a processor by the `EF_AMDGPU_MACH` part of an ELF header's flags.
    pub(crate) fn from_elf_machine(machine: u8) -> Option<Self> {
        match DROPPED.iter().find(|(_, number, _)| *number == machine) {
            Some((.., successor)) => Self::from_name(successor),
            None => Self::all().find(|processor| processor.row().elf_machine == machine),
        }
    }

    /// LLVM's name.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        [self.name()].into_iter().chain(self.row().older_names.split_whitespace())
    }

    /// Its code names and products, such as `Navi 31` and `RX 7900 XTX`.
    pub fn products(self) -> impl Iterator<Item = &'static str> {
        self.row().products.split_terminator(", ")
    }

    /// Whether `query` starts the words of its name, of its generation's, or of one of its products. Blanks, letter case
    /// and the order of the words do not count: `rdna4` and `Instinct MI300X` each find theirs.
    pub fn is_known_as(self, query: &str) -> bool {
        let fits = |name: &str| {
            let brand = BRANDS.iter().find(|brand| words(name).next() == Some(brand.0)).map_or("", |brand| brand.1);
            let known = || [name, brand, "AMD GPU Graphics"].into_iter().flat_map(words);
            let starts =
                |word: &str, typed: &str| word.get(..typed.len()).is_some_and(|it| it.eq_ignore_ascii_case(typed));
            words(query).all(|typed| known().any(|word| starts(word, typed)))
        };
        self.names().chain([self.generation().name()]).chain(self.products()).any(fits)
    }

    /// Whether it stands for several real processors, as `gfx11-generic` does.
    pub fn is_generic(self) -> bool {
        self.row().is_generic
    }

    /// Whether it runs code that was built for `other`: itself, or a generic processor that stands for it.
    pub fn runs_code_for(self, other: Self) -> bool {
        self == other || GENERICS.iter().any(|(generic, members)| *generic == other.0 && members.has(self))
    }

    /// Its generation.
    pub fn generation(self) -> Generation {
        Generation(self.row().generation)
    }

    /// The major version, minor version and stepping: `[9, 0, 10]` for gfx90a.
    pub fn version(self) -> [u8; 3] {
        self.row().version
    }

    /// Whether it can run both wave32 and wave64 code.
    pub fn has_both_wave_sizes(self) -> bool {
        self.row().modes & 3 == 3
    }

    /// Whether it can name register halves, as in `v0.h`.
    pub fn has_true16(self) -> bool {
        isa::HAS_TRUE16.has(self)
    }

    /// Whether it has the LLVM subtarget feature `name`, as typed, by default. Rules use the `HAS_` constants.
    pub(crate) fn has_llvm_feature(self, name: &str) -> bool {
        FEATURES.iter().any(|(feature, set)| *feature == name && set.has(self))
    }

    pub(crate) fn limits(self) -> Limits {
        LIMITS[usize::from(self.0)]
    }

    #[inline]
    pub(crate) fn number(self) -> u8 {
        self.0
    }

    #[inline]
    pub(crate) fn row(self) -> &'static ProcessorRow {
        &PROCESSORS[usize::from(self.0)]
    }
}

impl From<Target> for Processor {
    #[inline]
    fn from(target: Target) -> Self {
        target.processor()
    }
}

/// Names whole generations where it can: `GCN 1 to GCN 3, gfx906`.
impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names = Vec::<String>::new();
        let mut whole = Vec::new();
        for generation in Generation::all().map(Some).chain([None]) {
            let members = || generation.into_iter().flat_map(Generation::processors);
            if generation.is_some() && members().all(|processor| self.has(processor)) {
                whole.extend(generation.map(|it| format!("{} ({})", it.name(), it.representative().name())));
                continue;
            }
            match &whole[..] {
                [first, _, .., last] => names.push(format!("{first} to {last}")),
                few => names.extend_from_slice(few),
            }
            whole.clear();
            names.extend(members().filter(|&processor| self.has(processor)).map(|processor| processor.name().into()));
        }
        f.write_str(&names.join(", "))
    }
}

/// The brand that goes before a product, by the product's first letters.
const BRANDS: [(&str, &str); 4] = [("MI", "Instinct"), ("RX", "Radeon"), ("HD", "Radeon"), ("R", "Radeon")];

/// The runs of letters and the runs of digits in `text`.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    core::iter::from_fn(move || {
        let rest = text.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
        let is_digits = rest.chars().next()?.is_ascii_digit();
        let end =
            rest.find(|c: char| !c.is_ascii_alphanumeric() || c.is_ascii_digit() != is_digits).unwrap_or(rest.len());
        text = &rest[end..];
        Some(&rest[..end])
    })
}
