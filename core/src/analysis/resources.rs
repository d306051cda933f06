//! What a kernel uses and what it asks for.

use super::Function;
use super::mix::Mix;
use super::occupancy::Demand;
use super::step::Steps;
use crate::code::{Image, descriptor};
use crate::codec::{Register, RegisterFile, RegisterSet};
use crate::isa::{self, Setting};
use crate::lanes::wave_size;
use crate::pace;
use crate::syntax::extra_sgprs;
use alloc::string::String;

/// The size that is assumed where nothing gives one. It fills the SIMDs of every processor evenly.
const USUAL_WORKGROUP: u32 = 256;

/// What only a dispatch decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Launch {
    /// The work-items in a workgroup. By default it is what the metadata requires, or else the most that it allows.
    pub workgroup_size: Option<u32>,
    /// The bytes of LDS that it adds to the kernel's own.
    pub dynamic_lds: u32,
}

impl Launch {
    /// The largest workgroup of any processor.
    pub const MAX_WORKGROUP_SIZE: u32 = 1024;
}

/// So many registers of each file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[allow(missing_docs)]
pub struct Registers {
    pub vgprs: u32,
    pub agprs: u32,
    pub sgprs: u32,
}

impl Registers {
    /// How many of `set` are in each file.
    pub(super) fn count(set: &RegisterSet) -> Self {
        let [vgprs, agprs, sgprs] = FILES.map(|file| set.count(file));
        Self { vgprs, agprs, sgprs }
    }

    /// The VGPRs and the AGPRs.
    pub fn vectors(self) -> u32 {
        self.vgprs + self.agprs
    }
}

const FILES: [RegisterFile; 3] = [RegisterFile::Vgpr, RegisterFile::Agpr, RegisterFile::Sgpr];

/// What a descriptor asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Allocated {
    /// In the blocks that the hardware gives out.
    pub vgprs: u32,
    /// `None` where the processor has none.
    pub agprs: Option<u32>,
    /// With VCC and the like. It is `None` from gfx10 on, where every wave has all.
    pub sgprs: Option<u32>,
}

/// How many registers the compiler spilled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[allow(missing_docs)]
pub struct Spills {
    pub vgprs: u32,
    pub sgprs: u32,
}

/// Where the size of a workgroup comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum SizeSource {
    /// The [`Launch`] gives it.
    Given,
    /// The metadata requires it.
    Required,
    /// It is the most that the metadata allows.
    Largest,
    /// Nothing gives one.
    Assumed,
}

/// The figures of one function that need no flow graph. What nothing states is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Summary {
    /// Its symbol. It is empty if there is none.
    pub name: String,
    /// Its name as C++ writes it, or else its symbol.
    pub demangled: String,
    /// Whether a dispatch starts it.
    pub is_kernel: bool,
    /// Its processor.
    pub mcpu: &'static str,
    /// The lanes of a wave.
    pub wave_size: u32,
    /// The work-items in a workgroup.
    pub workgroup_size: u32,
    /// Where that comes from.
    pub workgroup_size_from: SizeSource,
    /// How many instructions it has.
    pub instructions: usize,
    /// How many bytes those take.
    pub bytes: usize,
    /// The highest register of each file that its own instructions touch, plus 1.
    pub used: Registers,
    /// What its descriptor asks for.
    pub allocated: Option<Allocated>,
    /// Bytes for each workgroup, without those that a dispatch adds.
    pub lds: Option<u32>,
    /// Bytes for each work-item.
    pub scratch: Option<u32>,
    /// Whether its stack may grow past `scratch`.
    pub has_dynamic_stack: bool,
    /// As the metadata counts them.
    pub spills: Option<Spills>,
    /// Its instructions, by kind.
    pub mix: Mix,
    /// The waves for each SIMD.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub waves: u32,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) demand: Demand,
}

impl Summary {
    /// Decodes `function`, which is one of those of `image`.
    pub fn new(image: &Image, function: &Function, launch: Launch) -> Self {
        pace::finish(Self::new_paced(image, function, launch))
    }

    /// As [`new`](Self::new), [in slices](pace).
    pub async fn new_paced(image: &Image, function: &Function, launch: Launch) -> Self {
        Self::of(&Steps::new(image, function).await, function, launch)
    }

