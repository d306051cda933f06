//! Runs `llvm-mc-22` on many lines at once.

use std::collections::HashMap;
use std::io::Write;
use std::process::{Command, Stdio};
use wavebits_core::Target;

/// An instruction as LLVM encodes and prints it.
#[derive(Clone, Debug)]
pub struct Answer {
    pub bytes: Vec<u8>,
    pub text: String,
}

/// Its standard output and standard error.
fn run(target: Target, mode: &str, input: String) -> (String, String) {
    let mut command = Command::new("llvm-mc-22");
    command.args(["-triple=amdgcn", "-show-encoding", mode]).args(target.to_string().split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("llvm-mc-22 is needed: `cargo xtask test` installs it");
    let mut stdin = child.stdin.take().unwrap();
    let writer = std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    let output = child.wait_with_output().unwrap();
    writer.join().unwrap().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.code().is_some(), "llvm-mc crashed on {target}");
    (out, errors)
}

/// Follows each case, so that one with no answer, or with two, cannot put the rest out of step.
const MARKER: &str = "s_nop 0x7777";

/// The answer to each of `count` cases that has exactly one.
fn answers(output: &str, count: usize) -> Vec<Option<Answer>> {
    let answer = |(text, bytes): (&str, &str)| {
        let bytes =
            bytes.trim_end_matches(']').split(',').map(|byte| u8::from_str_radix(byte.trim_start_matches("0x"), 16));
        // LLVM remarks on some operands that it accepts.
        let mut pieces = text.split("/*");
        let text: String =
            pieces.next().into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once("*/")?.1))).collect();
        Answer {
            bytes: bytes.map(|byte| byte.unwrap_or(0)).collect(),
            text: text.split_whitespace().collect::<Vec<_>>().join(" "),
        }
    };
    let all: Vec<Answer> = output.lines().filter_map(|line| line.split_once("; encoding: [")).map(answer).collect();
    let mut cases: Vec<_> =
        all.split(|answer| answer.text == MARKER).map(|some| (some.len() == 1).then(|| some[0].clone())).collect();
    cases.pop();
    assert_eq!(cases.len(), count, "llvm-mc lost step");
    cases
}

/// The answer to each line, or LLVM's error.
pub fn assemble(target: Target, lines: &[String]) -> Vec<Result<Answer, String>> {
    let (output, errors) = run(target, "-assemble", lines.iter().map(|line| format!("{line}\n{MARKER}\n")).collect());
    let error = |line: &str| {
        let (number, rest) = line.strip_prefix("<stdin>:")?.split_once(':')?;
        Some((number.parse::<usize>().ok()? / 2, rest.split_once(" error: ")?.1.to_string()))
    };
    let mut errors: HashMap<_, _> = errors.lines().filter_map(error).collect();
    let result =
        |(case, answer): (usize, Option<Answer>)| errors.remove(&case).map_or_else(|| Ok(answer.unwrap()), Err);
    answers(&output, lines.len()).into_iter().enumerate().map(result).collect()
}

/// The text of each instruction, or `None` where LLVM cannot read it.
pub fn disassemble(target: Target, instructions: &[&[u8]]) -> Vec<Option<String>> {
    // Brackets keep a refused instruction from running into the next.
    let spell =
        |bytes: &[u8]| format!("[{}]\n", bytes.iter().map(|byte| format!("{byte:#x}")).collect::<Vec<_>>().join(","));
    let input = instructions.iter().map(|bytes| spell(bytes) + &spell(&[0x77, 0x77, 0x80, 0xbf])).collect();
    let answers = answers(&run(target, "-disassemble", input).0, instructions.len());
    answers.into_iter().map(|answer| Some(answer?.text)).collect()
}
