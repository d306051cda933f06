//! The panels under the figure, one for each thing that the bits imply.

use super::{Draw, InspectorProps};
use crate::session::Action;
use crate::views::{count, paragraph, tag, text};
use wavebits_core::Status;
use yew::prelude::*;

/// Each with its name for `Settings::panels`.
pub const ALL: &[(&str, Draw)] =
    &[("size", size), ("literal", literal), ("branch", branch), ("tsflags", tsflags), ("properties", properties)];

fn panel(class: &'static str, title: &str, mut parts: Vec<Html>) -> Html {
    parts.insert(0, text("h2", "", title));
    tag("div", class, parts)
}

fn terms(class: &'static str, terms: &[(&str, Html)]) -> Html {
    tag(
        "dl",
        class,
        terms.iter().flat_map(|(name, value)| [text("dt", "", name), tag("dd", "", vec![value.clone()])]).collect(),
    )
}

fn code(value: &str) -> Html {
    text("code", "", value)
}

fn size(props: &InspectorProps) -> Html {
    let explanation = &props.subject.explanation;
    let parts: Vec<_> = explanation.size_parts.iter().map(|part| format!("{} {}", part.bytes, part.what)).collect();
    let sum = tag(
        "p",
        "sum",
        vec![format!("{} = ", parts.join(" + ")).into(), text("b", "", &count(explanation.size, "byte"))],
    );
    let worst = format!("The compiler allows for {}.", count(explanation.max_size, "byte"));
    panel(
        "panel size",
        "Size",
        vec![sum, paragraph("muted", if explanation.max_size > explanation.size { &worst } else { "" })],
    )
}

fn literal(props: &InspectorProps) -> Html {
    let Some(literal) = &props.subject.explanation.literal else { return Html::default() };
    let hex = format!("{:#01$x}", literal.bits, 2 + 2 * literal.size);
    panel("panel literal", "Literal", vec![terms("terms", &[("Word", code(&hex)), ("Value", code(&literal.value))])])
}

fn branch(props: &InspectorProps) -> Html {
    let Some(branch) = &props.subject.explanation.branch else { return Html::default() };
    let label = branch.label.as_ref().map(|label| format!(" ({label})")).unwrap_or_default();
    let rows = [
        ("Offset", code(&format!("{} dwords", branch.offset))),
        ("Target", code(&format!("{:#x}{label}", branch.target))),
    ];
    let follow = props.dispatch.button("link", "Follow the branch", Action::Follow(props.subject.line));
    panel("panel branch", "Branch", vec![terms("terms", &rows), follow])
}

fn tags(names: &[&str]) -> Html {
    tag("p", "tags", names.iter().map(|name| text("span", "tag", name)).collect())
}

fn tsflags(props: &InspectorProps) -> Html {
    let explanation = &props.subject.explanation;
    if matches!(explanation.status, Status::Data | Status::Unknown) {
        return Html::default();
    }
    panel("panel tsflags", "TSFlags", vec![code(&format!("{:#018x}", explanation.tsflags)), tags(&explanation.flags)])
}

fn properties(props: &InspectorProps) -> Html {
    let properties = &props.subject.explanation.properties;
    if properties.is_empty() {
        Html::default()
    } else {
        panel("panel properties", "Properties", vec![tags(properties)])
    }
}
