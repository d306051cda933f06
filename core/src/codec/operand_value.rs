//! An instruction's operands as typed values, each with the registers that it reads and writes.

use super::{Instruction, Register, RegisterFile, RegisterRange};
use crate::isa::{self, Kind, OpName, OpcodeTrait, PropertySet, Target, form_flag, property, slot_flag, takes};
use crate::operand::register::{self, ABS, ACC, CODE, EXEC, HIGH_HALF, NEG, PRESENT, SEXT, VCC, VECTOR};
use crate::operand::{Operands, constant, export, image, number, source};

/// An operand or a modifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Operand {
    /// The number that its text has in a [`Role`](crate::Role). The addresses of an image instruction share one.
    pub index: u8,
    /// Its name, such as `vdst` or `offset`.
    pub name: &'static str,
    /// What it holds.
    pub value: OperandValue,
    /// Whether a source is negated.
    pub neg: bool,
    /// Whether a source loses its sign, before any `neg`.
    pub abs: bool,
    /// Whether the selected part of a source is sign-extended.
    pub sext: bool,
    /// The registers that are read through it. They include a result that may keep old bits in an active lane.
    pub reads: RegisterRange,
    /// The registers that are written through it.
    pub writes: RegisterRange,
}

/// What an [`Operand`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OperandValue {
    /// Whole registers.
    Registers(RegisterRange),
    /// Half of a VGPR, as true16 code names it.
    Half {
        /// The VGPR.
        register: Register,
        /// `.h`, and not `.l`.
        is_high: bool,
    },
    /// An inline constant, as the bits that it gives this operand.
    Inline(u64),
    /// The 32 or 64 bits that follow the instruction.
    Literal(u64),
    /// A number in a field. Immediates with named parts, such as `hwreg(…)`, are packed, and a flag is 0 or 1.
    Immediate(i64),
    /// A source that the hardware supplies, such as `src_shared_base`, or a reserved one, by its operand code.
    Code(u16),
    /// `off` or `null`.
    Off,
}

impl OperandValue {
    /// The registers that it names, if any.
    pub fn registers(self) -> RegisterRange {
        match self {
            Self::Registers(range) => range,
            Self::Half { register, .. } => register.into(),
            _ => RegisterRange::default(),
        }
    }
}

/// The operand codes of sources that the hardware supplies.
pub(crate) mod source_code {
    pub const FLAT_SCRATCH_BASE_LO: u16 = 230;
    pub const FLAT_SCRATCH_BASE_HI: u16 = 231;
    pub const SHARED_BASE: u16 = 235;
    pub const SHARED_LIMIT: u16 = 236;
    pub const PRIVATE_BASE: u16 = 237;
    pub const PRIVATE_LIMIT: u16 = 238;
    pub const VCCZ: u16 = 251;
    pub const EXECZ: u16 = 252;
    pub const SCC: u16 = 253;
    pub const LDS_DIRECT: u16 = 254;
}

impl Instruction {
    /// Its operands and modifiers in the order of its text, with those that the text leaves at their defaults. There
    /// are none if the opcode is unknown or the bytes are cut off.
    ///
    /// ```
    /// use wavebits_core::{Instruction, OperandValue, Target};
    ///
    /// let add = Instruction::decode(Target::new("gfx900", "")?, &[0xf2, 0x04, 0x00, 0x02]);
    /// assert_eq!(add.to_string(), "v_add_f32_e32 v0, 1.0, v2");
    /// let operands: Vec<_> = add.operands().collect();
    /// assert_eq!(operands[0].writes.to_string(), "v0");
    /// assert_eq!(operands[1].value, OperandValue::Inline(1f32.to_bits().into()));
    /// # Ok::<(), wavebits_core::TargetError>(())
    /// ```
    pub fn operands(&self) -> impl Iterator<Item = Operand> + use<> {
        let reader = self.reader();
        let mut index = 0;
        let mut part = 0;
        core::iter::from_fn(move || {
            let reader = reader.as_ref().filter(|reader| index < reader.operands.len())?;
            let operand = reader.operand(index, part);
            part += 1;
            if part == reader.parts(index) {
                index += 1;
                part = 0;
            }
            Some(operand)
        })
    }

    #[inline(always)]
    pub(super) fn reader(&self) -> Option<Reader> {
        let first = self.halves[0].filter(|_| self.size >= self.needs)?;
        let operands = Operands::new(self.target, first);
        let mut reader = Reader { operands, properties: self.properties(), vgpr_msb: self.vgpr_msb };
        reader.operands.read(self);
        Some(reader)
    }
}

pub(super) struct Reader {
    pub operands: Operands,
    pub properties: PropertySet,
    vgpr_msb: u8,
}

