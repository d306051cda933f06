//! Registers as rows to draw: which are masks, which format suits each, and how a cell is edited.

mod step;

use super::effect::Effect;
use super::format::Format;
use super::preset::Preset;
use super::wave::{Wave, is_vector};
use crate::codec::{Register, RegisterFile, RegisterRange, RegisterSet, lane_mask};
use crate::isa::Target;

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

/// How a [`Row`] is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    /// One value for the wave.
    Scalar,
    /// A value for each lane.
    Lanes,
    /// A bit for each lane.
    Mask,
}

/// A register, a pair that holds one value or a mask, or a fact about each lane, such as its bank.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Such as `v1`, `exec` or `bank`.
    pub name: String,
    /// Its name in the instruction's [`Meaning`](super::Meaning), if it has one.
    pub letter: &'static str,
    /// The [`index`](crate::Operand::index) of its operand.
    pub operand: Option<u8>,
    /// Whether the instruction wrote it. Otherwise it has the values from before the instruction.
    pub is_result: bool,
    /// How it is laid out.
    pub kind: RowKind,
    /// Empty if it is no register.
    registers: RegisterRange,
    format: Format,
    /// One for each lane, or else one. A fact may not hold for every lane.
    values: Vec<Option<u64>>,
    /// Empty unless the last instruction wrote it.
    before: Vec<Option<u64>>,
}

/// The values of a register: one, or one for each lane.
type Source<'a> = &'a dyn Fn(Register) -> Option<Vec<u32>>;

/// How many values of a vector stand in a line of text.
const BRIEF_LANES: usize = 6;

fn joined(registers: RegisterRange, source: Source) -> Vec<Option<u64>> {
    let mut values = Vec::new();
    for (shift, dwords) in [0, 32].into_iter().zip(registers.iter().map_while(source)) {
        values.resize(dwords.len(), 0);
        values.iter_mut().zip(dwords).for_each(|(value, dword)| *value |= u64::from(dword) << shift);
    }
    values.into_iter().map(Some).collect()
}

impl Row {
    fn new(registers: RegisterRange, is_mask: bool, format: Option<Format>, now: Source, before: Source) -> Self {
        let values = joined(registers, now);
        let guess = || Format::guess(&Vec::from_iter(values.iter().flatten().map(|&value| value as u32)));
        let format = match registers.first() {
            Some(Register::SCC) => Format::U32,
            Some(first) if first.file() == RegisterFile::Special && format.is_none() && first != Register::M0 => {
                Format::Hex
            }
            _ => format.map_or_else(guess, |it| if it.dwords() > registers.len() { Format::Hex } else { it }),
        };
        let kind = match registers.first().is_some_and(is_vector) {
            true => RowKind::Lanes,
            false if is_mask => RowKind::Mask,
            false => RowKind::Scalar,
        };
        let before = joined(registers, before);
        Self {
            name: registers.to_string(),
            letter: "",
            operand: None,
            is_result: false,
            kind,
            registers,
            format,
            values,
            before,
        }
    }

    /// A row that is no register.
    fn fact(name: &str, format: Format, values: impl Iterator<Item = Option<u64>>) -> Self {
        let nothing = Self::new(RegisterRange::default(), false, None, &|_| None, &|_| None);
        Self { name: name.into(), kind: RowKind::Lanes, format, values: values.collect(), ..nothing }
    }

    /// A row for each value that `registers` hold.
    fn each(registers: RegisterRange, format: Option<Format>, now: Source, before: Source) -> Vec<Self> {
        let all = Vec::from_iter(registers.iter());
        let row =
            |part: &[Register]| Self::new(RegisterRange::new(part[0], part.len() as u32), false, format, now, before);
        all.chunks(format.map_or(1, |format| format.dwords() as usize)).map(row).collect()
    }

    fn show(&self, values: &[Option<u64>], lane: u32) -> Option<String> {
        let value = (*values.get(if self.kind == RowKind::Lanes { lane as usize } else { 0 })?)?;
        Some(match self.kind {
            RowKind::Mask => (value >> lane & 1).to_string(),
            _ if self.format != Format::Hex => self.format.show(value),
            // Columns are narrow, so a lane's bits go without `0x`.
            RowKind::Lanes if self.is_editable() => format!("{value:08x}"),
            RowKind::Lanes => format!("{value:x}"),
            RowKind::Scalar => format!("{value:#0width$x}", width = 2 + 8 * self.registers.len() as usize),
        })
    }

