//! The descriptors and hardware registers behind an instruction, and the waves of a dump.

use super::facts::fact;
use crate::{Failure, Result, progress};
use std::io::{self, Write};
use wavebits_core::document::Document;
use wavebits_core::explain::{Decoded, DecodedField, Wave};
use wavebits_core::formats::printable;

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

/// Answers `--waves`.
pub fn write_waves(document: &Document, out: &mut dyn Write) -> Result {
    progress::begin_counting("explaining", document.item_count(), "instructions");
    let mut count = 0;
    for explanation in progress::counted(document.items()).flat_map(|item| document.explain_pieces(item.index())) {
        let Some(wave) = &explanation.wave else { continue };
        writeln!(out, "{:04x}  {}", explanation.address, printable(&explanation.text))?;
        write_wave(wave, out)?;
        explanation.words.iter().try_for_each(|decoded| fact("fields", [&decoded.title, &decoded.digest], out))?;
        writeln!(out)?;
        count += 1;
    }
    for (_, wave) in document.waves_without_code() {
        write_wave(&wave, out)?;
        writeln!(out)?;
        count += 1;
    }
    if count == 0 { Err(Failure::Input("the input has no wave dump".into())) } else { Ok(()) }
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
