//! A constant as its operand reads it, why it is or is not inline, and what became of the number that was typed.
//!
//! The readings are those of Vega 6.2.1, RDNA 3 4.1 and 7.5, CDNA 5 4.1 and CLRX GcnOperands.

use super::field::Field;
use super::float_parts::split;
use super::mix;
use crate::codec::Origin;
use crate::isa::{self, Kind, OpName, OpcodeTrait, Processor, Type, slot_flag, takes};
use crate::operand::constant::{self, FIRST_FLOAT, LITERAL64};
use crate::operand::float::{BF16, F16, F32, F64};
use crate::operand::glossary::constant_type;
use crate::operand::register::{ABS, CODE, NEG};
use crate::operand::source::is_constant;
use crate::operand::{Meaning, Operands, Text, Typed};
use alloc::{format, string::String, string::ToString, vec::Vec};

/// A constant that follows the instruction, or an inline one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Literal {
    /// The word, or the two words. For an inline constant, the bits that the operand gets.
    #[cfg_attr(feature = "serde", serde(serialize_with = "super::json::hex32"))]
    pub bits: u64,
    /// 4 or 8 bytes, or 0 for an inline constant.
    pub size: usize,
    /// The first operand that reads it.
    pub operand: u8,
    /// How the operand reads it, such as `f32` or `high half of an f64`.
    pub read_as: &'static str,
    /// The value that the operand reads, such as `1.5`.
    pub value: String,
    /// `bits` as a signed number.
    pub signed: String,
    /// `bits` as an unsigned number.
    pub unsigned: String,
    /// The sign, exponent and mantissa of each float in it. Bits count from bit 0 of `bits`.
    pub parts: Vec<Field>,
    /// Why it is not inline, or which inline constant it is.
    pub reason: String,
    /// How the value differs from the number that was typed. It is empty if they are equal.
    pub rounding: String,
    /// `value` without its second reading in parentheses.
    #[cfg_attr(feature = "serde", serde(skip))]
    short_value: String,
    /// Whether the operand reads only the low 16 bits.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) is_narrow: bool,
}

/// The operands that read the literal.
pub(super) fn readers(operands: &Operands) -> Vec<u8> {
    let all = (0..).zip(operands.iter());
    all.filter(|&(_, (slot, value))| constant::reads_literal(operands, slot, value)).map(|(index, _)| index).collect()
}

/// The literal, unless the bytes end before it does.
pub(super) fn trailing(operands: &Operands, origin: Option<&Origin>) -> Option<Literal> {
    let readers = readers(operands);
    let index = *readers.first().filter(|_| operands.literal_size != 0 && !operands.is_cut_off)?;
    let mut literal = Literal::new(operands, index, operands.literal, operands.literal_size.into(), origin);
    literal.reason = why_not_inline(operands, &readers, &literal, typed(origin, index));
    if readers.len() > 1 {
        literal.reason += " The operands that read it share it, and pay for it once.";
    }
    Some(literal)
}

pub(super) fn inline(operands: &Operands, origin: Option<&Origin>) -> Vec<Literal> {
    let mut constants = Vec::new();
    for (index, (slot, value)) in operands.iter().enumerate() {
        let code = value & CODE;
        if slot.kind == Kind::Register
            && code < LITERAL64
            && is_constant(operands, code)
            && slot.takes(takes::INLINE | takes::FLOAT)
        {
            let kind = inline_type(operands, index);
            let text = inline_text(operands, index, code);
            let mut bits = constant::inline_bits(kind, code);
            if kind == Type::V2f16Splat && isa::HAS_GFX11_INSTS.has(operands.target) {
                bits = (bits & 0xffff) * 0x1_0001;
            }
            let mut literal = Literal::new(operands, index as u8, bits, 0, origin);
            literal.reason = format!("`{text}` is the inline constant with code {code}, so it takes no room.");
            literal.reason += doubt(operands, index, code >= FIRST_FLOAT);
            if is_partly_selected(operands, slot.name) {
                literal.reason += " SDWA then selects a part of these bits.";
            }
            constants.extend((!text.is_empty()).then_some(literal));
        }
    }
    constants
}

