//! Turns the settings of `.amdhsa_kernel` into a descriptor, and back.

use super::{ACCUM_BLOCKS, ENTRY, FROM_GFX8, FROM_GFX10, GFX125, HAS_AGPR_OFFSET, PRELOAD_LENGTH, SGPR_BLOCKS, SIZE};
use super::{USER_SGPRS, VGPR_BLOCKS, accum_offset, fields, find, is_wave64, sgprs, vgpr_granule, vgprs};

use crate::isa::{self, Processor, Setting, Target};
use crate::syntax::extra_sgprs;
use alloc::{format, string::String, vec::Vec};

/// What is wrong with some settings, after the name of the one to blame.
pub(crate) type Fault = (&'static str, String);

/// Settings by name, each at most once, and each of them one that the processor has.
pub(crate) struct Settings(pub Vec<(&'static str, i64)>);

impl Settings {
    pub fn get(&self, name: &str) -> Option<i64> {
        self.0.iter().find(|setting| setting.0 == name).map(|setting| setting.1)
    }

    fn required(&self, name: &'static str) -> Result<i64, Fault> {
        self.get(name).ok_or_else(|| (name, format!("a kernel descriptor needs `.amdhsa_{name}`")))
    }

    /// The descriptor, without the distance to its code. It refuses what `llvm-mc` does.
    pub fn encode(&self, target: Target) -> Result<[u8; SIZE], Fault> {
        let processor = target.processor();
        let defaults = [
            ("float_denorm_mode_16_64", 3),
            ("dx10_clamp", 1),
            ("ieee_mode", 1),
            ("workgroup_processor_mode", (target.setting(Setting::Cumode) != Some(true)).into()),
            ("tg_split", (target.setting(Setting::Tgsplit) == Some(true)).into()),
            ("memory_ordered", 1),
            ("forward_progress", 1),
            ("system_sgpr_workgroup_id_x", 1),
            ("wavefront_size32", (!target.is_wave64()).into()),
        ];
        let mut bytes = [0; SIZE];
        for &(name, value) in defaults.iter().chain(&self.0) {
            let Ok(field) = find(processor, name) else { continue };
            within(name, value, 0, (1 << field.bits.width) - 1)?;
            if !field.name.is_empty() {
                field.bits.write(&mut bytes, value);
            }
        }
        self.count_vgprs(processor, &mut bytes)?;
        let user_sgprs = self.count_user_sgprs(processor, &mut bytes)?;
        self.count_sgprs(target, user_sgprs, &mut bytes)?;
        Ok(bytes)
    }

    fn count_vgprs(&self, processor: Processor, bytes: &mut [u8]) -> Result<(), Fault> {
        let granule = vgpr_granule(processor, is_wave64(bytes));
        let vgprs = within("next_free_vgpr", self.required("next_free_vgpr")?, 0, granule << VGPR_BLOCKS.width)?;
        let blocks = (vgprs.max(1) - 1) / granule;
        VGPR_BLOCKS.write(bytes, blocks);
        if HAS_AGPR_OFFSET(processor) {
            let most = ((vgprs.max(1) + 3) & !3).min(256);
            let offset = within("accum_offset", self.required("accum_offset")?, 4, most)?;
            if offset % 4 != 0 {
                return Err(("accum_offset", format!("`.amdhsa_accum_offset` must be a multiple of 4, not {offset}")));
            }
            ACCUM_BLOCKS.write(bytes, offset / 4 - 1);
        }
        match self.get("shared_vgpr_count") {
            Some(1..) if self.get("wavefront_size32") == Some(1) => {
                Err(("shared_vgpr_count", "only a wave64 kernel can have shared VGPRs".into()))
            }
            shared => within("shared_vgpr_count", shared.unwrap_or(0), 0, (63 - blocks) / 2).map(drop),
        }
    }

    fn count_sgprs(&self, target: Target, user_sgprs: i64, bytes: &mut [u8]) -> Result<(), Fault> {
        let processor = target.processor();
        let sgprs = self.required("next_free_sgpr")?;
        let xnack = target.allows(Setting::Xnack);
        if self.get("reserve_xnack_mask").is_some_and(|reserves| reserves != i64::from(xnack)) {
            let message = format!("`.amdhsa_reserve_xnack_mask` must be {} for {}", u8::from(xnack), target.id());
            return Err(("reserve_xnack_mask", message));
        }
        if FROM_GFX10(processor) {
            return Ok(());
        }
        let reserves = |name| self.get(name) != Some(0);
        let extra = extra_sgprs(processor, reserves("reserve_vcc"), reserves("reserve_flat_scratch"), xnack);
        let fixed = isa::HAS_SGPR_INIT_BUG.has(processor).then_some(96);
        within("next_free_sgpr", sgprs, 0, most_sgprs(processor, extra))?;
        // Preloaded arguments take their SGPRs even if the code names none of them.
        let sgprs = if PRELOAD_LENGTH.read(bytes) > 0 { sgprs.max(user_sgprs) } else { sgprs };
        SGPR_BLOCKS.write(bytes, (fixed.unwrap_or(sgprs + extra).max(1) - 1) / 8);
        Ok(())
    }

    fn count_user_sgprs(&self, processor: Processor, bytes: &mut [u8]) -> Result<i64, Fault> {
        let [length, offset] = ["user_sgpr_kernarg_preload_length", "user_sgpr_kernarg_preload_offset"];
        let get = |name| self.get(name).unwrap_or(0);
        within(length, get(length), 0, if GFX125(processor) { 32 } else { 16 })?;
        if get(length) > 0 && (1..4 * (get(length) + get(offset))).contains(&get("kernarg_size")) {
            return Err((length, format!("the arguments to preload pass the {} bytes of all", get("kernarg_size"))));
        }
        let needed: i64 = USER_SGPRS.iter().map(|&(name, count)| count * get(name)).sum();
        let Ok(field) = find(processor, "user_sgpr_count") else { return Ok(needed) };
        let count = self.get(field.setting).unwrap_or(needed);
        field.bits.write(bytes, within(field.setting, count, needed, (1 << field.bits.width) - 1)?);
        Ok(count)
    }

    /// The settings that give `descriptor`, but for the distance to its code, if any do.
    pub fn of(target: Target, descriptor: &[u8; SIZE]) -> Option<Self> {
        let processor = target.processor();
        let plain = fields(processor).filter(|field| !field.setting.is_empty());
        let mut all: Vec<_> = plain.map(|field| (field.setting, field.bits.read(descriptor))).collect();
        let extra = extra_sgprs(processor, true, true, target.allows(Setting::Xnack));
        let most = most_sgprs(processor, extra);
        let sgprs = sgprs(processor, descriptor).map_or(most, |all| most.min(all - extra));
        all.extend([("next_free_vgpr", vgprs(processor, descriptor)), ("next_free_sgpr", sgprs)]);
        all.extend(accum_offset(processor, descriptor).map(|offset| ("accum_offset", offset)));
        let settings = Self(all);
        let mut bytes = settings.encode(target).ok()?;
        bytes[ENTRY..][..8].copy_from_slice(&descriptor[ENTRY..][..8]);
        (bytes == *descriptor).then_some(settings)
    }
}

/// How many SGPRs a kernel may name. On older processors, the `extra` ones come out of those.
fn most_sgprs(processor: Processor, extra: i64) -> i64 {
    let named = processor.row().sgprs.into();
    match () {
        () if isa::HAS_SGPR_INIT_BUG.has(processor) => 96 - extra,
        () if FROM_GFX8(processor) => named,
        () => named - extra,
    }
}

fn within(name: &'static str, value: i64, least: i64, most: i64) -> Result<i64, Fault> {
    if (least..=most).contains(&value) {
        return Ok(value);
    }
    Err((name, format!("`.amdhsa_{name}` must be from {least} to {most} here, not {value}")))
}
