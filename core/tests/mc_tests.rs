//! Checks of errors, `-NOT` and `-SAME` in a pasted MC test fail when they fail under `llvm-mc` and FileCheck.

use wavebits_core::Level;
use wavebits_core::code::Options;
use wavebits_core::document::Document;

const TEST: &str = "\
// RUN: not llvm-mc -triple=amdgcn -mcpu=gfx900 -show-encoding %s | FileCheck --check-prefix=GFX9 %s
// RUN: not llvm-mc -triple=amdgcn -mcpu=gfx900 -filetype=null %s 2>&1 | FileCheck --check-prefixes=ERR,GFX9-ERR %s
// RUN: not llvm-mc -triple=amdgcn -mcpu=gfx1100 %s 2>&1 | FileCheck --check-prefix=ERR --implicit-check-not=error: %s

v_add_f32 v0, s0, s1
// GFX9-ERR: :[[@LINE-1]]:{{[0-9]+}}: error: invalid operand (violates constant bus restrictions)

v_mul_f32 v0, v1, v2 mul:2
// GFX9-NOT: s_nop
// GFX9: v_mul_f32_e64
// GFX9-SAME: v1, v2
// GFX9-NOT: clamp
// GFX9-SAME: encoding: [0x00,0x00,0x05,0xd1,0x01,0x05,0x02,0x08]

// ERR: error: register index is out of range
// ERR-NEXT: v_mov_b32 v256, 0
v_mov_b32 v256, 0

s_sleep 1
// ERR-NOT: error:
";

/// An edit of `TEST`, and the line and a part of the first warning that it earns.
const EDITS: [(&str, &str, usize, &str); 8] = [
    ("s0, s1", "s0, v1", 6, "gfx900 accepts `v_add_f32 v0, s0, v1`"),
    ("s0, s1\n", "s0, s1\n\n", 7, "line 6 has no statement"),
    ("s0, s1", "s0, s[0:1]", 5, "gfx1100 gives an error that no check expects"),
    ("SAME: v1, v2", "SAME: v2, v1", 11, "gives `v_mul_f32_e64 v0, v1, v2 mul:2 ;"),
    ("SAME: v1, v2", "SAME: v_mul", 11, "gives `v_mul_f32_e64"),
    ("NOT: clamp", "NOT: mul:2", 12, "gives `v_mul_f32_e64"),
    ("\nv_mov_b32 v256", "\nv_mov_b32 v255", 15, "gfx900 accepts"),
    ("s_sleep 1", "s_clause 1", 20, "gfx900 gives an error"),
];

/// Edits that leave it passing.
const HARMLESS: [(&str, &str); 3] =
    [("NOT: clamp", "NOT: v1, v2"), ("NOT: s_nop", "NOT: mul:2"), ("s_sleep 1", "n = 1\nv_mov_b32 v[n], 0")];

fn warnings(document: &Document) -> Vec<(usize, String)> {
    let warnings = document.problems().filter(|problem| problem.level == Level::Warning);
    warnings.map(|problem| (problem.line + 1, problem.message)).collect()
}

#[test]
fn a_check_that_fails_gets_a_warning() {
    for (old, new) in HARMLESS.into_iter().chain([("", "")]) {
        assert_eq!(warnings(&Document::new(TEST.replace(old, new), Options::default())), [], "{new}");
    }
    for (old, new, line, message) in EDITS {
        let found = warnings(&Document::new(TEST.replace(old, new), Options::default()));
        assert!(found.first().is_some_and(|first| first.0 == line && first.1.contains(message)), "{new}: {found:?}");
        let mut typed = Document::new(TEST, Options::default());
        let edited = TEST.replace(old, new);
        let same = TEST.lines().zip(edited.lines()).take_while(|(old, new)| old == new).count();
        let added = edited.lines().count() - TEST.lines().count();
        typed.edit(same..=same, &Vec::from_iter(edited.lines().skip(same).take(1 + added)).join("\n"));
        assert_eq!(warnings(&typed), found);
    }
}

#[cfg(feature = "llvm-tests")]
#[test]
fn filecheck_agrees() {
    let passes = |test: String| {
        let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("checks.s");
        std::fs::write(&path, &test).unwrap();
        test.lines().filter_map(|line| line.strip_prefix("// RUN: not ")).all(|command| {
            let command = command.replace("llvm-mc", "llvm-mc-22").replace("FileCheck", "FileCheck-22");
            let mut shell = std::process::Command::new("sh");
            shell.args(["-c", &command.replace("%s", "\"$0\"")]).arg(&path).output().unwrap().status.success()
        })
    };
    HARMLESS.into_iter().chain([("", "")]).for_each(|(old, new)| assert!(passes(TEST.replace(old, new)), "{new}"));
    EDITS.into_iter().for_each(|(old, new, ..)| assert!(!passes(TEST.replace(old, new)), "{new}"));
}
