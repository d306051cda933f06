//! Times `asm` and `disasm` beside LLVM, and checks that both give the same.

use super::native::{
    EXPANDED_INSTRUCTIONS, INSTRUCTIONS, PROCESSORS, WAVEBITS, our_asm, output, prepare, write_source,
};
use super::race::{against_llvm, race};
use super::{Row, input};
use crate::shell::root;
use anyhow::{Result, bail, ensure};
use std::{collections::HashSet, fs};

/// A source that is timed beside LLVM.
struct Mix {
    title: String,
    mcpu: &'static str,
    stem: String,
}

/// Compiled code for each processor, and hand-tuned code.
fn mixes() -> Result<Vec<Mix>> {
    let mix = |kind: &str, mcpu, text: String| {
        let lines: Vec<_> = text.lines().filter(|line| line.starts_with('\t')).collect();
        let distinct = lines.iter().collect::<HashSet<_>>().len();
        eprintln!("The {kind} code for {mcpu} has {} instructions, {distinct} of them distinct", lines.len());
        Ok(Mix { title: format!("{kind} {mcpu}"), mcpu, stem: write_source(&format!("{kind}-{mcpu}"), &text)? })
    };
    let compiled = PROCESSORS.into_iter().map(|mcpu| mix("compiled", mcpu, input::program(mcpu, INSTRUCTIONS)?));
    compiled.chain([mix("hand-tuned", input::TUNED, input::tuned(INSTRUCTIONS)?)]).collect()
}

fn llvm_mc(mcpu: &str, stem: &str) -> String {
    format!("llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu={mcpu} -filetype=obj {stem}.s -o {stem}.o")
}

pub fn asm() -> Result<Vec<Row>> {
    prepare()?;
    let row = |Mix { title, mcpu, stem }, must, aim| {
        let costs = race([&our_asm(mcpu, &stem), &llvm_mc(mcpu, &stem)])?;
        output(&format!("llvm-objcopy-22 --dump-section=.text={stem}.text {stem}.o"))?;
        let read = |extension| fs::read(root().join(format!("{stem}.{extension}")));
        ensure!(read("bin")? == read("text")?, "{stem}.bin differs from LLVM's {stem}.text");
        Ok(against_llvm(format!("`asm -o` against `llvm-mc`, {title}"), costs, must, aim))
    };
    let stem = write_source("macros", &input::macros(EXPANDED_INSTRUCTIONS)?)?;
    let macros = Mix { title: "macros and symbols".into(), mcpu: input::TUNED, stem };
    let plain = mixes()?.into_iter().map(|mix| (mix, 15.0, 30.0));
    plain.chain([(macros, 5.0, 15.0)]).map(|(mix, must, aim)| row(mix, must, aim)).collect()
}

/// The same code as for `asm`, with a symbol, a descriptor and metadata for each kernel.
pub fn object() -> Result<Vec<Row>> {
    prepare()?;
    let row = |mcpu| {
        let source = input::with_kernels(mcpu, &input::program(mcpu, INSTRUCTIONS)?)?;
        let stem = write_source(&format!("{mcpu}-object"), &source)?;
        fs::write(
            root().join(format!("{stem}.sh")),
            format!("{} && ld.lld-22 -shared {stem}.o -o {stem}.so", llvm_mc(mcpu, &stem)),
        )?;
        let costs = race([&format!("{WAVEBITS} asm {stem}.s -o {stem}.hsaco"), &format!("sh {stem}.sh")])?;
        for section in [".text", ".note"] {
            let read = |extension| {
                output(&format!("llvm-objcopy-22 --dump-section={section}={stem}.part {stem}.{extension} /dev/null"))?;
                Ok::<_, anyhow::Error>(fs::read(root().join(format!("{stem}.part")))?)
            };
            ensure!(read("hsaco")? == read("so")?, "{section} of {stem}.hsaco differs from LLVM's");
        }
        let megabytes = fs::metadata(root().join(format!("{stem}.hsaco")))?.len() as f64 / 1e6;
        ensure!(megabytes >= 5.0, "{stem}.hsaco has only {megabytes} MB");
        let measure = format!("`asm -o` of a {megabytes:.1} MB code object against `llvm-mc` and `ld.lld`, {mcpu}");
        Ok(against_llvm(measure, costs, 10.0, 20.0))
    };
    PROCESSORS.into_iter().map(row).collect()
}

pub fn disasm() -> Result<Vec<Row>> {
    prepare()?;
    let mut rows = Vec::new();
    for Mix { title, mcpu, stem } in mixes()? {
        output(&llvm_mc(mcpu, &stem))?;
        let ours = format!("{WAVEBITS} disasm {stem}.o");
        let llvm = format!("llvm-objdump-22 -d {stem}.o");
        let alone = format!("taskset --cpu-list 0 {ours}");
        let expected = output(&llvm)?;
        for line in [&ours, &alone] {
            compare_listings(&output(line)?, &expected)?;
        }
        let [ours, alone, llvm] = race([&ours, &alone, &llvm])?;
        let measure = format!("`disasm` against `llvm-objdump -d`, {title}");
        let row = against_llvm(measure, [ours, llvm], 20.0, 50.0);
        rows.push(Row { ours: format!("{ours}; on one core {:.3} s", alone.seconds), ..row });
    }
    Ok(rows)
}

/// Both must have the same text, address and dwords for each instruction, but that we name a branch's target.
fn compare_listings(ours: &str, llvm: &str) -> Result<()> {
    fn instructions(listing: &str) -> Vec<(&str, &str)> {
        let lines = listing.lines().filter_map(|line| line.split(" <").next()?.split_once("//"));
        let lines = lines.map(|(text, encoding)| (text.trim(), encoding.trim()));
        lines.map(|(text, encoding)| (text.split_once("branch").map_or(text, |(start, _)| start), encoding)).collect()
    }
    let ours = instructions(ours);
    let llvm = instructions(llvm);
    if let Some((ours, llvm)) = ours.iter().zip(&llvm).find(|(ours, llvm)| ours != llvm) {
        bail!("we list {ours:?} where LLVM lists {llvm:?}");
    }
    ensure!(ours.len() == llvm.len() && ours.len() >= INSTRUCTIONS, "we list {}, LLVM {}", ours.len(), llvm.len());
    Ok(())
}
