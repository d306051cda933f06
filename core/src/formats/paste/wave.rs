//! Reads the registers of each wave in a dump from umr or the ROCm debug agent.

use super::syntax::{digits, hex, is_hex};
use super::wrapping::plain_characters;
use crate::code::WordKind;
use crate::codec::{Register, RegisterFile, RegisterRange};
use alloc::{string::String, vec::Vec};
use core::ops::Range;

/// What a dump says of one wave.
#[derive(Clone, Debug, Default)]
pub(crate) struct WaveState {
    /// The line that starts it, such as `se0.sh0.cu2.simd0.wave0`.
    pub name: String,
    pub lines: Range<usize>,
    pc: [Option<u32>; 2],
    pub hardware: Vec<(WordKind, u32)>,
    /// The value of a scalar register, or of each lane of a vector one.
    registers: Vec<(Register, Vec<u32>)>,
}

impl WaveState {
    pub fn pc(&self) -> Option<u64> {
        Some(u64::from(self.pc[1]?) << 32 | u64::from(self.pc[0]?))
    }

    /// It is empty if the dump lacks the register.
    pub fn values(&self, register: Register) -> &[u32] {
        self.registers.iter().find(|entry| entry.0 == register).map_or(&[], |entry| &entry.1)
    }

    /// Takes a value that the dump gives under `name`. Where a name comes twice, the first counts.
    fn set(&mut self, name: &str, digits: &str) {
        let Some(value) = hex(digits).filter(|_| digits.len() >= 8 && is_hex(digits)) else { return };
        let name = name.to_ascii_lowercase();
        let name = name.trim_start_matches("ix").trim_start_matches("sq_wave_");
        let halves = [value as u32, (value >> 32) as u32];
        // The heads of umr's older tables leave out underscores, and number IB_STS.
        let spelled = name.replace("alloc", "_alloc").replace("ibsts1", "ibsts").replace("ibsts", "ib_sts");
        let kind = WordKind::from_name(name).or_else(|| WordKind::from_name(&spelled)).filter(|it| it.is_register());
        if let Some(half) = ["pc_lo", "pc_hi"].iter().position(|&half| half == name) {
            self.pc[half].get_or_insert(halves[0]);
        } else if name == "pc" {
            self.pc = halves.map(Some);
        } else if let Some(low) = Register::from_name(&[name, "_lo"].concat()) {
            let pair = RegisterRange::new(low, digits.len() as u32 / 8);
            self.registers.extend(pair.iter().zip(halves).map(|(register, half)| (register, [half].into())));
        } else if let Some(register) = Register::from_name(name) {
            self.registers.push((register, [halves[0]].into()));
        }
        // The halves of addresses have no fields to decode.
        let is_new = |kind: &WordKind| self.hardware.iter().all(|other| other.0 != *kind);
        if let Some(kind) = kind.filter(|kind| kind.has_fields() && digits.len() == 8).filter(is_new) {
            self.hardware.push((kind, halves[0]));
        }
    }
}

#[derive(Default)]
struct Reader {
    waves: Vec<WaveState>,
    /// The heads of a table with a row for each wave.
    heads: Vec<String>,
    /// What the rows of numbers under the last heading are.
    file: Option<RegisterFile>,
}

/// The waves of which `text` gives any register, in order.
pub(crate) fn read(text: &str) -> Vec<WaveState> {
    let mut reader = Reader::default();
    reader.waves.push(WaveState::default());
    for (number, line) in text.split('\n').enumerate() {
        reader.line(number, plain_characters(line).trim_start_matches(['>', ' ', '\t']).trim_ascii_end());
        reader.wave().lines.end = number + 1;
    }
    reader.waves.retain(|wave| !wave.registers.is_empty() || !wave.hardware.is_empty());
    reader.waves
}

fn is_wave_heading(line: &str) -> bool {
    let is_numbered =
        |prefix| line.strip_prefix(prefix).is_some_and(|it: &str| it.starts_with(|c: char| c.is_ascii_digit()));
    is_numbered("wave_") || is_numbered("se") && line.contains(".wave")
}

