//! The three views of the same bits that light up together: the text, the hex digits and the table of fields.

use super::props::InspectorProps;
use crate::deferred;
use crate::part::Part;
use crate::settings::Layout;
use crate::state::{Action, Lookup, Section, Subject};
use crate::views::diagram::Diagram;
use crate::views::elements::{code, note, optional, phrase, prose, reading, readings, table, tag, text};
use crate::views::menu::{Choice, Menu};
use crate::wording::count;
use wavebits_core::explain::diagram::Colour;
use wavebits_core::explain::{Field, Token};
use wavebits_core::reference::Link;
use wavebits_core::{Status, assist};
use yew::prelude::*;

impl InspectorProps {
    fn is_lit(&self, part: Part) -> bool {
        part.is_lit(self.pointed, &self.subject.explanation.fields)
    }

    /// Text that lights up with `part`.
    pub(super) fn linked(&self, part: Part, colour: Colour, content: &str, focusable: bool) -> Html {
        let class = classes!(colour.name(), self.is_lit(part).then_some("lit"));
        html! { <span {class} data-link={part.attribute()} tabindex={focusable.then_some("0")}>{ content }</span> }
    }

    pub(super) fn heading(&self) -> Html {
        let explanation = &self.subject.explanation;
        let palette = &self.subject.palette;
        let same_part = |a: &Token, b: &Token| (a.mnemonic, a.operand) == (b.mnemonic, b.operand);
        let pieces = explanation.tokens.chunk_by(same_part).map(|run| {
            let content: String = run.iter().map(|token| token.text.as_str()).collect();
            match run[0].operand {
                _ if run[0].mnemonic => self.linked(Part::Mnemonic, Colour::Opcode, &content, true),
                Some(operand) => self.linked(Part::Operand(operand), palette.operand(operand), &content, true),
                None => content.into(),
            }
        });
        let status = match explanation.status {
            Status::Ok => Html::default(),
            status @ Status::Noncanonical => text("span", "tag warning", status.name()),
            status @ Status::Data => text("span", "tag", status.name()),
            status => text("span", "tag error", status.name()),
        };
        let format =
            if explanation.format.is_empty() { Html::default() } else { text("span", "tag", &explanation.format) };
        let tags = tag("p", "tags", vec![status, format, text("span", "tag", &count(explanation.size, "byte"))]);
        tag(
            "div",
            "heading",
            vec![
                tag("p", "instruction", pieces.collect()),
                tags,
                tag("p", "summary", vec![prose(&explanation.summary), " ".into(), self.reference()]),
            ],
        )
    }

    fn reference(&self) -> Html {
        let mnemonic = self.subject.instruction.and_then(|instruction| instruction.mnemonic());
        let Some(entry) = mnemonic.filter(|_| self.settings.layout != Layout::Figure) else { return Html::default() };
        let link = |label, section, entry| {
            let lookup = Lookup { section, entry, ..Lookup::default() };
            self.dispatch.button("link", label, Action::Look(lookup))
        };
        let topics = self.subject.instruction.and_then(|instruction| deferred::run(|| Link::within(&instruction)));
        let topics =
            topics.into_iter().flatten().flat_map(|it| [" · ".into(), link(it.name, Section::Topics, it.slug())]);
        [link("Look it up", Section::Instructions, entry.into())].into_iter().chain(topics).collect()
    }

    pub(super) fn notes(&self) -> Html {
        let notes = &self.subject.explanation.notes;
        optional(
            "div",
            "notes",
            notes.iter().map(|remark| note(remark.level, &remark.message, Html::default())).collect(),
        )
    }

    pub(super) fn hex(&self) -> Html {
        let explanation = &self.subject.explanation;
        let palette = &self.subject.palette;
        let digit = |digit: u32| {
            let value = explanation.bytes[digit as usize / 2] >> (digit % 2 * 4) & 15;
            // A digit that several fields share takes the colour of the one with most bits in it.
            let share = |field: &&Field| (field.hi + 1).min(4 * digit + 4).saturating_sub(field.lo.max(4 * digit));
            let colour =
                explanation.fields.iter().max_by_key(share).map_or(Colour::Neutral, |field| palette.field(field));
            self.linked(Part::Digit(digit), colour, &format!("{value:X}"), false)
        };
        let digits = 2 * explanation.bytes.len() as u32;
        let dword = |first: u32| tag("span", "", (first..digits.min(first + 8)).rev().map(digit).collect());
        let bytes: Vec<_> = explanation.bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        let dwords = tag("code", "digits", (0..digits).step_by(8).map(dword).collect());
        tag("div", "hex", vec![reading("Dwords", dwords), reading("Bytes", text("code", "bytes", &bytes.join(" ")))])
    }

