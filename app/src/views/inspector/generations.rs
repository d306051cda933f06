//! The same text, and the same bytes, on each generation.

use super::props::InspectorProps;
use crate::state::{Action, Switches};
use crate::views::elements::{code, panel, paragraph, table, tag, text};
use wavebits_core::explain::diagram::dwords;
use wavebits_core::explain::{Elsewhere, bytes_across, text_across};
use wavebits_core::{Status, Target};
use yew::prelude::*;

/// A row for each run of generations that agree. That of `target` is marked.
pub fn rows(rows: &[Elsewhere], target: Target) -> Html {
    let own = target.processor().generation().name();
    let mut drawn = Vec::new();
    // Remarks that differ only in the processor that they name are one remark.
    let general = |row: &Elsewhere| row.remark.replace(row.processor, "these");
    let agree = |a: &Elsewhere, b: &Elsewhere| {
        (a.status, &a.text, &a.bytes, general(a)) == (b.status, &b.text, &b.bytes, general(b))
    };
    for run in rows.chunk_by(agree) {
        let row = &run[0];
        let last = &run[run.len() - 1];
        let names =
            if run.len() == 1 { row.generation.into() } else { format!("{} to {}", row.generation, last.generation) };
        let is_absent = matches!(row.status, None | Some(Status::Unknown));
        let reading = if is_absent { Html::default() } else { code(&row.text) };
        let remark = if row.remark == last.remark { row.remark.clone() } else { general(row) };
        let remark = paragraph("muted", if is_absent && remark.is_empty() { "absent" } else { &remark });
        let encoding = text("code", "encoding", &dwords(&row.bytes));
        let cells = vec![text("th", "", &names), tag("td", "", vec![reading, remark]), tag("td", "", vec![encoding])];
        drawn.push(tag("tr", if run.iter().any(|row| row.generation == own) { "current" } else { "" }, cells));
    }
    table("across", &["Generation", "Text", "Dwords"], drawn)
}

pub fn of_subject(props: &InspectorProps) -> Html {
    let explanation = &props.subject.explanation;
    let target = props.subject.target;
    let same_bytes = props.switches.same_bytes;
    if explanation.status == Status::Data {
        return Html::default();
    }
    let has_text = !matches!(explanation.status, Status::Unknown | Status::Truncated);
    let choose = |same_bytes| Action::Switch(Switches { same_bytes, ..props.switches });
    let switch = props.dispatch.switch(["The same text", "The same bytes"], same_bytes, &choose);
    let switch = if has_text { tag("p", "", vec![switch]) } else { Html::default() };
    let found = if same_bytes || !has_text {
        bytes_across(target, &explanation.bytes)
    } else {
        text_across(target, &explanation.text)
    };
    panel("panel wide generations", "Other generations", vec![switch, rows(&found, target)])
}
