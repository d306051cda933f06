//! `check`: what it finds, what it leaves alone, and how it mends.

mod faults;
mod fixes;
#[cfg(feature = "llvm-tests")]
mod llc;
mod waits;

use wavebits_core::Target;
use wavebits_core::document::Document;

fn document(target: Target, source: &str) -> Document {
    let document = Document::new(source, target.into());
    assert_eq!(document.totals().errors, 0, "{source}\n{:?}", document.problems().next());
    document
}

/// `|` stands for a line end.
fn on(mcpu: &str, source: &str) -> Document {
    document(Target::new(mcpu, "").unwrap(), &source.replace(" | ", "\n"))
}

/// Each finding as its line, counted from 1, its level and its rule.
fn found(mcpu: &str, source: &str) -> String {
    let findings = on(mcpu, source).check();
    let brief = findings.iter().map(|it| format!("{} {} {}", it.site.line.unwrap() + 1, it.level.name(), it.rule));
    brief.collect::<Vec<_>>().join(", ")
}

fn mended(document: &Document, ignored: &[String]) -> String {
    document.with_lines(&document.mend(ignored))
}
