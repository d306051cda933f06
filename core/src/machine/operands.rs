//! Gives an instruction's operands the names that rows use, and finds their bits.

use super::Refusal;
use super::binding::{Binding, Home};
use super::memory::{LDS_APERTURE, SCRATCH_APERTURE};
use super::wave::{self, CLOCK};
use crate::codec::{Instruction, Operand, OperandValue, Register, RegisterRange, lane_mask, source_code};
use crate::isa::{self, HWREG_NAMES, Kind, OpName, OpcodeTrait, Setting, Slot, Type, property, slot_flag, tsflag};
use crate::lanes::{Part, Permutation, Rest, Selection, wave_size};
use crate::operand::{Operands, constant, glossary, hwreg, register};
use alloc::vec::Vec;
use wavebits_alu::Float;

const RESULTS: [&[&str]; 2] = [&["d"], &["e", "carry"]];
const SOURCES: [&str; 3] = ["a", "b", "c"];
const MEMORY_FLAGS: u64 = tsflag::MUBUF | tsflag::MTBUF | tsflag::SMRD | tsflag::FLAT | tsflag::DS;

/// An instruction, with its operands unpacked once.
pub(super) struct Unpacked {
    pub instruction: Instruction,
    pub operands: Operands,
    pub all: Vec<Operand>,
    pub permutation: Option<Permutation>,
}

impl Unpacked {
    pub fn new(instruction: Instruction) -> Option<Self> {
        let operands = instruction.unpack().filter(|operands| !operands.is_cut_off)?;
        let permutation = Permutation::of(&instruction);
        Some(Self { instruction, operands, all: instruction.operands().collect(), permutation })
    }

