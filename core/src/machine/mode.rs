//! What the hardware register MODE says about the instructions that run under it.

use crate::code::descriptor;
use crate::isa::{HAS_GFX9_INSTS, HAS_GFX10_INSTS, HAS_GFX12_INSTS, Processor};
use wavebits_alu::{Float, Round};

const ROUND: u32 = 0;
const DENORM: u32 = 4;
const DX10_CLAMP: u32 = 8;
const IEEE: u32 = 9;
const VGPR_MSB: u32 = 12;
const FP16_OVFL: u32 = 23;
const GPR_IDX_EN: u32 = 27;
const VSKIP: u32 = 28;

#[derive(Clone, Copy, Debug)]
pub(super) struct Mode {
    pub bits: u32,
    pub processor: Processor,
}

impl Mode {
    /// For code with no descriptor: denormals are kept, and IEEE and DX10_CLAMP are on where they exist.
    pub fn usual(processor: Processor) -> u32 {
        0xf << DENORM | if HAS_GFX12_INSTS.has(processor) { 0 } else { 1 << DX10_CLAMP | 1 << IEEE }
    }

    pub fn of_descriptor(processor: Processor, bytes: &[u8]) -> u32 {
        let settings = [
            ("float_round_mode_32", ROUND),
            ("float_round_mode_16_64", ROUND + 2),
            ("float_denorm_mode_32", DENORM),
            ("float_denorm_mode_16_64", DENORM + 2),
            ("dx10_clamp", DX10_CLAMP),
            ("ieee_mode", IEEE),
            ("fp16_overflow", FP16_OVFL),
        ];
        settings.iter().map(|&(name, lo)| (descriptor::setting(processor, bytes, name) as u32) << lo).sum()
    }

    fn bit(self, bit: u32) -> bool {
        self.bits >> bit & 1 == 1
    }

    /// The two bits of the field at `lo` that govern `format`. None govern bf16 and the smaller formats.
    fn pair(self, lo: u32, format: Float) -> Option<u32> {
        match format {
            Float::F32 => Some(self.bits >> lo & 3),
            Float::F16 | Float::F64 => Some(self.bits >> (lo + 2) & 3),
            _ => None,
        }
    }

    pub fn round(self, format: Float) -> Round {
        [Round::Nearest, Round::Up, Round::Down, Round::Zero][self.pair(ROUND, format).unwrap_or(0) as usize]
    }

    pub fn flushes_sources(self, format: Float) -> bool {
        self.pair(DENORM, format).is_some_and(|bits| bits & 1 == 0)
    }

    pub fn flushes_results(self, format: Float) -> bool {
        self.pair(DENORM, format).is_some_and(|bits| bits & 2 == 0)
    }

    pub fn saturates(self, format: Float) -> bool {
        format.width() <= 16 && self.bit(FP16_OVFL) && HAS_GFX9_INSTS.has(self.processor)
    }

    pub fn is_ieee(self) -> bool {
        self.bit(IEEE) && !HAS_GFX12_INSTS.has(self.processor)
    }

    pub fn clamps_nan(self) -> bool {
        self.bit(DX10_CLAMP) || HAS_GFX12_INSTS.has(self.processor)
    }

    /// RDNA 3 and RDNA 4 7.2.3.1.
    pub fn allows_omod(self, format: Float) -> bool {
        HAS_GFX12_INSTS.has(self.processor) || self.flushes_results(format) && !self.is_ieee()
    }

    /// As `s_set_vgpr_msb` takes it, which has the destination last.
    pub fn vgpr_msb(self) -> u8 {
        ((self.bits >> VGPR_MSB) as u8).rotate_right(2)
    }

    pub fn indexes_vgprs(self) -> bool {
        self.bit(GPR_IDX_EN) && !HAS_GFX10_INSTS.has(self.processor)
    }

    pub fn skips_vectors(self) -> bool {
        self.bit(VSKIP) && !HAS_GFX10_INSTS.has(self.processor)
    }
}
