//! Register pressure, the registers at the cursor, and the life of one of them.

use super::pane::Pane;
use super::plot;
use crate::state::{Action, KernelAction};
use crate::views::elements::{code, panel, paragraph, tag, terms, text};
use crate::views::events::closest_number;
use wavebits_core::analysis::{Life, SourceLine};
use wavebits_core::{Register, RegisterSet};
use yew::prelude::*;

/// How many writes, and how many reads, are listed.
const MOST_USES: usize = 40;

impl Pane<'_> {
    pub(super) fn registers(&self) -> Vec<Html> {
        let analysis = &self.current.analysis;
        let pressure = &analysis.report.pressure;
        let verdict = format!("The peak is {}. Live SGPRs reach {}.", pressure.describe(), pressure.live.sgprs);
        let jump = self.dispatch.button("small", "Go to the peak", Action::GoTo(pressure.peak.line.unwrap_or(1) - 1));
        let onclick = self.dispatch.maybe(|event: &MouseEvent| {
            Some(Action::Kernel(KernelAction::GoTo(closest_number(event, "data-step")? as usize)))
        });
        let plot =
            html! { <div class="plots" {onclick}>{ plot::pressure(&analysis.pressure, self.current.step) }</div> };
        let heading = tag("div", "spread", vec![paragraph("verdict", &verdict), jump]);
        let life = match &self.current.life {
            Some((register, life)) => self.life(*register, life),
            None => panel(
                "panel wide life",
                "A value's life",
                vec![paragraph("muted", "Choose a register here or in the editor.")],
            ),
        };
        vec![panel("panel wide pressure", "Pressure", vec![heading, plot]), self.at_cursor(), life]
    }

    /// A button for each register.
    fn choices(&self, registers: RegisterSet, is_result: bool) -> Html {
        let choice = |register: Register| {
            self.button("link", &register.to_string(), KernelAction::Choose { register, is_result })
        };
        tag("span", "choices", registers.iter().map(choice).collect())
    }

    fn at_cursor(&self) -> Html {
        let analysis = &self.current.analysis;
        let step = self.current.step;
        let Some((instruction, _)) = analysis.instruction(step) else { return Html::default() };
        let mut facts = vec![("Instruction", code(&instruction.to_string()))];
        facts.extend(analysis.remark(step).map(|remark| ("It", remark.into())));
        let place = |(index, line): (usize, &SourceLine)| {
            let function = line.function.as_ref().map(|function| format!(" in {function}")).unwrap_or_default();
            let place = text("p", "", &format!("{}:{}{function}", line.file_name(), line.line));
            let parts = [place].into_iter().chain(line.text.as_deref().map(code));
            (if index == 0 { "Source" } else { "Inlined at" }, tag("div", "", parts.collect()))
        };
        facts.extend(self.current.source.of(step).iter().enumerate().map(place));
        let sets = [
            ("Writes", instruction.writes(), true),
            ("Reads", instruction.reads(), false),
            ("Live before", analysis.live_before(step), false),
        ];
        let sets = sets.into_iter().filter(|(_, registers, _)| !registers.is_empty());
        facts.extend(sets.map(|(name, registers, is_result)| (name, self.choices(registers, is_result))));
        panel("panel wide cursor", "At the cursor", vec![terms("terms", facts)])
    }

    fn life(&self, register: Register, life: &Life) -> Html {
        let analysis = &self.current.analysis;
        let list = |steps: &[usize], other: Option<&str>| {
            let item = |&step: &usize| {
                let line = self.session.document.line_of_step(analysis, step).unwrap_or(0) + 1;
                let shown = analysis.instruction(step).map(|(instruction, _)| code(&instruction.to_string()));
                tag(
                    "li",
                    "",
                    vec![
                        self.button("link", &format!("line {line}"), KernelAction::GoTo(step)),
                        " ".into(),
                        shown.unwrap_or_default(),
                    ],
                )
            };
            let more = (steps.len() > MOST_USES).then(|| format!("and {} more", steps.len() - MOST_USES));
            let remarks = more.as_deref().into_iter().chain(other).map(|remark| text("li", "muted", remark));
            tag("ul", "", steps.iter().take(MOST_USES).map(item).chain(remarks).collect())
        };
        let unwritten = life.writes.is_empty().then_some("by no instruction here");
        let origin = life.is_from_entry.then_some("before this code starts").or(unwritten);
        let fate = life.reads.is_empty().then_some("by no instruction here");
        let uses = terms("terms", vec![("Written", list(&life.writes, origin)), ("Read", list(&life.reads, fate))]);
        panel("panel wide life", &format!("The value in {register}"), vec![uses])
    }
}
