//! What "Copy as LLVM test" gives passes under `llvm-mc` and FileCheck.

use super::representatives;
use fastrand::Rng;
use std::{fs, path::Path, process::Command};
use wavebits_core::Target;
use wavebits_core::document::{Document, llvm_test};
use wavebits_core::reference::examples;

/// Runs each `RUN` line of the test for `document`, as lit does, and returns what the tools complained of.
fn complaints(name: &str, document: &Document) -> String {
    let finals = document.final_bytes();
    let test = llvm_test(&document.items().map(|item| (item, finals.of(item))).collect::<Vec<_>>());
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.s"));
    fs::write(&path, &test).unwrap();
    let run = |command: &str| {
        let command = command.replace("llvm-mc", "llvm-mc-22").replace("FileCheck", "FileCheck-22 --dump-input=never");
        let command = format!("set -o pipefail; {}", command.replace("%s", "\"$0\""));
        let output = Command::new("bash").args(["-c", &command]).arg(&path).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        if output.status.success() { String::new() } else { format!("{command}\n{errors:.600}\n") }
    };
    let results: Vec<String> = test.lines().filter_map(|line| line.strip_prefix("// RUN: ")).map(run).collect();
    assert!(!results.is_empty());
    results.concat()
}

#[test]
fn a_copied_test_passes_for_every_form() {
    let of = |target: Target| {
        let source: String = examples(target).map(|example| example.text + "\n").collect();
        complaints("forms", &Document::new(source, target.into()))
    };
    let all: String = representatives().map(of).collect();
    assert!(all.is_empty(), "{all}");
}

#[test]
fn a_copied_test_passes_for_any_bytes() {
    let mut random = Rng::with_seed(1);
    let of = |target: Target| {
        let source: String = examples(target).step_by(3).map(|example| example.text + "\n").collect();
        let mut hex = String::new();
        for item in Document::new(source, target.into()).items() {
            let mut bytes = item.bytes().to_vec();
            let bit = random.usize(..8 * bytes.len());
            bytes[bit / 8] ^= 1 << (bit % 8);
            hex.extend(bytes.iter().map(|byte| format!("{byte:#04x} ")).chain(["\n".into()]));
        }
        complaints("bytes", &Document::new(hex + "0x01 0x02", target.into()))
    };
    let all: String = representatives().map(of).collect();
    assert!(all.is_empty(), "{all}");
}

#[test]
fn a_copied_test_passes_with_labels_data_and_several_targets() {
    let source = "; wavebits --mcpu=gfx900\nk: s_branch k\n.byte 1, 2, 3, 4\n; wavebits --mcpu=gfx1100\ns_endpgm";
    assert_eq!(complaints("mixed", &Document::new(source, Default::default())), "");
}
