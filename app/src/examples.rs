//! Programs that each teach one thing.

use wavebits_core::{Processor, Target};

pub struct Example {
    pub title: &'static str,
    pub mcpu: &'static str,
    /// The line that the cursor starts on, from 0.
    pub line: usize,
    pub text: &'static str,
    /// The title of a `Topic`, or nothing.
    topic: &'static str,
    /// If it is to be run, its inputs, as in a link.
    pub run: Option<&'static str>,
}

impl Example {
    /// The title of the part of the Kernel pane that it teaches, or nothing.
    pub fn topic(&self) -> &str {
        self.topic
    }

    pub fn target(&self) -> Option<Target> {
        Processor::from_name(self.mcpu).map(Target::from)
    }
}

macro_rules! examples {
    ($($file:literal $mcpu:literal $line:literal $title:literal $(in $topic:literal)? $(run $run:literal)?)*) => {
        &[$(Example {
            title: $title,
            mcpu: $mcpu,
            line: $line,
            topic: concat!($($topic)?),
            run: [$(Some($run),)? None][0],
            text: include_str!(concat!("../../www/examples/", $file)),
        }),*]
    };
}

/// The first is what a new visitor sees.
pub const EXAMPLES: &[Example] = examples! {
    "welcome.s" "gfx1100" 6 "A bit of everything"
    "hex.s" "gfx1100" 0 "Machine code as hex"
    "literal.s" "gfx1100" 3 "Inline constant or literal"
    "mandatory.s" "gfx900" 2 "The mandatory constant"
    "constant-bus.s" "gfx900" 2 "The constant bus and the post-ISel hook"
    "getreg.s" "gfx1030" 1 "s_getreg and side effects"
    "mixed.s" "gfx906" 2 "Mixed precision"
    "loop.s" "gfx1100" 8 "A loop"
    "branch-bug.s" "gfx1010" 3 "The gfx10.1 branch bug"
    "dpp.s" "gfx1100" 2 "DPP: data from other lanes"
    "nsa.s" "gfx1030" 3 "NSA: scattered image addresses"
    "vopd.s" "gfx1100" 2 "VOPD: two operations at once"
    "mfma.s" "gfx942" 2 "MFMA: matrix multiply"
    "occupancy.s" "gfx942" 5 "Occupancy: what a register costs" in "Summary"
    "pressure.s" "gfx942" 7 "Pressure: which registers are live" in "Live registers"
    "waits.s" "gfx942" 4 "Waits and hazards: what the hardware does not check" in "Findings"
    "diverge.s" "gfx1100" 4 "Run: a divergent branch" run ""
    "reduce.s" "gfx1100" 3 "Run: a sum across lanes" run "set=v1=f32:lane"
    "banks.s" "gfx1100" 4 "Run: an LDS bank conflict" run ""
    "saxpy.s" "gfx1100" 10 "Run: a whole kernel" run "groups=4&args=f32[256]:index f32[256]:0.5 f32:2"
};