fn numbers(text: &str) -> Vec<u32> {
    let words = text.split([' ', '\t', ',', '{', '}']).filter(|word| word.len() == 8 && is_hex(word));
    words.filter_map(|word| Some(hex(word)? as u32)).collect()
}

impl Reader {
    fn wave(&mut self) -> &mut WaveState {
        self.waves.last_mut().expect("there is always one")
    }

    fn start(&mut self, number: usize, name: &str) {
        self.waves.push(WaveState {
            name: name.chars().take(200).collect(),
            lines: number..number,
            ..WaveState::default()
        });
        self.file = None;
    }

    fn line(&mut self, number: usize, line: &str) {
        let words = Vec::from_iter(line.split_ascii_whitespace().take(256));
        if is_wave_heading(line) {
            self.start(number, line);
            let pc = words.iter().find_map(|word| hex(digits(word.strip_prefix("pc=")?)));
            self.wave().pc = [0, 32].map(|lo| pc.map(|pc| (pc >> lo) as u32));
        } else if words.first() == Some(&"SE") && words.contains(&"WAVE_STATUS") {
            self.heads = words.into_iter().map(String::from).collect();
        } else if words.len() == self.heads.len() && words.len() > 5 && words.iter().all(|word| is_hex(word)) {
            self.table_row(number, &words);
        } else if !self.numbered_row(line) {
            self.named_values(&words);
        }
    }

    fn table_row(&mut self, number: usize, words: &[&str]) {
        let heads = core::mem::take(&mut self.heads);
        let places = heads.iter().zip(words).take(5);
        let name = Vec::from_iter(places.map(|(head, word)| head.trim_end_matches('#').to_ascii_lowercase() + word));
        self.start(number, &name.join("."));
        heads.iter().zip(words).for_each(|(head, word)| self.wave().set(head, word));
        self.heads = heads;
    }

    /// Reads umr's `SGPRS[4..7] = { … }`, and under a heading such as `VGPRS:`, `[  4] = { … }`.
    fn numbered_row(&mut self, line: &str) -> bool {
        let files = [("SGPRS", RegisterFile::Sgpr), ("VGPRS", RegisterFile::Vgpr), ("TTMP", RegisterFile::Ttmp)];
        // The heads of the lanes come again after every 16 VGPRs, with no colon.
        if line.starts_with(|c: char| c.is_ascii_alphabetic()) && line.contains([':', '=']) {
            self.file = files.iter().find(|file| line.starts_with(file.0)).map(|file| file.1);
        }
        let Some((name, list)) = line.split_once("] = {") else { return false };
        let first = name.rsplit('[').next().and_then(|range| range.split("..").next()?.trim_ascii().parse().ok());
        let Some((file, first)) = self.file.zip(first) else { return true };
        let values = numbers(list);
        let registers = (first..=u32::MAX).map_while(|number| Register::new(file, number));
        let size = if file == RegisterFile::Vgpr { values.len().max(1) } else { 1 };
        self.wave().registers.extend(registers.zip(values.chunks(size).map(Vec::from)));
        true
    }

    /// Reads `s4: 00020000`, `HW_ID[0f200000]:` and `v1: [0] 00000000 [1] 00000004 …`.
    fn named_values(&mut self, words: &[&str]) {
        for (index, word) in words.iter().enumerate() {
            let Some(name) = word.strip_suffix(':') else { continue };
            match (name.strip_suffix(']').and_then(|name| name.split_once('[')), words.get(index + 1)) {
                (Some((name, value)), _) => self.wave().set(name, value),
                (None, Some(&"[0]")) => {
                    let lanes = numbers(&words[index + 1..].join(" "));
                    return self.wave().registers.extend(Register::from_name(name).map(|register| (register, lanes)));
                }
                // Under `Register Bits`, umr lists the fields of registers, some of which have a register's name.
                (None, Some(_)) if !name.contains(|c: char| c.is_ascii_lowercase()) && !name.contains("WAVE_") => {}
                (None, Some(value)) => self.wave().set(name, digits(value)),
                (None, None) => {}
            }
        }
    }
}
