//! Builds `oracle.cpp` against the installed LLVM, and talks to it.

use crate::debian;
use crate::shell::{Run, command, root};
use anyhow::{Context, Result};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::{fs, time::SystemTime};

/// Compiles the oracle unless it is up to date, and returns its path.
pub fn build() -> Result<PathBuf> {
    debian::ensure(debian::LLVM)?;
    let source = root().join("xtask/src/tables/oracle.cpp");
    let program = root().join("target/oracle");
    let changed = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).unwrap_or(SystemTime::UNIX_EPOCH);
    if changed(&program) <= changed(&source) {
        fs::create_dir_all(root().join("target"))?;
        let config = |arguments: &str| command("llvm-config-22").args(arguments.split(' ')).read();
        let parts = "amdgpudesc amdgpudisassembler amdgpuinfo amdgpuutils amdgpuasmparser";
        let mut compile = command("g++");
        compile.arg("-O1").args(config("--cxxflags")?.split_whitespace()).arg(source);
        compile.args(config(&format!("--link-static --ldflags --libs {parts}"))?.split_whitespace());
        // A test may build and start it meanwhile, and must not find half a file.
        let partial = program.with_extension(std::process::id().to_string());
        compile.args(["-lz", "-lzstd", "-ltinfo", "-o"]).arg(&partial).run()?;
        fs::rename(partial, &program)?;
    }
    Ok(program)
}

/// An instruction as LLVM encodes and prints it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    pub opcode: usize,
    pub bits: u128,
    pub size: u32,
    pub text: String,
}

impl Code {
    fn new(opcode: usize, hex: &str, text: &str) -> Self {
        let bytes = (0..hex.len().min(32)).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap_or(0));
        let bits = bytes.rev().fold(0, |bits, byte| bits << 8 | u128::from(byte));
        Self { opcode, bits, size: hex.len() as u32 / 2, text: text.into() }
    }

    /// Reads the reply to `asm` or `echo`. The error is LLVM's message.
    pub fn assembled(reply: &str) -> Result<Self, String> {
        match reply.splitn(4, '\t').collect::<Vec<_>>()[..] {
            ["ok", opcode, hex, text] => Ok(Self::new(opcode.parse().unwrap_or(0), hex, text)),
            _ => Err(reply.into()),
        }
    }

    pub fn hex(&self) -> String {
        self.bits.to_le_bytes().iter().take(self.size as usize).map(|byte| format!("{byte:02x}")).collect()
    }
}

/// A running oracle. Its methods panic if it dies, since no table can be made without it.
pub struct Oracle {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Oracle {
    pub fn start(program: &Path) -> Result<Self> {
        let mut child =
            Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).context("the oracle has no pipes")?;
        Ok(Self { child, input, output: BufReader::new(output) })
    }

    pub fn ask_all(&mut self, requests: impl IntoIterator<Item = String>) -> Vec<String> {
        let requests = requests.into_iter().collect::<Vec<_>>();
        let mut replies = Vec::new();
        // A batch must fit in the pipe, or both sides could wait to write.
        for batch in requests.chunks(128) {
            self.input.write_all((batch.join("\n") + "\n").as_bytes()).expect("the oracle is alive");
            for _ in batch {
                let mut reply = String::new();
                assert!(self.output.read_line(&mut reply).is_ok_and(|length| length > 0), "the oracle died");
                reply.pop();
                replies.push(reply);
            }
        }
        replies
    }

    pub fn ask(&mut self, request: String) -> String {
        self.ask_all([request]).remove(0)
    }

    pub fn choose(&mut self, processor: &str, features: &str) {
        self.ask(format!("cpu {processor} {features}"));
    }

    pub fn assemble(&mut self, text: &str) -> Result<Code, String> {
        Code::assembled(&self.ask(format!("asm {text}")))
    }

    /// Assembles, and prints the result.
    pub fn echo(&mut self, text: &str) -> Result<Code, String> {
        Code::assembled(&self.ask(format!("echo {text}")))
    }

    /// Encodes and prints an `MCInst`, which nothing has checked.
    pub fn print(&mut self, opcode: usize, operands: &[String]) -> Option<Code> {
        let reply = self.ask(format!("print {opcode} {}", operands.join(" ")));
        let (hex, text) = reply.strip_prefix("ok\t")?.split_once('\t')?;
        Some(Code::new(opcode, hex, text))
    }

    pub fn disassemble(&mut self, code: &Code) -> Option<String> {
        Some(self.ask(format!("dis {}", code.hex())).splitn(4, '\t').nth(3)?.into())
    }
}

impl Drop for Oracle {
    fn drop(&mut self) {
        // It holds nothing worth saving.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
