//! A wave as a dump shows it: its status words, and the registers of the instruction at which it stands.

use super::Decoded;
use crate::analysis::Known;
use crate::code::Words;
use crate::codec::{Instruction, Register, RegisterFile, RegisterRange};
use crate::formats::paste::wave::WaveState;
use crate::isa::{Target, WordField};
use alloc::{format, string::String, string::ToString, vec::Vec};

/// One wave of a dump.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Wave {
    /// The dump's heading for it. It may be empty.
    pub name: String,
    /// Its program counter, in hex. It may be empty.
    pub pc: String,
    /// The registers that the instruction names, and then the others that it reads. With no instruction, EXEC.
    pub registers: Vec<WaveRegister>,
    /// Its hardware registers.
    pub status: Vec<Decoded>,
}

/// What a register holds before the instruction runs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct WaveRegister {
    /// Such as `v[0:1]`.
    pub name: String,
    /// The operand that names it, if any does.
    pub operand: Option<u8>,
    /// Its value in hex, or one for each lane. A pair is one number, and more are dwords, lowest first. It is empty
    /// if the dump lacks the register.
    pub values: Vec<String>,
    /// The same in short: of a vector register, only the active lanes, and each run of equal ones once.
    pub text: String,
}

impl Wave {
    pub(crate) fn new(state: &WaveState, target: Target, instruction: Option<&Instruction>) -> Self {
        let mut ranges = Vec::new();
        for operand in instruction.into_iter().flat_map(Instruction::operands) {
            ranges.push((operand.value.registers(), Some(operand.index)));
        }
        let is_wave64 = target.is_wave64() || scalar(state, Register::EXEC_HI).value != 0;
        let exec = RegisterRange::new(Register::EXEC_LO, 1 + u32::from(is_wave64));
        let reads = instruction.into_iter().flat_map(|instruction| instruction.reads().ranges());
        // EXEC comes last and whole, and MODE is among the status words.
        let others = reads.filter(|range| !matches!(range.first(), Some(Register::EXEC_LO | Register::MODE)));
        for range in others.chain([exec]) {
            let is_listed =
                |register| ranges.iter().any(|other: &(RegisterRange, _)| other.0.iter().any(|it| it == register));
            if !range.iter().all(is_listed) {
                ranges.push((range, None));
            }
        }
        let register = |(range, operand): (RegisterRange, _)| {
            let values = values(state, target, range);
            let is_vector = matches!(range.first()?.file(), RegisterFile::Vgpr | RegisterFile::Agpr);
            let text = match &values[..] {
                [] => "not in the dump".into(),
                lanes if is_vector => active_lanes(state, lanes),
                [value, ..] => value.clone(),
            };
            Some(WaveRegister { name: range.to_string(), operand, values, text })
        };
        let decode = |&(kind, value): &(_, _)| Decoded::register(kind, target.processor(), value);
        Self {
            name: state.name.clone(),
            pc: state.pc().map(|pc| format!("{pc:#x}")).unwrap_or_default(),
            registers: ranges.into_iter().filter_map(register).collect(),
            status: state.hardware.iter().map(decode).collect(),
        }
    }
}

/// What the dump gives for a scalar register.
pub(crate) fn scalar(state: &WaveState, register: Register) -> Known {
    state.values(register).first().map(|&value| Known::exactly(value)).unwrap_or_default()
}

fn values(state: &WaveState, target: Target, range: RegisterRange) -> Vec<String> {
    if range.first() == Some(Register::SCC) {
        let scc = |&(kind, value): &(_, u32)| {
            Words { kind, processor: target.processor(), bytes: &value.to_le_bytes() }.get(WordField::Scc)
        };
        return state.hardware.iter().filter_map(scc).map(|bit| bit.to_string()).collect();
    }
    let dwords = Vec::from_iter(range.iter().map(|register| state.values(register)));
    let lane = |lane: usize| match dwords[..] {
        [low, high] => format!("0x{:08x}{:08x}", high[lane], low[lane]),
        _ => Vec::from_iter(dwords.iter().map(|dword| format!("{:#010x}", dword[lane]))).join(" "),
    };
    (0..dwords.iter().map(|dword| dword.len()).min().unwrap_or(0)).map(lane).collect()
}

/// Such as `[0] 0x00000000, [1-31] 0x00000040`.
fn active_lanes(state: &WaveState, values: &[String]) -> String {
    let is_active = |lane: &usize| {
        let exec = state.values(if *lane < 32 { Register::EXEC_LO } else { Register::EXEC_HI });
        exec.first().is_none_or(|exec| exec >> (lane % 32) & 1 == 1)
    };
    let lanes = Vec::from_iter((0..values.len()).filter(is_active));
    let run = |run: &[usize]| match *run {
        [first, .., last] => format!("[{first}-{last}] {}", values[first]),
        _ => format!("[{}] {}", run[0], values[run[0]]),
    };
    let runs = Vec::from_iter(lanes.chunk_by(|&a, &b| a + 1 == b && values[a] == values[b]).map(run));
    if runs.is_empty() { "no lane is active".into() } else { runs.join(", ") }
}
