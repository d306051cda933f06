//! What the editor shows of the kernel at the cursor: live registers in the margin, and remarks after the lines.

use crate::state::{Current, Session};
use std::fmt::Write;
use wavebits_core::analysis::SourceLine;

/// Adds a row of `Screen::pressure`.
pub fn add_row(session: &Session, line: usize, out: &mut String) {
    if let Some(Current { analysis, life, .. }) = session.kernel_pane.fresh() {
        let steps = session.document.steps_on(analysis, line);
        if let Some(live) = analysis.pressure[steps.clone()].iter().map(|live| live.vectors()).max() {
            let has = |all: &[usize]| {
                all.get(all.partition_point(|&step| step < steps.start)).is_some_and(|it| steps.contains(it))
            };
            let role = life.as_ref().map_or("", |(_, life)| match (has(&life.writes), has(&life.reads)) {
                (true, true) => "updates",
                (true, false) => "writes",
                (false, true) => "reads",
                (false, false) if life.is_live[steps.start] => "keeps",
                (false, false) => "",
            });
            _ = write!(out, "{live}\t{}\t{role}", 100 * live / analysis.report.pressure.live.vectors().max(1));
        }
    }
    out.push('\n');
}

/// The argument that a line loads or where it jumps to, and its source line where that changes.
pub fn remark(session: &Session, line: usize) -> Option<String> {
    let current = session.kernel_pane.fresh()?;
    let step = session.document.steps_on(&current.analysis, line).next()?;
    let own = current.source.starting_at(step).map(SourceLine::describe);
    let parts = Vec::from_iter(current.analysis.remark(step).map(String::from).into_iter().chain(own));
    (!parts.is_empty()).then(|| parts.join(" · "))
}
