//! Compares `reads()` and `writes()` with LLVM's `MCInst` and `MCInstrDesc`, for an example of every form.
//!
//! LLVM's answer is changed only by a row of `corrections.txt` or a rule in [`Answer::apply_rules`], and each of those
//! must change some answer. So docs/llvm.md can list every difference.

#[path = "../../../core/build/corrections.rs"]
mod corrections;

use super::descriptor::Descriptor;
use super::oracle::{self, Oracle};
use super::{rows, survey};
use crate::shell::root;
use corrections::Correction;
use std::collections::{BTreeSet, HashMap, HashSet};
use wavebits_core::asm::assemble_line;
use wavebits_core::reference::examples;
use wavebits_core::{Instruction, Processor, RegisterSet, Target};

const RULES: [&str; 4] = ["DPP8", "tfe", "named result", "image atomic"];

/// The registers of an instruction, by the names that `core` gives them.
#[derive(Clone, Default, PartialEq)]
struct Answer {
    /// The registers of its first operand, and whether it reads and writes them.
    first: Vec<String>,
    reads_first: bool,
    writes_first: bool,
    /// Those of its other operands.
    reads: BTreeSet<String>,
    writes: BTreeSet<String>,
    /// Such as `use:EXEC`.
    properties: BTreeSet<String>,
}

/// The 32-bit registers in one of LLVM's, such as `VGPR4_VGPR5`, `VGPR4_HI16` or `TTMP2_gfx9plus`.
fn split(name: &str, wave64: bool, bank: u32) -> Vec<String> {
    let numbered = |part: &str| {
        let files = [("VGPR", "v", 256 * bank), ("AGPR", "a", 0), ("SGPR", "s", 0), ("TTMP", "ttmp", 0)];
        let spell =
            |(file, prefix, base)| Some(format!("{prefix}{}", part.strip_prefix(file)?.parse::<u32>().ok()? + base));
        files.into_iter().find_map(spell)
    };
    let name = name.trim_end_matches("_gfx11plus").trim_end_matches("_gfxpre11");
    match name {
        "VCC" | "EXEC" => ["lo", "hi"][..=usize::from(wave64)].iter().map(|half| format!("{name}_{half}")).collect(),
        "FLAT_SCR" => vec!["flat_scratch_lo".into(), "flat_scratch_hi".into()],
        "VCC_LO" | "M0" | "SCC" | "MODE" => vec![name.into()],
        // `null`, and the counters that LLVM models as registers.
        "-" | "SGPR_NULL" | "ASYNCcnt" | "TENSORcnt" => vec![],
        _ => {
            let registers: Vec<String> = name.split('_').filter_map(numbered).collect();
            assert!(!registers.is_empty(), "what is {name}?");
            registers
        }
    }
    .iter()
    .map(|name| name.to_lowercase())
    .collect()
}

impl Answer {
    /// `operands` has the registers of each operand of the `MCInst`.
    fn new(descriptor: &Descriptor, operands: &[Vec<String>], properties: &str) -> Self {
        let mut answer = Self { properties: properties.split(' ').map(String::from).collect(), ..Self::default() };
        let first = descriptor.operands.iter().position(|operand| operand.is_register());
        for (index, operand) in descriptor.operands.iter().enumerate() {
            // An `MCInst` can end before its tied operands.
            let registers = operands.get(index).cloned().unwrap_or_default();
            let is_result = index < descriptor.results;
            let is_input = !is_result && operand.name == "vdst" && descriptor.results > 0;
            match operand.tied_to.or(is_input.then_some(0)) {
                Some(0) => answer.reads_first = true,
                Some(result) => answer.reads.extend(operands[result].clone()),
                None if Some(index) == first => {
                    answer.first = registers;
                    answer.reads_first = !is_result;
                    answer.writes_first = is_result;
                }
                None if is_result => answer.writes.extend(registers),
                // Where it is not tied, it is only a placeholder.
                None if operand.name == "old" => {}
                None => answer.reads.extend(registers),
            }
        }
        answer
    }

    fn apply(&mut self, row: &Correction) {
        self.properties.extend(row.added.clone());
        self.properties.retain(|property| !row.removed.contains(property));
        for property in &row.added {
            match &property[..] {
                "writesFirst" if !self.writes_first => (self.reads_first, self.writes_first) = (false, true),
                "keepsResult" => self.reads_first = true,
                "returnsHalf" if self.writes_first => {
                    self.writes.extend(self.first[..self.first.len().div_ceil(2)].to_vec());
                    self.writes_first = false;
                }
                _ => {}
            }
        }
    }

    /// The differences that follow from an instruction's operands, and not from its opcode.
    fn apply_rules(&mut self, rule: &str, text: &str, descriptor: &Descriptor) {
        match rule {
            "DPP8" if text.contains(" dpp8:") && self.writes_first => self.reads_first = descriptor.is_tied(0),
            "tfe" if text.contains(" tfe") && self.writes_first => self.reads.extend(self.first.last().cloned()),
            "named result" if text.contains("_sdwa s") => _ = self.properties.remove("def:VCC"),
            "image atomic" if text.starts_with("image_atomic") => {
                self.writes_first = text.contains(" glc") || text.contains("_RETURN");
            }
            _ => {}
        }
    }

    /// What it reads, and what it writes.
    fn sets(&self, wave64: bool) -> [BTreeSet<String>; 2] {
        let wave64 = wave64 && !self.properties.contains("execLoOnly");
        [(&self.reads, self.reads_first, "use:"), (&self.writes, self.writes_first, "def:")].map(
            |(named, first, kind)| {
                let implicit = self.properties.iter().filter_map(|property| property.strip_prefix(kind));
                let first = self.first.iter().filter(|_| first);
                named.iter().chain(first).cloned().chain(implicit.flat_map(|name| split(name, wave64, 0))).collect()
            },
        )
    }
}

