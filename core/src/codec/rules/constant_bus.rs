//! A vector instruction gets its scalar registers and its literal over one bus, which carries one or two values.

use super::Violation;
use crate::isa::{self, Kind, OpName, Slot, Type, form_flag, slot_flag, takes};
use crate::operand::Operands;
use crate::operand::constant::{LITERAL, reads_literal};
use crate::operand::register::{self, CODE, VCC, VECTOR};
use crate::operand::source::is_constant;
use crate::spelling::all_of;
use alloc::{format, string::String, vec::Vec};

const IMPLIED: u16 = form_flag::READS_VCC | form_flag::READS_VCC_LO | form_flag::READS_M0;

/// How many values the instruction may read.
#[inline]
fn limit(operands: &Operands) -> usize {
    1 + usize::from(isa::HAS_GFX10_INSTS.has(operands.target) && !operands.form().has(form_flag::NARROW_BUS))
}

/// Whether the form fills the bus whatever its other sources are: with a carry, a condition, M0 or a constant.
pub(crate) fn is_bus_taken(operands: &Operands) -> bool {
    let form = operands.form();
    let is_scalar = |slot: &Slot| match slot.kind {
        Kind::Register => !slot.has(slot_flag::RESULT) && !slot.takes(takes::VGPR | takes::AGPR),
        kind => kind == Kind::Constant,
    };
    limit(operands) == 1 && (form.has(IMPLIED) || form.iter().any(is_scalar))
}

/// Calls `each` for every distinct value that the instruction reads: with its code, its dwords, and the operand that
/// names it unless the opcode implies it.
#[inline]
fn reads(operands: &Operands, mut each: impl FnMut(u32, u32, Option<usize>)) {
    let target = operands.target;
    let mut seen = [(0, 0); 8];
    let mut count = 0;
    let mut add = |code: u32, dwords: u32, operand: Option<usize>| {
        if !seen[..count].contains(&(code, dwords)) && count < seen.len() {
            seen[count] = (code, dwords);
            count += 1;
            each(code, dwords, operand);
        }
    };
    let flags = operands.halves().fold(0, |flags, half| flags | half.form().flags);
    if flags & (form_flag::READS_VCC | form_flag::READS_VCC_LO) != 0 {
        add(VCC, 1 + u32::from(flags & form_flag::READS_VCC != 0), None);
    } else if flags & form_flag::READS_M0 != 0 {
        add(target.processor().row().m0.into(), 1, None);
    }
    for (index, (slot, value)) in operands.iter().enumerate() {
        let code = value & CODE;
        // LLVM counts a literal again where operands of two widths read it.
        let literal_width = 1 + u32::from(matches!(slot.constant, Type::I64 | Type::F64));
        match slot.kind {
            Kind::Register if code & VECTOR != 0 || slot.has(slot_flag::RESULT) => {}
            _ if reads_literal(operands, slot, value) => add(LITERAL, literal_width, Some(index)),
            Kind::Register if is_constant(operands, code) => {}
            Kind::Register => match register::class_of(target, code) {
                None | Some(takes::NULL | takes::LDS_DIRECT) => {}
                Some(takes::M0) if flags & form_flag::M0_IS_FREE != 0 && slot.name == OpName::Src1 => {}
                Some(class) => {
                    add(code, if register::has_any_width(class) { 1 } else { slot.dwords(target) }, Some(index))
                }
            },
            _ => {}
        }
    }
}

#[inline(always)]
pub(super) fn check(operands: &Operands) -> Option<Violation> {
    // Most instructions have too few sources outside the VGPRs to come near the limit.
    let implied = operands.second.is_some() || operands.form().has(IMPLIED);
    let mut scalars = usize::from(implied);
    for (id, &value) in operands.slots[..operands.len()].iter().zip(&operands.values) {
        if value & VECTOR == 0 {
            let slot = id.get();
            let is_source = slot.kind == Kind::Register && !slot.has(slot_flag::RESULT);
            scalars += usize::from(is_source && !(128..=208).contains(&(value & CODE)) || slot.kind == Kind::Constant);
        }
    }
    if scalars <= 1 { None } else { count_reads(operands) }
}

#[inline(never)]
fn count_reads(operands: &Operands) -> Option<Violation> {
    let mut count = 0;
    let mut last = 0;
    reads(operands, |_, _, operand| {
        count += 1;
        last = operand.unwrap_or(last);
    });
    (count > limit(operands)).then_some(Violation { operand: last, other: last, describe })
}

fn describe(operands: &Operands, _: &str, _: &str) -> String {
    let mut names = Vec::new();
    reads(operands, |code, dwords, operand| {
        let name = if code == LITERAL { "the literal".into() } else { register::name(operands.target, code, dwords) };
        names.push(if operand.is_some() { name } else { name + " (implied)" });
    });
    let count = names.len();
    let limit = limit(operands);
    let processor = operands.target.processor().name();
    let remark = match () {
        _ if !isa::HAS_GFX10_INSTS.has(operands.target) => "; gfx10 and later allow 2",
        _ if limit == 1 => " for 64-bit shifts",
        _ => "",
    };
    format!(
        "this reads {count} scalar values ({}) over the constant bus, and the limit on {processor} is {limit}{remark}",
        all_of(&names)
    )
}
