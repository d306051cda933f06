//! Packs `matrices.txt`, with the shape and the types that each mnemonic spells.

use crate::output::{Output, Pool, bit_set, variant};
use crate::rows::{Processors, Set, matches};
use crate::table;

/// The type of an element, by its name in a mnemonic.
fn element(name: &str) -> String {
    let name = match name {
        "f4" => "fp4",
        "f8f6f4" => "fp8",
        "iu4" => "u4",
        "iu8" => "u8",
        other => other,
    };
    format!("Element::{}", variant(name))
}

/// The fields that a mnemonic such as `v_mfma_f32_32x32x4_2b_f16` or `v_mfma_f32_32x32x4bf16_1k` gives.
fn spelled(mnemonic: &str) -> String {
    let words: Vec<&str> = mnemonic.trim_end_matches("_1k").split('_').collect();
    let at = words.iter().position(|word| word.starts_with(|c: char| c.is_ascii_digit())).expect("a shape");
    let end = words[at].find(|c: char| !c.is_ascii_digit() && c != 'x').unwrap_or(words[at].len());
    let (shape, joined) = words[at].split_at(end);
    let is_type = |word: &&str| word.starts_with(char::is_alphabetic);
    let inputs: Vec<&str> = [joined].into_iter().chain(words[at + 1..].iter().copied()).filter(is_type).collect();
    let is_sparse = words[1].ends_with("mac");
    // Only a dense instruction can have a C of another type than D.
    let (c, d) = match words[at - 1] {
        "bf16f32" => ("f32", if is_sparse { "f32" } else { "bf16" }),
        same => (same, same),
    };
    let elements = [inputs[0], inputs[inputs.len() - 1], c, d].map(element).join(", ");
    format!("shape: [{}], elements: [{elements}], is_sparse: {is_sparse}", shape.replace('x', ", "))
}

/// `mnemonics` are in the order that numbers them.
pub fn pack(out: &mut Output, listed: &Processors, mnemonics: &[String]) {
    let rows: Vec<(Set, Vec<String>)> =
        table("matrices.txt").into_iter().map(|row| (listed.set(&row[1]), row)).collect();
    let mut is_used = vec![false; rows.len()];
    let mut kinds = Pool::default();
    let mut uses: Vec<(usize, usize, Set)> = Vec::new();
    for opcode in table("generated/opcodes.txt") {
        let covers = |row: &[String]| row[2].split(',').any(|pattern| matches(pattern, &opcode[0]));
        if !rows.iter().any(|(_, row)| row[0] == "layout" && covers(row)) {
            continue;
        }
        for processor in listed.set(&opcode[3]) {
            let mut first = |kind: &str| {
                let index =
                    rows.iter().position(|(set, row)| row[0] == kind && set.contains(&processor) && covers(row))?;
                is_used[index] = true;
                Some(&rows[index].1[3..])
            };
            // The instructions that only load scales have no shape.
            let Some(layout) = first("layout") else { continue };
            let arrangement = match layout {
                [family, a, b, ..] => format!("Some((Family::{}, [{a}, {b}]))", variant(family)),
                _ => "None".into(),
            };
            let cycles = first("cycles").map_or("0", |cycles| &cycles[0]);
            let remark = first("remark").unwrap_or_default().join(" ");
            let spelled = spelled(&opcode[0]);
            let kind = kinds.add(format!(
                "MatrixRow {{ {spelled}, arrangement: {arrangement}, cycles: {cycles}, remark: {remark:?} }}"
            ));
            let mnemonic = mnemonics.binary_search(&opcode[0]).expect("a known mnemonic");
            match uses.last_mut().filter(|last| (last.0, last.1) == (mnemonic, kind)) {
                Some(last) => _ = last.2.insert(processor),
                None => uses.push((mnemonic, kind, Set::from([processor]))),
            }
        }
    }
    if let Some(index) = is_used.iter().position(|used| !used) {
        panic!("matrices.txt: `{}` is never the first to match", rows[index].1.join(" "));
    }
    assert!(uses.is_sorted_by_key(|row| row.0), "opcodes.txt is in alphabetical order");
    let uses = uses.iter().map(|(mnemonic, kind, set)| format!("({mnemonic}, {kind}, {})", bit_set(set)));
    out.array("MATRIX_MNEMONICS", "(u16, u8, Set)", uses);
    out.array("MATRIX_ROWS", "MatrixRow", kinds.items);
}
