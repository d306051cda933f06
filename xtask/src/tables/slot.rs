//! A row of `operands.txt`: the syntax of an operand or a modifier, and where its value lies.

use super::rows::Format;

#[derive(Clone, Default)]
pub struct Slot {
    pub kind: &'static str,
    pub word: String,
    /// `flag` or `key=value`.
    pub attributes: Vec<String>,
    /// A bit of the value, and a bit of the instruction that holds it.
    pub bits: Vec<(u32, u32)>,
}

impl Slot {
    pub fn new(kind: &'static str, word: &str) -> Self {
        Self { kind, word: word.into(), ..Self::default() }
    }

    pub fn set(&mut self, key: &str, value: impl std::fmt::Display) {
        self.attributes.push(format!("{key}={value}"));
    }

    pub fn flag(&mut self, name: &str, holds: bool) {
        if holds {
            self.attributes.push(name.into());
        }
    }

    /// Records that `value_bit` lies in each bit of `changed`.
    pub fn place(&mut self, value_bit: u32, changed: u128) {
        self.bits.extend((0..128).filter(|bit| changed >> bit & 1 == 1).map(|bit| (value_bit, bit)));
    }

    /// Records that `width` bits of the value, from `value_bit`, lie at bit `lo`.
    pub fn place_run(&mut self, value_bit: u32, lo: u32, width: u32) {
        self.bits.extend((0..width).map(|bit| (value_bit + bit, lo + bit)));
    }

    pub fn mask(&self) -> u128 {
        self.bits.iter().fold(0, |mask, &(_, bit)| mask | 1u128.checked_shl(bit).unwrap_or(0))
    }

    pub fn read(&self, instruction: u128) -> i64 {
        self.bits.iter().fold(0, |value, &(to, from)| value | ((instruction >> from & 1) as i64) << to)
    }

    pub fn width(&self) -> u32 {
        self.bits.iter().map(|bit| bit.0 + 1).max().unwrap_or(0)
    }

    /// The row without its name. Bits go by the names of `format`'s fields, so one row serves many generations.
    pub fn row(&self, format: &Format) -> String {
        let mut runs: Vec<String> = Vec::new();
        let mut rest = &self.bits[..];
        while let Some(&(value_bit, bit)) = rest.first() {
            let field = format.fields.iter().find(|field| (field.lo..field.lo + field.width).contains(&bit));
            let field = field.unwrap_or_else(|| panic!("bit {bit} of {} lies outside {}", self.word, format.name));
            let in_run = |&(step, next): &(u32, &(u32, u32))| *next == (value_bit + step, bit + step);
            let width = (0..field.lo + field.width - bit).zip(rest).take_while(in_run).count() as u32;
            let from = bit - field.lo;
            runs.push(match width {
                _ if field.name == "RESERVED" => format!("{value_bit}:{bit}+{width}"),
                _ if width == field.width => format!("{value_bit}:{}", field.name),
                _ => format!("{value_bit}:{}.{from}+{width}", field.name),
            });
            rest = &rest[width as usize..];
        }
        let bits = if runs.is_empty() { String::new() } else { format!(" bits={}", runs.join(",")) };
        format!("{} {} {}{bits}", self.kind, self.word, self.attributes.join(" "))
    }
}
