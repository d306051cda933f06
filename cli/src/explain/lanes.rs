//! Prints the figures of lanes, bytes and matrices as tables of text, or as CSV.

use super::{INDENT, facts::fact};
use crate::{Failure, Result, progress};
use anstyle::Style;
use std::io::{self, Write};
use std::ops::Range;
use wavebits_core::document::Document;
use wavebits_core::explain::lanes::{Fill, Grid, Lanes, Report};

/// `width` is that of the terminal, in characters.
pub fn write(lanes: &Lanes, width: usize, colours: bool, out: &mut dyn Write) -> io::Result<()> {
    fact("lanes", lanes.sentences(), out)?;
    for grid in lanes.grids(u64::MAX).iter().filter(|grid| !grid.needs_wires) {
        writeln!(out, "\n{INDENT}{}  {}", grid.title, grid.caption)?;
        let [left, cell, right] = grid.widths();
        for band in grid.bands(width.saturating_sub(INDENT.len() + left + right + 2) / (cell + 1)) {
            write_band(grid, band, [left, cell + 1], colours, out)?;
        }
    }
    let formulas = lanes.formulas();
    if !formulas.is_empty() {
        writeln!(out)?;
        fact("formulas", formulas.lines(), out)?;
    }
    writeln!(out)
}

fn write_band(
    grid: &Grid,
    band: Range<usize>,
    [left, pitch]: [usize; 2],
    colours: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut line = |label: &str, cells: String, note: &str| {
        writeln!(out, "{}", format!("{INDENT}{label:>left$}{cells} {note}").trim_end())
    };
    let has_spans = grid.cells.iter().any(|cell| cell.fill == Fill::Joined || cell.spot.is_none()) && pitch > 4;
    // A box of several columns needs a border to show how far it goes.
    let boxed = |text: &str, span: &Range<usize>, has_border: bool| match span.len() * pitch - 1 {
        width if has_border => format!("│{text:^width$}"),
        width => format!(" {text:>width$}"),
    };
    for header in &grid.headers {
        let is_crowded = !header.groups && header.labels[band.end - 1].len() >= pitch;
        let label = |span: Range<usize>| match &header.labels[span.start] {
            label if is_crowded => format!("{:>pitch$}", if span.start.is_multiple_of(4) { label } else { "" }),
            label => boxed(label, &span, header.groups || has_spans),
        };
        line(header.name, header.spans(band.clone()).into_iter().map(label).collect(), "")?;
    }
    line("", format!("┌{}", "─".repeat(band.len() * pitch - 1)), "")?;
    for (index, row) in grid.rows.iter().enumerate() {
        let cell = |span: Range<usize>| {
            let cell = &grid.cells[index * grid.columns() + span.start];
            let text = boxed(&cell.text, &span, has_spans);
            let text = if span.start == band.start && !has_spans { text.replacen(' ', "│", 1) } else { text };
            let style = if colours && cell.fill == Fill::Plain { Style::new().dimmed() } else { Style::new() };
            let (border, text) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
            format!("{border}{style}{text}{style:#}")
        };
        let end = if has_spans { "│" } else { "" };
        line(&row.label, grid.spans(index, band.clone()).into_iter().map(cell).collect::<String>() + end, &row.note)?;
    }
    Ok(())
}

/// Answers `--csv`.
pub fn write_csv(document: &Document, out: &mut dyn Write) -> Result {
    progress::begin_counting("explaining", document.item_count(), "instructions");
    let explanations = progress::counted(document.items()).flat_map(|item| document.explain_pieces(item.index()));
    let tables = explanations.filter_map(|it| Some(it.lanes?.report().csv(it.address)));
    let mut tables = tables.filter(|table| !table.is_empty()).peekable();
    if tables.peek().is_none() {
        return Err(Failure::Input("the input has no matrix instruction with a known layout".into()));
    }
    out.write_all(Report::CSV_HEADER.as_bytes())?;
    Ok(tables.try_for_each(|table| out.write_all(table.as_bytes()))?)
}
