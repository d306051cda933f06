//! Which bytes and halves of its operands an instruction takes: SDWA, `op_sel`, packed math, mixed precision and
//! `v_perm_b32`.

use crate::codec::{Instruction, Operand, OperandValue, RegisterFile};
use crate::isa::{Kind, OpName, OpcodeTrait, Type, form_flag, property, slot_flag, tsflag};
use crate::operand::{Operands, glossary};

/// A run of an operand's bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// The operand. Its `neg` is that of this part, which `neg_lo` or `neg_hi` may give.
    pub operand: Operand,
    /// The lowest bit, counted in the whole register even if the operand names a half.
    pub lo: u32,
    /// How many bits.
    pub width: u32,
}

/// One result, and what it is computed from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Operation {
    /// In the order of the operands.
    pub sources: [Option<Part>; 3],
    /// `None` if it is not in a VGPR, as for a compare.
    pub result: Option<Part>,
}

/// What becomes of the bits of the destination that no result takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    /// They stay as they were.
    Kept,
    /// They are cleared.
    Zero,
    /// Those above the result copy its sign, and those below are cleared.
    Sign,
}

/// What a byte of `v_perm_b32`'s result is. Bytes 0 to 3 are those of `src1`, and 4 to 7 those of `src0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Byte {
    /// A copy of this byte.
    Copy(u32),
    /// Eight copies of the top bit of this byte.
    Sign(u32),
    /// This value.
    Constant(u8),
}

impl Byte {
    /// What a byte of the selector asks for (CDNA 5 15.14).
    pub fn selected_by(selector: u8) -> Self {
        match u32::from(selector) {
            byte @ 0..8 => Self::Copy(byte),
            word @ 8..12 => Self::Sign(2 * (word - 8) + 1),
            12 => Self::Constant(0),
            _ => Self::Constant(0xff),
        }
    }
}

/// The parts of its operands that a vector ALU instruction works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// The only operation, or for packed math the low one.
    pub first: Operation,
    /// The high operation of packed math. A dot product adds it to the first, so both have the same result.
    pub second: Option<Operation>,
    /// What becomes of the rest of the destination.
    pub rest: Rest,
}

struct Reader<'a> {
    operands: &'a Operands,
    sources: [Option<Operand>; 3],
    result: Option<Operand>,
}

impl Selection {
    /// `None` if the instruction has no way to choose parts.
    pub fn of(instruction: &Instruction) -> Option<Self> {
        let operands = instruction.unpack()?;
        let is_vector_alu = operands.form().properties().tsflags & tsflag::USES_CONSTANT_BUS != 0;
        if !is_vector_alu || operands.second.is_some() || operands.has(OpcodeTrait::HasNoParts) {
            return None;
        }
        let source = |name| {
            let index = operands.index_of(name)?;
            let slot = operands.slot(index);
            let is_data = slot.kind == Kind::Register && !slot.is_lane_mask() && !slot.has(slot_flag::RESULT);
            instruction.operands().nth(index).filter(|_| is_data)
        };
        let is_vgpr = |result: &Operand| result.writes.first().is_some_and(|first| first.file() == RegisterFile::Vgpr);
        let sources = [OpName::Src0, OpName::Src1, OpName::Src2].map(source);
        let reader = Reader { operands: &operands, sources, result: instruction.operands().next().filter(is_vgpr) };
        sources[0]?;
        if operands.index_of(OpName::Src0Sel).is_some() {
            reader.sdwa()
        } else if operands.has(OpcodeTrait::Mix) {
            Some(reader.mixed())
        } else if let Some(index) = operands.index_of(OpName::OpSelHi) {
            reader.packed().filter(|_| operands.slot(index).value_mask() != 0)
        } else {
            reader.narrow(instruction.properties().contains(property::KEEPS_RESULT))
        }
    }

    /// Its one or two operations.
    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        [&self.first].into_iter().chain(&self.second)
    }
}

