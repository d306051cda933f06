//! Any pattern within reach, by `ds_bpermute_b32` and the code that computes its addresses.

use super::{Recipe, Search, recipe};
use crate::isa::OpcodeTrait;
use crate::lanes::pattern::Pattern;
use crate::lanes::permutation::reach;
use crate::lanes::wave_size;
use alloc::{format, string::String, vec, vec::Vec};

impl Search {
    pub(super) fn gather(&self) -> Option<Recipe> {
        self.name(OpcodeTrait::GathersLanes)?;
        let reach = reach(self.target);
        if self.wanted.pairs().any(|(lane, from)| lane / reach != from / reach) {
            return None;
        }
        let gather = format!("ds_bpermute_b32 v1, v2, {}", self.data);
        let Some(steps) = self.by_masks().or_else(|| self.by_rotation()) else {
            let remark = "Through the LDS hardware, so `v1` must be waited for. Load `v2` first, with 4 times the lane that each lane reads.";
            return recipe(remark, vec![gather]);
        };
        let mut code = vec![String::from("v_mbcnt_lo_u32_b32 v2, -1, 0")];
        code.extend(self.target.is_wave64().then(|| "v_mbcnt_hi_u32_b32 v2, -1, v2".into()));
        code.extend(steps);
        code.extend(["v_lshlrev_b32 v2, 2, v2".into(), gather]);
        recipe("Through the LDS hardware, so `v1` must be waited for. The addresses in `v2` can be used again.", code)
    }

    /// The code that turns the lane's own number in `v2` into that of its source.
    fn by_masks(&self) -> Option<Vec<String>> {
        let [and, or, xor] = self.wanted.masks()?;
        let steps = [("and", and, 63), ("or", or, 0), ("xor", xor, 0)].into_iter().filter(|step| step.1 != step.2);
        Some(steps.map(|(name, mask, _)| format!("v_{name}_b32 v2, {mask}, v2")).collect())
    }

    fn by_rotation(&self) -> Option<Vec<String>> {
        let wave = wave_size(self.target);
        let (lane, from) = self.wanted.pairs().next()?;
        let by = from.wrapping_sub(lane) % wave;
        let size = (1..=wave.ilog2())
            .rev()
            .map(|log| 1 << log)
            .find(|&size| self.wanted.fits(Pattern::rotate(size, by as i32)))?;
        // Unlike the additions, this has one name and no carry on every processor.
        let sum = |register| format!("v_mad_u32_u24 {register}, 1, {}, v2", by % size);
        Some(if size == wave {
            vec![sum("v2")]
        } else {
            vec![sum("v3"), format!("v_bfi_b32 v2, {}, v3, v2", size - 1)]
        })
    }
}
