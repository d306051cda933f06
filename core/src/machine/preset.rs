//! The values that users give registers.

use super::input::{counted, is_integer, number, number_type};
use super::types::Type;
use super::wave::{self, Wave};
use crate::codec::{Register, RegisterFile, RegisterRange};
use crate::isa::{HAS_MAI_INSTS, Target};
use crate::lanes::wave_size;
use alloc::{format, string::String, vec::Vec};
use core::fmt;

/// A value for one or two registers. `Display` gives a text that [`parse`](Self::parse) reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Preset {
    text: String,
    registers: RegisterRange,
    lane: Option<u32>,
    /// They repeat from lane to lane.
    values: Vec<u64>,
}

/// Reads `v1`, `s[2:3]`, `exec` or `vcc_lo`.
fn registers(name: &str) -> Option<RegisterRange> {
    if let Some((file, range)) = name.strip_suffix(']').and_then(|name| name.split_once('[')) {
        let (first, last) = range.split_once(':').unwrap_or((range, range));
        let count = last.parse::<u32>().ok()?.checked_sub(first.parse().ok()?).filter(|&more| more < 2)? + 1;
        return Some(RegisterRange::new(Register::from_name(&format!("{file}{first}"))?, count))
            .filter(|it| it.len() == count);
    }
    let pair = || Some(RegisterRange::new(Register::from_name(&format!("{name}_lo"))?, 2));
    Register::from_name(name).map(RegisterRange::from).or_else(pair)
}

impl Preset {
    /// Reads `s0=5`, `exec=0xff`, `v1=1.5`, `v1=f16:1.5`, `v1=1,2,3`, `v1=lane`, `v1=f32:lane`, `v1.7=3` for lane 7
    /// alone, or `v[2:3]=0.1`. Without a type, numbers are floats if one of them is no integer.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = String::from_iter(text.split_whitespace()).to_ascii_lowercase();
        let (left, right) = text.split_once('=').ok_or("expected a register and a value, such as s0=5 or v1=1.5")?;
        let (name, lane) = left.split_once('.').map_or((left, None), |(name, lane)| (name, Some(lane)));
        let registers = registers(name).ok_or_else(|| format!("`{name:.40}` is no register, and no pair of them"))?;
        let is_vector = registers.iter().all(wave::is_vector);
        let lane = lane.map(|lane| lane.parse().map_err(|_| format!("`{lane:.40}` is no lane"))).transpose()?;
        let width = if registers == Register::SCC.into() { 1 } else { 32 * registers.len() };
        let (of, list) = match right.split_once(':') {
            Some((of, list)) => (number_type(of)?, list),
            None if right == "lane" || width == 1 || right.split(',').all(is_integer) => (Type::Unsigned(width), right),
            None => (number_type(&format!("f{width}"))?, right),
        };
        let values: Vec<u64> = match list {
            "lane" => (0..64).map(|lane| counted(of, lane)).collect(),
            _ => list.split(',').map(|text| number(of, text)).collect::<Result<_, _>>()?,
        };
        if of.width() > width {
            return Err(format!("{name} has {width} bits, and the value has {}", of.width()));
        } else if !is_vector && (lane.is_some() || values.len() > 1) {
            return Err(format!("{name} has one value for all lanes"));
        }
        Ok(Self { registers, lane, values, text })
    }

    /// Fails if a wave of `target` lacks its registers or its lane.
    pub(super) fn check(&self, target: Target) -> Result<(), String> {
        let exists = |register: Register| {
            let first = Register::new(register.file(), 0).map_or(0, wave::index);
            match register.file() {
                RegisterFile::Agpr => HAS_MAI_INSTS.has(target),
                RegisterFile::Special => true,
                _ => wave::file_around(wave::is_vector(register), first, target).contains(&wave::index(register)),
            }
        };
        match self.lane {
            _ if !self.registers.iter().all(exists) => {
                Err(format!("{} has no {}", target.processor().name(), self.registers))
            }
            Some(lane) if lane >= wave_size(target) => {
                Err(format!("a wave of {} has no lane {lane}", wave_size(target)))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn apply(&self, wave: &mut Wave) {
        for (n, register) in self.registers.iter().enumerate() {
            for lane in self.lane.map_or(0..wave.lanes(), |lane| lane..lane + 1) {
                wave.set(register, lane, (self.values[lane as usize % self.values.len()] >> (32 * n)) as u32);
            }
        }
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
