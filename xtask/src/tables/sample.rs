//! Makes an instruction that LLVM's assembler accepts for an opcode. Every other question starts from it.

use super::descriptor::{Descriptor, Operand};
use super::oracle::{Code, Oracle};
use super::rows::SUFFIXES;

/// Values to try for the immediates that an opcode can be particular about.
const CHOICES: &[(&str, &[i64])] = &[
    ("cpol", &[0, 1]),
    ("offset", &[0x10, 0, 0x100]),
    ("dmask", &[1, 3, 15]),
    ("dim", &[0, 1, 6]),
    ("a16", &[0, 1]),
    ("cbsz", &[0, 2, 4]),
    ("blgp", &[0, 2, 4]),
    ("matrix_a_fmt", &[0, 2, 4]),
    ("matrix_b_fmt", &[0, 2, 4]),
    ("dpp_ctrl", &[0xe4, 0x151]),
];

#[derive(Clone)]
pub struct Sample {
    pub descriptor: Descriptor,
    /// The operands of the `MCInst`: numbers, and LLVM's names for registers.
    pub operands: Vec<String>,
    /// What the assembler makes of its text.
    pub code: Code,
    /// LLVM prints no suffix for it, though without one the text may give an earlier form.
    pub hides_suffix: bool,
    /// Only the disassembler knows it. `code` has its bits, and the opcode that its text gives.
    pub is_decode_only: bool,
}

/// LLVM's internal name for registers of `operand`'s width.
pub fn register(file: &str, first: u32, operand: &Operand) -> String {
    if operand.bits == 16 && file == "VGPR" {
        return format!("VGPR{first}_LO16");
    }
    (first..first + operand.dwords()).map(|index| format!("{file}{index}")).collect::<Vec<_>>().join("_")
}

/// The register file that `operand` is sampled from.
pub fn file(operand: &Operand) -> &'static str {
    match operand.class.as_bytes() {
        [b'S', ..] => "SGPR",
        [b'A', b'G' | b'R', ..] => "AGPR",
        _ => "VGPR",
    }
}

/// Sets an operand, and those tied to it.
pub fn with(descriptor: &Descriptor, operands: &[String], index: usize, value: impl ToString) -> Vec<String> {
    let is_set = |at: usize| at == index || descriptor.operands[at].tied_to == Some(index);
    operands.iter().enumerate().map(|(at, old)| if is_set(at) { value.to_string() } else { old.clone() }).collect()
}

/// The operand lists worth trying, likeliest first.
pub fn candidates(descriptor: &Descriptor) -> Vec<Vec<String>> {
    let mut plain = Vec::<String>::new();
    let mut next = 8;
    for operand in &descriptor.operands {
        plain.push(match (operand.tied_to, operand.name) {
            (Some(index), _) => plain[index].clone(),
            // One scalar register throughout keeps within the constant bus limit.
            _ if file(operand) == "SGPR" => register("SGPR", 8, operand),
            _ if operand.is_register() => {
                // The halves of a pair need different banks. Destinations of one parity force VOPD3.
                let bank = if operand.name.ends_with('Y') { 3 - u32::from(descriptor.is_vopd3()) } else { 0 };
                let first = next + bank;
                next += operand.dwords().next_multiple_of(4);
                register(file(operand), first, operand)
            }
            (_, "en" | "row_mask" | "bank_mask") => "15".into(),
            (_, "dst_sel" | "src0_sel" | "src1_sel") => "6".into(),
            (_, "fi") if descriptor.find("dpp8").is_some() => "233".into(),
            _ if operand.kind == Operand::REGISTER => return Vec::new(),
            _ => "0".into(),
        });
    }
    let mut all = vec![plain];
    for &(name, values) in CHOICES {
        if let Some(index) = descriptor.find(name) {
            all = values.iter().flat_map(|v| all.iter().map(move |list| with(descriptor, list, index, v))).collect();
        }
    }
    // Dot products of some processors insist on the default `op_sel_hi`.
    let modifiers = (0..all[0].len()).filter(|&at| descriptor.operands[at].name.ends_with("_modifiers"));
    all.push(modifiers.fold(all[0].clone(), |list, index| with(descriptor, &list, index, 8)));
    // For a few pairs, only a literal rules out VOPD3.
    all.extend(descriptor.find("src0X").map(|index| with(descriptor, &all[0], index, 0x1234)));
    all.dedup();
    if descriptor.name.starts_with("S_WAITCNT_") && descriptor.find("sdst") == Some(0) {
        all.push(with(descriptor, &all[0], 0, "SGPR_NULL"));
    }
    all
}

/// Finds operands whose text assembles to `descriptor`'s own opcode.
pub fn search(oracle: &mut Oracle, descriptor: &Descriptor) -> Option<Sample> {
    for operands in candidates(descriptor) {
        let printed = oracle.print(descriptor.opcode, &operands)?;
        let sample = |code, hides_suffix, is_decode_only| {
            let operands = operands.clone();
            Some(Sample { descriptor: descriptor.clone(), operands, code, hides_suffix, is_decode_only })
        };
        match oracle.echo(&printed.text) {
            Ok(code) if code.opcode == descriptor.opcode => return sample(code, false, false),
            Ok(code)
                if descriptor.name.contains("_alt_") && oracle.disassemble(&printed).as_ref() == Some(&code.text) =>
            {
                return sample(Code { opcode: code.opcode, ..printed }, false, true);
            }
            Ok(code) if code.size < printed.size && !descriptor.is_dual() => {
                let (mnemonic, rest) = printed.text.split_at(printed.text.find(' ').unwrap_or(printed.text.len()));
                for text in SUFFIXES[1..].iter().map(|suffix| format!("{mnemonic}{suffix}{rest}")) {
                    if let Some(code) = oracle.assemble(&text).ok().filter(|code| code.opcode == descriptor.opcode) {
                        return sample(Code { text, ..code }, true, false);
                    }
                }
            }
            Err(message) if message.ends_with("instruction not supported on this GPU") => break,
            _ => {}
        }
    }
    None
}
