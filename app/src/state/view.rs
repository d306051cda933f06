//! Which view is open, and how its panels are set.

use wavebits_core::explain::tsflags::Layout;

/// What stands beside the editor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Inspect,
    Kernel,
    Run,
    Compare,
    Reference,
}

impl View {
    /// Each value, its name in links, and its title.
    pub const ALL: &[(Self, &str, &str)] = &[
        (Self::Inspect, "", "Inspect"),
        (Self::Kernel, "kernel", "Kernel"),
        (Self::Run, "run", "Run"),
        (Self::Compare, "compare", "Compare"),
        (Self::Reference, "reference", "Reference"),
    ];
}

/// The switches of the panels, which stay as they are from one instruction to the next.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Switches {
    pub old_layout: bool,
    pub denormals: bool,
    pub same_bytes: bool,
}

impl Switches {
    pub fn layout(self) -> Layout {
        if self.old_layout { Layout::R248657 } else { Layout::LLVM_22 }
    }
}
