//! A row, as people read it.

use super::compile::{CONSTANTS, MEM, OPERANDS};
use super::control::Control;
use super::expression::statements;
use super::functions;
use super::operands::Unpacked;
use super::row::{self, Remark, Row};
use crate::codec::Instruction;
use crate::isa::{Opcode, Processor};
use alloc::{format, string::String, vec, vec::Vec};

/// What an opcode does: the row that runs, as text.
///
/// ```
/// use wavebits_core::machine::Meaning;
/// use wavebits_core::{Instruction, Target};
///
/// let target = Target::new("gfx900", "")?;
/// let add = Instruction::decode(target, &[0x01, 0x05, 0x00, 0x02]);
/// let meaning = Meaning::of(add.opcode().unwrap(), target.processor()).unwrap();
/// assert_eq!([&meaning.types, &meaning.code[0]], ["d, a, b: f32", "d = a + b"]);
/// # Ok::<(), wavebits_core::TargetError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Meaning {
    /// The types of its operands. `d` is the first result, and `a`, `b` and `c` are the sources in their order.
    pub types: String,
    /// Its statements.
    pub code: Vec<String>,
    /// The functions that it uses, and what else holds for it.
    pub notes: Vec<String>,
    /// Whether the hardware's last bits may differ from a run's.
    pub is_approximate: bool,
}

const WORDS: [(&str, &str); 5] = [
    (MEM, "mem is what lies at the address. Lanes that have their own addresses have their own mem."),
    ("i", "i counts through the elements, from the lowest."),
    ("sum", "sum(x) adds up x for each element j."),
    ("pc", "pc is the address of the next instruction."),
    ("clock", "clock counts cycles. In a run it counts the wave's instructions."),
];

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
}

/// Adds what the words of `code` stand for, and then the words of those definitions.
fn explain(code: &str, notes: &mut Vec<String>) {
    for word in words(code) {
        let definition = row::definition(word);
        let note = definition
            .or_else(|| Some(functions::find(word)?.1))
            .or_else(|| Some(Control::find(word)?.1))
            .or_else(|| Some(CONSTANTS.iter().find(|row| row.0 == word)?.1))
            .or_else(|| Some(WORDS.iter().find(|row| row.0 == word)?.1));
        if let Some(note) = note.filter(|note| !note.is_empty() && !notes.iter().any(|known| known == note)) {
            notes.push(note.into());
            explain(definition.unwrap_or_default(), notes);
        }
    }
}

impl Meaning {
    /// `None` if it does not run.
    pub fn of(opcode: Opcode, processor: Processor) -> Option<Self> {
        let row = Row::of(opcode, processor)?;
        let mut groups: Vec<(Vec<&str>, &str)> = Vec::new();
        let mut seen = Vec::new();
        let operands = OPERANDS.into_iter().filter(|&name| words(row.code).any(|word| word == name));
        for name in operands.chain(words(row.code).filter(|word| !word.is_empty() && row.declared(word).is_some())) {
            match groups.iter_mut().find(|group| group.1 == row.type_name(name)) {
                _ if seen.contains(&name) => {}
                Some(group) => group.0.push(name),
                None => groups.push((vec![name], row.type_name(name))),
            }
            seen.push(name);
        }
        let mut notes = Vec::new();
        explain(row.code, &mut notes);
        notes.extend(row.code.contains('@').then(|| "x@n is the register n after x.".into()));
        // A row that several types share may give a way to round to one that has nothing to round.
        let is_float = |name| row.type_name(name).contains('f');
        let rounds = is_float(if row.code.starts_with('d') { "d" } else { MEM }) || !row.code.starts_with(['d', 'm']);
        let only_picks = row.code.contains("mem =") && !row.code.contains(['+', '-']);
        // How an approximate result is rounded is a choice of ours, and no fact about the hardware.
        let is_shown = |remark| remark != Remark::Nearest || rounds && !only_picks && !row.has(Remark::Approximate);
        notes.extend(row.sentences(is_shown).map(String::from));
        Some(Self {
            types: Vec::from_iter(groups.iter().map(|(names, of)| format!("{}: {of}", names.join(", ")))).join("; "),
            code: statements(row.code).map(String::from).collect(),
            notes,
            is_approximate: row.has(Remark::Approximate),
        })
    }
}

/// The statements of an opcode's [`Meaning`]. One that does not run has none.
pub(crate) fn code_of(opcode: Opcode, processor: Processor) -> Vec<&'static str> {
    Row::of(opcode, processor).map_or(Vec::new(), |row| statements(row.code).collect())
}

/// Whether a statement reads or writes memory.
pub(crate) fn is_access(statement: &str) -> bool {
    words(statement).any(|word| word == MEM)
}

/// The names that an instruction's [`Meaning`] uses for its operands, each with its [`index`](crate::Operand::index).
/// Those of a pair's second half follow those of the first.
pub fn operand_names(instruction: &Instruction) -> Vec<(&'static str, u8)> {
    let Some(unpacked) = Unpacked::new(*instruction) else { return Vec::new() };
    let mut names = Vec::new();
    for (half, encoding) in unpacked.operands.halves().enumerate() {
        let code = Row::of(encoding.opcode, instruction.target().processor()).map_or("", |row| row.code);
        let used = unpacked.named(half).into_iter().filter(|(name, _)| words(code).any(|word| word == *name));
        names.extend(used.map(|(name, operand)| (name, operand.index)));
    }
    names
}
