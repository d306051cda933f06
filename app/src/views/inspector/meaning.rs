//! What the inspected instruction does, as the pseudocode that runs.

use super::props::InspectorProps;
use crate::deferred;
use crate::part::Part;
use crate::views::elements::panel;
use crate::views::meaning;
use yew::prelude::*;

pub fn view(props: &InspectorProps) -> Html {
    let subject = &props.subject;
    let letter =
        |operand, letter: &str| props.linked(Part::Operand(operand), subject.palette.operand(operand), letter, false);
    let code = deferred::run(|| meaning::of_instruction(subject.instruction.as_ref()?, &letter, true));
    code.flatten().map(|code| panel("panel wide meaning", "Meaning", vec![code])).unwrap_or_default()
}
