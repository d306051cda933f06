//! The facts below a diagram: size, registers, constants, branch, flags, properties and other generations.

use super::{INDENT, words};
use std::io::{self, Write};
use wavebits_core::Status;
use wavebits_core::explain::diagram::dwords;
use wavebits_core::explain::{Elsewhere, Explanation, Literal, Mix, tsflags::Layout};
use wavebits_core::formats::printable;

/// Writes a heading with its lines, and leaves out those that are empty.
pub fn fact<T: AsRef<str>>(
    mut heading: &str,
    lines: impl IntoIterator<Item = T>,
    out: &mut dyn Write,
) -> io::Result<()> {
    for line in lines.into_iter().filter(|line| !line.as_ref().is_empty()) {
        writeln!(out, "{INDENT}{heading:11} {}", printable(line.as_ref().trim_end()))?;
        heading = "";
    }
    Ok(())
}

pub fn write(explanation: &Explanation, layout: Layout, out: &mut dyn Write) -> io::Result<()> {
    fact("size", [size(explanation), explanation.size_note.clone()], out)?;
    fact("reads", [explanation.reads.to_string()], out)?;
    fact("writes", [explanation.writes.to_string()], out)?;
    explanation.wave.iter().try_for_each(|wave| words::write_wave(wave, out))?;
    explanation.words.iter().try_for_each(|decoded| words::write_decoded(decoded, out))?;
    if let Some(literal) = &explanation.literal {
        fact("literal", constant(literal), out)?;
    }
    for inline in &explanation.inline_constants {
        fact("inline", constant(inline), out)?;
    }
    if let Some(branch) = &explanation.branch {
        let label = branch.label.as_ref().map(|label| format!(" ({label})")).unwrap_or_default();
        fact("branch", [format!("{}{label}", branch.sum)], out)?;
    }
    if let Some(sources) = &explanation.mix {
        fact("precision", mix(sources), out)?;
    }
    if explanation.status != Status::Unknown {
        write_tsflags(layout.translate(explanation.tsflags), layout, out)?;
    }
    let reasons = explanation.reasons.iter();
    fact(
        "properties",
        reasons.map(|it| format!("{}{}: {}", if it.holds { "" } else { "not " }, it.name, it.text)),
        out,
    )?;
    let implicit = [("uses", &explanation.implicit_uses), ("defs", &explanation.implicit_defs)];
    let implicit = implicit.iter().filter(|row| !row.1.is_empty());
    fact("implicit", implicit.map(|(kind, registers)| format!("{kind}: {}", registers.join(", "))), out)?;
    if let Some(generations) = &explanation.generations {
        fact("same text", generations.text.iter().map(|row| elsewhere(row, true)), out)?;
        fact("same bytes", generations.bytes.iter().map(|row| elsewhere(row, false)), out)?;
    }
    Ok(())
}

pub fn write_tsflags(value: u64, layout: Layout, out: &mut dyn Write) -> io::Result<()> {
    let flags = layout.decode(value);
    let width = flags.iter().map(|flag| flag.name.len()).max().unwrap_or(0);
    let rows = flags.iter().map(|flag| {
        let kind = if flag.names_encoding { " It names an encoding." } else { "" };
        format!("{:2} {:width$}  {}{kind}", flag.bit, flag.name, flag.sentence)
    });
    let digits = 2 + layout.width().div_ceil(4) as usize;
    fact("TSFlags", [format!("{value:#0digits$x}  ({})", layout.caption())].into_iter().chain(rows), out)
}

fn size(explanation: &Explanation) -> String {
    let parts: Vec<String> =
        explanation.size_parts.iter().map(|part| format!("{} ({})", part.bytes, part.what)).collect();
    let sum = format!("{} = {}", explanation.size, parts.join(" + "));
    if explanation.max_size == explanation.size {
        sum
    } else {
        format!("{sum}; the compiler allows for {}", explanation.max_size)
    }
}

fn constant(literal: &Literal) -> [String; 4] {
    let parts = literal
        .parts
        .iter()
        .rev()
        .map(|part| format!("{} {:02$b}", part.name.to_ascii_lowercase(), part.value, part.width() as usize));
    let Literal { bits, value, read_as, signed, unsigned, .. } = literal;
    let digits = 2 + 2 * literal.size;
    let numbers = format!("{bits:#0digits$x} is {value} as {read_as} (signed {signed}, unsigned {unsigned})");
    [numbers, parts.collect::<Vec<_>>().join(", "), literal.reason.clone(), literal.rounding.clone()]
}

fn mix(mix: &Mix) -> [String; 3] {
    let sources: Vec<String> =
        mix.sources.iter().map(|source| format!("{} as {}", source.text, source.read_as)).collect();
    let [off, on] = [("off", &mix.denormals_off), ("on", &mix.denormals_on)]
        .map(|(mode, fold)| format!("isFPExtFoldable with f32 denormals {mode}: {}. {}", fold.holds, fold.reason));
    [sources.join(", "), off, on]
}

fn elsewhere(row: &Elsewhere, shows_bytes: bool) -> String {
    let mut parts = vec![format!("{:9} {:8}", row.generation, row.processor)];
    match row.status {
        None | Some(Status::Unknown) => parts.push("none".into()),
        Some(status) => {
            parts.push(if shows_bytes { dwords(&row.bytes) } else { row.text.clone() });
            parts.extend((status != Status::Ok).then(|| format!("({})", status.name())));
        }
    }
    parts.push(row.remark.clone());
    parts.join("  ")
}
