//! The resources and the counts that two builds are compared by.

use crate::analysis::{Analysis, Mix, SizeSource};
use crate::code::descriptor;
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

/// A figure that differs. One that a side does not state is not compared.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Figure {
    /// What it counts.
    pub name: String,
    /// On the first side.
    pub before: String,
    /// On the second side.
    pub after: String,
}

/// The settings that other figures show, or that follow from the size of the code.
const SHOWN_OTHERWISE: [&str; 5] =
    ["group_segment_fixed_size", "private_segment_fixed_size", "wavefront_size32", "inst_pref_size", ""];

pub(super) fn differing(sides: [&Analysis; 2]) -> Vec<Figure> {
    let [old, new] = sides.map(figures);
    let differs = |(name, before): (String, String)| {
        let after = new.iter().find(|figure| figure.0 == name)?.1.clone();
        (after != before).then_some(Figure { name, before, after })
    };
    old.into_iter().filter_map(differs).collect()
}

fn figures(analysis: &Analysis) -> Vec<(String, String)> {
    let report = &analysis.report;
    let summary = &report.summary;
    let count = |count: usize| u32::try_from(count).ok();
    let has_metadata = matches!(summary.workgroup_size_from, SizeSource::Required | SizeSource::Largest);
    let numbers = [
        ("waves per SIMD", Some(report.occupancy.waves)),
        ("wave size", Some(summary.wave_size)),
        ("workgroup size", has_metadata.then_some(summary.workgroup_size)),
        ("VGPRs used", Some(summary.used.vgprs)),
        ("AGPRs used", Some(summary.used.agprs)),
        ("SGPRs used", Some(summary.used.sgprs)),
        ("VGPRs allocated", summary.allocated.map(|it| it.vgprs)),
        ("AGPRs allocated", summary.allocated.and_then(|it| it.agprs)),
        ("SGPRs allocated", summary.allocated.and_then(|it| it.sgprs)),
        ("peak of live vector registers", Some(report.pressure.live.vectors())),
        ("bytes of LDS", summary.lds),
        ("bytes of scratch", summary.scratch),
        ("VGPR spills", summary.spills.map(|it| it.vgprs)),
        ("SGPR spills", summary.spills.map(|it| it.sgprs)),
        ("loops", count(report.loops.len())),
        ("bytes of code", count(summary.bytes)),
        ("instructions", count(summary.instructions)),
    ];
    let mut figures = Vec::from_iter(numbers.into_iter().filter_map(|(name, it)| Some((name.into(), it?.to_string()))));
    let mix = Mix::KINDS.iter().zip(summary.mix.counts());
    figures.extend(mix.map(|(kind, count)| (format!("mix: {}", kind.1), count.to_string())));
    if has_metadata {
        let explicit = report.arguments.iter().filter(|argument| !argument.is_hidden());
        let layout = Vec::from_iter(explicit.map(|argument| format!("{} at {}", argument.size, argument.offset)));
        figures.push(("bytes of arguments".into(), layout.join(", ")));
    }
    if let Some(bytes) = &analysis.descriptor {
        let fields = descriptor::fields(summary.demand.target.processor());
        let fields = fields.filter(|field| !SHOWN_OTHERWISE.contains(&field.setting));
        figures.extend(fields.map(|field| (format!(".amdhsa_{}", field.setting), field.bits.read(bytes).to_string())));
    }
    figures
}
