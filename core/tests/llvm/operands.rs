//! Puts awkward values in place of the operands of each ALU form, one at a time and in pairs.

use super::{assemble, assert_none, compare_assembly};
use wavebits_core::explain::{Explanation, Token};
use wavebits_core::reference::examples;
use wavebits_core::{Generation, Instruction, Status, Target};

/// Opcodes for which LLVM writes wrong code from these values. docs/llvm.md gives the reasons.
const WRONG_IN_LLVM: [&str; 6] =
    ["barrier", "_sr_pk_fp4_f32", "_class_f16", "v_cvt_sr_fp8_f16", "v_cvt_sr_bf8_f16", "v_dual_dot2acc"];

/// `tokens` with `values` in place of those at `places`.
fn with(tokens: &[Token], places: &[usize], values: &[&str]) -> String {
    let value = |index| places.iter().position(|&place| place == index).map(|at| values[at]);
    tokens.iter().enumerate().map(|(index, token)| value(index).unwrap_or(&token.text)).collect()
}

/// Compares the lines that `vary` makes of each form's tokens and the places of its operands.
fn compare(vary: impl Fn(&[Token], &[usize]) -> Vec<String>) {
    let mut faults = Vec::new();
    for target in Generation::all().map(|generation| Target::from(generation.representative())) {
        let mut lines = Vec::new();
        for example in examples(target) {
            let is_plain_alu = example.format.get(1..3) == Some("OP") && !example.format.contains('+');
            if is_plain_alu && !WRONG_IN_LLVM.iter().any(|part| example.text.contains(part)) {
                let instruction = Instruction::decode(target, &assemble(target, &example.text).unwrap());
                let tokens = Explanation::new(&instruction, 0, None).tokens;
                let places: Vec<_> = (0..tokens.len()).filter(|&index| tokens[index].operand.is_some()).collect();
                lines.extend(vary(&tokens, &places));
            }
        }
        assert!(lines.len() > 5000, "{target} has only {} lines", lines.len());
        compare_assembly(target, &lines, &mut faults);
        for (line, bytes) in lines.iter().filter_map(|line| Some((line, assemble(target, line).ok()?))) {
            let instruction = Instruction::decode(target, &bytes);
            if instruction.status() != Status::Ok {
                faults.push(format!("{target}: `{line}` decodes as `{instruction}`, {:?}", instruction.status()));
            }
        }
    }
    assert_none(&faults);
}

#[test]
fn an_awkward_operand_encodes_as_in_llvm() {
    compare(|tokens, places| {
        // In a pair, LLVM's choice of format depends on where `neg` stands.
        let is_pair = tokens.iter().any(|token| token.text.contains("::"));
        let values = ["-17", "v[3:4]", "v255", "neg(1)"].into_iter().take(if is_pair { 3 } else { 4 });
        values.flat_map(|value| places.iter().map(move |&place| with(tokens, &[place], &[value]))).collect()
    });
}

#[test]
fn two_sources_share_the_literal_and_the_bus_as_in_llvm() {
    const PAIRS: [[&str; 2]; 6] =
        [["-17", "-17"], ["-17", "0xffffffef"], ["65", "65"], ["1.5", "1.5"], ["s2", "65"], ["s2", "s[2:3]"]];
    compare(|tokens, places| {
        places.windows(2).flat_map(|places| PAIRS.map(|values| with(tokens, places, &values))).collect()
    });
}
