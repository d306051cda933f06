//! Writes explanations as JSON, one object a line.

use crate::survey::{self, Meaning};
use serde::Serialize;
use std::io::{self, Write};
use wavebits_core::document::{Document, TargetSource};
use wavebits_core::explain::Explanation;

/// An explanation, and what only its document knows.
#[derive(Serialize)]
struct Object<'a> {
    #[serde(flatten)]
    explanation: &'a Explanation,
    mcpu: &'static str,
    /// Counted from 1. A binary file has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    /// Only where the target is a guess.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    generations: Vec<Meaning>,
}

/// One line of `--each-line`: its first instruction, and any that follow it.
#[derive(Serialize)]
struct Case<'a> {
    #[serde(flatten)]
    first: Option<&'a Explanation>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    next: &'a [Explanation],
}

fn write_line(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let text = serde_json::to_string(value)?;
    // JSON allows the controls from U+007F to U+009F as they are, but a terminal may act on them.
    let mut rest = &*text;
    while let Some((at, control)) =
        (!rest.is_ascii() || rest.contains('\x7f')).then(|| rest.char_indices().find(|(_, c)| c.is_control())).flatten()
    {
        write!(out, "{}\\u{:04x}", &rest[..at], control as u32)?;
        rest = &rest[at + control.len_utf8()..];
    }
    out.write_all(rest.as_bytes())?;
    out.write_all(b"\n")
}

pub fn write_document(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    let is_guess = document.target_source() == TargetSource::Guess;
    for item in document.items() {
        for explanation in document.explain_pieces(item.index()) {
            let generations = if is_guess && item.instruction().is_some() {
                survey::meanings(&explanation.bytes)
            } else {
                Vec::new()
            };
            let line = (!document.text().is_empty()).then(|| item.line() + 1);
            write_line(
                &Object { explanation: &explanation, mcpu: item.target().processor().name(), line, generations },
                out,
            )?;
        }
    }
    Ok(())
}

pub fn write_case(explanations: &[Explanation], out: &mut dyn Write) -> io::Result<()> {
    write_line(&Case { first: explanations.first(), next: explanations.get(1..).unwrap_or_default() }, out)
}

pub fn write_error(message: &str, out: &mut dyn Write) -> io::Result<()> {
    write_line(&serde_json::json!({ "error": message }), out)
}