impl Reader {
    /// The address of an image instruction can be a list.
    pub fn parts(&self, index: usize) -> usize {
        match self.operands.slot(index).kind {
            Kind::ImageAddress => image::shape(self.operands.values[index]).len(),
            _ => 1,
        }
    }

    pub fn operand(&self, index: usize, part: usize) -> Operand {
        let slot = self.operands.slot(index);
        let value = self.value(index, part);
        let named = match value {
            OperandValue::Code(source_code::VCCZ) => lane_mask(self.operands.target, Register::VCC_LO),
            OperandValue::Code(source_code::EXECZ) => lane_mask(self.operands.target, Register::EXEC_LO),
            OperandValue::Code(source_code::LDS_DIRECT) => Register::M0.into(),
            _ => value.registers(),
        };
        let (reads, writes) = self.access(index, part, named);
        let has = |modifier: u32| slot.kind == Kind::Register && self.operands.values[index] & modifier != 0;
        Operand {
            index: index as u8,
            name: slot.word(),
            value,
            neg: has(NEG),
            abs: has(ABS),
            sext: has(SEXT),
            reads,
            writes,
        }
    }

    fn value(&self, index: usize, part: usize) -> OperandValue {
        let operands = &self.operands;
        let slot = operands.slot(index);
        let value = operands.values[index];
        let code = value & CODE;
        let vectors = |value: u32, dwords: u32| OperandValue::Registers(self.vectors(index, value, dwords));
        match slot.kind {
            Kind::Register if code & VECTOR != 0 => match self.vectors(index, value, 1).first() {
                Some(register) if slot.takes(takes::HALF) => {
                    OperandValue::Half { register, is_high: value & HIGH_HALF != 0 }
                }
                _ => vectors(value, slot.dwords(operands.target)),
            },
            Kind::Register if source::is_constant(operands, code) => match code {
                constant::LITERAL | constant::LITERAL64 => OperandValue::Literal(operands.literal),
                _ => OperandValue::Inline(constant::inline_bits(slot.constant, code)),
            },
            Kind::Register => scalars(operands.target, code, slot.dwords(operands.target)),
            Kind::Vcc => OperandValue::Registers(lane_mask(operands.target, Register::VCC_LO)),
            Kind::ExportSource if value & PRESENT == 0 => OperandValue::Off,
            Kind::ExportSource => vectors(operands.values[export::register_operand(operands, index)], 1),
            Kind::ImageData => vectors(value, image::data_dwords(value)),
            Kind::ImageAddress => {
                let first = slot.runs().get(part).map_or(0, |field| operands.bits.get(field.lo, field.width));
                vectors(first, image::shape(value)[part].into())
            }
            Kind::Constant => OperandValue::Literal(operands.literal),
            Kind::Token if slot.has(slot_flag::MODIFIER) => OperandValue::Immediate(1),
            Kind::Token if slot.name == OpName::M0 => OperandValue::Registers(Register::M0.into()),
            Kind::Token => OperandValue::Off,
            Kind::Branch => OperandValue::Immediate((value as i16).into()),
            Kind::Integer | Kind::Number => OperandValue::Immediate(number::typed(slot, value)),
            _ => OperandValue::Immediate(value.into()),
        }
    }

    /// The form that operand `index` belongs to, and its place there. Each half of a pair has a form of its own.
    fn place(&self, index: usize) -> (&'static isa::Form, usize) {
        match self.operands.second.zip(index.checked_sub(self.operands.split.into())) {
            Some((second, place)) => (second.form(), place),
            None => (self.operands.form(), index),
        }
    }

    fn vectors(&self, index: usize, value: u32, dwords: u32) -> RegisterRange {
        let (form, place) = self.place(index);
        let bank = form.vgpr_msb_field(place).map_or(0, |field| u32::from(self.vgpr_msb) >> (2 * field) & 3);
        let file = if value & ACC != 0 { RegisterFile::Agpr } else { RegisterFile::Vgpr };
        let size = if isa::HAS_1024_ADDRESSABLE_VGPRS.has(self.operands.target) { 1024 } else { 256 };
        run(file, bank << 8 | value & 0xff, dwords, size)
    }

