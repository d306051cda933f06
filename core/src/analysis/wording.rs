//! A summary in words and in a table's columns, which the page and the terminal share.

use super::names::is_in_names;
use super::{Argument, Curve, Difference, Occupancy, Pressure, Resource, SizeSource, Summary};
use crate::spelling::all_of;
use alloc::{format, string::String, vec::Vec};

fn title(name: &str) -> &str {
    if name.is_empty() { "The code" } else { name }
}

impl Difference {
    /// What to call its function.
    pub fn title(&self) -> &str {
        title(&self.demangled)
    }
}

impl Summary {
    /// The key and the heading of each of [`figures`](Self::figures).
    pub const COLUMNS: [(&str, &str); 8] = [
        ("waves", "Waves"),
        ("vgprs", "VGPRs"),
        ("agprs", "AGPRs"),
        ("sgprs", "SGPRs"),
        ("lds", "LDS"),
        ("scratch", "Scratch"),
        ("spills", "Spills"),
        ("bytes", "Bytes"),
    ];

    /// What to call it.
    pub fn title(&self) -> &str {
        title(&self.demangled)
    }

    /// Whether its symbol or its demangled name holds `text`, in any letter case.
    pub fn matches(&self, text: &str) -> bool {
        is_in_names(text, [&self.name, &self.demangled])
    }

    /// Its row in a table of kernels.
    pub fn figures(&self) -> [Option<u32>; Self::COLUMNS.len()] {
        let used = self.used;
        let spills = self.spills.map(|spills| spills.vgprs.saturating_add(spills.sgprs));
        let [waves, vgprs, agprs, sgprs] = [self.waves, used.vgprs, used.agprs, used.sgprs].map(Some);
        [waves, vgprs, agprs, sgprs, self.lds, self.scratch, spills, self.bytes.try_into().ok()]
    }

    /// What it uses, each after its name.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let source = match self.workgroup_size_from {
            SizeSource::Given => "as given",
            SizeSource::Required => "as required",
            SizeSource::Largest => "the most allowed",
            SizeSource::Assumed => "assumed",
        };
        let registers = |used: u32, allocated: Option<u32>| match allocated {
            Some(allocated) => format!("{used} used, {allocated} allocated"),
            None => format!("{used} used"),
        };
        let agprs = self.allocated.and_then(|it| it.agprs);
        let stack = if self.has_dynamic_stack { ", and a dynamic stack" } else { "" };
        let facts = [
            (
                "Workgroup",
                Some(format!("{} work-items ({source}), in waves of {}", self.workgroup_size, self.wave_size)),
            ),
            ("VGPRs", Some(registers(self.used.vgprs, self.allocated.map(|it| it.vgprs)))),
            ("AGPRs", (agprs.is_some() || self.used.agprs > 0).then(|| registers(self.used.agprs, agprs))),
            ("SGPRs", Some(registers(self.used.sgprs, self.allocated.and_then(|it| it.sgprs)))),
            ("LDS", self.lds.map(|bytes| format!("{bytes} bytes for each workgroup"))),
            ("Scratch", self.scratch.map(|bytes| format!("{bytes} bytes for each work-item{stack}"))),
            ("Spills", self.spills.map(|it| format!("{} VGPRs, {} SGPRs", it.vgprs, it.sgprs))),
            ("Code", Some(format!("{} instructions in {} bytes", self.instructions, self.bytes))),
        ];
        facts.into_iter().filter_map(|(name, fact)| Some((name, fact?))).collect()
    }
}

impl Occupancy {
    /// Such as "4 of 8 waves per SIMD, limited by VGPRs."
    pub fn describe(&self) -> String {
        let limits = Vec::from_iter(self.limited_by.iter().map(|resource| String::from(resource.name())));
        let cause =
            if limits.is_empty() { "the most possible".into() } else { format!("limited by {}", all_of(&limits)) };
        format!("{} of {} waves per SIMD, {cause}.", self.waves, self.max_waves)
    }
}

impl Curve {
    /// Whether it is worth a plot. SGPRs are only where they make a difference.
    pub fn is_of_interest(&self) -> bool {
        self.resource != Resource::Sgprs || self.steps.len() > 1
    }

    /// Such as "8 up to 64, 7 up to 72".
    pub fn describe(&self) -> String {
        Vec::from_iter(self.steps.iter().map(|(most, waves)| format!("{waves} up to {most}"))).join(", ")
    }
}

impl Pressure {
    /// Such as "12 VGPRs and 4 AGPRs".
    pub fn describe(&self) -> String {
        let agprs = if self.live.agprs > 0 { format!(" and {} AGPRs", self.live.agprs) } else { String::new() };
        format!("{} VGPR{}{agprs}", self.live.vgprs, if self.live.vgprs == 1 { "" } else { "s" })
    }
}

impl Argument {
    /// Its type, or else its kind. A hidden one has that as its title.
    pub fn describe(&self) -> &str {
        self.type_name.as_deref().unwrap_or(if self.is_hidden() && self.name.is_none() { "" } else { &self.kind })
    }
}
