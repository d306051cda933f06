//! The panels under the figure, one for each thing that the bits imply.

use super::props::{Draw, InspectorProps};
use super::{generations, meaning, waits, words};
use crate::state::{Action, Switches};
use crate::views::diagram::Diagram;
use crate::views::elements::{code, code_terms, panel, paragraph, prose, readings, tag, terms, text};
use crate::views::lanes::Figures;
use crate::views::tsflags;
use crate::wording::count;
use wavebits_core::Status;
use wavebits_core::explain::Literal;
use wavebits_core::explain::diagram::Colour;
use yew::prelude::*;

/// Each panel, with the name that `Settings::panels` knows it by.
pub const ALL: &[(&str, Draw)] = &[
    ("waits", waits::view),
    ("meaning", meaning::view),
    ("words", words::of_subject),
    ("size", size),
    ("registers", registers),
    ("branch", branch),
    ("mix", mix),
    ("literal", literals),
    ("tsflags", flags),
    ("properties", properties),
    ("generations", generations::of_subject),
];

pub fn lanes(props: &InspectorProps) -> Html {
    let InspectorProps { subject, pointed, dispatch, .. } = props;
    html! { if subject.explanation.lanes.is_some() { <Figures subject={subject.clone()} pointed={*pointed} dispatch={dispatch.clone()} /> } }
}

fn size(props: &InspectorProps) -> Html {
    let explanation = &props.subject.explanation;
    if explanation.read_as.is_some() {
        return Html::default();
    }
    let mut sum = Vec::new();
    for part in &explanation.size_parts {
        sum.push(format!("{}{}", if sum.is_empty() { "" } else { " + " }, part.bytes).into());
        sum.push(text("small", "", &format!(" {}", part.what)));
    }
    sum.extend([" = ".into(), text("b", "", &count(explanation.size, "byte"))]);
    let mut parts = vec![tag("p", "sum", sum), paragraph("", &explanation.size_note)];
    if explanation.max_size > explanation.size {
        parts.push(paragraph("", &format!("The compiler allows for {}.", count(explanation.max_size, "byte"))));
    }
    panel("panel size", "Size", parts)
}

fn registers(props: &InspectorProps) -> Html {
    let explanation = &props.subject.explanation;
    let rows = code_terms([("Reads", explanation.reads.to_string()), ("Writes", explanation.writes.to_string())]);
    if rows.is_empty() { Html::default() } else { panel("panel registers", "Registers", vec![terms("terms", rows)]) }
}

fn branch(props: &InspectorProps) -> Html {
    let Some(branch) = &props.subject.explanation.branch else { return Html::default() };
    let label = branch.label.as_ref().map(|label| format!(" ({label})")).unwrap_or_default();
    let target = format!("{:#x}{label}", branch.target);
    let rows = code_terms([("Offset", format!("{} dwords", branch.offset)), ("Target", target)]);
    let follow = props.dispatch.button("link", "Follow the branch", Action::FollowInspected);
    panel("panel branch", "Branch", vec![text("p", "sum", &branch.sum), terms("terms", rows), follow])
}

fn mix(props: &InspectorProps) -> Html {
    let Some(mix) = &props.subject.explanation.mix else { return Html::default() };
    let sources = mix.sources.iter().map(|source| (source.text.as_str(), text("span", "", source.read_as))).collect();
    let denormals = props.switches.denormals;
    let choose = |denormals| Action::Switch(Switches { denormals, ..props.switches });
    let switch = props.dispatch.switch(["f32 denormals off", "on"], denormals, &choose);
    let fold = if denormals { &mix.denormals_on } else { &mix.denormals_off };
    let verdict = vec![
        code("isFPExtFoldable"),
        text("b", "", if fold.holds { " holds. " } else { " does not hold. " }),
        prose(&fold.reason),
    ];
    panel(
        "panel mix",
        "Mixed precision",
        vec![terms("terms named", sources), tag("p", "", vec![switch]), tag("p", "", verdict)],
    )
}

fn literal(literal: &Literal) -> Html {
    let word = format!("{:#01$x}", literal.bits, 2 + 2 * literal.size.max(4));
    let Literal { read_as, value, signed, unsigned, .. } = literal;
    let values = [(*read_as, value.as_str()), ("hex", &word), ("signed", signed), ("unsigned", unsigned)];
    let mut parts = vec![readings("readings", &values)];
    if !literal.parts.is_empty() && literal.size > 0 {
        let colours = vec![Colour::Neutral; literal.parts.len()];
        parts.push(html! { <Diagram fields={literal.parts.clone()} {colours} linked=false /> });
    }
    parts.push(paragraph("", [literal.reason.as_str(), &literal.rounding].join(" ").trim()));
    panel("panel wide literal", if literal.size > 0 { "Literal" } else { "Inline constant" }, parts)
}

fn literals(props: &InspectorProps) -> Html {
    let explanation = &props.subject.explanation;
    explanation.literal.iter().chain(&explanation.inline_constants).map(literal).collect()
}

fn flags(props: &InspectorProps) -> Html {
    let explanation = &props.subject.explanation;
    if matches!(explanation.status, Status::Data | Status::Unknown) {
        return Html::default();
    }
    let layout = props.switches.layout();
    let mut parts = tsflags::decoded(props.switches, layout.translate(explanation.tsflags), &props.dispatch);
    parts.push(paragraph("muted", if props.switches.old_layout { layout.caption() } else { "" }));
    panel("panel wide tsflags", "TSFlags", parts)
}

fn properties(props: &InspectorProps) -> Html {
    let explanation = &props.subject.explanation;
    let mut rows = Vec::new();
    for reason in &explanation.reasons {
        let absent = if reason.holds { Html::default() } else { text("b", "", "Not set. ") };
        rows.push((reason.name, tag("span", "", vec![absent, prose(reason.text)])));
    }
    rows.extend(code_terms([
        ("implicit uses", explanation.implicit_uses.join(", ")),
        ("implicit defs", explanation.implicit_defs.join(", ")),
    ]));
    if rows.is_empty() {
        Html::default()
    } else {
        panel("panel wide properties", "Properties", vec![terms("terms named", rows)])
    }
}
