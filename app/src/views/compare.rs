//! Two targets side by side.

use super::dispatch::Dispatch;
use super::elements::{headed, paragraph, table, tag, text};
use super::{builds, picker};
use crate::state::{Action, BuildAction, Change, Comparison, Session};
use crate::wording::count;
use wavebits_core::Level;
use wavebits_core::document::Document;
use wavebits_core::explain::diagram::dwords;
use yew::prelude::*;

const PAGE: usize = 100;
/// How many of a line's instructions are shown.
const MOST_ITEMS: usize = 4;

/// Each change, with its name and the class of its tag.
const CHANGES: [(Change, &str, &str); 7] = [
    (Change::Breaks, "breaks", "tag error"),
    (Change::Faulty, "faulty on both", "tag error"),
    (Change::Mends, "works only there", "tag warning"),
    (Change::Size, "other size", "tag warning"),
    (Change::Meaning, "other text", "tag"),
    (Change::Bytes, "other bytes", "tag"),
    (Change::Same, "same", "tag bare"),
];

fn dwords_on(document: &Document, line: usize) -> Vec<String> {
    let items = document.items_on(line).take(MOST_ITEMS).filter_map(|index| document.item(index));
    items.map(|item| dwords(&item.bytes()[..item.bytes().len().min(20)])).collect()
}

/// What `line` gives in `document`, with the digits that differ from `other`'s marked.
fn side(document: &Document, other: &Document, line: usize) -> Html {
    let items = document.items_on(line);
    let theirs = dwords_on(other, line);
    let mut parts = Vec::new();
    for (rank, ours) in dwords_on(document, line).iter().enumerate() {
        let theirs = theirs.get(rank).unwrap_or(ours);
        let digits: Vec<_> = ours.chars().zip(theirs.chars().chain(std::iter::repeat(' '))).collect();
        let runs = digits.chunk_by(|a, b| (a.0 == a.1) == (b.0 == b.1)).map(|run| {
            text(
                if run[0].0 == run[0].1 { "span" } else { "mark" },
                "",
                &run.iter().map(|pair| pair.0).collect::<String>(),
            )
        });
        parts.extend(document.item(items.start + rank).map(|item| text("code", "", &item.text())));
        parts.push(tag("code", "encoding", runs.collect()));
    }
    if items.len() > MOST_ITEMS {
        parts.push(text("p", "muted", &format!("and {} more", items.len() - MOST_ITEMS)));
    }
    if let Some(problem) = document.problems_on(line).iter().find(|problem| problem.level == Level::Error) {
        parts.push(paragraph("refusal", &problem.message));
        parts
            .push(paragraph("muted", problem.help.as_deref().and_then(|help| help.lines().next()).unwrap_or_default()));
    }
    tag("td", "", parts)
}

fn results(session: &Session, comparison: &Comparison, other: &Document, dispatch: &Dispatch) -> Vec<Html> {
    let document = &session.document;
    let all = comparison.all;
    let ours = document.totals().bytes;
    let theirs = other.totals().bytes;
    let mut tags = vec![text("b", "", &format!("{} → {}", count(ours, "byte"), count(theirs, "byte")))];
    for (change, name, class) in CHANGES {
        let lines = comparison.rows.iter().filter(|row| row.1 == change).count();
        tags.extend((lines > 0).then(|| text("span", class, &format!("{name}: {lines}"))));
    }
    tags.push(dispatch.toggle("small", "Only differences", !all, Action::ComparePage { first: 0, all: !all }));

    let shown: Vec<_> = comparison.rows.iter().filter(|row| all || row.1 != Change::Same).collect();
    let first = comparison.first.min(shown.len().saturating_sub(1) / PAGE * PAGE);
    let row = |&&(line, change): &&(usize, Change)| {
        let (_, name, class) = CHANGES.into_iter().find(|known| known.0 == change).unwrap_or(CHANGES[0]);
        let number = tag("th", "", vec![dispatch.button("link", &(line + 1).to_string(), Action::GoTo(line))]);
        let cells = vec![
            number,
            side(document, other, line),
            side(other, document, line),
            tag("td", "", vec![text("span", class, name)]),
        ];
        tag("tr", if line == session.line() { "current" } else { "" }, cells)
    };
    let names = [document, other].map(|document| document.target().processor().name());
    let rows =
        table("", &["Line", names[0], names[1], "Change"], shown.iter().skip(first).take(PAGE).map(row).collect());

    let mut pages = Vec::new();
    pages.extend(
        (first > 0)
            .then(|| dispatch.button("small", "Earlier lines", Action::ComparePage { first: first - PAGE, all })),
    );
    let later = Action::ComparePage { first: first + PAGE, all };
    pages.extend((first + PAGE < shown.len()).then(|| dispatch.button("small", "Later lines", later)));
    vec![tag("div", "tags outcome", tags), rows, tag("div", "tags", pages)]
}

fn targets(session: &Session, dispatch: &Dispatch) -> Vec<Html> {
    let title = text("h2", "", &format!("Compare {} with", session.document.target().processor().name()));
    let picker = picker::view("Other target", session.compared_target(), Action::CompareWith, dispatch);
    let found = session.comparison.as_ref().and_then(|it| Some(results(session, it, it.other.as_ref()?, dispatch)));
    // One child, however many results there are, so that the picker stays open when they arrive.
    vec![tag("div", "title", vec![title, picker]), Html::from_iter(found.unwrap_or_default())]
}

pub fn view(session: &Session, dispatch: &Dispatch) -> Html {
    let is_build = session.builds.is_shown;
    let switch =
        dispatch.switch(["Another target", "Another build"], is_build, &|on| Action::Builds(BuildAction::Show(on)));
    let rest = if is_build { builds::view(session, dispatch) } else { targets(session, dispatch) };
    headed("compare", vec![switch], rest)
}
