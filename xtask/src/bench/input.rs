//! Makes long programs out of a few kernels. Their copies differ, since plain repetition would flatter us.

use crate::shell::{Run, command, root};
use anyhow::{Context, Result, ensure};
use std::{fmt::Write, fs};

/// The processor of `tuned.s`.
pub const TUNED: &str = "gfx942";

/// About how many instructions its two kernels have together.
const TUNED_PAIR: usize = 340;

/// What the compiler makes of `kernels.cl` for `mcpu`.
fn assembly(mcpu: &str) -> Result<String> {
    let mut clang = command("clang-22");
    clang.args(["--target=amdgcn-amd-amdhsa", &format!("-mcpu={mcpu}"), "-nogpulib", "-O3", "-S", "-o", "-"]);
    clang.arg("xtask/src/bench/kernels.cl").read()
}

/// The labels and instructions of what LLVM printed.
fn code_lines(printed: &str) -> Result<Vec<String>> {
    let code = printed.split(".amdgpu_metadata").next().unwrap_or_default();
    let lines = code.lines().map(|line| line.split(';').next().unwrap_or_default().trim_end());
    // Clang gives each kernel a twin that other kernels can call, which a program would not keep.
    let mut is_twin = false;
    let mut kept = Vec::new();
    for line in lines {
        if line.ends_with(':') && !line.starts_with('.') {
            is_twin = line.starts_with("__clang_ocl_kern_imp_");
        }
        if !is_twin && (line.ends_with(':') || line.starts_with('\t') && !line.trim_start().starts_with('.')) {
            kept.push(line.to_owned());
        }
    }
    ensure!(kept.len() > 300, "LLVM gave only {} lines of code", kept.len());
    Ok(kept)
}

/// A program of `count` instructions, and a few more to end its last kernel.
pub fn program(mcpu: &str, count: usize) -> Result<String> {
    repeat(&assembly(mcpu)?, count, vary)
}

/// A source that expands to about `count` instructions. Each pair of kernels has other registers and offsets.
pub fn macros(count: usize) -> Result<String> {
    let mut text = String::from(include_str!("tuned.s"));
    for pair in 0..count.div_ceil(TUNED_PAIR) {
        writeln!(text, ".set vTemp, {}\n.set aTile, {}", 100 + 2 * (pair % 61), 64 + 4 * (pair % 37))?;
        writeln!(text, ".set vOut, {}\n.set LDS_ROW, {}", 80 + pair % 17, 264 + 8 * (pair % 101))?;
        writeln!(text, "kernel gemm_{pair}, bf16, 0\nkernel attention_{pair}, fp8, 1")?;
    }
    Ok(text)
}

/// The same kernels as a disassembler shows them, with no macro or symbol left.
pub fn tuned(count: usize) -> Result<String> {
    let path = root().join("target/tuned.s");
    fs::write(&path, macros(1)?)?;
    let printed = command("llvm-mc-22").args(["-triple=amdgcn-amd-amdhsa", "-mcpu", TUNED]).arg(path).read()?;
    repeat(&printed, count, vary)
}

/// The same with the compiler's own registers, so that its waits still fit.
pub fn copies(mcpu: &str, count: usize) -> Result<String> {
    repeat(&assembly(mcpu)?, count, |line, _, out| Ok(out.write_str(line)?))
}

fn repeat(printed: &str, count: usize, write: fn(&str, u64, &mut String) -> Result<()>) -> Result<String> {
    let lines = code_lines(printed)?;
    let mut text = String::new();
    let mut done = 0;
    for (index, line) in lines.iter().cycle().enumerate() {
        let copy = index / lines.len();
        match line.strip_suffix(':') {
            Some(label) if done >= count && !label.starts_with('.') => break,
            Some(label) => writeln!(text, "{label}_{copy}:")?,
            None => {
                write(line, index as u64, &mut text)?;
                if line.contains(".LBB") {
                    write!(text, "_{copy}")?;
                }
                text.push('\n');
                done += 1;
            }
        }
    }
    Ok(text)
}

