//! Measures the built page. `wasm-tests/bench/page.js` drives the browser.

use super::{Bar, Row};
use crate::dist;
use crate::wasm::Build;
use crate::{debian, shell::Run, test::CHROMIUM, tools::Tools};
use anyhow::{Context, Result};

pub(super) fn build() -> Result<Tools> {
    let tools = Tools::ensure()?;
    dist::build(&tools, Build { quick: false })?;
    Ok(tools)
}

pub fn download() -> Result<Vec<Row>> {
    build()?;
    let first = Row {
        measure: "A first visit until the page works, gzipped".into(),
        figure: dist::budget::first_visit()?.iter().map(|file| file.1).sum::<usize>() as f64 / 1e3,
        unit: "KB",
        must: Some(Bar::AtMost(dist::budget::BUDGET as f64 / 1e3)),
        aim: Some(Bar::AtMost(700.0)),
        ..Row::default()
    };
    let figure = dist::budget::deferred()? as f64 / 1e3;
    Ok(vec![first, Row { measure: "The code that follows, gzipped".into(), figure, unit: "KB", ..Row::default() }])
}

/// The rows that `page.js` prints for `measure`.
pub fn timed(measure: &str) -> Result<Vec<Row>> {
    debian::ensure(debian::LLVM)?;
    debian::ensure(&[CHROMIUM])?;
    let tools = build()?;
    eprintln!("Timing the page in Chromium");
    let printed = tools.command("node").args(["wasm-tests/bench/page.js", measure]).read()?;
    printed.lines().map(|line| row(line).with_context(|| format!("page.js printed `{line}`"))).collect()
}

/// Reads a figure's name, our milliseconds and the other's.
fn row(line: &str) -> Option<Row> {
    let [name, ours, other] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
    let ratio = ours.parse::<f64>().ok()? / other.parse::<f64>().ok()?;
    let times = Row { ours: format!("{ours} ms"), other: format!("{other} ms"), ..Row::default() };
    let keystroke = |lines, place| Row {
        measure: format!("A keystroke at {lines} lines against the bare editor, {place}"),
        figure: ratio,
        unit: "times the cost",
        ours: times.ours.clone(),
        other: times.other.clone(),
        ..Row::default()
    };
    Some(match name.splitn(3, '-').collect::<Vec<_>>()[..] {
        ["keystroke", "10000", place] => Row { must: Some(Bar::AtMost(2.0)), ..keystroke("10,000", place) },
        ["keystroke", "100000", place] => Row { aim: Some(Bar::AtMost(1.25)), ..keystroke("100,000", place) },
        ["open", "5mb"] => Row {
            measure: "Opening a 5 MB code object, against `llvm-objdump -d`".into(),
            figure: 1.0 / ratio,
            unit: "times as fast",
            must: Some(Bar::AtLeast(4.0)),
            aim: Some(Bar::AtLeast(15.0)),
            ..times
        },
        _ => return None,
    })
}
