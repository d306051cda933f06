//! Walks the tables, and compares every opcode of every processor with `llvm-mc` in both directions.

mod filecheck;
mod mc;
mod operands;

use fastrand::Rng;
use std::collections::BTreeMap;
use wavebits_core::asm::assemble_line;
use wavebits_core::reference::examples;
use wavebits_core::{Generation, Instruction, Processor, Status, Target};

/// The processor in each of its modes.
fn modes(processor: Processor) -> Vec<Target> {
    let mut targets = Vec::new();
    for (wave64, true16) in [(false, false), (true, false), (false, true), (true, true)] {
        let target = Target::from(processor).with_wave64(wave64).with_true16(true16);
        targets.extend((!targets.contains(&target)).then_some(target));
    }
    targets
}

fn representatives() -> impl Iterator<Item = Target> {
    Generation::all().flat_map(|generation| modes(generation.representative()))
}

fn assemble(target: Target, line: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    assemble_line(target, line, &mut bytes).map(|()| bytes).map_err(|error| error.message)
}

fn assert_none(faults: &[String]) {
    assert!(
        faults.is_empty(),
        "{} faults, such as:\n{}",
        faults.len(),
        faults.iter().step_by(faults.len() / 40 + 1).cloned().collect::<Vec<_>>().join("\n")
    );
}

/// docs/llvm.md gives the reason.
fn differs_on_purpose(target: Target, line: &str) -> bool {
    target.processor().version()[..2] == [12, 5] && line.contains("v_dual_dot2acc")
}

fn compare_assembly(target: Target, lines: &[String], faults: &mut Vec<String>) {
    for (line, theirs) in lines.iter().zip(mc::assemble(target, lines)) {
        let ours = assemble(target, line);
        let theirs = theirs.map(|answer| answer.bytes);
        if ours.as_ref().ok() != theirs.as_ref().ok() && !differs_on_purpose(target, line) {
            faults.push(format!("{target}: `{line}` gives {ours:02x?}, and LLVM {theirs:02x?}"));
        }
    }
}

/// Our text must be LLVM's wherever LLVM's gives the bytes back.
fn compare_text(target: Target, instructions: &[Instruction], faults: &mut Vec<String>) {
    if target.processor().version()[0] < 8 {
        return;
    }
    let theirs = mc::disassemble(target, &instructions.iter().map(Instruction::bytes).collect::<Vec<_>>());
    let pairs = instructions.iter().zip(theirs).filter_map(|(ours, theirs)| Some((ours, theirs?)));
    let (differing, texts): (Vec<&Instruction>, Vec<String>) =
        pairs.filter(|(ours, theirs)| ours.to_string() != *theirs).unzip();
    for ((ours, text), again) in differing.into_iter().zip(&texts).zip(mc::assemble(target, &texts)) {
        if again.is_ok_and(|again| again.bytes == ours.bytes()) {
            faults.push(format!("{target}: {:02x?} prints as `{ours}`, and in LLVM as `{text}`", ours.bytes()));
        }
    }
}

#[test]
fn the_processors_are_those_of_llvm() {
    let help =
        std::process::Command::new("llvm-mc-22").args(["-triple=amdgcn", "-mcpu=help", "/dev/null"]).output().unwrap();
    let help = String::from_utf8_lossy(&help.stderr).into_owned();
    let names =
        help.lines().filter(|line| line.contains("- Select the")).filter_map(|line| line.split_whitespace().next());
    let names: Vec<_> = names.filter(|name| !name.starts_with("generic")).collect();
    assert_eq!(names.iter().filter(|name| name.starts_with("gfx")).count(), Processor::all().count());
    for name in names {
        assert!(Processor::from_name(name).is_some(), "{name}");
    }
}

#[test]
fn every_form_of_every_opcode_encodes_decodes_and_prints_as_in_llvm() {
    let mut faults = Vec::new();
    for target in Processor::all().flat_map(modes) {
        let lines: Vec<String> = examples(target).map(|example| example.text).collect();
        assert!(lines.len() > 1000, "{target} has only {} forms", lines.len());
        compare_assembly(target, &lines, &mut faults);
        let mut instructions = Vec::new();
        for (line, bytes) in lines.iter().map(|line| (line, assemble(target, line).unwrap())) {
            let instruction = Instruction::decode(target, &bytes);
            if instruction.bytes() != bytes || instruction.write(&mut String::new()) != Status::Ok {
                faults.push(format!("{target}: `{line}` decodes as `{instruction}`, {:?}", instruction.status()));
            }
            instructions.push(instruction);
        }
        compare_text(target, &instructions, &mut faults);
    }
    assert_none(&faults);
}

