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

/// What the hardware puts into registers, under LLVM's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    PrivateSegmentBuffer,
    DispatchPtr,
    QueuePtr,
    KernargSegmentPtr,
    DispatchId,
    FlatScratchInit,
    PrivateSegmentSize,
    /// The arguments from this byte on.
    KernargPreload {
        offset: u32,
    },
    WorkgroupId {
        axis: usize,
    },
    WorkgroupIdsYz,
    WorkgroupInfo,
    WaveId,
    PrivateSegmentWaveOffset,
    WorkitemId {
        axis: usize,
    },
    /// The ids of the first so many axes, packed.
    WorkitemIds {
        axes: usize,
    },
}

/// What each row of [`descriptor::USER_SGPRS`] holds, but for the last.
const USER_VALUES: [Entry; 7] = [
    Entry::PrivateSegmentBuffer,
    Entry::DispatchPtr,
    Entry::QueuePtr,
    Entry::KernargSegmentPtr,
    Entry::DispatchId,
    Entry::FlatScratchInit,
    Entry::PrivateSegmentSize,
];

const SYSTEM_VALUES: [(&str, Entry); 5] = [
    ("system_sgpr_workgroup_id_x", Entry::WorkgroupId { axis: 0 }),
    ("system_sgpr_workgroup_id_y", Entry::WorkgroupId { axis: 1 }),
    ("system_sgpr_workgroup_id_z", Entry::WorkgroupId { axis: 2 }),
    ("system_sgpr_workgroup_info", Entry::WorkgroupInfo),
    ("system_sgpr_private_segment_wavefront_offset", Entry::PrivateSegmentWaveOffset),
];

/// None are known without a descriptor.
pub(crate) fn registers(function: &Function) -> Vec<(RegisterRange, Entry)> {
    let Some((_, bytes)) = &function.descriptor else { return Vec::new() };
    let processor = function.target.processor();
    let setting = |name| descriptor::setting(processor, bytes, name) as u32;
    let mut all = Vec::new();
    let mut add = |file, first, count, entry| {
        all.extend(Register::new(file, first).map(|first| (RegisterRange::new(first, count), entry)));
    };

    let mut next = 0;
    for ((name, count), entry) in descriptor::USER_SGPRS.into_iter().zip(USER_VALUES) {
        if setting(name) != 0 {
            add(RegisterFile::Sgpr, next, count as u32, entry);
            next += count as u32;
        }
    }
    if let count @ 1.. = setting("user_sgpr_kernarg_preload_length") {
        let offset = 4 * setting("user_sgpr_kernarg_preload_offset");
        add(RegisterFile::Sgpr, next, count, Entry::KernargPreload { offset });
    }

    next = setting("user_sgpr_count");
    let ids = if has_ids_in_ttmps(processor) { 3 } else { 0 };
    for (_, entry) in SYSTEM_VALUES.into_iter().skip(ids).filter(|row| setting(row.0) != 0) {
        add(RegisterFile::Sgpr, next, 1, entry);
        next += 1;
    }
    if has_ids_in_ttmps(processor) {
        add(RegisterFile::Ttmp, 9, 1, Entry::WorkgroupId { axis: 0 });
        if SYSTEM_VALUES[1..3].iter().any(|row| setting(row.0) != 0) {
            add(RegisterFile::Ttmp, 7, 1, Entry::WorkgroupIdsYz);
        }
        add(RegisterFile::Ttmp, 8, 1, Entry::WaveId);
    }

    let axes = 1 + setting("system_vgpr_workitem_id").min(2) as usize;
    if has_packed_ids(processor) && axes > 1 {
        add(RegisterFile::Vgpr, 0, 1, Entry::WorkitemIds { axes });
    } else {
        (0..axes).for_each(|axis| add(RegisterFile::Vgpr, axis as u32, 1, Entry::WorkitemId { axis }));
    }
    all
}

/// The [`registers`], with words for what they hold.
pub(crate) fn values(function: &Function) -> Vec<EntryValue> {
    const AXES: [&str; 3] = ["x", "y", "z"];
    let has_clusters = isa::HAS_GFX1250_INSTS.has(function.target);
    let group = if has_clusters { "cluster's, or else the workgroup's," } else { "workgroup's" };
    let value = |(registers, entry): (RegisterRange, Entry)| {
        let holds = match entry {
            Entry::PrivateSegmentBuffer => "the buffer descriptor for scratch".into(),
            Entry::DispatchPtr => "the address of the dispatch packet".into(),
            Entry::QueuePtr => "the address of the queue".into(),
            Entry::KernargSegmentPtr => "the address of the arguments".into(),
            Entry::DispatchId => "the id of the dispatch".into(),
            Entry::FlatScratchInit => "what FLAT_SCRATCH is set up from".into(),
            Entry::PrivateSegmentSize => "the bytes of scratch for each work-item".into(),
            Entry::KernargPreload { offset } => {
                format!("preloaded: {}", function.name_arguments(offset.into()..(offset + 4 * registers.len()).into()))
            }
            Entry::WorkgroupId { axis } => format!("the {group} id in {}", AXES[axis]),
            Entry::WorkgroupIdsYz => format!("the {group} ids in y and z, 16 bits each"),
            Entry::WorkgroupInfo => "facts about the workgroup".into(),
            Entry::WaveId => "the wave's number in its workgroup, in bits 29 to 25".into(),
            Entry::PrivateSegmentWaveOffset => "the offset of the wave's scratch".into(),
            Entry::WorkitemId { axis } => format!("the work-item's id in {}", AXES[axis]),
            Entry::WorkitemIds { axes } => format!("the work-item's ids in {}, 10 bits each", AXES[..axes].join(", ")),
        };
        EntryValue { registers, holds }
    };
    registers(function).into_iter().map(value).collect()
}

/// The low half of the address of the arguments.
pub(super) fn kernarg_pointer(function: &Function) -> Option<Register> {
    registers(function).into_iter().find(|row| row.1 == Entry::KernargSegmentPtr)?.0.first()
}

/// LLVM's `architected-sgprs`.
fn has_ids_in_ttmps(processor: Processor) -> bool {
    isa::HAS_GFX12_INSTS.has(processor)
}

/// LLVM's `packed-tid`.
fn has_packed_ids(processor: Processor) -> bool {
    isa::HAS_GFX90A_INSTS.has(processor) || isa::HAS_GFX11_INSTS.has(processor)
}
