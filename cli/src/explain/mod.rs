//! Prints a document's explanations for a terminal.

mod facts;
mod lanes;
mod page;
mod words;

pub use facts::write_tsflags;
pub use lanes::write_csv;
pub use words::write_waves;

use crate::arguments::Detail;
use crate::progress;
use page::{BIT_WIDTH, Page};
use std::io::{self, Write};
use wavebits_core::Status;
use wavebits_core::document::{Document, TargetSource};
use wavebits_core::explain::Explanation;
use wavebits_core::formats::printable;

const INDENT: &str = "  ";
/// In characters. It holds a bit diagram, or 32 lanes with their labels.
const USUAL_WIDTH: usize = 112;

pub fn write_document(document: &Document, detail: &Detail, colours: bool, out: &mut dyn Write) -> io::Result<()> {
    let terminal = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse::<usize>().ok());
    let columns = if terminal.is_some_and(|width| width <= INDENT.len() + 32 * BIT_WIDTH) { 16 } else { 32 };
    let mut labels = Vec::from_iter(document.symbols().iter().map(|symbol| (document.line_of_symbol(symbol), symbol)));
    labels.sort_by_key(|&(line, _)| line);
    let mut labels = labels.into_iter().peekable();
    let mut target = None;
    // Without a target, the table of generations has already been printed.
    let is_alone = document.item_count() == 1 && document.target_source() != TargetSource::Guess;
    progress::begin_counting("explaining", document.item_count(), "instructions");
    for item in progress::counted(document.items()) {
        if target.replace(item.target()) != Some(item.target()) {
            writeln!(out, "{} ({})\n", item.target(), item.target().processor().generation().name())?;
        }
        while let Some((_, label)) =
            labels.next_if(|(line, label)| *line < item.line() || label.address == item.address())
        {
            writeln!(out, "{}:", printable(&label.name))?;
        }
        for mut explanation in document.explain_pieces(item.index()) {
            if detail.generations || is_alone {
                explanation.compare_generations(item.target());
            }
            Page::new(&explanation, colours).write(columns, detail.layout, out)?;
            if let Some(lanes) = explanation.lanes.as_ref().filter(|_| detail.lanes) {
                lanes::write(lanes, terminal.unwrap_or(USUAL_WIDTH), colours, out)?;
            }
        }
    }
    for (_, wave) in document.waves_without_code() {
        words::write_wave(&wave, out)?;
        writeln!(out)?;
    }
    if detail.totals {
        let totals = document.size_breakdown(0..document.item_count());
        let shares =
            totals.parts.iter().map(|share| format!("{:8} B  {:7} × {}", share.bytes, share.count, share.what));
        facts::fact(
            "total",
            [format!("{:8} B  {:7} instructions", totals.bytes, totals.instructions)].into_iter().chain(shares),
            out,
        )?;
    }
    Ok(())
}

/// An explanation on one line.
pub fn summary(explanation: &Explanation) -> String {
    let fields: Vec<String> =
        explanation.fields.iter().map(|field| format!("{}={:#x}", field.name, field.value)).collect();
    format!("{} [{}: {}]", explanation.text, tags(explanation), fields.join(" "))
}

fn tags(explanation: &Explanation) -> String {
    let status = if explanation.status == Status::Ok { "" } else { explanation.status.name() };
    let size = format!("{} B", explanation.size);
    [&explanation.format, &size, status].into_iter().filter(|tag| !tag.is_empty()).collect::<Vec<_>>().join(", ")
}
