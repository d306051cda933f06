//! One instruction.

use super::props::{Props, opcode, title};
use crate::state::{Action, Section};
use crate::views::elements::{code, code_terms, panel, paragraph, prose, row, table, tag, terms, text};
use crate::wording::count;
use wavebits_core::explain::diagram::dwords;
use wavebits_core::reference::{Entry, Form, Group, Link, OperandRow, Presence};
use yew::prelude::*;

/// A panel with no parts is left out.
fn section(heading: &str, parts: Vec<Html>) -> Html {
    if parts.is_empty() { Html::default() } else { panel("panel", heading, parts) }
}

fn pseudocode(entry: &Entry) -> Vec<Html> {
    let Some(meaning) = entry.meaning() else { return Vec::new() };
    let lines = [&meaning.types].into_iter().chain(&meaning.code).map(|line| text("p", "signature", line));
    lines.chain(meaning.notes.iter().map(|note| paragraph("muted", note))).collect()
}

fn trial(entry: &Entry) -> Vec<Html> {
    let Some(trial) = entry.trial().and_then(Result::ok).filter(|it| !it.results.is_empty()) else { return Vec::new() };
    let rows = [("With", trial.presets.join("  ")), ("Running", trial.example), ("Gives", trial.results.join("; "))];
    vec![terms("terms", code_terms(rows))]
}

impl Props {
    fn operands(&self, entry: &Entry, rows: Vec<OperandRow>) -> Vec<Html> {
        let operand = |own: &OperandRow| {
            let lines = own.accepts.iter().map(|line| paragraph("muted", line));
            let about = [paragraph("", &own.purpose)].into_iter().chain(lines).collect();
            row(vec![tag("th", "", vec![self.topic_link(own.name, own.topic, entry.target)]), tag("td", "", about)])
        };
        let rows = Vec::from_iter(rows.iter().map(operand));
        Vec::from_iter((!rows.is_empty()).then(|| table("", &["Name", "Purpose, and what it takes"], rows)))
    }

    /// Its counters and hazards.
    fn waits(&self, entry: &Entry) -> Vec<Html> {
        let link = |group, name| self.topic_link(name, Link::new(group, name), entry.target);
        let line = |link, words: &str| tag("p", "", vec![link, " ".into(), prose(words)]);
        let counters = entry.counters().into_iter();
        let counters = counters
            .map(|it| line(link(Group::Counters, it.counter), &format!("`{}` waits for it. {}", it.wait, it.text)));
        let (general, own): (Vec<_>, Vec<_>) = entry.hazards().into_iter().partition(|hazard| hazard.is_general);
        let mut parts =
            Vec::from_iter(counters.chain(own.iter().map(|it| line(link(Group::Hazards, it.rule), &it.text))));
        if !general.is_empty() {
            let names = general.iter().map(|hazard| link(Group::Hazards, hazard.rule)).collect();
            parts.extend([
                paragraph("muted", "Like others of its unit, it can be part of:"),
                tag("p", "formats", names),
            ]);
        }
        parts
    }

    fn form(&self, entry: &Entry, form: &Form) -> Html {
        let open = Action::OpenText(form.example.clone(), entry.target);
        let example = vec![code(&form.example), text("code", "encoding", &dwords(&form.bytes))];
        let about = format!(" · opcode {} · {}", opcode(form.opcode), count(form.size, "byte"));
        let about =
            tag("span", "", vec![self.link(form.format, Section::Formats, form.format, entry.target), about.into()]);
        let last = tag("p", "spread", vec![about, self.dispatch.button("small", "Open in the editor", open)]);
        tag("div", "form", vec![text("p", "signature", &form.signature), tag("p", "example", example), last])
    }

    fn presence(&self, entry: &Entry, presence: &Presence) -> Html {
        let names: Vec<_> = presence.processors.iter().map(|processor| processor.name()).collect();
        let only = if presence.is_whole { String::new() } else { format!("only {}", names.join(", ")) };
        let there = presence.processors.first().map_or(entry.target, |&processor| processor.into());
        let name = self.link(presence.mnemonic, Section::Instructions, presence.mnemonic, there);
        row(vec![
            text("th", "", presence.generation.name()),
            tag("td", "", vec![name, paragraph("muted", &only)]),
            text("td", "mono", presence.format),
            text("td", "mono", &opcode(presence.opcode)),
        ])
    }

    pub(super) fn entry(&self, entry: &Entry) -> Vec<Html> {
        let (modifiers, operands) = entry.operands().into_iter().partition(|row| row.is_modifier);
        let first = &entry.forms[0];
        let accesses = [("Reads", first.instruction().reads()), ("Writes", first.instruction().writes())];
        let accesses = terms("terms", code_terms(accesses.map(|(name, set)| (name, set.to_string()))));
        let generations = entry.generations.iter().map(|presence| self.presence(entry, presence)).collect();
        let mut generations = vec![table("", &["Generation", "Name", "Format", "Opcode"], generations)];
        generations.extend(entry.changes().iter().map(|it| paragraph("", &format!("{}: {}", it.generation, it.text))));
        let names = [
            ("Builtins and intrinsics", entry.compiler_names().join(", ")),
            ("Other names", entry.aliases.join(", ")),
            ("TSFlags", entry.flags.join(", ")),
            ("Properties", entry.properties.join(", ")),
        ];
        vec![
            title(entry.mnemonic, entry.target),
            paragraph("", &entry.summary),
            section("Pseudocode", pseudocode(entry)),
            section("A run", trial(entry)),
            section("Operands", self.operands(entry, operands)),
            section("Modifiers", self.operands(entry, modifiers)),
            section("Where AMD's manual differs", entry.remarks().iter().map(|it| paragraph("", it)).collect()),
            section("Lanes and bytes", entry.lanes().iter().map(|sentence| paragraph("", sentence)).collect()),
            section("Counters and hazards", self.waits(entry)),
            section("Registers of the first example", vec![accesses]),
            section("Forms", entry.forms.iter().map(|form| self.form(entry, form)).collect()),
            section("Generations", generations),
            section("In LLVM", vec![terms("terms", code_terms(names))]),
        ]
    }
}
