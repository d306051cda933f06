//! The three views of the same bits that light up together: the text, the hex digits and the table of fields.

use super::InspectorProps;
use crate::part::Part;
use crate::views::diagram::Diagram;
use crate::views::{count, table, tag, text};
use wavebits_core::Status;
use wavebits_core::diagram::Colour;
use wavebits_core::explain::{Field, Token};
use yew::prelude::*;

impl InspectorProps {
    fn is_lit(&self, part: Part) -> bool {
        part.is_lit(self.pointed, &self.subject.explanation.fields)
    }

    /// Text that lights up with `part`.
    fn linked(&self, part: Part, colour: Colour, content: &str, focusable: bool) -> Html {
        let class = classes!(colour.name(), self.is_lit(part).then_some("lit"));
        html! { <span {class} data-link={part.attribute()} tabindex={focusable.then_some("0")}>{ content }</span> }
    }

    pub(super) fn heading(&self) -> Html {
        let (explanation, palette) = (&self.subject.explanation, &self.subject.palette);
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
            Status::Noncanonical => text("span", "tag warning", "noncanonical"),
            Status::Illegal => text("span", "tag error", "illegal"),
            Status::Unknown => text("span", "tag error", "unknown"),
            Status::Truncated => text("span", "tag error", "truncated"),
            Status::Data => text("span", "tag", "data"),
            _ => Html::default(),
        };
        let format =
            if explanation.format.is_empty() { Html::default() } else { text("span", "tag", &explanation.format) };
        let tags = tag("p", "tags", vec![status, format, text("span", "tag", &count(explanation.size, "byte"))]);
        tag("div", "heading", vec![tag("p", "instruction", pieces.collect()), tags])
    }

    pub(super) fn hex(&self) -> Html {
        let (explanation, palette) = (&self.subject.explanation, &self.subject.palette);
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
        let labelled = |label, value| tag("p", "", vec![text("span", "caption", label), value]);
        let columns = vec![
            labelled("Dwords", tag("code", "digits", (0..digits).step_by(8).map(dword).collect())),
            labelled("Bytes", text("code", "bytes", &bytes.join(" "))),
            labelled("Address", text("code", "", &format!("{:#x}", explanation.address))),
        ];
        tag("div", "hex", columns)
    }

    pub(super) fn diagram(&self) -> Html {
        let fields = self.subject.explanation.fields.clone();
        let colours: Vec<_> = fields.iter().map(|field| self.subject.palette.field(field)).collect();
        let lit: Vec<_> = (0..fields.len()).map(|index| self.is_lit(Part::Field(index))).collect();
        html! { <Diagram {fields} {colours} {lit} dispatch={self.can_edit().then(|| self.dispatch.clone())} /> }
    }

    pub(super) fn fields(&self) -> Html {
        let mut rows = Vec::new();
        let mut fields: Vec<_> = self.subject.explanation.fields.iter().enumerate().collect();
        // In the diagram's order: dword by dword, from the left.
        fields.sort_unstable_by_key(|(_, field)| (field.lo / 32, !field.lo));
        for (index, field) in fields {
            let (colour, lit) = (self.subject.palette.field(field).name(), self.is_lit(Part::Field(index)));
            for (rank, shown) in [field].into_iter().chain(field.parts.iter().rev()).enumerate() {
                let bits =
                    if shown.hi == shown.lo { format!("{}", shown.lo) } else { format!("{}:{}", shown.hi, shown.lo) };
                let value = match shown.value {
                    value if shown.hi - shown.lo >= 15 && value > 9 => format!("{value:#x}"),
                    value => value.to_string(),
                };
                let class = classes!(colour, lit.then_some("lit"), (rank > 0).then_some("part"));
                rows.push(html! {
                    <tr {class} data-link={Part::Field(index).attribute()}>
                        { [text("th", "", shown.name), text("td", "", &bits), text("td", "", &value)].to_vec() }
                        <td>{ self.meaning(shown) }</td>
                    </tr>
                });
            }
        }
        table("fields", &["Field", "Bits", "Value", "Meaning"], rows)
    }

    fn meaning(&self, field: &Field) -> Html {
        field.meaning.as_str().into()
    }
}
