//! From a pattern of lanes to the instructions that do it.

mod gather;
mod wanted;

pub use wanted::PatternError;

use super::pattern::Pattern;
use super::permutation::{Grouped, enabled};
use super::wave_size;
use crate::isa::{HAS_GFX10_INSTS, Kind, Opcode, OpcodeTrait, Target};
use crate::operand::{Text, dpp, swizzle};
use alloc::{format, string::String, vec, vec::Vec};
use wanted::Wanted;

/// One way to give `v1` the values of `v0` in a pattern, with all lanes active.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Recipe {
    /// The instructions, one a line.
    pub code: Vec<String>,
    /// What it costs or needs, in a sentence.
    pub remark: &'static str,
}

/// The ways to do a pattern such as `xor 4`, `up 1 in 16` or `1 0 3 2` on `target`: first by DPP, then in the vector
/// ALU, then through the LDS hardware. The code leaves out the waits that its surroundings call for.
///
/// ```
/// let recipes = wavebits_core::lanes::find(wavebits_core::Target::new("gfx1100", "")?, "xor 4").unwrap();
/// assert_eq!(recipes[0].code, ["v_mov_b32_dpp v1, v0 row_xmask:4 row_mask:0xf bank_mask:0xf"]);
/// # Ok::<(), wavebits_core::TargetError>(())
/// ```
pub fn find(target: Target, pattern: &str) -> Result<Vec<Recipe>, PatternError> {
    let search = Search { target, wanted: Wanted::parse(pattern, wave_size(target))?, data: "v0" };
    let mut recipes = search.recipes();
    // Only `v_permlane64_b32` crosses the middle of an RDNA 3 wave64.
    if let Some(exchange) = search.name(OpcodeTrait::ExchangesHalves).filter(|_| recipes.is_empty()) {
        let wanted = Wanted(search.wanted.0.iter().map(|from| from.map(|from| from ^ 32)).collect());
        recipes = Search { target, wanted, data: "v4" }.recipes();
        recipes.iter_mut().for_each(|recipe| recipe.code.insert(0, format!("{exchange} v4, v0")));
    }
    Ok(recipes)
}

struct Search {
    target: Target,
    wanted: Wanted,
    /// The register that holds the values.
    data: &'static str,
}

fn recipe(remark: &'static str, code: Vec<String>) -> Option<Recipe> {
    Some(Recipe { code, remark })
}

impl Search {
    fn recipes(&self) -> Vec<Recipe> {
        let ways = [
            Self::dpp,
            Self::dpp8,
            Self::halves,
            Self::grouped,
            Self::rows,
            Self::swap,
            Self::scalar,
            Self::swizzle,
            Self::gather,
        ];
        ways.iter().filter_map(|way| way(self)).collect()
    }

