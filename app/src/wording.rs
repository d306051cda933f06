//! How numbers and problems are written, in the editor and in the views alike.

use std::fmt::Write;
use wavebits_core::Diagnostic;
use wavebits_core::analysis::Relation;
use wavebits_core::document::{Edit, Finding};
use wavebits_core::{Fix, Frame};

/// What the button that applies `fix` to `line` says.
pub fn fix_label(line: &str, fix: &Fix) -> String {
    let bare = |text: &str| text.trim_matches([' ', ',']).to_owned();
    match (bare(line.get(fix.span.clone()).unwrap_or_default()), bare(&fix.replacement)) {
        (old, new) if old.is_empty() && new.is_empty() || new.len() > 48 => "Mend it".into(),
        (old, new) if old.is_empty() => format!("Add {new}"),
        (old, new) if new.is_empty() => format!("Remove {old}"),
        (_, new) => format!("Use {new}"),
    }
}

/// What would work, and the calls that led to the fault.
pub fn help(problem: &Diagnostic) -> String {
    let mut help = problem.help.clone().unwrap_or_default();
    if let Some(expansion) = &problem.expansion {
        _ = write!(help, "\nthe line expands to `{}`", expansion.trim());
    }
    with_trace(help, &problem.trace)
}

pub fn finding_help(finding: &Finding) -> String {
    let help = finding.help.as_deref().map(|help| format!("{help} ")).unwrap_or_default();
    with_trace(format!("{help}[{}/{}]", finding.kind.name(), finding.rule), &finding.site.trace)
}

fn with_trace(mut help: String, trace: &[Frame]) -> String {
    for frame in trace {
        let lead = frame.call.as_ref().map_or("at".into(), |call| format!("in `{call}`, called at"));
        let file = if frame.path.is_empty() { "line ".into() } else { format!("{}:", frame.path) };
        _ = write!(help, "\n{lead} {file}{}: `{}`", frame.line + 1, frame.text.trim());
    }
    help.trim_start().into()
}

/// What the button that mends a finding says.
pub fn finding_fix_label(fix: &Edit) -> String {
    let mut lines = fix.text.lines().map(str::trim).filter(|line| !line.is_empty());
    let first = lines.next().unwrap_or_default();
    match lines.count() {
        0 if !fix.columns.is_empty() => format!("Use {first}"),
        0 => format!("Add {first}"),
        more => format!("Add {first} and {more} more"),
    }
}

/// What an instruction is to the inspected wait or access.
pub fn relation(relation: Relation) -> &'static str {
    match relation {
        Relation::Retired => "retired",
        Relation::InFlight => "in flight",
        Relation::Wait => "waits for it",
        _ => "first use",
    }
}

pub fn no_such_kernel(name: &str) -> String {
    format!("no kernel has `{name}` in its name")
}

/// `1 byte`, or `12,000 bytes`.
pub fn count(number: usize, thing: &str) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    format!("{digits} {thing}{}", if number == 1 { "" } else { "s" })
}

#[test]
fn counts_in_words() {
    assert_eq!(
        [1, 999, 1000, 1_234_567].map(|n| count(n, "byte")),
        ["1 byte", "999 bytes", "1,000 bytes", "1,234,567 bytes"]
    );
}