/// What to add where AMD's manuals do not give an inline constant the bits that LLVM does.
fn doubt(operands: &Operands, index: usize, is_float: bool) -> &'static str {
    const UNCONFIRMED: &str = " Its bits are LLVM 22's reading, which AMD's manuals do not confirm here.";
    match inline_type(operands, index) {
        Type::Bf16 | Type::V2bf16 if is_float && isa::HAS_GFX1250_INSTS.has(operands.target) => {
            " This is LLVM 22's reading. By AMD's manual it is an f32, whose high half `op_sel` must take."
        }
        Type::I16 | Type::V2i16 | Type::Bf16 | Type::V2bf16 if is_float => UNCONFIRMED,
        Type::V2f16 | Type::V2bf16 if operands.has(OpcodeTrait::DotProduct) => UNCONFIRMED,
        _ if reads_high_half(operands, index) => " That is its low half, and `op_sel` takes the high one.",
        _ => "",
    }
}

/// Whether SDWA takes less than the dword of `source`.
fn is_partly_selected(operands: &Operands, source: OpName) -> bool {
    const DWORD: u32 = 6;
    let selector = if source == OpName::Src0 { OpName::Src0Sel } else { OpName::Src1Sel };
    operands.get(selector).is_some_and(|part| part != DWORD)
}

fn inline_text(operands: &Operands, index: usize, code: u32) -> String {
    Text::capture(|out| _ = constant::print(out, operands, operands.slot(index), code))
}

fn typed(origin: Option<&Origin>, index: u8) -> Option<Typed> {
    origin?.operands.iter().find(|typed| typed.operand == index)?.value
}

/// A mixed-precision source is as wide as `op_sel_hi` makes it.
fn type_of(operands: &Operands, index: usize) -> Type {
    if mix::reads_f32(operands, index) { Type::F32 } else { constant_type(operands, index) }
}

/// The type that an inline constant arrives in. An integer source may get a float as an f16 (RDNA 1 12.7).
fn inline_type(operands: &Operands, index: usize) -> Type {
    match (operands.slot(index).constant, type_of(operands, index)) {
        (Type::F16, Type::I16) => Type::F16,
        (_, kind) => kind,
    }
}

/// Whether `op_sel` gives a 16-bit source the high half of its dword.
fn reads_high_half(operands: &Operands, index: usize) -> bool {
    let position = [OpName::Src0, OpName::Src1, OpName::Src2].iter().position(|&it| it == operands.slot(index).name);
    matches!(type_of(operands, index), Type::I16 | Type::F16 | Type::Bf16)
        && position.zip(operands.get(OpName::OpSel)).is_some_and(|(position, array)| array >> position & 1 == 1)
}

fn why_not_inline(operands: &Operands, readers: &[u8], literal: &Literal, typed: Option<Typed>) -> String {
    let index = usize::from(literal.operand);
    let target = operands.target;
    let slot = operands.slot(index);
    let kind = type_of(operands, index);
    let bits = match kind {
        Type::F64 if literal.size == 4 => literal.bits << 32,
        Type::I64 if literal.size == 4 && operands.has(OpcodeTrait::SignExtendsLiteral) => literal.bits as i32 as u64,
        Type::I16 => literal.bits as i16 as u64,
        Type::F16 | Type::Bf16 => literal.bits & 0xffff,
        _ => literal.bits,
    };
    let code = constant::inline_code(target, kind, bits).filter(|_| slot.takes(takes::INLINE));
    let newest = Processor::all().last().map_or(target, Into::into);
    match code {
        _ if slot.has(slot_flag::OFFSET) => "The offset is too large for its field, so it follows the instruction.",
        _ if readers.iter().any(|&index| operands.slot(index.into()).kind == Kind::Constant) => {
            "The constant is part of this instruction, and takes its room even if its value could be inline."
        }
        _ if typed == Some(Typed::Deferred) => "Its value was not known when the line was read, so it takes a literal.",
        _ if reads_high_half(operands, index) => "`op_sel` takes its high half.",
        Some(code) => {
            let text = inline_text(operands, index, code);
            return format!("It could be the inline constant `{text}`, which would save {} bytes.", literal.size);
        }
        _ if slot.constant == Type::V2f16NoInline || !slot.takes(takes::INLINE) => {
            "This operand takes no inline constant."
        }
        _ if constant::inline_code(newest, kind, bits) == Some(248) => "1/(2π) is inline only from gfx8 on.",
        _ => "It is no inline constant: those are -16 to 64, ±0.5, ±1.0, ±2.0, ±4.0 and, from gfx8, 1/(2π).",
    }
    .into()
}

