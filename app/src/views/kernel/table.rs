//! All the kernels of a library, in a table that sorts and filters.

use super::pane::Pane;
use crate::state::{Action, KernelAction};
use crate::views::elements::{headed, row, shape, tag, text};
use crate::views::events::input_value;
use wavebits_core::analysis::Summary;
use yew::prelude::*;

/// How many more rows each click shows.
const PAGE: usize = 100;

impl Pane<'_> {
    pub(super) fn table(&self) -> Html {
        let kernels = &self.session.kernel_pane;
        let settings = &kernels.table;
        let heading = |(column, title): (Option<usize>, &str)| {
            let order = match settings.sort == Some(column) {
                true if column.is_some() == settings.is_reversed => "ascending",
                true => "descending",
                false => "none",
            };
            shape("th", "", &[("aria-sort", order)], vec![self.button("link", title, KernelAction::Sort(column))])
        };
        let columns = Summary::COLUMNS.iter().enumerate().map(|(index, column)| (Some(index), column.1));
        let head = row([(None, "Name")].into_iter().chain(columns).map(heading).collect());
        let line = |&index: &usize| {
            let summary = &kernels.summaries[index];
            let name = shape(
                "th",
                "",
                &[("title", summary.title())],
                vec![self.button("link", summary.title(), KernelAction::Open(index))],
            );
            let cells =
                summary.figures().map(|figure| text("td", "", &figure.map_or("–".into(), |figure| figure.to_string())));
            tag(
                "tr",
                if index == self.current.index { "current" } else { "" },
                [name].into_iter().chain(cells).collect(),
            )
        };
        let rows = kernels.rows();
        let shown = PAGE * (settings.more + 1);
        let body = tag("tbody", "", rows.iter().take(shown).map(line).collect());

        let oninput =
            self.dispatch.maybe(|event: &InputEvent| Some(Action::Kernel(KernelAction::Filter(input_value(event)))));
        let filter = html! { <input type="search" aria-label="Filter by name" placeholder="Filter by name" spellcheck="false" value={settings.filter.clone()} {oninput} /> };
        let total = text("span", "muted", &format!("{} of {}", rows.len(), kernels.functions.len()));
        let table = tag("table", "figures", vec![tag("thead", "", vec![head]), body]);
        let head = vec![tag("div", "spread", vec![filter, total]), tag("div", "scrolls", vec![table])];
        let more = (rows.len() > shown).then(|| self.button("small", "Show more", KernelAction::ShowMore));
        headed("library", head, Vec::from_iter(more))
    }
}