#[test]
fn every_mnemonic_is_refused_where_llvm_refuses_it() {
    // One line for each mnemonic and format of any generation, tried on every processor.
    let all = Generation::all().flat_map(|generation| examples(generation.representative().into()));
    let lines: BTreeMap<_, _> = all.map(|example| ((example.mnemonic, example.format), example.text)).collect();
    let lines: Vec<String> = lines.into_values().collect();
    let mut faults = Vec::new();
    for processor in Processor::all() {
        compare_assembly(processor.into(), &lines, &mut faults);
    }
    assert_none(&faults);
}

/// Every form with a few of its bits flipped, which reaches all kinds of operand and many illegal words.
fn mutants(target: Target) -> Vec<Instruction> {
    let mut random = Rng::with_seed(1);
    let mut mutants = Vec::new();
    for example in examples(target) {
        let original = assemble(target, &example.text).unwrap();
        for flips in 1..=3 {
            let mut bytes = original.clone();
            for _ in 0..flips * flips {
                bytes[random.usize(..original.len())] ^= 1 << random.usize(..8);
            }
            bytes.extend([0x34, 0x12, 0, 0].repeat(4));
            mutants.push(Instruction::decode(target, &bytes));
        }
    }
    mutants
}

#[test]
fn a_word_is_ok_exactly_when_llvm_assembles_its_text_back() {
    let mut faults = Vec::new();
    for target in representatives() {
        let mut mutants = mutants(target);
        mutants.retain(|mutant| mutant.mnemonic().is_some() && !differs_on_purpose(target, &mutant.to_string()));
        let lines: Vec<String> = mutants.iter().map(Instruction::to_string).collect();
        for ((mutant, line), theirs) in mutants.iter().zip(&lines).zip(mc::assemble(target, &lines)) {
            let is_ok = mutant.write(&mut String::new()) == Status::Ok;
            let ours = assemble(target, line);
            if is_ok != ours.is_ok_and(|bytes| bytes == mutant.bytes())
                || is_ok != theirs.as_ref().is_ok_and(|answer| answer.bytes == mutant.bytes())
            {
                faults.push(format!(
                    "{target}: {:02x?} is {:?} as `{line}`, and LLVM gives {theirs:02x?}",
                    mutant.bytes(),
                    mutant.status()
                ));
            }
        }
        // LLVM's disassembler crashes on some illegal words.
        mutants.retain(|mutant| mutant.status() == Status::Ok);
        assert!(mutants.len() > 500);
        compare_text(target, &mutants, &mut faults);
    }
    assert_none(&faults);
}

#[test]
fn immediates_with_named_parts_print_as_in_llvm_and_assemble_back() {
    let named = "s_waitcnt s_waitcnt_depctr s_wait_alu s_sendmsg s_getreg_b32 s_delay_alu s_version ds_swizzle_b32";
    let mut faults = Vec::new();
    for target in Generation::all().map(|generation| Target::from(generation.representative())) {
        let mut instructions = Vec::new();
        for example in examples(target).filter(|example| named.split(' ').any(|name| name == example.mnemonic)) {
            let mut bytes = assemble(target, &example.text).unwrap();
            for immediate in (0..1024).chain((1024..=u16::MAX).step_by(61)) {
                bytes[..2].copy_from_slice(&immediate.to_le_bytes());
                instructions.push(Instruction::decode(target, &bytes));
            }
        }
        assert!(instructions.len() > 8000, "{target}");
        compare_text(target, &instructions, &mut faults);
        let lines: Vec<String> = instructions.iter().map(Instruction::to_string).collect();
        for ((ours, line), theirs) in instructions.iter().zip(&lines).zip(mc::assemble(target, &lines)) {
            if !theirs.is_ok_and(|answer| answer.bytes == ours.bytes()) {
                faults.push(format!("{target}: `{line}` does not give {:02x?} in LLVM", ours.bytes()));
            }
        }
    }
    assert_none(&faults);
}
