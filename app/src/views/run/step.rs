//! What the last instruction read and wrote.

use super::access;
use super::pane::Pane;
use super::sheet::Entry;
use crate::settings::Layout;
use crate::state::Run;
use crate::views::elements::{paragraph, tag, text};
use crate::views::meaning;
use wavebits_core::explain::Token;
use wavebits_core::explain::diagram::Palette;
use wavebits_core::machine::{Place, Row};
use yew::prelude::*;

const LEGEND: &str =
    "← marks a result, underlined values changed, and hatched lanes are off. Click a register's value to edit it.";

impl Pane<'_> {
    /// The line and the text of an instruction.
    fn tokens(&self, place: Place) -> Option<(usize, Vec<Token>)> {
        let document = &self.session.document;
        let line = document.line_of_place(place)?;
        let item = document
            .items_on(line)
            .find(|&item| document.item(item).is_some_and(|it| it.address() == place.address))?;
        Some((line, document.explain_pieces(item).next()?.tokens))
    }

    pub(super) fn step(&self, run: &Run) -> Html {
        let settings = &self.session.settings;
        let is_figure = settings.layout == Layout::Figure;
        let Some(effect) = run.debugger.last() else {
            let lists_registers = is_figure && settings.shows("registers");
            let start = paragraph("muted", if run.debugger.steps() == 0 { "Nothing has run yet." } else { "" });
            return tag(
                "div",
                "topic",
                vec![start, if lists_registers { Html::default() } else { self.registers(run) }],
            );
        };
        let (line, tokens) = self.tokens(effect.place).unzip();
        let tokens = tokens.unwrap_or_default();
        let palette = Palette::new(&tokens);
        let piece = |token: &Token| text("span", palette.token(token).map_or("", |it| it.name()), &token.text);
        let place = line.map(|line| text("span", "tag", &format!("line {}", line + 1))).unwrap_or_default();
        let heading = tag("div", "spread", vec![tag("p", "instruction", tokens.iter().map(piece).collect()), place]);
        let letter = |operand: u8, letter: &str| text("span", palette.operand(operand).name(), letter);
        let meaning = (!is_figure || settings.shows("meaning"))
            .then(|| meaning::of_instruction(&effect.instruction, &letter, false));
        let entry = |row: Row| Entry {
            colour: row.operand.map_or("", |operand| palette.operand(operand).name()),
            is_before: !row.is_result,
            row,
        };
        let entries =
            Vec::from_iter(effect.rows(run.debugger.wave(), self.session.runs.format()).into_iter().map(entry));
        let legend = if entries.is_empty() { "It reads and writes no register." } else { LEGEND };
        let parts = vec![
            heading,
            meaning.flatten().unwrap_or_default(),
            effect.access.as_ref().map(access::verdicts).unwrap_or_default(),
            self.values(run, entries, effect.exec),
            paragraph("hint", legend),
            effect.access.as_ref().map(access::tables).unwrap_or_default(),
        ];
        tag("div", "last", parts)
    }
}
