//! The banks of LDS, or the cache lines, that the last instruction went to.

use crate::views::elements::{panel, paragraph, row, shape, table, tag, text};
use wavebits_core::machine::{Access, Banks, Lines};
use yew::prelude::*;

/// `0–3, 8, 12`.
fn spans(lanes: &[u32]) -> String {
    let span = |run: &[u32]| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run[0].to_string(),
    };
    Vec::from_iter(lanes.chunk_by(|one, next| one + 1 == *next).map(span)).join(", ")
}

fn banks(banks: &Banks) -> Html {
    let rows = banks.conflicts.iter().map(|conflict| {
        row(vec![text("th", "mono", &conflict.bank.to_string()), text("td", "mono", &spans(&conflict.lanes))])
    });
    panel("panel access banks", "Bank conflicts", vec![table("", &["Bank", "Lanes that take turns"], rows.collect())])
}

fn lines(lines: &Lines) -> Html {
    let size = lines.size.to_string();
    let rows = lines.lines.iter().enumerate().map(|(number, line)| {
        let used = line.bytes_used.to_string();
        let share = shape("progress", "", &[("max", &size), ("value", &used), ("aria-hidden", "true")], Vec::new());
        row(vec![
            text("th", "mono", &number.to_string()),
            text("td", "mono", &format!("{:#x}", line.address)),
            tag("td", "mono used", vec![share, format!("{used} of {size}").into()]),
            text("td", "mono", &spans(&line.lanes)),
        ])
    });
    let table = table("", &["Line", "Address", "Bytes used", "Lanes"], rows.collect());
    panel("panel access lines", "Cache lines", vec![table])
}

pub fn verdicts(access: &Access) -> Html {
    let summaries =
        access.banks.iter().map(|banks| &banks.summary).chain(access.lines.iter().map(|lines| &lines.summary));
    summaries.map(|summary| paragraph("verdict", summary)).collect()
}

pub fn tables(access: &Access) -> Html {
    access.banks.iter().filter(|banks| banks.ways > 1).map(banks).chain(access.lines.iter().map(lines)).collect()
}

#[test]
fn lanes_that_follow_one_another_are_one_span() {
    assert_eq!(spans(&[0, 1, 2, 3, 8, 12, 13]), "0–3, 8, 12–13");
}
