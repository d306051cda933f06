//! Prints an analysis for a terminal.

use anstyle::{AnsiColor, Style};
use std::io::{self, Write};
use wavebits_core::analysis::{Report, SourceLine, Spot, Summary};
use wavebits_core::document::AnalysisRow;
use wavebits_core::formats::printable;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const WARNING: Style = AnsiColor::Yellow.on_default();
/// The characters of a full bar of live registers.
const BAR: u32 = 12;

fn styled(style: Style, colours: bool) -> Style {
    if colours { style } else { Style::new() }
}

fn place(spot: Spot) -> String {
    spot.line.map_or_else(|| format!("{:#x}", spot.address), |line| format!("line {line}"))
}

/// A name in the margin, and the lines that stand beside it.
fn section(name: &str, lines: impl IntoIterator<Item = String>, style: Style, out: &mut dyn Write) -> io::Result<()> {
    for (index, line) in lines.into_iter().enumerate() {
        let name = if index == 0 { name } else { "" };
        writeln!(out, "  {style}{name:<10}{style:#} {}", printable(line.trim_end()))?;
    }
    Ok(())
}

pub fn write_report(report: &Report, colours: bool, out: &mut dyn Write) -> io::Result<()> {
    let summary = &report.summary;
    let [bold, dim, warning] = [BOLD, DIM, WARNING].map(|style| styled(style, colours));
    let kind = if summary.is_kernel { "kernel for " } else { "" };
    let title = printable(summary.title());
    writeln!(out, "{bold}{title}{bold:#}  {dim}{kind}{}, at {}{dim:#}", summary.mcpu, place(report.start))?;
    section("Symbol", (summary.name != summary.demangled).then(|| summary.name.clone()), dim, out)?;
    summary.facts().into_iter().try_for_each(|(name, fact)| section(name, [fact], dim, out))?;
    section("Mix", [summary.mix.to_string()], dim, out)?;

    let occupancy = &report.occupancy;
    let curves = occupancy.curves.iter().filter(|curve| curve.steps.len() > 1);
    let curves = curves.map(|it| format!("by {} ({} now): {}", it.resource.unit(), it.amount, it.describe()));
    section("Occupancy", [occupancy.describe()].into_iter().chain(occupancy.advice.clone()).chain(curves), dim, out)?;
    let peak = &report.pressure;
    let live = format!("{} at the peak, at {}; at most {} SGPRs", peak.describe(), place(peak.peak), peak.live.sgprs);
    section("Live", [live], dim, out)?;

    let loops = report.loops.iter().map(|it| {
        let indent = "  ".repeat(it.depth.min(16) - 1);
        let label = report.blocks[it.header].label.as_ref().map(|label| format!(" ({label})")).unwrap_or_default();
        format!(
            "{indent}{}{label}: {} instructions in {} bytes; {}",
            place(it.start),
            it.instructions,
            it.bytes,
            it.mix
        )
    });
    section("Loops", loops, dim, out)?;
    section("Jumps", report.jumps.iter().map(|jump| format!("{}: {}", place(jump.at), jump.describe())), dim, out)?;
    let arguments = report.arguments.iter().enumerate().map(|(index, argument)| {
        format!(
            "{:<#6x} {:>2} B  {:<24} {}",
            argument.offset,
            argument.size,
            argument.title(index),
            argument.describe()
        )
    });
    section("Arguments", arguments, dim, out)?;
    let entry = report.entry.iter().map(|value| format!("{:<8} {}", value.registers.to_string(), value.holds));
    section("At entry", entry, dim, out)?;
    section("Not known", report.caveats.clone(), warning, out)?;
    writeln!(out)
}

pub fn write_listing(report: &Report, rows: &[AnalysisRow], colours: bool, out: &mut dyn Write) -> io::Result<()> {
    let [bold, dim] = [BOLD, DIM].map(|style| styled(style, colours));
    let most = report.pressure.live.vectors();
    writeln!(out, "  {dim}{:>8}  {:>17} {:>5}  loops{dim:#}", "address", "live VGPRs, AGPRs", "SGPRs")?;
    let mut last = None::<&AnalysisRow>;
    for row in rows {
        let block = &report.blocks[row.block];
        let loops = "│".repeat(block.depth.min(5));
        let margin = format!("{:37}{loops:<5}", "");
        if last.is_none_or(|last| last.block != row.block) {
            let label = block.label.clone().unwrap_or_else(|| format!("{:#x}", block.start.address));
            writeln!(out, "{margin}{bold}{}:{bold:#}", printable(&label))?;
        }
        if row.starts_source {
            let source = SourceLine::describe(&row.source);
            let text = row.source[0].text.as_ref().map(|text| format!("  {text}")).unwrap_or_default();
            writeln!(out, "{margin}  {dim}; {}{dim:#}", printable(&(source + &text)))?;
        }
        let bar = "▇".repeat((row.live.vectors() * BAR).div_ceil(most.max(1)) as usize);
        let peak = (row.at == report.pressure.peak && most > 0).then_some("the peak");
        let remarks = Vec::from_iter(row.remark.as_deref().into_iter().chain(peak)).join("; ");
        let remarks = if remarks.is_empty() { remarks } else { format!("  {dim}; {}{dim:#}", printable(&remarks)) };
        let (address, vectors, sgprs) = (row.at.address, row.live.vectors(), row.live.sgprs);
        writeln!(
            out,
            "  {address:>8x}  {vectors:>4} {bar:<12} {sgprs:>5}  {loops:<5}  {}{remarks}",
            printable(&row.text)
        )?;
        last = Some(row);
    }
    writeln!(out)
}

pub fn write_table(summaries: &[Summary], colours: bool, out: &mut dyn Write) -> io::Result<()> {
    let bold = styled(BOLD, colours);
    let headings: String = Summary::COLUMNS.iter().map(|column| format!("{:>8}", column.1)).collect();
    writeln!(out, "{bold}{headings}  Name{bold:#}")?;
    for summary in summaries {
        for figure in summary.figures() {
            write!(out, " {:>7}", figure.map_or("-".into(), |figure| figure.to_string()))?;
        }
        writeln!(out, "  {}", printable(summary.title()))?;
    }
    Ok(())
}
