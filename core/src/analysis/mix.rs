//! How many instructions of each kind some code has.

use super::step::Step;
use crate::codec::Instruction;
use crate::isa::{OpcodeTrait, tsflag};
use alloc::{format, string::String, vec::Vec};
use core::{fmt, ops::AddAssign};

/// Counts of instructions. Each is in one of them, and a VOPD pair counts once. `Display` lists those that are not 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mix([usize; Mix::KINDS.len()]);

#[derive(Clone, Copy)]
enum Kind {
    Valu,
    Matrix,
    Lds,
    Memory,
    Scalar,
    Wait,
    Nop,
    Unknown,
}

impl Mix {
    /// Each kind's key in JSON, and its name.
    pub const KINDS: [(&str, &str); 8] = [
        ("valu", "VALU"),
        ("matrix", "matrix"),
        ("lds", "LDS"),
        ("memory", "memory"),
        ("scalar", "scalar"),
        ("waits", "waits"),
        ("nops", "no-ops"),
        ("unknown", "unknown"),
    ];

    pub(super) fn of(steps: &[Step]) -> Self {
        let mut mix = Self::default();
        steps.iter().for_each(|step| mix.0[kind(&step.instruction) as usize] += 1);
        mix
    }

    /// In the order of [`KINDS`](Self::KINDS).
    pub fn counts(&self) -> [usize; Self::KINDS.len()] {
        self.0
    }

    /// All the instructions.
    pub fn total(&self) -> usize {
        self.0.iter().sum()
    }
}

fn kind(instruction: &Instruction) -> Kind {
    let is = |flags| instruction.tsflags() & flags != 0;
    match () {
        () if instruction.opcode().is_none() => Kind::Unknown,
        () if instruction.has(OpcodeTrait::Stalls) => Kind::Wait,
        () if instruction.has(OpcodeTrait::Idles) => Kind::Nop,
        () if instruction.has(OpcodeTrait::MultipliesMatrices) => Kind::Matrix,
        () if is(tsflag::DS | tsflag::LDSDIR) => Kind::Lds,
        () if is(tsflag::MUBUF | tsflag::MTBUF | tsflag::IMAGE | tsflag::FLAT | tsflag::SMRD | tsflag::EXP) => {
            Kind::Memory
        }
        () if is(tsflag::SALU) => Kind::Scalar,
        () => Kind::Valu,
    }
}

impl AddAssign for Mix {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own += other);
    }
}

impl fmt::Display for Mix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let present = self.0.into_iter().zip(Self::KINDS).filter(|(count, _)| *count > 0);
        let parts: Vec<String> = present.map(|(count, (_, name))| format!("{name} {count}")).collect();
        f.write_str(&parts.join(", "))
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Mix {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Self::KINDS.iter().map(|kind| kind.0).zip(self.0))
    }
}
