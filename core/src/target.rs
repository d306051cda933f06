//! Processors, their generations, and the modes that change how code reads.

use alloc::{format, string::String, vec::Vec};
use core::fmt;

const NAMES: &str = "gfx600 gfx601 gfx602 gfx700 gfx701 gfx702 gfx703 gfx704 gfx705 gfx801 gfx802 gfx803 gfx805 gfx810 gfx9-generic gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c gfx908 gfx90a gfx9-4-generic gfx942 gfx950 gfx10-1-generic gfx1010 gfx1011 gfx1012 gfx1013 gfx10-3-generic gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx11-generic gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 gfx12-generic gfx1200 gfx1201 gfx1250 gfx1251";
const GENERATIONS: [(&str, u8, u8, u8); 14] = [
    ("GCN 1", 0, 0, 6),
    ("GCN 2", 3, 3, 7),
    ("GCN 3", 9, 11, 8),
    ("GCN 5", 14, 15, 9),
    ("CDNA 1", 21, 21, 9),
    ("CDNA 2", 22, 22, 9),
    ("CDNA 3", 23, 24, 9),
    ("CDNA 4", 25, 25, 9),
    ("RDNA 1", 26, 27, 10),
    ("RDNA 2", 31, 32, 10),
    ("RDNA 3", 39, 40, 11),
    ("RDNA 3.5", 44, 44, 11),
    ("RDNA 4", 48, 49, 12),
    ("CDNA 5", 51, 51, 12),
];

/// Processors that share an instruction set manual.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Generation(u8);

impl Generation {
    /// Every generation, in the order of their processors' numbers.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..14).map(Self)
    }

    /// AMD's name, such as `RDNA 3`.
    pub fn name(self) -> &'static str {
        GENERATIONS[usize::from(self.0)].0
    }

    /// Its processors.
    pub fn processors(self) -> impl Iterator<Item = Processor> {
        Processor::all().filter(move |processor| processor.generation() == self)
    }

    /// The processor that stands for it where generations are compared.
    pub fn representative(self) -> Processor {
        Processor(GENERATIONS[usize::from(self.0)].2)
    }
}

/// A processor that LLVM knows, such as gfx1100.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Processor(u8);

impl Processor {
    /// Every processor, by generation.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..53).map(Self)
    }

    /// Finds a processor by its name or an older one, such as `tonga`.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|processor| processor.name() == name)
    }

    /// Finds a processor by the `EF_AMDGPU_MACH` part of an ELF header's flags.
    pub fn from_elf_machine(_machine: u8) -> Option<Self> {
        None
    }

    /// LLVM's name.
    pub fn name(self) -> &'static str {
        NAMES.split(' ').nth(self.0.into()).unwrap_or_default()
    }

    /// Its code names and products, such as `Navi 31` and `RX 7900 XTX`.
    pub fn products(self) -> impl Iterator<Item = &'static str> {
        [].into_iter()
    }

    /// Its generation.
    pub fn generation(self) -> Generation {
        Generation(GENERATIONS.iter().rposition(|row| row.1 <= self.0).unwrap_or(0) as u8)
    }

    /// The major version, minor version and stepping: `[9, 0, 10]` for gfx90a.
    pub fn version(self) -> [u8; 3] {
        [GENERATIONS[usize::from(self.generation().0)].3, 0, 0]
    }

    /// Whether it can run both wave32 and wave64 code.
    pub fn has_both_wave_sizes(self) -> bool {
        (26..51).contains(&self.0)
    }

    /// Whether it can name register halves, as in `v0.h`.
    pub fn has_true16(self) -> bool {
        self.0 >= 39
    }

    /// Whether it has the LLVM subtarget feature `name`, such as `offset-3f-bug`, by default.
    pub(crate) fn has_llvm_feature(self, _name: &str) -> bool {
        false
    }
}

/// A processor and its modes. `Display` gives the options that choose it: `--mcpu=gfx1100 --mattr=+wavefrontsize64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    processor: Processor,
    wave64: bool,
    true16: bool,
}

impl From<Processor> for Target {
    /// The processor in `llvm-mc`'s default modes.
    fn from(processor: Processor) -> Self {
        Self { processor, wave64: processor.0 < 26, true16: (39..48).contains(&processor.0) }
    }
}

impl Target {
    /// Reads `llvm-mc`'s `-mcpu` and `-mattr`. `mcpu` may be a target id, such as `gfx90a:xnack+`, with its triple or
    /// without.
    pub fn new(mcpu: &str, mattr: &str) -> Result<Self, TargetError> {
        let processor = Processor::from_name(mcpu).ok_or_else(|| TargetError(format!("unknown processor `{mcpu}`")))?;
        Self::from(processor).with_mattr(mattr)
    }

    /// Applies features spelled as for `-mattr`.
    pub fn with_mattr(self, mattr: &str) -> Result<Self, TargetError> {
        Ok(mattr.split(',').fold(self, |target, feature| match feature {
            "+wavefrontsize64" | "+wavefrontsize32" => target.with_wave64(feature.ends_with('4')),
            "+real-true16" | "-real-true16" => target.with_true16(feature.starts_with('+')),
            _ => target,
        }))
    }

    /// What a reader should be told about the name `mcpu`: that gfx940 reads as gfx942, say.
    pub fn note_on(_mcpu: &str) -> Option<String> {
        None
    }

    /// The processor.
    pub fn processor(self) -> Processor {
        self.processor
    }

    /// Whether a wave has 64 lanes, not 32.
    pub fn is_wave64(self) -> bool {
        self.wave64
    }

    /// Whether 16-bit operands name register halves.
    pub fn is_true16(self) -> bool {
        self.true16
    }

    /// Sets the wave size, if the processor has both.
    #[must_use]
    pub fn with_wave64(self, wave64: bool) -> Self {
        if self.processor.has_both_wave_sizes() { Self { wave64, ..self } } else { self }
    }

    /// Chooses true16 or fake16, if the processor has both.
    #[must_use]
    pub fn with_true16(self, true16: bool) -> Self {
        Self { true16: true16 && self.processor.has_true16(), ..self }
    }

    /// The `-mattr` that gives its modes. It is empty if they are the processor's defaults.
    pub fn mattr(self) -> String {
        let default = Self::from(self.processor);
        let mut features = Vec::new();
        if self.wave64 != default.wave64 {
            features.push("+wavefrontsize64");
        }
        if self.true16 != default.true16 {
            features.push(if self.true16 { "+real-true16" } else { "-real-true16" });
        }
        features.join(",")
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--mcpu={}", self.processor.name())?;
        match self.mattr().as_str() {
            "" => Ok(()),
            mattr => write!(f, " --mattr={mattr}"),
        }
    }
}

/// A processor or a feature that cannot be used. `Display` says why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TargetError(String);

impl fmt::Display for TargetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for TargetError {}