    /// The mnemonic that has a trait here.
    fn name(&self, wanted: OpcodeTrait) -> Option<&'static str> {
        Opcode::with_trait(wanted, self.target.processor()).map(Opcode::name)
    }

    fn dpp(&self) -> Option<Recipe> {
        let mut forms =
            Opcode::with_trait(OpcodeTrait::MovesVector, self.target.processor())?.encodings_on(self.target);
        forms.find(|encoding| encoding.form().iter().any(|slot| slot.kind == Kind::DppCtrl))?;
        let line = |control: u32, [rows, banks]: [u32; 2]| {
            let control = Text::capture(|out| dpp::print_control(out, self.target, control));
            format!("v_mov_b32_dpp v1, {} {control} row_mask:{rows:#x} bank_mask:{banks:#x}", self.data)
        };
        let misses = |control| {
            let pattern = Pattern::dpp(self.target, control);
            self.wanted.misses(&|lane| pattern.apply(lane))
        };
        let misses: Vec<u64> = (0..0x200).map(misses).collect();
        let avoiding = |lanes: u64| misses.iter().position(|missed| missed & lanes == 0).map(|control| control as u32);
        if let Some(control) = avoiding(u64::MAX) {
            return recipe(
                "DPP, which most vector instructions can take on their first source.",
                vec![line(control, [15, 15])],
            );
        }
        let splits = (1..8).flat_map(|mask| [[[15, mask], [15, 15 - mask]], [[mask, 15], [15 - mask, 15]]]);
        let mut pairs =
            splits.map(|split| split.map(|masks| Some(line(avoiding(enabled(masks[0], masks[1]))?, masks))));
        let code = pairs.find_map(|[first, second]| Some(vec![first?, second?]))?;
        recipe("DPP twice, each time for some of the lanes.", code)
    }

    fn dpp8(&self) -> Option<Recipe> {
        let entries = self.wanted.entries(8, 0).filter(|_| HAS_GFX10_INSTS.has(self.target))?;
        let lanes = Text::capture(|out| dpp::print_lanes(out, entries as u32));
        let line = format!("v_mov_b32_dpp v1, {} {lanes}", self.data);
        recipe("DPP8, which most vector instructions can take on their first source.", vec![line])
    }

    fn halves(&self) -> Option<Recipe> {
        let name = self.name(OpcodeTrait::ExchangesHalves).filter(|_| self.wanted.fits(Pattern::xor(32)))?;
        recipe("One vector instruction.", vec![format!("{name} v1, {}", self.data)])
    }

    fn grouped(&self) -> Option<Recipe> {
        let wave = wave_size(self.target);
        let kinds = [
            (OpcodeTrait::XorsInGroup, Grouped::Xor),
            (OpcodeTrait::BroadcastsInGroup, Grouped::Broadcast),
            (OpcodeTrait::ShiftsUpInGroup, Grouped::Up),
            (OpcodeTrait::ShiftsDownInGroup, Grouped::Down),
        ];
        kinds.into_iter().find_map(|(wanted, kind)| {
            let name = self.name(wanted)?;
            let mut choices = (1..=wave.ilog2()).rev().flat_map(|log| (0..1 << log).map(move |by| (by, 1 << log)));
            let (by, size) =
                choices.find(|&(by, size)| self.wanted.misses(&|lane| kind.apply(lane, by, size, wave)) == 0)?;
            recipe("One vector instruction.", vec![format!("{name} v1, {}, {by}, {size}", self.data)])
        })
    }

    fn rows(&self) -> Option<Recipe> {
        [(OpcodeTrait::PermutesRow, 0), (OpcodeTrait::PermutesOtherRow, 16)].into_iter().find_map(|(wanted, xor)| {
            let entries = self.wanted.entries(16, xor)?;
            let code = vec![
                format!("s_mov_b32 s0, {:#010x}", entries as u32),
                format!("s_mov_b32 s1, {:#010x}", entries >> 32),
                format!("{} v1, {}, s0, s1", self.name(wanted)?, self.data),
            ];
            recipe("One vector instruction, with a list of lanes in two scalars.", code)
        })
    }

    /// Swapping two copies leaves the even groups twice in one, and the odd groups twice in the other.
    fn swap(&self) -> Option<Recipe> {
        let swaps = [(OpcodeTrait::SwapsRows, 16, [0xffff_u32; 2]), (OpcodeTrait::SwapsHalves, 32, [u32::MAX, 0])];
        let (wanted, _, even) = swaps.into_iter().find(|swap| self.wanted.fits(Pattern::xor(swap.1)))?;
        // Where there is a `v_permlanex16_b32`, that is shorter.
        let name = self.name(wanted).filter(|_| !HAS_GFX10_INSTS.has(self.target))?;
        let code = vec![
            format!("v_mov_b32 v1, {}", self.data),
            format!("v_mov_b32 v2, {}", self.data),
            format!("s_mov_b32 vcc_lo, {:#x}", even[0]),
            format!("s_mov_b32 vcc_hi, {:#x}", even[1]),
            format!("{name} v1, v2"),
            "v_cndmask_b32 v1, v1, v2, vcc".into(),
        ];
        recipe("A swap between two copies. A sum or a maximum can take `v1` and `v2` as they are after it.", code)
    }

    fn scalar(&self) -> Option<Recipe> {
        let (_, from) = self.wanted.pairs().next().filter(|pair| self.wanted.fits(Pattern::broadcast(64, pair.1)))?;
        let code = vec![format!("v_readlane_b32 s0, {}, {from}", self.data), "v_mov_b32 v1, s0".into()];
        recipe("Through a scalar, which most instructions can read as it is.", code)
    }

    fn swizzle(&self) -> Option<Recipe> {
        let masks = self.wanted.masks().map(|[and, or, xor]| swizzle::masks(and & 31, or & 31, xor & 31));
        let quad = self.wanted.entries(4, 0).map(|entries| swizzle::QUAD_PERM | entries as u32);
        let rotations = (0..32).flat_map(|fixed| (0..32).map(move |by| swizzle::ROTATE | by << 5 | fixed));
        let mut offsets = masks.into_iter().chain(quad).chain(rotations).chain(swizzle::FFT..swizzle::FFT + 32);
        let offset = offsets.find(|&offset| self.wanted.fits(Pattern::swizzle(self.target, offset)))?;
        let offset = Text::capture(|out| swizzle::print(out, self.target, offset));
        let line = format!("ds_swizzle_b32 v1, {} {offset}", self.data);
        recipe("Through the LDS hardware, so `v1` must be waited for.", vec![line])
    }
}