impl Literal {
    fn new(operands: &Operands, operand: u8, bits: u64, size: usize, origin: Option<&Origin>) -> Self {
        let kind = type_of(operands, operand.into());
        let typed = typed(origin, operand);
        let is_wide = size == 8 || size == 0 && matches!(kind, Type::I64 | Type::F64);
        let signed = if is_wide { bits as i64 } else { (bits as i32).into() };
        let is_signed = operands.has(OpcodeTrait::SignExtendsLiteral);
        let is_high = size != 0 && reads_high_half(operands, operand.into());
        let first = if is_high { 16 } else { 0 };
        let (read_as, float, count) = match kind {
            Type::I16 if is_high => ("16-bit integer in the high half", None, 1),
            Type::F16 if is_high => ("f16 in the high half", Some(F16), 1),
            Type::Bf16 if is_high => ("bf16 in the high half", Some(BF16), 1),
            Type::I16 => ("16-bit integer", None, 1),
            Type::V2i16 => ("packed 16-bit integers", None, 2),
            Type::I32 | Type::V2i32 => ("32-bit integer", None, 1),
            Type::I64 if is_wide => ("64-bit integer", None, 1),
            Type::I64 if is_signed => ("64-bit integer, sign-extended", None, 1),
            Type::I64 => ("64-bit integer, zero-extended", None, 1),
            Type::F16 => ("f16", Some(F16), 1),
            Type::Bf16 => ("bf16", Some(BF16), 1),
            Type::V2f16 | Type::V2f16Splat | Type::V2f16NoInline => ("packed f16", Some(F16), 2),
            Type::V2bf16 => ("packed bf16", Some(BF16), 2),
            Type::F32 | Type::V2f32 => ("f32", Some(F32), 1),
            Type::F64 => (if is_wide { "f64" } else { "high half of an f64" }, Some(F64), 1),
        };
        let mut parts = Vec::new();
        let mut values = Vec::new();
        let mut remark = String::new();
        for lo in [first, 16].into_iter().take(count) {
            values.push(match (float, kind) {
                (Some(float), _) => float.shortest(split(&mut parts, float, bits, lo, is_wide)),
                (_, Type::I16 | Type::V2i16) => i64::from((bits >> lo) as i16).to_string(),
                (_, Type::I64) => {
                    let value = if is_signed { signed } else { bits as i64 };
                    remark = format!(" ({value:#018x})");
                    value.to_string()
                }
                // Moves and selects carry floats too. Show one if the exponent is that of an everyday float.
                _ if (100..154).contains(&(bits >> 23 & 0xff)) => {
                    remark = format!(" ({} as an f32)", F32.shortest(split(&mut parts, F32, bits, 0, false)));
                    signed.to_string()
                }
                _ => signed.to_string(),
            });
        }
        let short_value =
            if count == 2 { ["low ", &values[0], ", high ", &values[1]].concat() } else { values.concat() };
        let is_plain = operands.values[usize::from(operand)] & (NEG | ABS) == 0;
        let rounding = match typed {
            Some(Typed::Float(typed)) => {
                let seen = split(&mut Vec::new(), float.unwrap_or(F32), bits, first, is_wide || kind == Type::I64);
                // A modifier that the form has no bit for was applied to the number itself.
                let typed = typed.copysign(seen);
                let cause = match (operands.slot(operand.into()).constant, kind) {
                    (_, Type::F64) if size == 4 => "loses its low 32 bits",
                    _ if is_high => "is stored in the low half",
                    (Type::F16 | Type::Bf16, Type::F32) => "is stored in 16 bits and read as an f32",
                    (Type::I32, Type::F16 | Type::V2f16) => "is stored as an f32 and read as an f16",
                    _ => "is rounded",
                };
                let is_changed = typed != seen && kind != Type::I64;
                if is_changed { format!("{typed:?} {cause}, so the hardware sees {seen:?}.") } else { String::new() }
            }
            Some(Typed::Integer(typed @ ..0)) if kind == Type::I64 && size == 4 && !is_signed && is_plain => {
                format!("{typed} is zero-extended from 32 bits, so the hardware sees 0x{bits:016X}.")
            }
            _ => String::new(),
        };
        Self {
            bits,
            size,
            operand,
            read_as,
            value: [short_value.as_str(), &remark].concat(),
            signed: signed.to_string(),
            unsigned: bits.to_string(),
            parts,
            reason: String::new(),
            rounding,
            short_value,
            is_narrow: !is_high && matches!(kind, Type::I16 | Type::F16 | Type::Bf16),
        }
    }

    /// Says what one of its dwords holds.
    pub(super) fn describe(&self, field: &mut Field) {
        field.set_meaning(&self.short_value, &["read as ", self.read_as].concat());
        if self.is_narrow {
            let upper = Meaning::new(&format!("{:#x}", self.bits >> 16), "a 16-bit operand does not read it");
            field.add_part(Some("VALUE"), 0, 16, &Meaning::new(&self.value, ""));
            field.add_part(None, 16, 16, &upper);
        }
    }
}
