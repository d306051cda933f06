//! What the registers hold when a kernel starts. The order is that of "Initial Kernel Execution State" in LLVM's
//! `AMDGPUUsage`.

use super::Function;
use crate::code::descriptor;
use crate::codec::{Register, RegisterFile, RegisterRange};
use crate::isa::{self, Processor};
use alloc::{format, string::String, vec::Vec};

/// Registers that the hardware sets up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct EntryValue {
    /// The registers.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::code::json::text"))]
    pub registers: RegisterRange,
    /// What they hold.
    pub holds: String,
}

/// What each row of [`descriptor::USER_SGPRS`] holds, but for the last.
const USER_VALUES: [&str; 7] = [
    "the buffer descriptor for scratch",
    "the address of the dispatch packet",
    "the address of the queue",
    ARGUMENTS,
    "the id of the dispatch",
    "what FLAT_SCRATCH is set up from",
    "the bytes of scratch for each work-item",
];

const ARGUMENTS: &str = "the address of the arguments";

const SYSTEM_VALUES: [(&str, &str); 5] = [
    ("system_sgpr_workgroup_id_x", "the workgroup's id in x"),
    ("system_sgpr_workgroup_id_y", "the workgroup's id in y"),
    ("system_sgpr_workgroup_id_z", "the workgroup's id in z"),
    ("system_sgpr_workgroup_info", "facts about the workgroup"),
    ("system_sgpr_private_segment_wavefront_offset", "the offset of the wave's scratch"),
];

/// None are known without a descriptor.
pub(crate) fn values(function: &Function) -> Vec<EntryValue> {
    let Some((_, bytes)) = &function.descriptor else { return Vec::new() };
    let processor = function.target.processor();
    let setting = |name| descriptor::setting(processor, bytes, name) as u32;
    let mut values = Vec::new();
    let mut add = |file, first, count, holds: String| {
        let registers = Register::new(file, first).map(|first| RegisterRange::new(first, count));
        values.extend(registers.map(|registers| EntryValue { registers, holds }));
    };

    let mut next = 0;
    for ((name, count), holds) in descriptor::USER_SGPRS.into_iter().zip(USER_VALUES) {
        if setting(name) != 0 {
            add(RegisterFile::Sgpr, next, count as u32, holds.into());
            next += count as u32;
        }
    }
    if let count @ 1.. = setting("user_sgpr_kernarg_preload_length") {
        let start = u64::from(4 * setting("user_sgpr_kernarg_preload_offset"));
        let what = function.name_arguments(start..start + u64::from(4 * count));
        add(RegisterFile::Sgpr, next, count, format!("preloaded: {what}"));
    }

    next = setting("user_sgpr_count");
    let ids = if has_ids_in_ttmps(processor) { 3 } else { 0 };
    for (_, holds) in SYSTEM_VALUES.into_iter().skip(ids).filter(|row| setting(row.0) != 0) {
        add(RegisterFile::Sgpr, next, 1, holds.into());
        next += 1;
    }
    if has_ids_in_ttmps(processor) {
        let group =
            if isa::HAS_GFX1250_INSTS.has(processor) { "cluster's, or else the workgroup's," } else { "workgroup's" };
        add(RegisterFile::Ttmp, 9, 1, format!("the {group} id in x"));
        if SYSTEM_VALUES[1..3].iter().any(|row| setting(row.0) != 0) {
            add(RegisterFile::Ttmp, 7, 1, format!("the {group} ids in y and z, 16 bits each"));
        }
    }

    let axes = &["x", "y", "z"][..=setting("system_vgpr_workitem_id").min(2) as usize];
    if has_packed_ids(processor) && axes.len() > 1 {
        add(RegisterFile::Vgpr, 0, 1, format!("the work-item's ids in {}, 10 bits each", axes.join(", ")));
    } else {
        (0..).zip(axes).for_each(|(at, axis)| add(RegisterFile::Vgpr, at, 1, format!("the work-item's id in {axis}")));
    }
    values
}

/// The low half of the address of the arguments.
pub(super) fn kernarg_pointer(values: &[EntryValue]) -> Option<Register> {
    values.iter().find(|value| value.holds == ARGUMENTS)?.registers.first()
}

/// LLVM's `architected-sgprs`.
fn has_ids_in_ttmps(processor: Processor) -> bool {
    isa::HAS_GFX12_INSTS.has(processor)
}

/// LLVM's `packed-tid`.
fn has_packed_ids(processor: Processor) -> bool {
    isa::HAS_GFX90A_INSTS.has(processor) || isa::HAS_GFX11_INSTS.has(processor)
}
