//! What the inspected wait retires, or where the inspected access is waited for and used.

use crate::state::{Action, Session};
use crate::views::dispatch::Dispatch;
use crate::views::elements::{code, panel, tag, text};
use crate::wording::relation;
use wavebits_core::document::Relative;
use yew::prelude::*;

const MOST_ROWS: usize = 64;

pub fn view(session: &Session, dispatch: &Dispatch) -> Html {
    let relatives = session.subject().and_then(|subject| session.findings.relatives_of(subject.item));
    let Some(relatives) = relatives.filter(|relatives| !relatives.is_empty()) else { return Html::default() };
    let row = |relative: &Relative| {
        let item = session.document.item(relative.item)?;
        let line = item.line();
        let row = relative.item.saturating_sub(session.document.items_on(line).start);
        let link = dispatch.button("link", &format!("line {}", line + 1), Action::Inspect { line, row });
        Some(tag("p", "", vec![link, text("span", "caption", &relation(relative)), code(&item.text())]))
    };
    let mut rows = Vec::from_iter(relatives.iter().take(MOST_ROWS).filter_map(row));
    rows.extend(
        (relatives.len() > MOST_ROWS).then(|| text("p", "muted", &format!("and {} more", relatives.len() - MOST_ROWS))),
    );
    panel("panel waits", "Waits", vec![tag("div", "sites", rows)])
}
