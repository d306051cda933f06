//! How many waves fit on a SIMD, what limits that, and what would raise it.

use crate::isa::{Limits, Target};
use crate::lanes::wave_size;
use crate::spelling::all_of;
use crate::syntax::waves_by_sgprs;
use alloc::{format, string::String, vec::Vec};

/// What a kernel asks of a compute unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Demand {
    pub target: Target,
    /// With the AGPRs, where the two share a file, and otherwise the larger of the two.
    pub vgprs: u32,
    /// With VCC and the like.
    pub sgprs: u32,
    pub lds: u32,
    pub workgroup_size: u32,
    /// Whether a workgroup may spread over the two CUs of a WGP.
    pub is_wgp: bool,
}

/// What may limit [`Occupancy`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Resource {
    /// Vector registers, with the AGPRs.
    Vgprs,
    /// Scalar registers.
    Sgprs,
    /// LDS.
    Lds,
    /// Only so many workgroups of this size fit, for want of barriers or of whole sets of wave slots.
    Workgroup,
}

impl Resource {
    /// For people.
    pub fn name(self) -> &'static str {
        ["VGPRs", "SGPRs", "LDS", "the workgroup size"][self as usize]
    }

    /// What its amounts count.
    pub fn unit(self) -> &'static str {
        ["VGPRs", "SGPRs", "bytes of LDS", "work-items"][self as usize]
    }
}

/// How many waves of a kernel a SIMD can hold.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Occupancy {
    /// The least that any resource allows, which is the figure that LLVM prints.
    pub waves: u32,
    /// The most that the processor has room for.
    pub max_waves: u32,
    /// The resources that allow no more. There are none if `waves` is `max_waves`.
    pub limited_by: Vec<Resource>,
    /// How many whole workgroups fit on a CU or a WGP, with LDS counted in its blocks.
    pub workgroups: u32,
    /// What would raise it, and what else bears on it, in sentences.
    pub advice: Vec<String>,
    /// How it depends on each resource, with the others as they are.
    pub curves: Vec<Curve>,
}

/// Occupancy against one resource.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Curve {
    /// The resource.
    pub resource: Resource,
    /// How much of it the kernel has.
    pub amount: u32,
    /// The waves that it allows by itself.
    pub waves: u32,
    /// Rising amounts, each the most that gives the waves beside it.
    pub steps: Vec<(u32, u32)>,
}

/// The row of `limits.txt`, for a wave size and a mode.
struct Unit {
    name: &'static str,
    simds: u32,
    waves: u32,
    vgprs: u32,
    vgpr_block: u32,
    lds: u32,
    lds_block: u32,
    barriers: u32,
}

impl Demand {
    fn unit(&self) -> Unit {
        let processor = self.target.processor();
        let Limits { waves, vgprs, vgpr_block, lds, lds_block, barriers, .. } = processor.limits();
        let is_paired = processor.has_both_wave_sizes();
        let width = if is_paired && self.target.is_wave64() { 2 } else { 1 };
        let cus = if is_paired && self.is_wgp { 2 } else { 1 };
        Unit {
            name: if cus == 2 { "WGP" } else { "CU" },
            simds: if is_paired { 2 * cus } else { 4 },
            waves,
            vgprs: vgprs / width,
            vgpr_block: vgpr_block / width,
            lds: lds * cus,
            lds_block,
            barriers: barriers * cus,
        }
    }

    /// The VGPRs that a wave really takes.
    pub fn vgprs_in_blocks(&self) -> u32 {
        self.vgprs.max(1).next_multiple_of(self.unit().vgpr_block)
    }

    fn waves_in_group(&self) -> u32 {
        self.workgroup_size.max(1).div_ceil(wave_size(self.target))
    }

    /// How many workgroups have wave slots and barriers. A workgroup of one wave needs no barrier.
    fn groups_by_size(&self, unit: &Unit) -> u32 {
        let by_slots = unit.waves * unit.simds / self.waves_in_group();
        if self.waves_in_group() == 1 { by_slots } else { by_slots.min(unit.barriers) }
    }

    fn amount(&mut self, resource: Resource) -> &mut u32 {
        match resource {
            Resource::Vgprs => &mut self.vgprs,
            Resource::Sgprs => &mut self.sgprs,
            Resource::Lds => &mut self.lds,
            Resource::Workgroup => &mut self.workgroup_size,
        }
    }

    fn with(mut self, resource: Resource, amount: u32) -> Self {
        *self.amount(resource) = amount;
        self
    }

    /// `None` if SGPRs set no limit.
    fn by_sgprs(&self) -> Option<u32> {
        let generation = i64::from(self.target.processor().version()[0]) - 1;
        waves_by_sgprs(generation, self.sgprs.into()).map(|waves| waves as u32)
    }

