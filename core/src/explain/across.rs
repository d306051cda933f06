//! The same text, and the same bytes, on each generation.

use super::Explanation;
use crate::asm::assemble_line;
use crate::codec::{Instruction, Status};
use crate::isa::{Generation, Kind, Mnemonic, Processor, Target};
use crate::operand::{counters, glossary::read_bits};
use alloc::{format, string::String, string::ToString, vec, vec::Vec};

/// An instruction on every generation, oldest first.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Generations {
    /// What its text assembles to.
    pub text: Vec<Elsewhere>,
    /// What its bytes read as.
    pub bytes: Vec<Elsewhere>,
}

/// A text or some bytes on one generation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Elsewhere {
    /// The generation's name.
    pub generation: &'static str,
    /// The processor that stands for it.
    pub processor: &'static str,
    /// `None` if the text does not assemble there.
    pub status: Option<Status>,
    /// The instruction's text there. It is empty if there is no such instruction.
    pub text: String,
    /// Its bytes there.
    #[cfg_attr(feature = "serde", serde(serialize_with = "super::json::bytes"))]
    pub bytes: Vec<u8>,
    /// How many they are.
    pub size: usize,
    /// Its new name, why it does not assemble, or what else differs. It may be empty.
    pub remark: String,
}

impl Elsewhere {
    fn new(processor: Processor, instruction: Option<Instruction>, remark: String) -> Self {
        let bytes = instruction.map_or(Vec::new(), |instruction| instruction.bytes().to_vec());
        let known = instruction.filter(|instruction| instruction.mnemonic().is_some());
        Self {
            generation: processor.generation().name(),
            processor: processor.name(),
            status: instruction.map(|instruction| instruction.status()),
            text: known.map_or(String::new(), |instruction| instruction.to_string()),
            size: bytes.len(),
            bytes,
            remark,
        }
    }
}

impl Explanation {
    /// Fills in [`generations`](Self::generations), which takes far longer than all the rest. `home` is the target
    /// that the instruction is for.
    pub fn compare_generations(&mut self, home: Target) {
        if self.read_as.is_some() {
            return;
        }
        let instruction = Instruction::decode(home, &self.bytes);
        // What was typed may say more: `s_waitcnt 0xc07f` waits for other counters on each generation.
        let typed =
            self.typed.as_ref().filter(|typed| assemble(home, typed).is_ok_and(|again| again.bytes() == self.bytes));
        let is_known = instruction.mnemonic().is_some() && !matches!(self.status, Status::Data | Status::Truncated);
        let mut text = if is_known { text_across(home, typed.unwrap_or(&self.text)) } else { Vec::new() };
        let number =
            instruction.unpack().and_then(|operands| Some(operands.values[operands.find_kind(Kind::Waitcnt)?]));
        for row in text.iter_mut().filter(|row| row.remark.is_empty()) {
            let Some(number) = number.map(|number| format!("s_waitcnt {number:#x}")) else { break };
            let there =
                Processor::from_name(row.processor).and_then(|processor| assemble(processor.into(), &number).ok());
            if let Some(there) = there.filter(|there| there.bytes() != row.bytes).and_then(|there| there.unpack()) {
                let counters = counters::explain(there.target, Kind::Waitcnt, there.values[0]);
                row.remark = match read_bits(&there) {
                    0 => format!("`{number}` would wait for everything"),
                    _ => format!("`{number}` would wait for `{}`", counters.short),
                };
            }
        }
        self.generations = Some(Generations { text, bytes: bytes_across(home, &self.bytes) });
    }
}

/// The processor of `generation` to ask: `home`'s, or else the usual one, or else one that `has` what is wanted.
fn representative(home: Target, generation: Generation, has: &dyn Fn(Processor) -> bool) -> Target {
    if generation == home.processor().generation() {
        return home;
    }
    let usual = generation.representative();
    let others = generation.processors().filter(|processor| !processor.is_generic());
    let target = Target::from([usual].into_iter().chain(others).find(|&processor| has(processor)).unwrap_or(usual));
    let target = if home.processor().has_both_wave_sizes() { target.with_wave64(home.is_wave64()) } else { target };
    if home.processor().has_true16() { target.with_true16(home.is_true16()) } else { target }
}

/// Reads the instruction at the start of `bytes` on each generation.
pub fn bytes_across(home: Target, bytes: &[u8]) -> Vec<Elsewhere> {
    let mut rows = Vec::new();
    for generation in Generation::all().filter(|_| !bytes.is_empty()) {
        let target = representative(home, generation, &|processor| {
            Instruction::decode(processor.into(), bytes).mnemonic().is_some()
        });
        let instruction = Instruction::decode(target, bytes);
        let remark = match instruction.full_size() {
            size if size != bytes.len() && instruction.mnemonic().is_some() => format!("it takes {size} bytes here"),
            _ => String::new(),
        };
        rows.push(Elsewhere::new(target.processor(), Some(instruction), remark));
    }
    rows
}

/// Assembles one instruction on each generation, under the name and in the mode that it needs there. The text need not
/// assemble on `home`.
pub fn text_across(home: Target, text: &str) -> Vec<Elsewhere> {
    let text = text.trim();
    let typed = text.split(|letter: char| letter.is_whitespace()).next().unwrap_or_default().to_ascii_lowercase();
    let stem = Mnemonic::split_suffix(&typed).0;
    let names = Mnemonic::find(stem).map(relatives).unwrap_or_default();
    let mut rows = Vec::new();
    for generation in Generation::all() {
        let name_on = |processor: Processor| names.iter().find(|name| name.on(processor).is_some());
        let target = representative(home, generation, &|processor| name_on(processor).is_some());
        let result = match name_on(target.processor()) {
            Some(name) => assemble_in_any_mode(target, &[name.text(), &text[stem.len()..]].concat()),
            None => Err("absent".into()),
        };
        rows.push(match result {
            Ok(instruction) => {
                let name = instruction.mnemonic().filter(|name| *name != stem);
                let remarks =
                    [name.map(|name| format!("named `{name}`")), Some(instruction.target().mode_unlike(target))];
                let remarks: Vec<_> = remarks.into_iter().flatten().filter(|remark| !remark.is_empty()).collect();
                Elsewhere::new(target.processor(), Some(instruction), remarks.join(", "))
            }
            Err(message) => Elsewhere::new(target.processor(), None, message),
        });
    }
    rows
}

/// `name`, then the names that it had before or took later.
pub(super) fn relatives(name: Mnemonic) -> Vec<Mnemonic> {
    let mut names = vec![name];
    let mut next = 0;
    while let Some(&name) = names.get(next) {
        for other in name.relatives() {
            if !names.contains(&other) {
                names.push(other);
            }
        }
        next += 1;
    }
    names
}

/// Where no mode has register halves or 32-bit lane masks, the whole register stands for them.
fn assemble_in_any_mode(target: Target, text: &str) -> Result<Instruction, String> {
    assemble(target, text).or_else(|message| {
        let mut others = target.other_modes().map(|mode| assemble(mode, text));
        let whole = || assemble(target, &text.replace(".l", "").replace("vcc_lo", "vcc"));
        others.find(Result::is_ok).unwrap_or_else(whole).map_err(|_| message)
    })
}

fn assemble(target: Target, text: &str) -> Result<Instruction, String> {
    let mut bytes = Vec::new();
    assemble_line(target, text, &mut bytes).map_err(|error| error.message)?;
    Ok(Instruction::decode(target, &bytes))
}
