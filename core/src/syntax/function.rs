//! The functions of expressions, with which the compiler works out a kernel's resources.

use crate::isa::{self, Processor, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Max,
    Or,
    AlignTo,
    TotalNumVgprs,
    ExtraSgprs,
    Occupancy,
}

impl Function {
    /// The function of this name, and how many arguments it takes if that is fixed.
    pub fn named(name: &str) -> Option<(Self, Option<usize>)> {
        Some(match name {
            "max" => (Self::Max, None),
            "or" => (Self::Or, None),
            "alignto" => (Self::AlignTo, Some(2)),
            "totalnumvgprs" => (Self::TotalNumVgprs, Some(2)),
            "extrasgprs" => (Self::ExtraSgprs, Some(3)),
            "occupancy" => (Self::Occupancy, Some(7)),
            _ => return None,
        })
    }

    /// `None` for a division by zero.
    pub fn apply(self, arguments: &[i64], target: Option<Target>) -> Option<i64> {
        let processor = target.map(Target::processor);
        let has_unified_file = processor.is_some_and(|processor| isa::HAS_GFX90A_INSTS.has(processor));
        match (self, arguments) {
            (Self::Or, _) => Some(arguments.iter().fold(0, |all, value| all | value)),
            (Self::AlignTo, &[value, alignment]) => align_to(value, alignment),
            // Where AGPRs share the VGPR file, they follow the VGPRs.
            (Self::TotalNumVgprs, &[agprs, vgprs]) if agprs != 0 && has_unified_file => {
                Some(align_to(vgprs, 4)?.wrapping_add(agprs))
            }
            (Self::ExtraSgprs, &[vcc, flat_scratch, xnack]) => {
                Some(processor.map_or(0, |processor| extra_sgprs(processor, vcc != 0, flat_scratch != 0, xnack != 0)))
            }
            (Self::Occupancy, &[most, granule, file, generation, initial, sgprs, vgprs]) => {
                let by_sgprs = if sgprs == 0 { initial } else { waves_by_sgprs(generation, sgprs).unwrap_or(most) };
                let by_vgprs = match vgprs {
                    0 => initial,
                    _ if vgprs < granule => most,
                    _ => file.checked_div(align_to(vgprs, granule)?)?.max(1).min(most),
                };
                Some(initial.min(by_sgprs).min(by_vgprs))
            }
            _ => arguments.iter().copied().max(),
        }
    }
}

fn align_to(value: i64, alignment: i64) -> Option<i64> {
    let value = value as u64;
    let alignment = alignment as u64;
    (alignment != 0).then(|| value.div_ceil(alignment).wrapping_mul(alignment) as i64)
}

/// How many SGPRs at the top of a wave's allocation stand for VCC, XNACK_MASK and FLAT_SCRATCH.
pub(crate) fn extra_sgprs(processor: Processor, vcc: bool, flat_scratch: bool, xnack: bool) -> i64 {
    match processor.version()[0] {
        ..8 if flat_scratch => 4,
        8 | 9 if flat_scratch || isa::HAS_ARCHITECTED_FLAT_SCRATCH.has(processor) => 6,
        8 | 9 if xnack => 4,
        _ => 2 * i64::from(vcc),
    }
}

/// `generation` is LLVM's number, in which gfx8 is 7. From gfx10 on, SGPRs set no limit.
pub(crate) fn waves_by_sgprs(generation: i64, sgprs: i64) -> Option<i64> {
    let steps: &[i64] = match generation {
        9.. => return None,
        7.. => &[80, 88, 100],
        _ => &[48, 56, 64, 72, 80],
    };
    Some(10 - steps.iter().filter(|&&step| sgprs > step).count() as i64)
}
