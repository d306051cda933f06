//! The function that runs, its grid, its arguments, and the wave to follow.

use super::pane::Pane;
use crate::state::{Action, InputKey, MOST_ARGUMENTS, RunAction, Session, own_arguments};
use crate::views::elements::{panel, paragraph, row, table, tag, text};
use crate::views::menu::{Choice, labelled};
use wavebits_core::analysis::Function;
use yew::prelude::*;

const BARE: &str = "Code with no descriptor runs as one wave. Every lane is active, `v0` holds the lane's number, and the arguments go to `s0` and up.";
const PATTERNS: &str = "A value is `u32:7` or `f32:1.5`. A buffer is `zeros:1024`, `f32[256]:1.5`, `u32[256]:index`, `f16[64]:random`, `i32[8]:1,2,3` or a file.";

fn name(function: &Function) -> String {
    if function.name.is_empty() { format!("{:#x}", function.address) } else { function.name.clone() }
}

fn functions(session: &Session) -> Vec<Choice> {
    let choice = |function: &Function| {
        let action = Action::Run(RunAction::Type(InputKey::Kernel, function.name.clone()));
        Choice {
            current: session.runs.function.as_ref().is_some_and(|own| own.name == function.name),
            ..Choice::new(name(function), if function.is_kernel { "kernel" } else { "function" }, action)
        }
    };
    session.runs.functions.iter().map(choice).collect()
}

impl Pane<'_> {
    pub(super) fn launch(&self) -> Html {
        let runs = &self.session.runs;
        let mut parts = Vec::new();
        if runs.functions.len() > 1 || runs.function.is_none() {
            let label = runs.function.as_ref().map_or("None".into(), name);
            parts.push(labelled("Function", label, "Find a function", self.dispatch.lazily(functions), self.dispatch));
        }
        let Some(function) = &runs.function else { return panel("panel grid", "Launch", parts) };
        let mut fields = Vec::new();
        if function.has_descriptor() {
            let size = runs.run().map(|run| run.debugger.dispatch().group_size().map(|it| it.to_string()).join(","));
            fields.extend([
                self.input("", "Workgroups", InputKey::Groups, "1,1,1"),
                self.input("", "Workgroup size", InputKey::GroupSize, &size.unwrap_or_default()),
                self.input("", "Bytes of dynamic LDS", InputKey::DynamicLds, "0"),
                self.input("", "Follow workgroup", InputKey::Workgroup, "0"),
                self.input("", "Follow wave", InputKey::Wave, "0"),
            ]);
        } else {
            parts.push(paragraph("", BARE));
        }
        fields.push(self.input("", "Most steps", InputKey::MaxSteps, "usual"));
        parts.push(tag("div", "fields", fields));
        tag("div", "topic", vec![panel("panel grid", "Launch", parts), self.arguments(function)])
    }

    fn arguments(&self, function: &Function) -> Html {
        let texts = self.session.runs.inputs.arguments(function);
        let known = Vec::from_iter(own_arguments(function));
        // Without metadata, an empty row adds an argument.
        let count = if function.arguments().is_empty() { texts.len() + 1 } else { texts.len() };
        let line = |index: usize| {
            let argument = known.get(index);
            let title = argument.map_or(format!("argument {index}"), |(_, argument)| argument.title(index));
            let kind = argument.map_or("", |(_, argument)| argument.describe());
            let value = texts.get(index).map_or("", String::as_str);
            let field = self.field(&title, value, "", move |typed| Action::Run(RunAction::TypeArgument(index, typed)));
            let platform = self.dispatch.0.platform.clone();
            let onchange = move |event: Event| platform.read_argument(&event, index);
            let label = format!("File for {title}");
            let file = html! { <label class="open">{ "File" }<input class="unseen" type="file" aria-label={label} {onchange} /></label> };
            let name = tag("th", "mono", vec![title.into(), text("small", "", kind)]);
            row(vec![name, tag("td", "", vec![tag("span", "value", vec![field, file])])])
        };
        let parts = match count {
            0 => vec![paragraph("muted", "It takes none.")],
            _ => vec![
                table("", &["Name", "Value"], (0..count.min(MOST_ARGUMENTS)).map(line).collect()),
                paragraph("hint", PATTERNS),
            ],
        };
        panel("panel arguments", "Arguments", parts)
    }
}
