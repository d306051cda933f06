//! What the editor shows of `check`: findings under their lines, and the lines that the cursor's line has to do with.

use crate::state::{Session, View};
use crate::wording::relation;
use wavebits_core::Level;
use wavebits_core::analysis::Relation;
use wavebits_core::document::Finding;

/// Those to show under a line, each with its index. Notes wait for the Kernel pane.
pub fn on(session: &Session, line: usize) -> impl Iterator<Item = (usize, &Finding)> {
    let all = session.findings.on(line).map(|index| (index, &session.findings.all[index]));
    all.filter(|(_, finding)| finding.level > Level::Info || session.view == View::Kernel)
}

/// The class that lights a line, and the words after it.
pub fn role(session: &Session, line: usize) -> Option<(&'static str, &'static str)> {
    let relatives =
        session.subject().and_then(|subject| session.findings.relatives_of(subject.item)).unwrap_or_default();
    let items = if relatives.is_empty() { 0..0 } else { session.document.items_on(line) };
    if let Some(relative) = relatives.iter().find(|relative| items.contains(&relative.item)) {
        let class = if relative.relation == Relation::InFlight { "related pending" } else { "related" };
        return Some((class, relation(relative.relation)));
    }
    let is_cause = |finding: &Finding| finding.other.as_ref().is_some_and(|other| other.line == Some(line));
    let is_lit = line != session.line() && on(session, session.line()).any(|(_, finding)| is_cause(finding));
    is_lit.then_some(("related pending", ""))
}
