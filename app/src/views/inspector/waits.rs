//! What the inspected wait retires, or where the inspected access is waited for and used.

use super::props::{InspectorProps, Wait};
use crate::state::{Action, Session};
use crate::views::elements::{code, panel, tag, text};
use crate::wording::relation;
use wavebits_core::document::Relative;
use yew::prelude::*;

const MOST_ROWS: usize = 64;

pub fn rows(session: &Session) -> Vec<Wait> {
    let relatives = session.subject().and_then(|subject| session.findings.relatives_of(subject.item));
    let row = |relative: &Relative| {
        let item = session.document.item(relative.item)?;
        let line = item.line();
        let row = relative.item.saturating_sub(session.document.items_on(line).start);
        let counter = relative.counter.map(|counter| format!(" ({counter})")).unwrap_or_default();
        Some(Wait { line, row, relation: [relation(relative.relation), &counter].concat(), text: item.text() })
    };
    relatives.into_iter().flatten().take(MOST_ROWS + 1).filter_map(row).collect()
}

pub fn view(props: &InspectorProps) -> Html {
    let draw = |wait: &Wait| {
        let &Wait { line, row, .. } = wait;
        let link = props.dispatch.button("link", &format!("line {}", line + 1), Action::Inspect { line, row });
        tag("p", "", vec![link, text("span", "caption", &wait.relation), code(&wait.text)])
    };
    let mut rows = Vec::from_iter(props.waits.iter().take(MOST_ROWS).map(draw));
    rows.extend((props.waits.len() > MOST_ROWS).then(|| text("p", "muted", "and more")));
    if rows.is_empty() { Html::default() } else { panel("panel wide waits", "Waits", vec![tag("div", "sites", rows)]) }
}
