//! The descriptors and hardware registers behind an instruction, and the waves of a dump.

use super::facts::fact;
use std::io::{self, Write};
use wavebits_core::explain::{Decoded, DecodedField, Wave};

/// A table of the fields under the title.
pub fn write_decoded(decoded: &Decoded, out: &mut dyn Write) -> io::Result<()> {
    let width = decoded.fields.iter().map(|field| field.name.len()).max().unwrap_or(0);
    let row = |field: &DecodedField| {
        let separator = if field.detail.is_empty() { "" } else { ": " };
        format!("{:>7}  {:width$}  {}{separator}{}", field.bits(), field.name, field.meaning, field.detail)
    };
    let rows = decoded.fields.iter().map(row).chain(decoded.notes.iter().cloned());
    fact("fields", [decoded.title.clone()].into_iter().chain(rows), out)
}

/// Each status word takes one line, since a dump may have thousands.
pub fn write_wave(wave: &Wave, out: &mut dyn Write) -> io::Result<()> {
    let place = if wave.pc.is_empty() || wave.name.contains(&wave.pc) { "" } else { &format!(" at {}", wave.pc) };
    fact("wave", [format!("{}{place}", wave.name).trim_start()], out)?;
    let width = wave.registers.iter().map(|register| register.name.len()).max().unwrap_or(0);
    fact("values", wave.registers.iter().map(|it| format!("{:width$}  {}", it.name, it.text)), out)?;
    let width = wave.status.iter().map(|word| word.title.len()).max().unwrap_or(0);
    let line = |word: &Decoded| format!("{:>width$}  {}", word.title, word.digest);
    fact("status", wave.status.iter().flat_map(|word| [line(word), word.notes.join(" ")]), out)
}