impl Reader<'_> {
    fn bit(&self, name: OpName, index: usize) -> u32 {
        self.operands.get(name).unwrap_or(0) >> index & 1
    }

    fn whole(&self, operand: Operand) -> (u32, u32) {
        (0, 32 * self.operands.slot(operand.index.into()).dwords(self.operands.target))
    }

    /// `source` and `result` give the lowest bit and the width.
    fn operation(
        &self,
        source: &dyn Fn(usize, Operand) -> Option<(u32, u32)>,
        result: Option<(u32, u32)>,
    ) -> Operation {
        let part = |operand, (lo, width)| Part { operand, lo, width };
        Operation {
            sources: [0, 1, 2].map(|index| Some(part(self.sources[index]?, source(index, self.sources[index]?)?))),
            result: self.result.map(|operand| part(operand, result.unwrap_or_else(|| self.whole(operand)))),
        }
    }

    /// Vega 13.3.7.
    fn sdwa(&self) -> Option<Selection> {
        const SELECTED: [(u32, u32); 6] = [(0, 8), (8, 8), (16, 8), (24, 8), (0, 16), (16, 16)];
        const RESERVED: u32 = 7;
        let names = [OpName::Src0Sel, OpName::Src1Sel, OpName::DstSel];
        if names.iter().any(|&name| self.operands.get(name) == Some(RESERVED)) {
            return None;
        }
        let selected = |index: usize| SELECTED.get(self.operands.get(names[index])? as usize).copied();
        let source = |index, operand| selected(index).filter(|_| index < 2).or(Some(self.whole(operand)));
        let rest =
            *[Rest::Zero, Rest::Sign, Rest::Kept].get(self.operands.get(OpName::DstUnused).unwrap_or(0) as usize)?;
        Some(Selection { first: self.operation(&source, selected(2)), second: None, rest })
    }

    /// RDNA 3 7.5.
    fn mixed(&self) -> Selection {
        let source = |index, _| match self.bit(OpName::OpSelHi, index) {
            0 => Some((0, 32)),
            _ => Some((16 * self.bit(OpName::OpSel, index), 16)),
        };
        let halves = [OpcodeTrait::MixLow, OpcodeTrait::MixHigh];
        let result = halves.iter().position(|&half| self.operands.has(half)).map(|half| (16 * half as u32, 16));
        Selection { first: self.operation(&source, result), second: None, rest: Rest::Kept }
    }

    fn packed(&self) -> Option<Selection> {
        let is_packed = |operand: Operand| {
            use Type::*;
            let kind = self.operands.slot(operand.index.into()).constant;
            matches!(kind, V2i16 | V2f16 | V2f16Splat | V2f16NoInline | V2bf16 | V2i32 | V2f32)
        };
        let width = self.whole(self.sources[0].filter(|&first| is_packed(first))?).1 / 2;
        let moves = self.operands.has(OpcodeTrait::PackedMove);
        let [first, second] =
            [(0, OpName::OpSel, OpName::NegLo), (1, OpName::OpSelHi, OpName::NegHi)].map(|(half, select, neg)| {
                let source = |index, operand| match () {
                    _ if moves => (index == half).then(|| (width * self.bit(OpName::OpSel, index), width)),
                    _ if is_packed(operand) => Some((width * self.bit(select, index), width)),
                    _ => (half == 0).then_some((0, 32)),
                };
                let result = (!self.operands.has(OpcodeTrait::DotProduct)).then_some((width * half as u32, width));
                let mut operation = self.operation(&source, result);
                for (index, part) in operation.sources.iter_mut().enumerate() {
                    part.iter_mut().for_each(|part| part.operand.neg = self.bit(neg, index) == 1);
                }
                operation
            });
        Some(Selection { first, second: Some(second), rest: Rest::Kept })
    }

    /// VOP3's OPSEL field: a bit for each source, and then one for the result. The text may show fewer.
    fn op_sel(&self) -> Option<u32> {
        const LOWEST: u8 = 11;
        let mut slots = self.operands.iter().filter(|(slot, _)| matches!(slot.name, OpName::OpSel | OpName::ByteSel));
        slots.any(|(slot, _)| slot.value_mask() != 0).then(|| self.operands.bits.get(LOWEST, 4))
    }

    /// RDNA 3 7.2.2.4, and for the 8-bit and 4-bit conversions CDNA 4 12.11 and RDNA 4 16.12.
    fn narrow(&self, keeps_result: bool) -> Option<Selection> {
        let has = |wanted| self.operands.has(wanted);
        let op_sel = self.op_sel();
        let bits = op_sel.unwrap_or(0);
        let named_half = |operand: Operand| match operand.value {
            OperandValue::Half { is_high, .. } => Some((16 * u32::from(is_high), 16)),
            _ => None,
        };
        let source = |index: usize, operand: Operand| {
            let kind = glossary::constant_type(self.operands, operand.index.into());
            let is_half =
                matches!(kind, Type::I16 | Type::F16 | Type::Bf16) || index == 0 && has(OpcodeTrait::ReadsHalf);
            Some(match named_half(operand) {
                _ if index == 0 && has(OpcodeTrait::ReadsByte) => {
                    (8 * self.operands.get(OpName::ByteSel).unwrap_or(bits & 3), 8)
                }
                Some(half) => half,
                None if is_half => (16 * (bits >> index & 1), 16),
                None => self.whole(operand),
            })
        };
        let is_half = keeps_result || has(OpcodeTrait::WritesHalf) || has(OpcodeTrait::ClearsHighHalf);
        let result = match self.result.and_then(named_half) {
            _ if has(OpcodeTrait::WritesByte) => Some((8 * (bits >> 2), 8)),
            None if is_half => Some((16 * (bits >> 3), 16)),
            half => half,
        };
        let first = self.operation(&source, result);
        let parts = || first.sources.iter().chain([&first.result]).flatten();
        let chooses = op_sel.is_some() || parts().any(|part| named_half(part.operand).is_some());
        let is_swap = self.operands.form().has(form_flag::TIED_SECOND);
        let rest = if has(OpcodeTrait::ClearsHighHalf) && bits >> 3 == 0 { Rest::Zero } else { Rest::Kept };
        (chooses && !is_swap && parts().any(|part| part.width < 32)).then_some(Selection { first, second: None, rest })
    }
}
