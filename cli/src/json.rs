//! Writes explanations as JSON, one object a line.

use crate::arguments::Detail;
use crate::progress;
use serde::Serialize;
use std::borrow::Cow;
use std::io::{self, Write};
use wavebits_core::document::{Document, TargetSource};
use wavebits_core::explain::{Explanation, lanes::Report, tsflags::Layout};
use wavebits_core::formats::printable;

/// An explanation, with the keys of `--lanes` if they are asked for.
#[derive(Serialize)]
struct Explained<'a> {
    #[serde(flatten)]
    explanation: &'a Explanation,
    #[serde(flatten)]
    lanes: Option<Report>,
}

impl<'a> Explained<'a> {
    fn new(explanation: &'a Explanation, detail: &Detail) -> Self {
        Self { explanation, lanes: detail.lanes.then(|| explanation.lanes_report()) }
    }
}

/// An explanation, and what only its document knows.
#[derive(Serialize)]
struct Object<'a> {
    #[serde(flatten)]
    explanation: Explained<'a>,
    mcpu: &'static str,
    /// Counted from 1. A binary file has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
}

/// One line of `--each-line`: its first instruction, and any that follow it.
#[derive(Serialize)]
struct Case<'a> {
    #[serde(flatten)]
    first: Option<&'a Explained<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    next: &'a [Explained<'a>],
}

pub fn write_line(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let text = serde_json::to_string(value)?;
    // JSON allows the controls from U+007F on as they are, but a terminal may act on them.
    let mut rest = &*text;
    let is_unsafe = |letter: char| letter > '~' && matches!(printable(letter.encode_utf8(&mut [0; 4])), Cow::Owned(_));
    while let Some((at, letter)) = rest.char_indices().find(|&(_, letter)| is_unsafe(letter)) {
        write!(out, "{}\\u{:04x}", &rest[..at], u32::from(letter))?;
        rest = &rest[at + letter.len_utf8()..];
    }
    writeln!(out, "{rest}")
}

pub fn write_document(document: &Document, detail: &Detail, out: &mut dyn Write) -> io::Result<()> {
    let compares =
        detail.generations || (document.target_source() == TargetSource::Guess && crate::survey::is_short(document));
    progress::begin_counting("explaining", document.item_count(), "instructions");
    for item in progress::counted(document.items()) {
        for mut explanation in document.explain_pieces(item.index()) {
            if compares {
                explanation.compare_generations(item.target());
            }
            let line = (!document.text().is_empty()).then(|| item.line() + 1);
            let explanation = Explained::new(&explanation, detail);
            write_line(&Object { explanation, mcpu: item.target().processor().name(), line }, out)?;
        }
    }
    for (line, wave) in document.waves_without_code() {
        let mcpu = document.target().processor().name();
        write_line(&serde_json::json!({ "wave": wave, "mcpu": mcpu, "line": line + 1 }), out)?;
    }
    if detail.totals {
        write_line(&serde_json::json!({ "totals": document.size_breakdown(0..document.item_count()) }), out)?;
    }
    Ok(())
}

pub fn write_tsflags(value: u64, layout: Layout, out: &mut dyn Write) -> io::Result<()> {
    write_line(
        &serde_json::json!({ "tsflags": format!("{value:#018x}"), "layout": layout.name(), "flags": layout.decode(value) }),
        out,
    )
}

pub fn write_case(explanations: &[Explanation], detail: &Detail, out: &mut dyn Write) -> io::Result<()> {
    let explanations: Vec<_> = explanations.iter().map(|explanation| Explained::new(explanation, detail)).collect();
    write_line(&Case { first: explanations.first(), next: explanations.get(1..).unwrap_or_default() }, out)
}

pub fn write_error(message: &str, out: &mut dyn Write) -> io::Result<()> {
    write_line(&serde_json::json!({ "error": message }), out)
}
