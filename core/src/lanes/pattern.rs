//! The fixed patterns of DPP and `ds_swizzle_b32`, and those within groups of lanes.

use crate::isa::{HAS_GFX9_INSTS, Target};
use crate::operand::{dpp, swizzle};

/// The lane that a pattern names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Named {
    Lane(u32),
    /// One past the end of the row or the wave.
    Outside,
    Undefined,
}

/// A rule that gives each lane another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pattern {
    /// Each group of `size` lanes has the same list, whose entries are just wide enough for a lane of the group.
    List {
        size: u32,
        entries: u64,
        xor: u32,
    },
    /// `(lane & and | or) ^ xor`.
    Masks {
        and: u32,
        or: u32,
        xor: u32,
    },
    /// The lane so many higher, if that is in the same group of `size`.
    Shift {
        size: u32,
        by: i32,
    },
    /// The lane so many higher, but the bits of `fixed` stay.
    Rotate {
        fixed: u32,
        by: i32,
    },
    /// The last lane of the previous group of so many.
    Previous(u32),
    Fft(u32),
    Undefined,
}

impl Pattern {
    pub const fn xor(xor: u32) -> Self {
        Self::Masks { and: 63, or: 0, xor }
    }

    pub fn broadcast(size: u32, lane: u32) -> Self {
        Self::Masks { and: 64 - size, or: lane % size, xor: 0 }
    }

    pub fn rotate(size: u32, by: i32) -> Self {
        Self::Rotate { fixed: 64 - size, by }
    }

    /// CDNA 4 13.3.9 and RDNA 4 15.3.8.
    pub fn dpp(target: Target, control: u32) -> Self {
        if control < 0x100 {
            return Self::List { size: 4, entries: control.into(), xor: 0 };
        }
        let Some((name, argument)) = dpp::find(target, control) else { return Self::Undefined };
        let argument = argument.unwrap_or(0);
        let by = argument as i32;
        match name.value {
            dpp::ROW_SHL => Self::Shift { size: 16, by },
            dpp::ROW_SHR => Self::Shift { size: 16, by: -by },
            dpp::ROW_ROR => Self::rotate(16, -by),
            dpp::WAVE_SHL => Self::Shift { size: 64, by },
            dpp::WAVE_SHR => Self::Shift { size: 64, by: -by },
            dpp::WAVE_ROL => Self::rotate(64, by),
            dpp::WAVE_ROR => Self::rotate(64, -by),
            dpp::ROW_MIRROR => Self::xor(15),
            dpp::ROW_HALF_MIRROR => Self::xor(7),
            dpp::ROW_BCAST => Self::Previous(argument + 1),
            dpp::ROW_SHARE => Self::broadcast(16, argument),
            dpp::ROW_XMASK => Self::xor(argument),
            _ => Self::Undefined,
        }
    }

    /// RDNA 4 16.15. Each half of a wave64 stays by itself, as the examples there show for a rotation.
    pub fn swizzle(target: Target, offset: u32) -> Self {
        let has_more_modes = HAS_GFX9_INSTS.has(target);
        let [low, middle, high] = [0, 5, 10].map(|shift| offset >> shift & 31);
        match offset {
            swizzle::FFT.. if has_more_modes => Self::Fft(low),
            swizzle::ROTATE.. if has_more_modes => {
                Self::Rotate { fixed: low | 32, by: if high & 1 == 0 { middle as i32 } else { -(middle as i32) } }
            }
            swizzle::QUAD_PERM.. => Self::List { size: 4, entries: offset.into(), xor: 0 },
            _ => Self::Masks { and: low | 32, or: middle, xor: high },
        }
    }

    pub fn apply(self, lane: u32) -> Named {
        Named::Lane(match self {
            Self::List { size, entries, xor } => {
                let entry = (entries >> (lane % size * size.ilog2())) as u32 % size;
                (lane - lane % size + entry) ^ xor
            }
            Self::Masks { and, or, xor } => (lane & and | or) ^ xor,
            Self::Shift { size, by } if (lane % size).wrapping_add_signed(by) >= size => return Named::Outside,
            Self::Shift { by, .. } => lane.wrapping_add_signed(by),
            Self::Rotate { fixed, by } => lane & fixed | lane.wrapping_add_signed(by) & !fixed & 63,
            // The manuals give the first group no source, and do not say that `bound_ctrl` applies to it.
            Self::Previous(size) if lane < size => return Named::Undefined,
            Self::Previous(size) => lane - lane % size - 1,
            Self::Fft(mask) => lane.reverse_bits() >> 27 >> mask.count_ones() | lane & (mask | 32),
            Self::Undefined => return Named::Undefined,
        })
    }
}
