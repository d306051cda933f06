//! Programs whose `.text` is known from `llvm-mc` 22.
//!
//! A case in `cases/` starts with `### title`, or `### title: processor [triple]`. Its `#=` lines give LLVM's bytes.

use super::{messages, options};
use std::{fs, path::Path, process::Command};
use wavebits_core::asm::assemble;

pub struct Case {
    title: String,
    pub mcpu: String,
    triple: String,
    pub source: String,
    hex: String,
}

pub fn cases() -> Vec<Case> {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/program/cases")).unwrap();
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.sort();
    let all: String = paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    let case = |text: &str| {
        let (title, body) = text.split_once('\n').unwrap();
        let mut target = title.split_once(": ").map_or("", |title| title.1).split_whitespace();
        let (source, hex) = body.split_once("#=").unwrap_or_else(|| panic!("`{title}` has no bytes"));
        Case {
            title: title.into(),
            mcpu: target.next().unwrap_or("gfx900").into(),
            triple: target.next().unwrap_or("amdgcn-amd-amdhsa").into(),
            source: source.into(),
            hex: hex.chars().filter(char::is_ascii_hexdigit).collect(),
        }
    };
    let cases: Vec<_> = all.split("### ").skip(1).map(case).collect();
    assert!(cases.len() > 50);
    cases
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn programs_give_llvms_bytes() {
    let mut faults = String::new();
    for case in cases() {
        for line_end in ["\n", "\r\n"] {
            let program = assemble(case.source.replace('\n', line_end), &options(&case.mcpu));
            let ours = hex(program.text());
            if program.has_errors() || ours != case.hex {
                faults += &format!("{}: {:?}\n  ours {ours}\n  LLVM {}\n", case.title, messages(&program), case.hex);
                break;
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
#[cfg_attr(not(feature = "llvm-tests"), ignore = "runs LLVM 22: add --features llvm-tests")]
fn the_recorded_bytes_are_llvms() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let run = |line: &str| {
        let mut words = line.split(' ');
        assert!(Command::new(words.next().unwrap()).args(words).current_dir(folder).status().unwrap().success());
    };
    for Case { title, mcpu, triple, source, hex: recorded } in cases() {
        fs::write(folder.join("case.s"), source).unwrap();
        run(&format!("llvm-mc-22 -triple={triple} -mcpu={mcpu} -filetype=obj -o case.o case.s"));
        run("llvm-objcopy-22 -O binary -j .text case.o case.bin");
        assert_eq!(hex(&fs::read(folder.join("case.bin")).unwrap()), recorded, "{title}");
    }
}