/// Each processor in each of its modes.
fn targets() -> impl Iterator<Item = Target> {
    let modes = |home: Target| [0, 1, 2, 3].map(|mode| home.with_wave64(mode & 1 == 1).with_true16(mode > 1));
    let mut seen = HashSet::new();
    Processor::all().map(Target::from).flat_map(modes).filter(move |target| seen.insert(*target))
}

fn names(set: RegisterSet) -> BTreeSet<String> {
    set.iter().map(|register| register.to_string()).collect()
}

#[test]
fn every_form_reads_and_writes_what_llvm_says() {
    let folder = root().join("core/tables");
    let listed = rows::Processors::read(&folder);
    let corrections = Correction::read_all(&folder, &listed);
    let mut oracle = Oracle::start(&oracle::build().unwrap()).unwrap();
    let replies = oracle.ask_all((0..u16::MAX).map(|opcode| format!("opcode {opcode}")));
    let all: Vec<_> = replies.iter().enumerate().filter_map(|(at, reply)| Descriptor::parse(at, reply)).collect();
    let by_name: HashMap<&str, &Descriptor> = all.iter().map(|it| (&it.name[..], it)).collect();
    let by_number: HashMap<usize, &Descriptor> = all.iter().map(|it| (it.opcode, it)).collect();

    // Two rows change only `is_indexed()` and `flow()`, which have tests of their own.
    let changes_registers =
        |row: &&Correction| !row.added.iter().all(|it| it.starts_with("is")) || row.added.is_empty();
    let mut unused: BTreeSet<&str> = corrections.iter().filter(changes_registers).map(|row| &row.text[..]).collect();
    unused.extend(RULES);
    let mut seen = HashSet::new();
    let mut faults = Vec::new();
    for target in targets() {
        let processor = target.processor();
        let wave64 = target.is_wave64();
        let wave = if wave64 { "+wavefrontsize64" } else { "+wavefrontsize32" };
        let true16 = if target.is_true16() { "+real-true16" } else { "-real-true16" };
        oracle.choose(processor.name(), &format!("{wave},{true16}"));
        let rows: Vec<_> =
            corrections.iter().filter(|row| row.processors.contains(&listed.index(processor.name()))).collect();
        let kind = (processor.generation().name(), rows.len(), wave64, target.is_true16());
        for example in examples(target).filter(|example| seen.insert((kind, example.text.clone()))) {
            let mut bytes = Vec::new();
            assemble_line(target, &example.text, &mut bytes).unwrap();
            let instruction = Instruction::decode(target, &bytes);
            let text = &instruction.to_string();
            let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
            let reply = oracle.ask(format!("operands {hex} {text}"));
            let [opcode, registers, fields] = reply.split('\t').collect::<Vec<_>>()[..] else {
                faults.push(format!("{target}: LLVM refuses `{text}`"));
                continue;
            };
            let descriptor = by_number[&opcode.parse().unwrap()];
            let mut fields: Vec<Option<u8>> = fields.split_whitespace().map(|field| field.parse().ok()).collect();
            // The second result of a swap goes by the name of the source that is tied to it.
            for (source, operand) in descriptor.operands.iter().enumerate().take(fields.len()) {
                if let Some(result) = operand.tied_to {
                    fields[result] = fields[result].or(fields[source]);
                }
            }
            // Between them, the two settings tell each field from the others and from none.
            for &setting in if fields.is_empty() { &[0u8][..] } else { &[0xe4, 0x1b] } {
                let bank =
                    |at| fields.get(at).copied().flatten().map_or(0, |field| u32::from(setting >> (2 * field) & 3));
                let operands = registers.split_whitespace().enumerate().map(|(at, name)| split(name, wave64, bank(at)));
                let properties = survey::properties(descriptor, &by_name);
                let mut answer = Answer::new(descriptor, &operands.collect::<Vec<_>>(), properties);
                let mut change = |name: &str, edit: &dyn Fn(&mut Answer)| {
                    let before = answer.clone();
                    edit(&mut answer);
                    if before != answer && before.sets(wave64) != answer.sets(wave64) {
                        unused.remove(name);
                    }
                };
                RULES.iter().for_each(|rule| change(rule, &|answer| answer.apply_rules(rule, text, descriptor)));
                for row in rows.iter().filter(|row| row.covers(example.mnemonic)) {
                    change(&row.text, &|answer| answer.apply(row));
                }
                if text.ends_with(" gds") {
                    answer.properties.insert("use:M0".into());
                }
                let ours = instruction.with_vgpr_msb(setting);
                let ours = [ours.reads(), ours.writes()];
                let theirs = answer.sets(wave64);
                if ours.map(names) != theirs {
                    faults.push(format!("{target}: `{text}` gives {ours:?}, and LLVM {theirs:?}"));
                }
                // LLVM knows which results are halves, so it checks the rows that list them.
                let result = registers.split(' ').next().filter(|_| descriptor.results > 0);
                if result.is_some_and(|name| name.ends_with("_LO16")) && !answer.reads_first {
                    faults.push(format!("{target}: `{text}` writes a half, and no correction says so"));
                }
            }
        }
    }
    eprintln!("Compared {} instructions", seen.len());
    assert!(faults.is_empty(), "{} differences:\n{}", faults.len(), faults.join("\n"));
    assert!(unused.is_empty(), "these change none of LLVM's answers: {unused:?}");
    assert!(seen.len() > 50_000);
}
