//! Runs `llvm-mc-22` on many lines at once.

use std::collections::HashMap;
use std::io::Write;
use std::process::{Command, Stdio};
use wavebits_core::Target;

/// An instruction as LLVM encodes and prints it.
#[derive(Debug)]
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

fn answers(output: &str) -> impl Iterator<Item = Answer> {
    output.lines().filter_map(|line| line.split_once("; encoding: [")).map(|(text, bytes)| Answer {
        bytes: bytes
            .trim_end_matches(']')
            .split(',')
            .map(|byte| u8::from_str_radix(byte.trim_start_matches("0x"), 16).unwrap_or(0))
            .collect(),
        text: text.trim().into(),
    })
}

/// The answer to each line, or LLVM's error.
pub fn assemble(target: Target, lines: &[String]) -> Vec<Result<Answer, String>> {
    let (output, errors) = run(target, "-assemble", lines.join("\n") + "\n");
    let error = |line: &str| {
        let (number, rest) = line.strip_prefix("<stdin>:")?.split_once(':')?;
        Some((number.parse::<usize>().ok()?, rest.split_once(" error: ")?.1.to_string()))
    };
    let (mut errors, mut answers): (HashMap<_, _>, _) = (errors.lines().filter_map(error).collect(), answers(&output));
    let results =
        (1..=lines.len()).map(|number| errors.remove(&number).map_or_else(|| Ok(answers.next().unwrap()), Err));
    let results = results.collect();
    assert!(answers.next().is_none(), "llvm-mc gave more answers than lines on {target}");
    results
}

/// The text of each instruction, or `None` where LLVM cannot read it.
pub fn disassemble(target: Target, instructions: &[&[u8]]) -> Vec<Option<String>> {
    // Brackets keep a refused instruction from running into the next, and a marker follows each.
    const MARKER: &str = "s_nop 0x7777";
    let spell =
        |bytes: &[u8]| format!("[{}]\n", bytes.iter().map(|byte| format!("{byte:#x}")).collect::<Vec<_>>().join(","));
    let input = instructions.iter().map(|bytes| spell(bytes) + &spell(&[0x77, 0x77, 0x80, 0xbf])).collect();
    let texts: Vec<String> = answers(&run(target, "-disassemble", input).0).map(|answer| answer.text).collect();
    let texts: Vec<_> =
        texts.split(|text| text == MARKER).map(|texts| (texts.len() == 1).then(|| texts[0].clone())).collect();
    assert_eq!(texts.len(), instructions.len() + 1, "llvm-mc lost step on {target}");
    texts
}
