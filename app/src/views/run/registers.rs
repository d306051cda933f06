//! The wave's registers, as they are now.

use super::pane::Pane;
use super::sheet::{Entry, Sheet};
use crate::state::{Action, Run, RunAction};
use crate::views::elements::{optional, panel, paragraph, tag, text};
use wavebits_core::machine::{Row, RowKind};
use yew::prelude::*;

/// How many vector registers are on show at once.
const PAGE: usize = 16;

const HINT: &str = "Click a value to edit it, or a mask's bit to flip it. Shift+Enter sets every lane.";

impl Pane<'_> {
    /// The scalars among `entries` as a list, above a table of the others.
    pub(super) fn values(&self, run: &Run, entries: Vec<Entry>, exec: u64) -> Html {
        let (scalars, entries): (Vec<_>, Vec<_>) = entries.into_iter().partition(|it| it.row.kind == RowKind::Scalar);
        let scalar = |entry: Entry| {
            let name = html! { <span class={classes!("name", entry.colour)}>{ for entry.name() }</span> };
            let was = entry.row.was(0).map(|was| text("small", "was", &format!("was {was}")));
            let class = if was.is_some() { "changed" } else { "" };
            let field = self.field(&entry.label(), &entry.row.text(0), "", move |typed| entry.edit(None, &typed));
            tag("label", class, vec![name, field, was.unwrap_or_default()])
        };
        let lanes = run.debugger.wave().lanes();
        let sheet = (!entries.is_empty())
            .then(|| html! { <Sheet {entries} {lanes} {exec} dispatch={self.dispatch.clone()} /> });
        tag(
            "div",
            "values",
            vec![optional("div", "scalars", scalars.into_iter().map(scalar).collect()), sheet.unwrap_or_default()],
        )
    }

    pub(super) fn registers(&self, run: &Run) -> Html {
        let runs = &self.session.runs;
        let wave = run.debugger.wave();
        let rows = wave.rows(run.debugger.last(), runs.format());
        let (vectors, others): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| row.kind == RowKind::Lanes);
        let first = if runs.first_row < vectors.len() { runs.first_row } else { 0 };
        let turn = |(page, rows): (usize, &[Row])| {
            let label = format!("{}–{}", rows[0].name, rows[rows.len() - 1].name);
            self.dispatch.toggle("small", &label, page * PAGE == first, Action::Run(RunAction::TurnTo(page * PAGE)))
        };
        let pages = vectors.chunks(PAGE).enumerate().filter(|_| vectors.len() > PAGE).map(turn).collect();
        let rows = others.into_iter().chain(vectors.into_iter().skip(first).take(PAGE));
        let entries = rows.map(|row| Entry { row, colour: "", is_before: false }).collect();
        let parts =
            vec![optional("div", "tags", pages), self.values(run, entries, wave.exec()), paragraph("hint", HINT)];
        panel("panel state", "Registers", parts)
    }
}
