//! Runs the text while the Run pane is open, in slices that leave the page responsive.

mod launch;
mod walk;

use super::work::{PAUSE, SHORT, SLICE, SOON};
use crate::state::{Action, Aim, Effect, InputKey, JobKind, Region, RunAction, Session, View};
use crate::wording::count;
use js_sys::Date;

impl Session {
    pub(super) fn act_on_run(&mut self, action: RunAction) {
        let steps = self.runs.run().map_or(0, |run| run.debugger.steps());
        match action {
            RunAction::Restart => self.head_for(Aim::Step(0)),
            RunAction::Back => self.head_for(Aim::Step(steps.saturating_sub(1))),
            RunAction::Step if self.runs.run().is_some_and(|run| !run.can_step()) => {}
            RunAction::Step => self.head_for(Aim::Step(steps + 1)),
            RunAction::ToCursor => match self.line_with_code(self.line()) {
                Some(line) => self.run_to(Some(line)),
                None => self.tell("No instruction follows the cursor.".into()),
            },
            RunAction::Continue => self.run_to(None),
            RunAction::ToggleBreakpoint(line) => {
                let line =
                    self.line_with_code(line).filter(|_| !self.runs.inputs.breakpoints.contains(&line)).unwrap_or(line);
                let breakpoints = &mut self.runs.inputs.breakpoints;
                match breakpoints.iter().position(|&other| other == line) {
                    Some(index) => _ = breakpoints.remove(index),
                    None => breakpoints.push(line),
                }
            }
            RunAction::Show(topic) => self.runs.topic = topic,
            RunAction::Type(key, text) => self.type_input(key, &text),
            RunAction::TypeArgument(index, text) => self.type_argument(index, &text),
            RunAction::Edit { preset, is_before } => {
                let step = steps.saturating_sub(is_before.into());
                // A preset with no step would also reach the kernel's other waves.
                let is_start = step == 0 && self.runs.function.as_ref().is_some_and(|it| !it.has_descriptor());
                self.runs.inputs.add_preset(&if is_start { preset } else { format!("{preset}@{step}") });
                self.launch(false);
            }
            RunAction::TurnTo(row) => self.runs.first_row = row,
            RunAction::Look(region, offset) => self.runs.window = Some((region, offset)),
            RunAction::Save(region) => self.save_region(region),
        }
        self.effects.push(Effect::Refresh);
    }

    /// The first line from `line` on that has an instruction.
    fn line_with_code(&self, line: usize) -> Option<usize> {
        let line = self.document.item(self.document.items_on(line).start)?.line();
        (!self.document.places_on(line).is_empty()).then_some(line)
    }

    fn run_to(&mut self, line: Option<usize>) {
        let Some(run) = self.runs.run() else { return };
        let lines = self.runs.inputs.breakpoints.iter().chain(&line).filter(|&&line| line < self.document.line_count());
        let places = lines.filter_map(|&line| self.document.places_on(line).first().copied()).collect();
        self.head_for(Aim::Places { places, from: run.debugger.steps() });
    }

    fn head_for(&mut self, aim: Aim) {
        let Some(run) = self.runs.run_mut() else { return };
        run.aim_at(aim);
        run.leads_cursor = true;
        self.continue_running();
    }

    fn type_input(&mut self, key: InputKey, text: &str) {
        let is_running = self.runs.run().is_some();
        let inputs = &mut self.runs.inputs;
        inputs.set(key, text);
        match key {
            InputKey::Format if is_running => return,
            InputKey::Kernel => {
                for key in [InputKey::Arguments, InputKey::GroupSize, InputKey::Workgroup, InputKey::Wave] {
                    inputs.set(key, "");
                }
                inputs.set(InputKey::Step, "0");
                self.runs.window = None;
            }
            InputKey::Arguments => self.keep_function(),
            _ => {}
        }
        self.launch(key == InputKey::Kernel);
    }

    /// Stops the cursor from choosing another function, where there are several.
    fn keep_function(&mut self) {
        if let Some(function) = self.runs.function.as_ref().filter(|_| self.runs.functions.len() > 1) {
            self.runs.inputs.set(InputKey::Kernel, &function.name);
        }
    }

    fn type_argument(&mut self, index: usize, text: &str) {
        let Some(function) = &self.runs.function else { return };
        let mut texts = self.runs.inputs.arguments(function);
        // Blanks separate the arguments.
        let text = String::from_iter(text.split_whitespace());
        match texts.get_mut(index) {
            Some(_) if text.is_empty() => return self.tell("An argument needs a value, such as `zeros:1024`.".into()),
            Some(old) => *old = text,
            None => texts.push(text),
        }
        self.type_input(InputKey::Arguments, &texts.join(" "));
    }

    /// Makes a file the buffer of an argument.
    pub fn open_argument(&mut self, index: usize, name: &str, contents: Vec<u8>) {
        let inputs = &mut self.runs.inputs;
        let mut name = name.replace(char::is_whitespace, "_");
        let texts = Vec::from_iter(inputs.get(InputKey::Arguments).split_whitespace().map(String::from));
        let others = texts.iter().enumerate().filter(|other| other.0 != index);
        let in_use = Vec::from_iter(others.filter_map(|other| other.1.strip_prefix("file:")));
        inputs.files.retain(|file| in_use.contains(&file.0.as_str()));
        while inputs.files.iter().any(|file| file.0 == name) {
            name.push('~');
        }
        inputs.files.push((name.clone(), contents.into()));
        self.progress = None;
        self.act_on_run(RunAction::TypeArgument(index, format!("file:{name}")));
    }

