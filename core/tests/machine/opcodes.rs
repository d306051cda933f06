//! Every form of every opcode: which run, and that they keep to what `reads()` and `writes()` say.

use crate::{reach, setup};
use std::collections::{BTreeMap, BTreeSet};
use wavebits_core::document::Document;
use wavebits_core::machine::{Debugger, Goal, Meaning, Preset, Setup, Wave};
use wavebits_core::reference::examples;
use wavebits_core::{Generation, Instruction, Operand, Register, RegisterFile, RegisterSet, Target};

/// Images, ray tracing, exports and traps.
const LEFT_OUT: [&str; 6] = ["image_", "ds_bvh_", "exp", "s_trap", "s_rfe_", "s_sethalt"];

/// Why an instruction with a row may still stop.
const REASONS: [&str; 9] = [
    "outside every buffer",
    "outside scratch",
    "where there is no code",
    "which is no multiple",
    "which buffers cannot have",
    "only the hardware has a value",
    "`tfe`",
    "has no defined result",
    "needs every lane",
];

fn forms(target: Target) -> impl Iterator<Item = (Document, Instruction)> {
    examples(target).map(move |example| {
        let document = Document::new(example.text, target.into());
        let instruction = document.item(0).unwrap().instruction().unwrap();
        (document, instruction)
    })
}

fn runs(instruction: &Instruction) -> bool {
    Meaning::of(instruction.opcode().unwrap(), instruction.target().processor()).is_some()
}

#[test]
fn the_docs_give_the_share_that_runs() {
    let docs = include_str!("../../../docs/run.md");
    let mut missing = Vec::new();
    for generation in Generation::all() {
        let all = forms(generation.representative().into()).map(|(_, it)| (it.mnemonic().unwrap(), runs(&it)));
        let mut all = BTreeMap::from_iter(all);
        all.retain(|name, _| !LEFT_OUT.iter().any(|start| name.starts_with(start)));
        let running = all.values().filter(|&&runs| runs).count();
        let share = 100.0 * running as f64 / all.len() as f64;
        let row = format!(
            "| {} | {} | {running} of {} | {share:.1}% |",
            generation.name(),
            generation.representative().name(),
            all.len()
        );
        let others = Vec::from_iter(all.iter().filter(|it| !it.1).map(|it| it.0));
        missing.extend((share < 95.0 || !docs.contains(&row)).then(|| format!("{row} {others:?}")));
    }
    assert!(missing.is_empty(), "{}", missing.join("\n"));
}

/// Values for `registers`. Small ones make addresses and indices that are in range.
fn scramble(registers: RegisterSet, is_small: bool, random: &mut fastrand::Rng) -> Vec<Preset> {
    let preset = |register: Register| {
        let count = if register.file() <= RegisterFile::Agpr { 3 } else { 1 };
        let mut value = || match () {
            _ if register == Register::SCC => random.u32(..2),
            _ if is_small && register != Register::EXEC_LO => 8 * random.u32(..3),
            _ => random.u32(..),
        };
        Preset::parse(&format!("{register}={}", Vec::from_iter((0..count).map(|_| value().to_string())).join(",")))
            .unwrap()
    };
    (registers - RegisterSet::from_iter([Register::MODE])).iter().map(preset).collect()
}

/// Makes the instruction's address operands lead into the buffer.
fn aim(instruction: Instruction, buffer: u64) -> Vec<Preset> {
    let addresses =
        instruction.operands().filter(|it| ["addr", "vaddr", "saddr", "sbase", "srsrc", "soffset"].contains(&it.name));
    let dwords = |it: Operand| it.reads.iter().zip([0, buffer >> 32, 256, 0x3102_7fac]);
    addresses.flat_map(dwords).map(|(register, value)| Preset::parse(&format!("{register}={value}")).unwrap()).collect()
}

fn step(document: &Document, presets: Vec<Preset>) -> (Wave, Debugger) {
    let dispatch = document.dispatch(&document.functions()[0], Setup { presets, ..setup("zeros:4096") }).unwrap();
    let mut debugger = Debugger::new(dispatch, 0, 0).unwrap();
    let before = debugger.wave().clone();
    reach(&mut debugger, Goal::Step(1));
    (before, debugger)
}

fn check(document: &Document, instruction: Instruction, random: &mut fastrand::Rng) -> Result<bool, String> {
    let [reads, writes] = [instruction.reads(), instruction.writes()];
    let neighbours = writes
        .iter()
        .filter_map(|it| Register::new(it.file(), it.number() + 1).filter(|_| it.file() <= RegisterFile::Sgpr));
    let specials =
        [Register::SCC, Register::M0, Register::VCC_LO, Register::VCC_HI, Register::EXEC_LO, Register::EXEC_HI];
    let unread = (writes | neighbours.chain(specials).collect()) - reads;
    let is_small = random.bool();
    let mut sources = scramble(reads, is_small, random);
    let (_, plain) = step(document, Vec::new());
    sources.extend(aim(instruction, plain.dispatch().buffers().find(|it| it.argument.is_some()).unwrap().address));
    if random.bool() && reads.contains(Register::EXEC_LO) {
        sources.push(Preset::parse("exec_lo=-1").unwrap());
        sources.extend(reads.contains(Register::EXEC_HI).then(|| Preset::parse("exec_hi=-1").unwrap()));
    }
    let [(before, first), (_, second)] =
        [(); 2].map(|()| step(document, [scramble(unread, false, random), sources.clone()].concat()));
    if let Some(stop) = first.stop() {
        return if REASONS.iter().any(|reason| stop.message.contains(reason)) {
            Ok(false)
        } else {
            Err(stop.to_string())
        };
    } else if instruction.is_indexed() {
        return Ok(true);
    }
    let [first, second] = [first.wave(), second.wave()];
    let changed = before
        .registers()
        .chain(first.registers())
        .find(|&it| !writes.contains(it) && before.values(it) != first.values(it));
    let differs = |&register: &Register| {
        let is_active = |lane: &u32| {
            register.file() > RegisterFile::Agpr || reads.contains(Register::EXEC_LO) && before.exec() >> lane & 1 == 1
        };
        (0..first.lanes()).filter(is_active).any(|lane| first.get(register, lane) != second.get(register, lane))
    };
    match (changed, writes.iter().find(differs)) {
        (Some(register), _) => Err(format!("it changes {register}")),
        (_, Some(register)) => Err(format!("{register} depends on what it does not read")),
        _ => Ok(true),
    }
}

/// So scrambling a register that liveness calls dead cannot change what any instruction gives.
#[test]
fn an_instruction_changes_only_what_it_writes_and_from_what_it_reads() {
    let mut random = fastrand::Rng::with_seed(19);
    let mut faults = BTreeSet::new();
    let mut counts = [0; 2];
    let others = [("gfx1100", "+wavefrontsize64,-real-true16"), ("gfx1250", "+real-true16")]
        .map(|it| Target::new(it.0, it.1).unwrap());
    for target in Generation::all().map(|generation| generation.representative().into()).chain(others) {
        for (document, instruction) in forms(target).filter(|(_, instruction)| runs(instruction)) {
            match check(&document, instruction, &mut random) {
                Ok(has_run) => counts[usize::from(has_run)] += 1,
                Err(fault) => _ = faults.insert(format!("{instruction} on {target}: {fault}")),
            }
        }
    }
    assert!(faults.is_empty(), "{}", Vec::from_iter(faults).join("\n"));
    assert!(counts[1] > 4 * counts[0], "{counts:?}");
}
