//! The Kernel pane: what the kernel at the cursor uses, where its registers are live, and how it flows.

mod findings;
mod flow;
mod pane;
mod plot;
mod registers;
mod summary;
mod table;

use super::dispatch::Dispatch;
use super::elements::{headed, optional, paragraph, prose, tag, text};
use crate::state::{Action, KernelAction, Session, Topic};
use pane::Pane;
use yew::prelude::*;

pub fn view(session: &Session, dispatch: &Dispatch) -> Html {
    let kernels = &session.kernel_pane;
    let Some(current) = &kernels.current else {
        let hint = "Type or open a kernel, to see its resources, its occupancy, its loops and its live registers.";
        let waiting = if session.paused || session.cancelled().is_some() { "Not analysed." } else { "Analysing…" };
        return paragraph("empty", if kernels.is_stale { waiting } else { hint });
    };
    let pane = Pane { session, current, dispatch };
    let report = &current.analysis.report;
    let topics = Topic::ALL
        .iter()
        .filter(|topic| topic.0 != Topic::Table || kernels.functions.len() > 1 || kernels.topic == topic.0);
    let topics = topics.map(|&(topic, _, title)| {
        dispatch.toggle("", title, topic == kernels.topic, Action::Kernel(KernelAction::Show(topic)))
    });
    let mut parts = Vec::new();
    let is_of_one = !matches!(kernels.topic, Topic::Table | Topic::Findings);
    if is_of_one {
        parts.push(text("h2", "name", report.summary.title()));
    }
    if session.document.missing_code().is_some() {
        parts.push(paragraph(
            "note warning",
            "Lines with errors give no instructions, so these figures leave them out.",
        ));
    }
    parts.push(match kernels.topic {
        Topic::Summary => tag("div", "panels", pane.summary()),
        Topic::Findings => pane.findings(),
        Topic::Registers => tag("div", "panels", pane.registers()),
        Topic::Flow => tag("div", "panels", pane.flow()),
        Topic::Table => pane.table(),
    });
    if is_of_one {
        let problems = kernels.sources.iter().flat_map(|sources| &sources.problems);
        let caveats = report.caveats.iter().chain(problems).map(|caveat| tag("li", "", vec![prose(caveat)]));
        parts.insert(parts.len() - 1, optional("ul", "caveats", caveats.collect()));
    }
    let head = vec![tag("span", "switch topics", topics.collect())];
    headed(if kernels.is_stale { "kernel stale" } else { "kernel" }, head, parts)
}
