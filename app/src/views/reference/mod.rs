//! The reference: instructions to search, the rest of the language, formats with their opcode maps, patterns of lanes, and
//! TSFlags.

mod entry;
mod props;
mod topics;

use super::diagram::Diagram;
use super::dispatch::Dispatch;
use super::elements::{code, panel, paragraph, prose, row, table, tag, text};
use super::events::input_value;
use super::{lanes, tsflags};
use crate::state::{Action, Lookup, Section, Session};
use crate::wording::count;
use props::{PAGE, Props, opcode, title};
use wavebits_core::Target;
use wavebits_core::explain::diagram::format_colours;
use wavebits_core::explain::tsflags::parse;
use wavebits_core::reference::{self, Format, Found};
use yew::prelude::*;

/// Of those that a search finds.
const MOST_TOPICS: usize = 8;

impl Props {
    fn field(&self, label: &'static str, placeholder: &'static str) -> Html {
        let oninput = self.dispatch.maybe(|event: &InputEvent| Some(Action::Search(input_value(event))));
        html! { <input type="search" aria-label={label} {placeholder} spellcheck="false" value={self.lookup.query.clone()} {oninput} /> }
    }

    fn hits(&self) -> Vec<Html> {
        let Found { hits, mut topics, remark, .. } = reference::look_up(self.target, &self.lookup.query);
        topics.truncate(MOST_TOPICS);
        let named = topics.partition_point(|topic| topic.is_called(self.lookup.query.trim()));
        let shown = PAGE * (self.lookup.more + 1);
        let mut rows = Vec::new();
        for hit in hits.iter().take(shown) {
            let summary = reference::summary(hit.target.processor(), hit.mnemonic).unwrap_or_default();
            let name = vec![
                self.link(hit.mnemonic, Section::Instructions, hit.mnemonic, hit.target),
                paragraph("muted", &summary),
            ];
            let number = text("td", "mono", &opcode(hit.opcode));
            rows.push(row(vec![tag("td", "", name), text("td", "mono", hit.format), number]));
        }
        let hint = "Search by name, meaning, modifier, counter, builtin, opcode (`0x1cb`), format or flag. `-word` leaves out, and `on gfx942` or `on all` looks elsewhere.";
        let mut parts = vec![
            self.field("Search the instructions", "population count"),
            paragraph("muted", hint),
            html! { <p role="status"><b>{ count(hits.len(), "instruction") }</b>{ " " }{ prose(&remark) }</p> },
            self.topic_table(&topics[..named], self.target),
        ];
        parts.extend((!rows.is_empty()).then(|| table("hits", &["Instruction", "Format", "Opcode"], rows)));
        let more = Action::Look(Lookup { more: self.lookup.more + 1, ..self.lookup.clone() });
        parts
            .extend((hits.len() > shown).then(|| tag("p", "", vec![self.dispatch.button("small", "Show more", more)])));
        parts.push(self.topic_table(&topics[named..], self.target));
        parts
    }

    fn format(&self, format: &Format, target: Target) -> Vec<Html> {
        let colours = format_colours(&format.fields);
        let mut map = Vec::new();
        for (number, mnemonic) in format.opcodes() {
            map.push(tag(
                "li",
                "",
                vec![code(&format!("{number:#x}")), self.link(mnemonic, Section::Instructions, mnemonic, target)],
            ));
        }
        vec![
            title(format.name, target),
            html! { <Diagram fields={format.fields.clone()} {colours} blank=true linked=false /> },
            panel("panel", "Opcodes", vec![tag("ul", "opcodes", map)]),
        ]
    }

    fn formats(&self, target: Target) -> Vec<Html> {
        let formats = reference::formats(target);
        let links = formats.iter().map(|format| self.link(format.name, Section::Formats, format.name, target));
        let mut parts = vec![tag("p", "formats", links.collect())];
        let chosen = Format::new(target, &self.lookup.entry);
        parts.extend(chosen.as_ref().or(formats.first()).map(|format| self.format(format, target)).unwrap_or_default());
        parts
    }

    fn flags(&self) -> Vec<Html> {
        let layout = self.switches.layout();
        let mut parts = vec![self.field("A TSFlags value", "Paste a value from a debugger, such as 0xa80000000402")];
        let value = parse(&self.lookup.query);
        if value.is_none() && !self.lookup.query.trim().is_empty() {
            parts.push(paragraph("note warning", "That is not a number of at most 64 bits."));
        }
        parts.push(panel(
            "panel wide tsflags",
            "This value",
            tsflags::decoded(self.switches, value.unwrap_or(0), &self.dispatch),
        ));
        let all = tsflags::meanings(&layout.flags().collect::<Vec<_>>());
        parts.push(panel("panel wide", "Every flag", vec![paragraph("muted", layout.caption()), all]));
        parts
    }
}

#[component]
fn Reference(props: &Props) -> Html {
    let lookup = &props.lookup;
    let target = props.lookup.target.unwrap_or(props.target);
    let mut tabs = Vec::new();
    for (section, _, title) in Section::ALL {
        let query = if section == lookup.section { lookup.query.clone() } else { String::new() };
        let action = Action::Look(Lookup { section, query, ..Lookup::default() });
        tabs.push(props.dispatch.toggle("", title, section == lookup.section, action));
    }
    let parts = match lookup.section {
        Section::Instructions if lookup.entry.is_empty() => props.hits(),
        Section::Instructions => lookup
            .instruction(props.target)
            .map(|entry| props.entry(&entry))
            .unwrap_or_else(|| vec![paragraph("note warning", &format!("No processor has `{}`.", lookup.entry))]),
        Section::Topics => props.topics(target),
        Section::Formats => props.formats(target),
        Section::Lanes => {
            let field = props.field("A pattern of lanes", "xor 4");
            [vec![field], lanes::search::results(target, &lookup.query, &props.dispatch)].concat()
        }
        Section::Flags => props.flags(),
    };
    // Yew matches children from the last, so the field stands apart from what changes, and keeps the focus.
    let rest = tag("div", "page", parts.iter().skip(1).cloned().collect());
    tag("div", "reference", vec![tag("p", "", vec![tag("span", "switch", tabs)]), parts[0].clone(), rest])
}

pub fn view(session: &Session, dispatch: &Dispatch) -> Html {
    let target = session.document.target();
    let lookup = session.lookup.clone();
    html! { <Reference {target} {lookup} switches={session.switches} dispatch={dispatch.clone()} /> }
}