    pub fn slot(&self, operand: &Operand) -> &'static Slot {
        self.operands.slot(operand.index.into())
    }

    pub fn find(&self, name: OpName) -> Option<&Operand> {
        self.all.iter().find(|operand| self.slot(operand).name == name)
    }

    /// A modifier's value, or 0 if the form lacks it.
    pub fn number(&self, name: OpName) -> i64 {
        match self.find(name).map(|operand| operand.value) {
            Some(OperandValue::Immediate(value)) => value,
            Some(OperandValue::Literal(bits)) => bits as i64,
            _ => 0,
        }
    }

    pub fn is(&self, flags: u64) -> bool {
        self.instruction.tsflags() & flags != 0
    }

    pub fn is_scalar(&self) -> bool {
        self.is(tsflag::SALU | tsflag::SMRD)
    }

    pub fn is_for_memory(&self) -> bool {
        self.is(MEMORY_FLAGS) && self.permutation.is_none()
    }

    /// The named operands of half 0 or 1 of a pair. Any other instruction has only half 0.
    pub fn named(&self, half: usize) -> Vec<(&'static str, Operand)> {
        let is_here = |operand: &&Operand| {
            let is_second = self.operands.second.is_some() && operand.index >= self.operands.split;
            usize::from(is_second) == half && !self.slot(operand).has(slot_flag::MODIFIER)
        };
        let is_result = |operand: &&Operand| self.slot(operand).has(slot_flag::RESULT) || !operand.writes.is_empty();
        let here = self.all.iter().filter(is_here);
        let is_source = |operand: &&Operand| match self.slot(operand).name {
            _ if !self.is_for_memory() => !is_result(operand),
            OpName::Vdata | OpName::Sdata | OpName::Sdst => !operand.reads.is_empty(),
            name => name == OpName::Data0 || name == OpName::Data1,
        };
        let results = RESULTS.into_iter().zip(here.clone().filter(is_result));
        let results = results.flat_map(|(names, &operand)| names.iter().map(move |&name| (name, operand)));
        results.chain(SOURCES.into_iter().zip(here.filter(is_source).copied())).collect()
    }

    pub fn home(&self, operand: &Operand) -> Result<Home, Refusal> {
        Ok(match operand.value {
            OperandValue::Registers(_) | OperandValue::Half { .. } => Home::of(operand.value.registers()),
            OperandValue::Inline(_) => Home::Constant(self.inline(operand, self.constant_type(operand))),
            OperandValue::Literal(bits) => Home::Constant(match self.slot(operand).constant {
                _ if self.operands.literal_size == 8 => bits,
                Type::F64 => bits << 32,
                Type::I64 if self.operands.has(OpcodeTrait::SignExtendsLiteral) => bits as i32 as u64,
                _ => bits,
            }),
            OperandValue::Immediate(value) => Home::Constant(value as u64),
            OperandValue::Off => Home::Constant(0),
            OperandValue::Code(code) => self.supplied(code)?,
        })
    }

    fn constant_type(&self, operand: &Operand) -> Type {
        glossary::constant_type(&self.operands, operand.index.into())
    }

    /// RDNA 3 7.5.1, and CDNA 5 on inline constants, say which fill both halves.
    fn inline(&self, operand: &Operand, of: Type) -> u64 {
        let bits = constant::inline_bits(of, self.operands.values[usize::from(operand.index)] & register::CODE);
        let target = self.operands.target;
        let has_halves = self.operands.index_of(OpName::OpSelHi).is_some();
        let is_newer_dot = self.operands.has(OpcodeTrait::DotProduct) && isa::HAS_GFX11_INSTS.has(target);
        let is_repeated = match of {
            Type::V2f16Splat => isa::HAS_GFX11_INSTS.has(target),
            Type::V2bf16 => is_newer_dot,
            Type::V2f16 => is_newer_dot && !has_halves,
            Type::Bf16 => isa::HAS_GFX1250_INSTS.has(target),
            _ => false,
        };
        if is_repeated { (bits & 0xffff) * 0x1_0001 } else { bits }
    }

    fn supplied(&self, code: u16) -> Result<Home, Refusal> {
        let is_zero = |low| Home::IsZero { index: wave::index(low), width: wave_size(self.operands.target) };
        Ok(match code {
            source_code::SHARED_BASE => Home::Constant(LDS_APERTURE),
            source_code::SHARED_LIMIT => Home::Constant(LDS_APERTURE | 0xffff_ffff),
            source_code::PRIVATE_BASE | source_code::FLAT_SCRATCH_BASE_LO => Home::Constant(SCRATCH_APERTURE),
            source_code::PRIVATE_LIMIT => Home::Constant(SCRATCH_APERTURE | 0xffff_ffff),
            source_code::FLAT_SCRATCH_BASE_HI => Home::Constant(SCRATCH_APERTURE >> 32),
            source_code::VCCZ => is_zero(Register::VCC_LO),
            source_code::EXECZ => is_zero(Register::EXEC_LO),
            _ => return Err("has a source that only the hardware can supply".into()),
        })
    }

    /// An operand as a whole, or the half that it names.
    pub fn bind(&self, operand: &Operand) -> Result<Binding, Refusal> {
        if self.slot(operand).kind == Kind::Hwreg {
            return self.hardware_register(self.operands.values[usize::from(operand.index)]);
        }
        let target = self.operands.target;
        let keeps = match self.is_for_memory() {
            // With ECC, a load of 16 bits clears the others (CDNA 2 9.1.6).
            true => !isa::HAS_SRAMECC_SUPPORT.has(target) || target.setting(Setting::Sramecc) == Some(false),
            false => self.instruction.properties().contains(property::KEEPS_RESULT),
        };
        let Operand { neg, abs, sext, .. } = *operand;
        let whole =
            Binding { neg, abs, sext, rest: if keeps { Rest::Kept } else { Rest::Zero }, ..self.home(operand)?.into() };
        Ok(match operand.value {
            OperandValue::Half { is_high, .. } => {
                Binding { lo: 16 * u32::from(is_high), width: Some(16), rest: Rest::Kept, ..whole }
            }
            _ => whole,
        })
    }

    pub fn bind_part(&self, part: &Part, selection: &Selection) -> Result<Binding, Refusal> {
        let Part { operand, lo, width, .. } = *part;
        let mut binding = Binding { lo, width: Some(width), rest: selection.rest, ..self.bind(&operand)? };
        if self.operands.has(OpcodeTrait::Mix) && self.slot(&operand).name != OpName::Vdst {
            let half = match self.operands.has(OpcodeTrait::MixBf16) {
                true => (Float::BF16, Type::Bf16),
                false => (Float::F16, Type::F16),
            };
            let (format, of) = if width == 16 { half } else { (Float::F32, Type::F32) };
            binding.format = Some(format);
            if let OperandValue::Inline(_) = operand.value {
                binding.home = Home::Constant(self.inline(&operand, of));
            }
        }
        // CDNA 5 7.7.1: one scalar serves both halves of packed f32.
        let is_vector = matches!(binding.home, Home::Registers { is_vector: true, .. });
        if !is_vector && isa::HAS_GFX1250_INSTS.has(self.operands.target) {
            binding.lo %= 32;
        }
        Ok(binding)
    }

    /// Only MODE has an effect here, so what is written to another register is dropped.
    fn hardware_register(&self, value: u32) -> Result<Binding, Refusal> {
        let [id, lo, width] = hwreg::split(value);
        let known = [
            ("HW_REG_MODE", Home::of(Register::MODE.into())),
            ("HW_REG_SH_MEM_BASES", Home::Constant(LDS_APERTURE >> 48 << 16 | SCRATCH_APERTURE >> 48)),
            // No dispatch has clusters.
            ("HW_REG_IB_STS2", Home::Constant(0)),
            ("HW_REG_SHADER_CYCLES", Home::scalars(CLOCK, 1)),
            ("HW_REG_SHADER_CYCLES_LO", Home::scalars(CLOCK, 1)),
            ("HW_REG_SHADER_CYCLES_HI", Home::scalars(CLOCK + 1, 1)),
        ];
        let found = known.iter().position(|row| HWREG_NAMES.value(self.operands.target, row.0) == Some(id));
        let home = match found {
            Some(1..) | None if self.operands.has(OpcodeTrait::WritesHwreg) => Home::Constant(0),
            Some(at) => known[at].1,
            None => return Err("reads a hardware register that only the hardware has a value for".into()),
        };
        Ok(Binding { lo, width: Some(width), ..home.into() })
    }

    /// The registers that a row can name beside the operands.
    pub fn special(&self, name: &str) -> Option<(Home, u32)> {
        let target = self.operands.target;
        let exec = match self.instruction.properties().contains(property::EXEC_LO_ONLY) {
            true => Register::EXEC_LO.into(),
            false => lane_mask(target, Register::EXEC_LO),
        };
        let whole = |range: RegisterRange| (Home::of(range), 32 * range.len());
        let specials = [
            ("exec", whole(exec)),
            ("vcc", whole(lane_mask(target, Register::VCC_LO))),
            ("m0", whole(Register::M0.into())),
            ("mode", whole(Register::MODE.into())),
            ("scc", (Home::of(Register::SCC.into()), 1)),
            ("pc", (Home::scalars(wave::PC, 2), 64)),
            ("clock", (Home::scalars(CLOCK, 2), 64)),
        ];
        specials.iter().find(|row| row.0 == name).map(|row| row.1)
    }
}