    /// A summary of the panels, which may be scrolled out of view.
    pub(super) fn glance(&self) -> Html {
        let explanation = &self.subject.explanation;
        let sizes: Vec<_> = explanation.size_parts.iter().map(|part| part.bytes.to_string()).collect();
        let address = format!("{:#x}", explanation.address);
        let target = explanation.branch.as_ref().map(|branch| format!("{:#x}", branch.target));
        let values = [
            ("Address", address.as_str()),
            ("Size", &sizes.join(" + ")),
            ("Literal", explanation.literal.as_ref().map_or("", |literal| &literal.value)),
            ("Target", &target.unwrap_or_default()),
            ("TSFlags", &explanation.flags.join(" ")),
        ];
        readings("hex glance", &values)
    }

    pub(super) fn diagram(&self) -> Html {
        let fields = self.subject.explanation.fields.clone();
        let colours: Vec<_> = fields.iter().map(|field| self.subject.palette.field(field)).collect();
        let lit: Vec<_> = (0..fields.len()).map(|index| self.is_lit(Part::Field(index))).collect();
        html! { <Diagram {fields} {colours} {lit} dispatch={self.settings.editable.then(|| self.dispatch.clone())} /> }
    }

    pub(super) fn fields(&self) -> Html {
        let mut rows = Vec::new();
        let mut fields: Vec<_> = self.subject.explanation.fields.iter().enumerate().collect();
        // In the diagram's order: dword by dword, from the left.
        fields.sort_unstable_by_key(|(_, field)| (field.lo / 32, !field.lo));
        for (index, field) in fields {
            let colour = self.subject.palette.field(field).name();
            let lit = self.is_lit(Part::Field(index));
            for (rank, shown) in [field].into_iter().chain(field.parts.iter().rev()).enumerate() {
                let value = match shown.value {
                    value if shown.width() >= 16 && value > 9 => format!("{value:#x}"),
                    value => value.to_string(),
                };
                let class = classes!(colour, lit.then_some("lit"), (rank > 0).then_some("part"));
                // A row that stays with its field keeps the focus when a choice changes the other rows.
                let key = format!("{} {} {rank}", shown.name, field.lo);
                rows.push(html! {
                    <tr {key} {class} data-link={Part::Field(index).attribute()}>
                        { [text("th", "", shown.name), text("td", "", &shown.bits()), text("td", "", &value)].to_vec() }
                        { tag("td", "meanings", vec![self.meaning(shown)]) }
                    </tr>
                });
            }
        }
        let class = if self.subject.instruction.is_none() { "fields long" } else { "fields" };
        table(class, &["Field", "Bits", "Value", "Meaning"], rows)
    }

    /// What the field's value means, which opens to the other meanings where it has some.
    fn meaning(&self, field: &Field) -> Html {
        let has_choices = match &self.subject.instruction {
            Some(instruction) => assist::has_choices(instruction, field),
            None => assist::named_values(field).next().is_some(),
        };
        let meaning = if has_choices && self.settings.editable {
            let label = if field.meaning.is_empty() { field.value.to_string() } else { field.meaning.clone() };
            let name = field.name;
            let field = field.clone();
            let subject = self.subject.clone();
            let search = if field.width() > 4 { "Find a value" } else { "" };
            html! { <Menu {name} {label} {search} choices={move |()| choices(&subject, &field)} dispatch={self.dispatch.clone()} /> }
        } else {
            code(&field.meaning)
        };
        tag("div", "", vec![meaning, phrase("detail", &field.detail)])
    }
}

fn choices(subject: &Subject, field: &Field) -> Vec<Choice> {
    let offer = |choice: assist::Choice| {
        let bytes = match &subject.instruction {
            Some(instruction) => assist::with_field(instruction, field, choice.value),
            None => assist::with_value(&subject.explanation.bytes, field, choice.value),
        };
        let offer = Choice::new(choice.meaning, choice.value.to_string(), Action::SetBytes(bytes));
        Choice { current: choice.value == field.value, ..offer }
    };
    let of_instruction = subject.instruction.iter().flat_map(|instruction| assist::choices(instruction, field));
    of_instruction.chain(assist::named_values(field)).map(offer).collect()
}
