//! The descriptors and hardware registers behind an instruction, and the wave of a dump that stands at it.

use super::props::InspectorProps;
use crate::part::Part;
use crate::views::elements::{code, panel, paragraph, phrase, table, tag, text};
use wavebits_core::explain::{Decoded, DecodedField, Wave, WaveRegister};
use yew::prelude::*;

fn field(field: &DecodedField) -> Html {
    let value = match field.value {
        Some(value) if field.hi - field.lo >= 15 && value > 9 => format!("{value:#x}"),
        value => value.map(|value| value.to_string()).unwrap_or_default(),
    };
    let meaning = tag("div", "", vec![code(&field.meaning), phrase("detail", &field.detail)]);
    let cells = [text("th", "", &field.name), text("td", "", &field.bits()), text("td", "", &value)];
    let class = if field.value.unwrap_or(0) == 0 { "neutral" } else { "neutral set" };
    tag("tr", class, [cells.to_vec(), vec![tag("td", "meanings", vec![meaning])]].concat())
}

fn fields(decoded: &Decoded) -> Html {
    if decoded.fields.is_empty() {
        return Html::default();
    }
    table("fields long", &["Field", "Bits", "Value", "Meaning"], decoded.fields.iter().map(field).collect())
}

fn notes(decoded: &Decoded) -> Html {
    paragraph("muted", &decoded.notes.join(" "))
}

pub fn of_subject(props: &InspectorProps) -> Html {
    let draw = |decoded: &Decoded| panel("panel wide words", &decoded.title, vec![fields(decoded), notes(decoded)]);
    props.subject.explanation.words.iter().map(draw).collect()
}

pub fn wave_of_subject(props: &InspectorProps) -> Html {
    let name = |register: &WaveRegister| match register.operand {
        Some(operand) => {
            props.linked(Part::Operand(operand), props.subject.palette.operand(operand), &register.name, true)
        }
        None => register.name.as_str().into(),
    };
    props.subject.explanation.wave.as_ref().map(|own| wave(own, &name)).unwrap_or_default()
}

/// `name` draws the name of a register.
pub fn wave(wave: &Wave, name: &dyn Fn(&WaveRegister) -> Html) -> Html {
    let mut rows = Vec::new();
    if !wave.pc.is_empty() {
        rows.extend([text("dt", "", "pc"), tag("dd", "", vec![code(&wave.pc)])]);
    }
    for register in &wave.registers {
        let runs = register.text.split_inclusive(", ").map(|run| text("span", "", run)).collect();
        rows.extend([tag("dt", "", vec![name(register)]), tag("dd", "", vec![tag("code", "runs", runs)])]);
    }
    let mut parts = vec![text("p", "muted", &wave.name), tag("dl", "terms named", rows)];
    for word in &wave.status {
        let summary = vec![
            text("b", "", &word.title),
            " ".into(),
            code(&word.digest),
            " ".into(),
            phrase("muted", &word.notes.join(" ")),
        ];
        parts.push(tag("details", "", vec![tag("summary", "", summary), fields(word)]));
    }
    panel("panel wide wave", "Wave", parts)
}