    pub(super) fn of(steps: &Steps, function: &Function, launch: Launch) -> Self {
        let processor = function.target.processor();
        let narrow = |number: u64| u32::try_from(number).unwrap_or(u32::MAX);
        let metadata = function.metadata.as_ref();
        let setting = |name| Some(descriptor::setting(processor, &function.descriptor?.1, name) as u32);
        let lds = setting("group_segment_fixed_size").or(metadata.and_then(|it| it.lds).map(narrow));

        let required = metadata.and_then(|it| it.required_workgroup_size);
        let sizes = [
            (launch.workgroup_size, SizeSource::Given),
            (required.map(|size| narrow(size.into_iter().fold(1, u64::saturating_mul))), SizeSource::Required),
            (metadata.and_then(|it| it.max_workgroup_size).map(narrow), SizeSource::Largest),
        ];
        let size = sizes.into_iter().find_map(|(size, source)| Some((size.filter(|&size| size > 0)?, source)));
        let (workgroup_size, workgroup_size_from) = size.unwrap_or((USUAL_WORKGROUP, SizeSource::Assumed));

        let touched = steps.touched();
        let [vgprs, agprs, sgprs] = FILES.map(|file| touched.highest(file).map_or(0, |it| it.number() + 1));
        let used = Registers { vgprs, agprs, sgprs };
        let (vgprs, sgprs) = needed(function, used, &touched);
        let in_wgp = function.target.setting(Setting::Cumode) != Some(true);
        let demand = Demand {
            target: function.target,
            vgprs,
            sgprs,
            lds: lds.unwrap_or(0).saturating_add(launch.dynamic_lds),
            workgroup_size,
            is_wgp: setting("workgroup_processor_mode").map_or(in_wgp, |mode| mode != 0),
        };
        let spills = metadata.and_then(|it| it.vgpr_spills.zip(it.sgpr_spills));
        Self {
            name: function.name.clone(),
            demangled: super::demangle(&function.name),
            is_kernel: function.is_kernel,
            mcpu: processor.name(),
            wave_size: wave_size(function.target),
            workgroup_size,
            workgroup_size_from,
            instructions: steps.all.len(),
            bytes: steps.all.iter().map(|step| step.instruction.bytes().len()).sum(),
            used,
            allocated: function.descriptor.map(|(_, bytes)| allocated(&demand, &bytes)),
            lds,
            scratch: setting("private_segment_fixed_size").or(metadata.and_then(|it| it.scratch).map(narrow)),
            has_dynamic_stack: setting("uses_dynamic_stack") == Some(1),
            spills: spills.map(|(vgprs, sgprs)| Spills { vgprs: narrow(vgprs), sgprs: narrow(sgprs) }),
            mix: Mix::of(&steps.all),
            waves: demand.waves(),
            demand,
        }
    }
}

/// The VGPRs and the SGPRs that count towards occupancy. A descriptor has them only in blocks, so the metadata or the
/// code gives the exact number where that lies in the descriptor's last block.
fn needed(function: &Function, used: Registers, touched: &RegisterSet) -> (u32, u32) {
    let processor = function.target.processor();
    let stated = |count: fn(&crate::formats::metadata::KernelMetadata) -> Option<u64>| {
        count(function.metadata.as_ref()?).map(|count| count.min(1 << 16) as u32)
    };
    let vgprs = match isa::HAS_GFX90A_INSTS.has(processor) && used.agprs > 0 {
        true => used.vgprs.next_multiple_of(4) + used.agprs,
        false => used.vgprs.max(used.agprs),
    };
    let has_flat_scratch = touched.contains(Register::FLAT_SCRATCH_LO);
    let xnack = function.target.allows(Setting::Xnack);
    let sgprs = used.sgprs + extra_sgprs(processor, touched.contains(Register::VCC_LO), has_flat_scratch, xnack) as u32;
    let settle = |stated: Option<u32>, own: u32, asked: Option<i64>, block: i64| match asked {
        Some(asked) => {
            let is_in_last_block = |count: &u32| (asked - block + 1..=asked).contains(&(*count).into());
            stated.into_iter().chain([own]).find(is_in_last_block).unwrap_or(asked as u32)
        }
        None => stated.unwrap_or(own),
    };
    let bytes = function.descriptor.as_ref().map(|descriptor| &descriptor.1[..]);
    let block = descriptor::vgpr_granule(processor, function.target.is_wave64());
    (
        settle(stated(|it| it.vgprs), vgprs, bytes.map(|bytes| descriptor::vgprs(processor, bytes)), block),
        settle(stated(|it| it.sgprs), sgprs, bytes.and_then(|bytes| descriptor::sgprs(processor, bytes)), 8),
    )
}

fn allocated(demand: &Demand, bytes: &[u8]) -> Allocated {
    let processor = demand.target.processor();
    let all = demand.vgprs_in_blocks();
    let (vgprs, agprs) = match descriptor::accum_offset(processor, bytes) {
        Some(offset) => (all.min(offset as u32), Some(all.saturating_sub(offset as u32))),
        // gfx908 has a second file, of which a wave gets as much.
        None => (all, isa::HAS_MAI_INSTS.has(processor).then_some(all)),
    };
    Allocated { vgprs, agprs, sgprs: descriptor::sgprs(processor, bytes).map(|sgprs| sgprs as u32) }
}