/// Makes each function of `program` a kernel, with the descriptor and the metadata that the compiler gave its original.
pub fn with_kernels(mcpu: &str, program: &str) -> Result<String> {
    let compiled = assembly(mcpu)?;
    let between = |start: &str, end: &str| compiled.split_once(start)?.1.split_once(end).map(|(part, _)| part);
    let entries = between("amdhsa.kernels:", "\namdhsa.").context("the compiler gave no metadata")?;
    let mut text = format!(".amdgcn_target \"amdgcn-amd-amdhsa--{mcpu}\"\n");
    let mut descriptors = String::from(".rodata\n");
    let mut metadata = String::from(".amdgpu_metadata\namdhsa.version: [1, 2]\namdhsa.kernels:");
    for line in program.lines() {
        if let Some(name) = line.strip_suffix(':').filter(|name| !name.starts_with('.')) {
            let original = name.rsplit_once('_').map_or(name, |(original, _)| original);
            let settings = between(&format!(".amdhsa_kernel {original}\n"), ".end_amdhsa_kernel");
            let entry = entries.split("\n  - ").find(|entry| entry.contains(&format!(" {original}.kd\n")));
            let (settings, entry) = settings.zip(entry).with_context(|| format!("{original} is no kernel"))?;
            writeln!(text, ".globl {name}\n.p2align 8\n.type {name},@function")?;
            writeln!(descriptors, ".p2align 6\n.amdhsa_kernel {name}\n{settings}.end_amdhsa_kernel")?;
            write!(metadata, "\n  - {}", entry.replace(&format!(" {original}"), &format!(" {name}")))?;
        }
        writeln!(text, "{line}")?;
    }
    Ok(text + &descriptors + &metadata + "\n.end_amdgpu_metadata\n")
}

/// Writes `line` with other registers, offsets and literals. Equal ones stay equal, and a register keeps its number
/// modulo 4, so the rules on the constant bus, on alignment and on banks still hold.
fn vary(line: &str, seed: u64, out: &mut String) -> Result<()> {
    let mix = |value: u64| (value ^ value >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let random = |key: u64| mix(mix(mix(seed) ^ key)) >> 32;
    let is_separator = |c: char| " \t,|-()".contains(c);
    for piece in line.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        let hex = word.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
        if let Some((file, first, last, half)) = register(word) {
            // 16-bit operands reach only v127, and there are about 100 SGPRs.
            let moved = first % 4 + 4 * (random(first) % if file == "s" { 21 } else { 28 });
            match last {
                Some(last) => write!(out, "{file}[{moved}:{}]", moved + last - first)?,
                None => write!(out, "{file}{moved}{half}")?,
            }
        } else if word.strip_prefix("offset:").is_some_and(|offset| !offset.is_empty()) {
            write!(out, "offset:{}", 4 + 4 * (random(0) % 1000))?;
        } else if let Some(value) = hex.filter(|&value| value > 0xffff || line.contains("s_load_")) {
            write!(out, "{:#x}", value ^ (random(value) & 0xffc))?;
        } else {
            out.push_str(word);
        }
        out.push_str(&piece[word.len()..]);
    }
    Ok(())
}

/// The parts of `v1`, `v1.l` or `s[2:3]`.
fn register(word: &str) -> Option<(&str, u64, Option<u64>, &str)> {
    let (file, rest) = word.split_at_checked(1).filter(|(file, _)| "vsa".contains(file))?;
    if let Some((first, last)) = rest.strip_prefix('[').and_then(|range| range.strip_suffix(']')?.split_once(':')) {
        return Some((file, first.parse().ok()?, Some(last.parse().ok()?), ""));
    }
    let (number, half) = rest.split_at(rest.find('.').unwrap_or(rest.len()));
    Some((file, number.parse().ok()?, None, half))
}