    fn waves_by(&self, resource: Resource) -> u32 {
        let unit = self.unit();
        let of_groups = |groups: u32| groups.saturating_mul(self.waves_in_group()).div_ceil(unit.simds);
        let waves = match resource {
            Resource::Vgprs => unit.vgprs / self.vgprs_in_blocks(),
            Resource::Sgprs => self.by_sgprs().unwrap_or(unit.waves),
            Resource::Lds => of_groups(unit.lds / self.lds.max(1)),
            Resource::Workgroup => of_groups(self.groups_by_size(&unit)),
        };
        waves.clamp(1, unit.waves)
    }

    pub fn waves(&self) -> u32 {
        RESOURCES.into_iter().map(|resource| self.waves_by(resource)).min().unwrap_or(1)
    }

    /// The most of `resource`, up to `limit`, that allows `waves`. It is 0 if no amount does.
    fn most(&self, resource: Resource, waves: u32, limit: u32) -> u32 {
        let mut range = 0..limit + 1;
        while range.len() > 1 {
            let middle = range.start.midpoint(range.end);
            let allows = self.with(resource, middle).waves_by(resource) >= waves;
            *(if allows { &mut range.start } else { &mut range.end }) = middle;
        }
        range.start
    }

    fn curve(&self, resource: Resource, limit: u32) -> Curve {
        let mut steps = Vec::new();
        let mut next = 0;
        while next <= limit {
            let waves = self.with(resource, next).waves();
            let most = self.most(resource, waves, limit);
            steps.push((most, waves));
            next = most + 1;
        }
        Curve { resource, amount: *self.clone().amount(resource), waves: self.waves_by(resource), steps }
    }

    pub fn occupancy(&self) -> Occupancy {
        let unit = self.unit();
        let processor = self.target.processor();
        let waves = self.waves();
        let is_limit = |resource: &Resource| self.waves_by(*resource) == waves && waves < unit.waves;
        let limited_by: Vec<Resource> = RESOURCES.into_iter().filter(is_limit).collect();

        let by_registers = self.waves_by(Resource::Vgprs).min(self.waves_by(Resource::Sgprs));
        let lds = self.lds.max(1).div_ceil(unit.lds_block);
        let workgroups = self.groups_by_size(&unit).min(unit.lds / unit.lds_block / lds);
        let workgroups = workgroups.min(by_registers * unit.simds / self.waves_in_group());
        let resident = workgroups * self.waves_in_group();

        let mut advice = Vec::from_iter(self.advice(&limited_by, waves));
        if workgroups == 0 {
            advice.push(format!("Not even one workgroup of this size fits on a {}.", unit.name));
        } else if resident < waves * unit.simds {
            let groups = if workgroups == 1 { "workgroup fits" } else { "workgroups fit" };
            let Unit { name, simds, .. } = unit;
            advice
                .push(format!("Only {workgroups} whole {groups} on a {name}: {resident} waves on its {simds} SIMDs."));
        }

        let addressable = crate::code::descriptor::most_vgprs(processor);
        let mut curves = Vec::from([self.curve(Resource::Vgprs, addressable)]);
        curves.extend(self.by_sgprs().map(|_| self.curve(Resource::Sgprs, 112)));
        curves.push(self.curve(Resource::Lds, processor.limits().lds));
        Occupancy { waves, max_waves: unit.waves, limited_by, workgroups, advice, curves }
    }

    /// The least change to all of `limits` that gives more than `waves`.
    fn advice(&self, limits: &[Resource], waves: u32) -> Option<String> {
        let mut better = *self;
        let mut changes = Vec::new();
        // The workgroup size comes first, since what LDS allows depends on it.
        for &resource in limits.iter().rev() {
            let now = *better.amount(resource);
            let next = if resource == Resource::Workgroup {
                let sizes =
                    (64..=1024).step_by(64).filter(|&size| better.with(resource, size).waves_by(resource) > waves);
                sizes.min_by_key(|size| size.abs_diff(now))?
            } else {
                better.most(resource, waves + 1, now.min(1 << 30))
            };
            better = better.with(resource, next);
            match (resource, now.saturating_sub(next)) {
                (Resource::Workgroup, _) => changes.push(format!("workgroups of {next}")),
                (_, 0) => {}
                (_, 1) => changes.push(format!("1 {} less", resource.unit().replacen('s', "", 1))),
                (_, fewer) => changes.push(format!("{fewer} fewer {}", resource.unit())),
            }
        }
        changes.reverse();
        let verb = if changes.len() == 1 && changes[0].starts_with("1 ") { "gives" } else { "give" };
        let mut sentence = format!("{} {verb} {} waves.", all_of(&changes), better.waves());
        sentence.get_mut(..1)?.make_ascii_uppercase();
        (better.waves() > waves).then_some(sentence)
    }
}

const RESOURCES: [Resource; 4] = [Resource::Vgprs, Resource::Sgprs, Resource::Lds, Resource::Workgroup];