    /// Its value in a lane. A scalar has the same in all.
    pub fn text(&self, lane: u32) -> String {
        self.show(&self.values, lane).unwrap_or_default()
    }

    /// Its value before the last instruction, if that changed it.
    pub fn was(&self, lane: u32) -> Option<String> {
        let at = if self.kind == RowKind::Lanes { lane as usize } else { 0 };
        let changes = (*self.before.get(at)?)? ^ (*self.values.get(at)?)?;
        let has_changed = if self.kind == RowKind::Mask { changes >> lane & 1 } else { changes } != 0;
        self.show(&self.before, lane).filter(|_| has_changed)
    }

    /// Empty for a mask, and for the number of a lane or a bank.
    pub fn format_name(&self) -> &'static str {
        if self.kind == RowKind::Mask || !self.is_editable() && self.format == Format::U32 {
            ""
        } else {
            self.format.name()
        }
    }

    /// Whether it is a register.
    pub fn is_editable(&self) -> bool {
        !self.registers.is_empty()
    }

    /// What gives a lane, or else all, the value that was typed. A mask's lane takes 0 or 1.
    pub fn preset(&self, lane: Option<u32>, typed: &str) -> Result<Preset, String> {
        let first = self.registers.first().ok_or("it is no register")?;
        let typed = typed.trim();
        match (self.kind, lane, self.values.first().copied().flatten()) {
            (RowKind::Mask, Some(lane), Some(mask)) => {
                let mask = mask & !(1 << lane) | u64::from(typed != "0") << lane;
                Preset::parse(&format!("{}={mask:#x}", self.name))
            }
            (RowKind::Scalar, ..) if self.format == Format::Hex => Preset::parse(&format!("{}={typed}", self.name)),
            _ if self.format == Format::Hex && u32::from_str_radix(typed, 16).is_ok() => {
                self.format.preset(first, lane, &format!("0x{typed}"))
            }
            _ => self.format.preset(first, lane, typed),
        }
    }

    /// Its name and its first active lanes.
    fn brief(&self, exec: u64) -> String {
        let lanes = (0..self.values.len() as u32).filter(|lane| exec >> lane & 1 == 1 || self.was(*lane).is_some());
        let values = match self.kind {
            RowKind::Scalar => self.text(0),
            RowKind::Mask => format!("{:#x}", self.values.first().copied().flatten().unwrap_or(0)),
            RowKind::Lanes => {
                let grouped = |text: String| if text.contains(' ') { format!("({text})") } else { text };
                let texts = Vec::from_iter(lanes.map(|lane| grouped(self.text(lane))));
                match &texts[..] {
                    [] => return format!("{} unchanged", self.name),
                    [first, ..] if texts.iter().all(|text| text == first) => first.clone(),
                    _ if texts.len() > BRIEF_LANES => texts[..BRIEF_LANES].join(" ") + " …",
                    _ => texts.join(" "),
                }
            }
        };
        format!("{} = {values}", self.name)
    }
}

fn masks(target: Target) -> [RegisterRange; 2] {
    [Register::EXEC_LO, Register::VCC_LO].map(|low| lane_mask(target, low))
}

impl Wave {
    /// EXEC and VCC as masks, and then all its [`registers`](Self::registers). `last` says which have just changed.
    /// Without a `format`, each row has the likeliest.
    pub fn rows(&self, last: Option<&Effect>, format: Option<Format>) -> Vec<Row> {
        let now = |register| Some(self.values(register));
        let before = |register| Some(last?.changes.iter().find(|it| it.register == register)?.before.clone());
        let mut all = RegisterSet::default();
        for register in self.registers() {
            let pair = Register::new(register.file(), register.number() & !1).map(|even| RegisterRange::new(even, 2));
            let is_paired = format == Some(Format::F64) && register.file() != RegisterFile::Special;
            all.insert(pair.filter(|_| is_paired).unwrap_or(register.into()));
        }
        let [exec, vcc] = masks(self.target);
        all.insert(exec);
        let shown = [exec, vcc].into_iter().filter(|&mask| all.overlaps(mask));
        let mut rows = Vec::from_iter(shown.map(|mask| Row::new(mask, true, None, &now, &before)));
        for registers in all.ranges() {
            let is_special = registers.first().is_some_and(|first| first.file() == RegisterFile::Special);
            rows.extend(Row::each(registers, format.filter(|_| !is_special), &now, &before));
        }
        rows
    }
}
