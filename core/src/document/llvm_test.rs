//! Writes code as one of LLVM's MC tests.

use super::Item;
use crate::codec::{Instruction, Status};
use crate::isa::{Kind, Mnemonic, Suffix, Target, Type, form_flag, slot_flag};
use crate::operand::{Operands, Role, Text, constant::reads_literal, register::VECTOR};
use alloc::{format, string::String, string::ToString, vec::Vec};

/// The comment that `llvm-mc -show-encoding` prints.
pub(super) fn encoding(instruction: &Instruction) -> String {
    let bytes: Vec<String> = instruction.bytes().iter().map(|byte| format!("{byte:#04x}")).collect();
    format!("; encoding: [{}]", bytes.join(","))
}

/// A pattern for the text that LLVM prints. It leaves open what we spell otherwise so as to keep all the bits.
pub(super) fn pattern(instruction: &Instruction) -> String {
    let Some(operands) = instruction.unpack() else { return instruction.to_string() };
    let mut pattern = String::new();
    operands.print(&mut Text::default(), |text, start, role| {
        let piece = text.since(start);
        match role {
            Role::Mnemonic if operands.first.form().has(form_flag::HIDES_SUFFIX) => match Mnemonic::split_suffix(piece)
            {
                (stem, Suffix::None) => pattern += stem,
                (stem, suffix) => pattern.extend([stem, "{{(", suffix.text(), ")?}}"]),
            },
            // LLVM remarks on a VGPR as the source of a scalar result.
            Role::Operand(1) if is_scalar_of_vector(&operands) => pattern.extend([piece, "{{.*}}"]),
            Role::Operand(index) | Role::Modifier(index) if may_differ(&operands, index.into(), piece) => {
                pattern += "{{.*}}"
            }
            _ => pattern += piece,
        }
    });
    pattern
}

fn is_scalar_of_vector(operands: &Operands) -> bool {
    let has_one_source = operands.len() > 2 && operands.slot(2).has(slot_flag::MODIFIER);
    let is_scalar = operands.slot(0).has(slot_flag::RESULT) && operands.values[0] & VECTOR == 0;
    has_one_source && is_scalar && operands.values[1] & VECTOR != 0
}

/// Whether LLVM may print an operand as other than `text`. docs/llvm.md lists the cases.
fn may_differ(operands: &Operands, index: usize, text: &str) -> bool {
    let slot = operands.slot(index);
    let is_packed = matches!(slot.constant, Type::V2f16 | Type::V2f16Splat | Type::V2f16NoInline);
    let has_modifier = text.starts_with(['|', '-']) || text.contains('(');
    match slot.kind {
        Kind::Sendmsg | Kind::Waitcnt | Kind::Depctr | Kind::DelayAlu | Kind::Swizzle => !text.contains('('),
        // Its assembler prints these as numbers.
        Kind::Version => true,
        Kind::CachePolicy => text.contains("CASCADE_RT"),
        _ if reads_literal(operands, slot, operands.values[index]) => !text.starts_with("0x"),
        Kind::Register => {
            (slot.constant == Type::I16 && text.contains('.') && !text.starts_with('v')) || (is_packed && has_modifier)
        }
        _ => false,
    }
}

/// A test that passes under `llvm-mc` and FileCheck, for items with their [final bytes](super::FinalBytes).
pub fn llvm_test(items: &[(Item<'_>, &[u8])]) -> String {
    let mut targets: Vec<Target> = Vec::new();
    for (item, _) in items {
        targets.extend(Some(item.target()).filter(|target| !targets.contains(target)));
    }
    let mut runs = String::new();
    let mut body = String::new();
    for (index, target) in targets.iter().enumerate() {
        // Each run assembles only the part for its own target.
        let is_split = targets.len() > 1;
        let prefix = if is_split { format!("PART{}", index + 1) } else { "CHECK".into() };
        let symbol = if is_split { format!(" --defsym={prefix}=1") } else { String::new() };
        let option = if is_split { format!(" --check-prefix={prefix}") } else { String::new() };
        runs += &format!("// RUN: llvm-mc -triple=amdgcn {target}{symbol} -show-encoding %s | FileCheck{option} %s\n");
        body.extend(is_split.then(|| format!("\n.ifdef {prefix}\n")));
        for (item, bytes) in items.iter().filter(|(item, _)| item.target() == *target) {
            body += &case(*item, bytes, &prefix);
        }
        body.extend(is_split.then_some("\n.endif\n"));
    }
    runs + &body
}

fn case(item: Item<'_>, bytes: &[u8], prefix: &str) -> String {
    let instruction = item.instruction().map(|_| Instruction::decode(item.target(), bytes));
    let mut text = String::from("\n");
    match instruction.map(|instruction| (instruction.status(), instruction)) {
        Some((Status::Ok, instruction)) => {
            return format!("\n{instruction}\n// {prefix}: {} {}\n", pattern(&instruction), encoding(&instruction));
        }
        // No text gives these bytes.
        Some((status, instruction)) => text += &format!("// {}: {instruction}\n", status.name()),
        None => {}
    }
    let (dwords, rest) = bytes.as_chunks();
    text.extend(
        dwords
            .iter()
            .map(|&dword| u32::from_le_bytes(dword))
            .map(|it| format!(".long {it:#010x}\n// {prefix}: .long {it}\n")),
    );
    text.extend(rest.iter().map(|byte| format!(".byte {byte:#04x}\n// {prefix}: .byte {byte}\n")));
    text
}
