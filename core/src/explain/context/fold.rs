//! A conversion from f16 that feeds a multiply-add can be left to a mixed-precision instruction.

use super::{Neighbours, REACH, straight};
use crate::codec::{Instruction, Operand, OperandValue, Register, RegisterFile, RegisterRange, RegisterSet, encode};
use crate::explain::Branch;
use crate::isa::{Kind, OpName, OpcodeTrait};
use alloc::{format, string::String, vec::Vec};

/// A mixed-precision instruction that does the work of a multiply-add and of conversions that feed it.
struct Folded {
    instruction: Instruction,
    /// The steps of the conversions.
    conversions: Vec<isize>,
}

/// The f16 that a conversion reads.
struct Half {
    operand: Operand,
    is_high: bool,
}

/// The remark for a multiply-add that such conversions feed, or for one of them.
pub(super) fn note(instruction: &Instruction, neighbours: Neighbours) -> Option<String> {
    let (subject, folded) = if instruction.has(OpcodeTrait::ConvertsF16) {
        let mut later = (1..=REACH).map_while(|step| Some((step, straight(neighbours, step)?)));
        let (step, folded) = later.find_map(|(step, user)| {
            Some((step, fold(&user, step, neighbours).filter(|folded| folded.conversions.contains(&0))?))
        })?;
        (format!("This feeds the multiply-add at {:#x}", neighbours(step)?.1), folded)
    } else {
        ("A `v_cvt_f32_f16` feeds this".into(), fold(instruction, 0, neighbours)?)
    };
    Some(format!("{subject}. If nothing else needs the f32, `{}` does both.", folded.instruction))
}

/// Folds conversions into `user`, which is at `step`.
fn fold(user: &Instruction, step: isize, neighbours: Neighbours) -> Option<Folded> {
    let mixed = [(OpcodeTrait::FoldsToFmaMix, "v_fma_mix_f32"), (OpcodeTrait::FoldsToMadMix, "v_mad_mix_f32")];
    let (_, mnemonic) = mixed.into_iter().find(|row| user.has(row.0))?;
    let operands = user.unpack()?;
    if operands.form().format().is_extended() || operands.get(OpName::Omod).is_some_and(|omod| omod != 0) {
        return None;
    }
    let result = user.operands().next()?;
    let sources = user.operands().skip(1).filter(|it| operands.slot(it.index.into()).kind == Kind::Register);
    let mut text = format!("{mnemonic} {}", operands.text_of(0));
    let mut conversions = Vec::new();
    let mut high = [0; 3];
    let mut narrow = [0; 3];
    // An accumulating form has its destination as the third source.
    for (position, source) in sources.chain([result]).take(3).enumerate() {
        let Some((at, half)) = conversion(source.reads, step, neighbours) else {
            text += &format!(", {}", operands.text_of(source.index.into()));
            continue;
        };
        let sign = if source.neg != (half.operand.neg && !source.abs) { "-" } else { "" };
        let bar = if source.abs || half.operand.abs { "|" } else { "" };
        text += &format!(", {sign}{bar}{}{bar}", half.operand.reads);
        high[position] = u8::from(half.is_high);
        narrow[position] = 1;
        conversions.push(at);
    }
    for (word, [first, second, third]) in [("op_sel", high), ("op_sel_hi", narrow)] {
        text += &format!(" {word}:[{first},{second},{third}]");
    }
    text += if operands.get(OpName::Clamp) == Some(1) { " clamp" } else { "" };
    conversions.first()?;
    Some(Folded { instruction: encode::reassemble(user.target(), &text)?, conversions })
}

/// The step of the conversion whose result is in `source` at `step`, and its f16, if that is still there.
fn conversion(source: RegisterRange, step: isize, neighbours: Neighbours) -> Option<(isize, Half)> {
    let register = source.first().filter(|register| register.file() == RegisterFile::Vgpr)?;
    let mut written_since = RegisterSet::default();
    for at in (step - REACH..step).rev() {
        let instruction = straight(neighbours, at)?;
        let writes = instruction.writes();
        if writes.overlaps(RegisterRange::new(Register::EXEC_LO, 2)) || instruction.is_indexed() {
            return None;
        }
        if writes.contains(register) {
            let half = half(&instruction).filter(|half| !written_since.overlaps(half.operand.reads))?;
            return (!is_entered(neighbours, at, step)?).then_some((at, half));
        }
        written_since = written_since | writes;
    }
    None
}

/// Whether a branch nearby lands after the instruction at `from`, and no later than that at `to`.
pub(super) fn is_entered(neighbours: Neighbours, from: isize, to: isize) -> Option<bool> {
    let start = neighbours(from)?.1;
    let end = neighbours(to)?.1;
    let mut targets = (from - REACH..=to + REACH).filter_map(|step| {
        let (instruction, address) = neighbours(step)?;
        Some(Branch::of(&instruction, address)?.target)
    });
    Some(targets.any(|target| start < target && target <= end))
}

/// The source of `instruction`, if that converts a register from f16 and does nothing more.
fn half(instruction: &Instruction) -> Option<Half> {
    let converts = instruction.has(OpcodeTrait::ConvertsF16);
    let operand = instruction.operands().nth(1).filter(|_| converts)?;
    let mut is_high = match operand.value {
        OperandValue::Half { is_high, .. } => is_high,
        OperandValue::Registers(_) => false,
        _ => return None,
    };
    for (slot, value) in instruction.unpack()?.iter().filter(|(slot, _)| slot.kind != Kind::Register) {
        // The selectors 4, 5 and 6 are WORD_0, WORD_1 and DWORD.
        match (slot.name, value) {
            (OpName::Src0Sel, 5) | (OpName::OpSel, 1) => is_high = true,
            (OpName::Src0Sel, 4 | 6)
            | (OpName::DstSel, 6)
            | (OpName::DstUnused, _)
            | (OpName::Clamp | OpName::Omod | OpName::OpSel, 0) => {}
            _ => return None,
        }
    }
    Some(Half { operand, is_high })
}