    fn save_region(&mut self, region: Region) {
        let Some(debugger) = self.runs.run().map(|run| &run.debugger) else { return };
        let (name, bytes) = match region {
            Region::Lds => ("lds".into(), debugger.lds().into()),
            Region::Buffer(index) => {
                let Some(buffer) = debugger.dispatch().buffers().nth(index) else { return };
                (buffer.argument.map_or(buffer.name.clone(), |it| it.to_string()), buffer.read(0..buffer.len()))
            }
        };
        self.effects.push(Effect::Save(format!("{name}.bin"), bytes));
    }

    /// Follows a change of the text or of the view.
    pub(super) fn restart_run(&mut self) {
        if !self.runs.is_fresh {
            self.runs.launched.take_if(|launched| launched.is_ok());
        }
        if self.view != View::Run || !self.is_current() {
            return;
        }
        let is_slight = self.document.effort() <= SHORT && self.runs.inputs.get(InputKey::Arguments).is_empty();
        // After an edit, the editor has yet to say where the cursor is.
        self.effects.push(if self.typing && !is_slight { PAUSE } else { Effect::Later(Action::Continue) });
    }

    /// Follows the cursor into another kernel.
    pub(super) fn follow_run(&mut self) {
        let runs = &self.runs;
        if self.view != View::Run || !runs.is_fresh || !runs.inputs.get(InputKey::Kernel).is_empty() {
            return;
        }
        let Some((old, new)) = runs.function.as_ref().zip(self.function_at_cursor()) else { return };
        if new.is_kernel && new.name != old.name {
            self.outdate_run();
            self.restart_run();
        }
    }

    /// The text has changed, so the number of a step no longer says where the wave stands.
    pub(super) fn outdate_run(&mut self) {
        self.runs.is_fresh = false;
        self.runs.inputs.set(InputKey::Step, "");
    }

    pub(super) fn cancel_run(&mut self) {
        if let Some(run) = self.runs.run_mut().filter(|run| run.aim.is_some()) {
            run.halt();
            self.settle_run(true);
        }
    }

    pub(super) fn continue_running(&mut self) {
        self.follow_run();
        if !self.runs.is_fresh && !self.jobs.has(JobKind::Pane) {
            return self.launch(false);
        }
        self.advance_run();
    }

    fn advance_run(&mut self) {
        self.effects.push(Effect::Refresh);
        let Some(run) = self.runs.run_mut().filter(|run| run.aim.is_some()) else { return };
        let goes_to_place = matches!(run.aim, Some(Aim::Places { .. }));
        let deadline = Date::now() + SLICE;
        while run.aim.is_some() && Date::now() < deadline {
            if let Err(why) = run.advance(&self.document) {
                self.runs.launched = Some(Err(why));
                self.progress = None;
                return;
            }
        }
        let debugger = &run.debugger;
        let (what, done) = match run.aim {
            None => return self.settle_run(goes_to_place),
            Some(Aim::Step(step)) => ("Stepping", debugger.steps() as f32 / step.max(1) as f32),
            Some(_) => ("Running", debugger.groups_done() as f32 / debugger.dispatch().group_count() as f32),
        };
        self.progress = Some((format!("{what}: {}", count(debugger.dispatch().steps() as usize, "instruction")), done));
        self.effects.push(SOON);
    }

    /// The wave has come to rest.
    fn settle_run(&mut self, shows_next: bool) {
        self.progress = None;
        let Some(run) = self.runs.run_mut() else { return };
        let debugger = &run.debugger;
        let has_ended = shows_next && (debugger.is_finished() || debugger.stop().is_some());
        let step = if has_ended {
            "end".into()
        } else {
            (debugger.steps() + u64::from(debugger.stop().is_some())).to_string()
        };
        let leads_cursor = std::mem::take(&mut run.leads_cursor);
        self.runs.inputs.set(InputKey::Step, &step);
        if leads_cursor {
            self.lead_cursor(shows_next);
        }
        self.effects.push(Effect::Refresh);
    }

    /// Puts the cursor on the instruction that the pane explains, or on the one that the wave stands before.
    fn lead_cursor(&mut self, shows_next: bool) {
        let Some(run) = self.runs.run() else { return };
        let last = run.debugger.last().map(|effect| effect.place);
        let place =
            if shows_next || run.debugger.stop().is_some() { run.place().or(last) } else { last.or(run.place()) };
        let Some(line) = place.and_then(|place| self.document.line_of_place(place)) else { return };
        let row = self.document.places_on(line).iter().position(|&other| Some(other) == place);
        self.go_to(line, row.unwrap_or(0));
        // From inside a function that it calls, a link could not tell which kernel runs.
        if self.function_at_cursor().map(|it| &it.name) != self.runs.function.as_ref().map(|it| &it.name) {
            self.keep_function();
        }
    }
}
