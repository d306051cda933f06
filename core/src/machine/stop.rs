//! What a run tells its user: why it has stopped, and what it has gone on after.

use super::loader::Place;
use alloc::string::String;
use core::fmt;

/// Why a run cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stop {
    /// It names the instruction and the cause.
    pub message: String,
    /// The instruction, if one is to blame.
    pub place: Option<Place>,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for Stop {}

/// What a run goes on after, but its user should know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Warning {
    Approximate,
    OutsideLds,
    Unbound,
    OutsideRegisters,
    IgnoresOmod,
    MovesSecondSource,
    UnequalCopies,
}

pub(super) const WARNINGS: [&str; 7] = [
    "is approximate here: the hardware's last bits may differ",
    "reaches past the workgroup's LDS, or before gfx9 past the size in M0, so it reads 0 and writes nothing there",
    "has a descriptor with the invalid format, so it reads 0 and writes nothing",
    "has an index that leads past the last register, where it reads a stand-in and writes nothing",
    "ignores its `mul` or `div`, as the hardware does in IEEE mode and while it keeps denormals",
    "takes its second source from other lanes, as LLVM's developers found of the hardware. AMD's manuals say the first",
    "needs the same A and B in each row of 16 lanes, and they differ. It has read the first row",
];
