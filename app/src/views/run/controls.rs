//! The buttons that move the wave, and the words that say where it stands.

use super::pane::Pane;
use crate::examples::EXAMPLES;
use crate::settings::Layout;
use crate::state::{Action, InputKey, Run, RunAction, Session};
use crate::views::elements::{note, optional, prose, tag};
use crate::views::menu::{Choice, labelled};
use crate::wording::count;
use wavebits_core::Level;
use wavebits_core::machine::Format;
use yew::prelude::*;

fn choose_format(name: &str) -> Action {
    Action::Run(RunAction::Type(InputKey::Format, name.into()))
}

fn formats(session: &Session) -> Vec<Choice> {
    let choice = |format: Option<Format>| Choice {
        current: format == session.runs.format(),
        ..Choice::new(format.map_or("auto", Format::name), "", choose_format(format.map_or("", Format::name)))
    };
    [None].into_iter().chain(Format::ALL.iter().copied().map(Some)).map(choice).collect()
}

impl Pane<'_> {
    pub(super) fn controls(&self) -> Html {
        let run = self.session.runs.run();
        let has_moved = run.is_some_and(|run| run.debugger.steps() > 0 || run.debugger.stop().is_some());
        let can_step = run.is_some_and(Run::can_step);
        // A button that is `disabled` would drop the focus when the wave ends.
        let button = |label: &str, key: &'static str, is_enabled: bool, action: RunAction| {
            let class = if matches!(action, RunAction::Step) { "primary" } else { "" };
            let onclick = is_enabled.then(|| self.dispatch.click(Action::Run(action)));
            let key = Some(key).filter(|key| !key.is_empty());
            html! {
                <button {class} title={key} aria-keyshortcuts={key} aria-disabled={(!is_enabled).then_some("true")} {onclick}>
                    { label }
                </button>
            }
        };
        let mut buttons = vec![
            button("Restart", "", has_moved, RunAction::Restart),
            button("Back", "F7", has_moved, RunAction::Back),
            button("Step", "F10", can_step, RunAction::Step),
            button("Continue", "Shift+F9", run.is_some_and(Run::can_continue), RunAction::Continue),
        ];
        let is_figure = self.session.settings.layout == Layout::Figure;
        if !is_figure {
            let line = self.session.line();
            buttons.push(button("To cursor", "Control+F10", can_step, RunAction::ToCursor));
            buttons.push(button("Breakpoint", "F9", true, RunAction::ToggleBreakpoint(line)));
        }
        let position = html! { <p class="position" role="status">{ run.map(|run| self.position(run)) }</p> };
        let formats = if is_figure { self.formats() } else { Html::default() };
        tag("div", "controls", vec![tag("span", "buttons", buttons), position, formats])
    }

    fn position(&self, run: &Run) -> String {
        let debugger = &run.debugger;
        let groups = debugger.dispatch().group_count();
        let line = run.place().and_then(|place| self.session.document.line_of_place(place));
        let state = match line {
            _ if run.aim.is_some() => return "Running…".into(),
            Some(line) if debugger.stop().is_some() => format!("stopped on line {}", line + 1),
            _ if debugger.stop().is_some() => "stopped".into(),
            Some(line) => format!("line {} is next", line + 1),
            None if debugger.next().is_some() => "paused".into(),
            None if !debugger.is_finished() || groups * u64::from(debugger.dispatch().waves_per_group()) == 1 => {
                "the wave has ended".into()
            }
            None => format!("{} ended", count(groups as usize, "workgroup")),
        };
        format!("Step {} · {state}", debugger.steps())
    }

    pub(super) fn formats(&self) -> Html {
        let name = self.session.runs.format().map_or("auto", Format::name);
        labelled("Values as", name.into(), "", self.dispatch.lazily(formats), self.dispatch)
    }

    /// An excerpt has no memory to load from, which is the usual reason for it to stop.
    fn ways_on(&self) -> Html {
        let runs = &self.session.runs;
        let is_kernel = runs.function.as_ref().is_some_and(|function| function.has_descriptor());
        if is_kernel || !runs.inputs.get(InputKey::Arguments).is_empty() {
            return Html::default();
        }
        let give = RunAction::Type(InputKey::Arguments, "u32[1024]:index".into());
        let mut buttons = vec![self.button("small", "Point s[0:1] at a buffer", give)];
        let settings = &self.session.settings;
        let example = EXAMPLES
            .iter()
            .position(|it| it.run.is_some())
            .filter(|_| settings.editable && settings.layout != Layout::Figure);
        buttons.extend(
            example.map(|index| self.dispatch.button("small", "Open an example that runs", Action::OpenExample(index))),
        );
        tag("p", "tags", buttons)
    }

    /// Why the run cannot start or has stopped, and its warnings.
    pub(super) fn remarks(&self) -> Html {
        let runs = &self.session.runs;
        let mut notes = Vec::new();
        if let Some(Err(why)) = &runs.launched {
            // The editor, too, waits for a pause before it blames a half-typed line.
            let is_half_typed = self.session.typing && self.session.is_holding();
            notes.extend(
                (!is_half_typed).then(|| note(Level::Error, &format!("nothing runs: {why}."), Html::default())),
            );
        }
        if let Some(debugger) = runs.run().map(|run| &run.debugger) {
            notes.extend(debugger.stop().map(|stop| note(Level::Error, &stop.message, self.ways_on())));
            let warnings = debugger.notes().iter().map(|warning| tag("li", "", vec![prose(warning)])).collect();
            notes.push(optional("ul", "caveats", warnings));
        }
        html! { <div class="remarks" role="alert">{ for notes }</div> }
    }
}