    /// What the instruction reads and writes through an operand that names the registers `named`.
    fn access(&self, index: usize, part: usize, named: RegisterRange) -> (RegisterRange, RegisterRange) {
        let none = RegisterRange::default();
        let slot = self.operands.slot(index);
        let (form, place) = self.place(index);
        let is_first_and = |property| index == 0 && self.properties.contains(property);
        let is_tied = [form_flag::TIED_FIRST, form_flag::TIED_SECOND].get(place).is_some_and(|&flag| form.has(flag));
        let is_result = match slot.kind {
            // A compare's result and a carry-out come before the sources, and a carry-in after them.
            Kind::Vcc => (0..index).all(|earlier| self.operands.slot(earlier).has(slot_flag::RESULT)),
            // The origin and the direction of a ray are updated in place.
            Kind::ImageAddress => is_tied && matches!(part, 2 | 3),
            // One form stands for an image atomic that returns a value and one that does not.
            Kind::ImageData if self.operands.has(OpcodeTrait::Atomic) => {
                self.operands.find_kind(Kind::CachePolicy).is_some_and(|at| self.operands.values[at] & 1 == 1)
            }
            _ => slot.has(slot_flag::RESULT) || is_first_and(property::WRITES_FIRST),
        };
        if !is_result {
            return (named, none);
        }
        let keeps_bits = is_tied || is_first_and(property::KEEPS_RESULT) || index == 0 && self.may_skip_bits(named);
        let has_status = is_on(&self.operands, OpName::Tfe);
        if has_status || is_on(&self.operands, OpName::Lwe) {
            // A dword of status follows the data, and is written only after a fault. The text counts it only for `tfe`.
            let all = named.part(0, named.len() + u32::from(!has_status));
            return (if keeps_bits { all } else { all.part(all.len().saturating_sub(1), 1) }, all);
        }
        let written = if is_first_and(property::RETURNS_HALF) { named.part(0, named.len().div_ceil(2)) } else { named };
        (if keeps_bits { named } else { none }, written)
    }

    /// Whether SDWA or DPP may leave bits of the vector result `named` as they were in an active lane.
    fn may_skip_bits(&self, named: RegisterRange) -> bool {
        const DWORD: u32 = 6;
        const UNUSED_PRESERVE: u32 = 2;
        let differs = |name, value| self.operands.get(name).is_some_and(|own| own != value);
        let preserves = differs(OpName::DstSel, DWORD) && self.operands.get(OpName::DstUnused) == Some(UNUSED_PRESERVE);
        let skips_lanes =
            differs(OpName::RowMask, 15) || differs(OpName::BankMask, 15) || differs(OpName::BoundCtrl, 1);
        (preserves || skips_lanes) && named.first().is_some_and(|first| first.file() == RegisterFile::Vgpr)
    }
}

/// Whether a modifier is set, or is part of the form.
pub(super) fn is_on(operands: &Operands, name: OpName) -> bool {
    operands.index_of(name).is_some_and(|at| operands.slot(at).kind == Kind::Token || operands.values[at] == 1)
}

/// VCC or EXEC, as wide as the wave.
pub(crate) fn lane_mask(target: Target, low: Register) -> RegisterRange {
    RegisterRange::new(low, 1 + u32::from(target.is_wave64()))
}

/// Illegal bits can name registers past the `size` of their file, and those are left out.
fn run(file: RegisterFile, first: u32, dwords: u32, size: u32) -> RegisterRange {
    let count = dwords.min(size.saturating_sub(first));
    Register::new(file, first).map(|first| RegisterRange::new(first, count)).unwrap_or_default()
}

/// What an operand code below 256 stands for, if it is no constant.
fn scalars(target: Target, code: u32, dwords: u32) -> OperandValue {
    let row = target.processor().row();
    let align = |number: u32| number & !(register::scalar_alignment(dwords) - 1);
    let pair = |low: Register| RegisterRange::new(low, 2).part(code & 1, dwords);
    OperandValue::Registers(match register::class_of(target, code) {
        Some(takes::SGPR) if code < row.sgprs.into() => run(RegisterFile::Sgpr, align(code), dwords, row.sgprs.into()),
        Some(takes::SGPR) => run(RegisterFile::Ttmp, align(code - u32::from(row.ttmp0)), dwords, row.ttmps.into()),
        Some(takes::NULL) => return OperandValue::Off,
        Some(takes::M0) => Register::M0.into(),
        Some(takes::SCC) if code == source_code::SCC.into() => Register::SCC.into(),
        Some(takes::VCC | takes::EXEC | takes::EXEC_HI) => pair(match code & !1 {
            VCC => Register::VCC_LO,
            EXEC => Register::EXEC_LO,
            108 => Register::TBA_LO,
            110 => Register::TMA_LO,
            // `flat_scratch` follows the last SGPR, and `xnack_mask` follows that.
            low if low == row.sgprs.into() => Register::FLAT_SCRATCH_LO,
            _ => Register::XNACK_MASK_LO,
        }),
        _ => return OperandValue::Code(code as u16),
    })
}
