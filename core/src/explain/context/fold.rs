//! A conversion from f16 that feeds a multiply-add can be left to a mixed-precision instruction.

use super::{EXEC, Neighbours, REACH, has, name, straight, writes};
use crate::codec::encode;
use crate::explain::Branch;
use crate::isa::Kind;
use crate::operand::Operands;
use crate::operand::register::{self, ABS, CODE, HIGH_HALF, NEG, VECTOR};
use alloc::{format, string::String, vec::Vec};

const CONVERT: &str = "v_cvt_f32_f16";

/// The remark for a multiply-add that such conversions feed, or for one of them.
pub(super) fn note(operands: &Operands, neighbours: Neighbours) -> Option<String> {
    let (step, folded) = match name(operands) {
        CONVERT => {
            (1..=REACH).map_while(|step| Some((step, straight(neighbours, step)?))).find_map(|(step, later)| {
                fold(&later, step, neighbours).filter(|folded| folded.1.contains(&0)).map(|folded| (step, folded.0))
            })?
        }
        _ => (0, fold(operands, 0, neighbours)?.0),
    };
    let subject = match step {
        0 => format!("A `{CONVERT}` feeds this"),
        _ => format!("This feeds the multiply-add at {:#x}", neighbours(step)?.1),
    };
    Some(format!("{subject}. If nothing else needs the f32, `{folded}` does both."))
}

/// The mixed-precision text for the instruction at `step`, and the steps of the conversions that it takes in.
fn fold(operands: &Operands, step: isize, neighbours: Neighbours) -> Option<(crate::codec::Instruction, Vec<isize>)> {
    let mnemonic = match name(operands) {
        "v_fma_f32" | "v_fmac_f32" => "v_fma_mix_f32",
        "v_mad_f32" | "v_mac_f32" => "v_mad_mix_f32",
        _ => return None,
    };
    if operands.form().format().is_extended() || operands.value_of("omod").is_some_and(|omod| omod != 0) {
        return None;
    }
    let mut text = [mnemonic, " ", &operands.text_of(0)].concat();
    let mut taken = Vec::new();
    let mut high = [0; 3];
    let mut narrow = [0; 3];
    for (position, word) in ["src0", "src1", "src2"].into_iter().enumerate() {
        // An accumulating form adds its destination.
        let index = operands.find(word).unwrap_or(0);
        let mut source = operands.text_of(index);
        let value = operands.values[index];
        if let Some((at, half)) = conversion(operands, value & CODE, step, neighbours) {
            let is_abs = (value | half) & ABS != 0;
            let is_negated = (value ^ if value & ABS == 0 { half } else { 0 }) & NEG != 0;
            let bar = if is_abs { "|" } else { "" };
            source = [if is_negated { "-" } else { "" }, bar, &register::name(operands.target, half, 1), bar].concat();
            high[position] = u8::from(half & HIGH_HALF != 0);
            narrow[position] = 1;
            taken.push(at);
        }
        text = [&text, ", ", &source].concat();
    }
    for (word, [first, second, third]) in [("op_sel", high), ("op_sel_hi", narrow)] {
        text += &format!(" {word}:[{first},{second},{third}]");
    }
    text += if operands.value_of("clamp") == Some(1) { " clamp" } else { "" };
    taken.first().and_then(|_| encode::reassemble(operands.target, &text)).map(|folded| (folded, taken))
}

/// The step of the conversion whose result is in register `code` at `step`, and its source, if that is still there.
fn conversion(user: &Operands, code: u32, step: isize, neighbours: Neighbours) -> Option<(isize, u32)> {
    let mut between = Vec::new();
    for at in (step - REACH..step).rev().filter(|_| code & VECTOR != 0) {
        let operands = straight(neighbours, at)?;
        if has(&operands, "def:EXEC") || writes(&operands, EXEC) || writes(&operands, EXEC + 1) {
            return None;
        }
        if writes(&operands, code) {
            let source = half(&operands)
                .filter(|source| register::class_of(user.target, source & CODE).is_some() || source & VECTOR != 0)?;
            let is_kept = between.iter().all(|other| !writes(other, source & CODE));
            return (is_kept && !is_entered(neighbours, at, step)?).then_some((at, source));
        }
        between.push(operands);
    }
    None
}

/// Whether a branch nearby lands after the instruction at `from`, and no later than that at `to`.
fn is_entered(neighbours: Neighbours, from: isize, to: isize) -> Option<bool> {
    let start = neighbours(from)?.1;
    let end = neighbours(to)?.1;
    let mut targets = (from - REACH..=to + REACH).filter_map(|step| {
        let (instruction, address) = neighbours(step)?;
        Some(Branch::of(&instruction, &instruction.operands()?, address)?.target)
    });
    Some(targets.any(|target| start < target && target <= end))
}

/// The source of a plain conversion, with `HIGH_HALF` however the form says that.
fn half(operands: &Operands) -> Option<u32> {
    let mut source = operands.value_of("src0").filter(|_| name(operands) == CONVERT)?;
    for (slot, value) in operands.iter().filter(|(slot, _)| slot.kind != Kind::Register) {
        match (slot.word(), value) {
            ("src0_sel", 5) | ("op_sel", 1) => source |= HIGH_HALF,
            ("src0_sel", 4 | 6) | ("dst_sel", 6) | ("dst_unused", _) | ("clamp" | "omod" | "op_sel", 0) => {}
            _ => return None,
        }
    }
    Some(source)
}
