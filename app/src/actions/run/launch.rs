//! Starts a run from the text and the inputs.

use crate::state::{Aim, InputKey, JobKind, Run, RunInputs, Session};
use crate::wording::no_such_kernel;
use std::rc::Rc;
use wavebits_core::analysis::{Function, choose_functions};
use wavebits_core::document::Document;
use wavebits_core::machine::{Debugger, Format};
use wavebits_core::pace;

const LAUNCHING: (JobKind, &str) = (JobKind::Pane, "Launching");

impl Session {
    /// With `leads_cursor`, the cursor then goes to where the wave stands.
    pub(super) fn launch(&mut self, leads_cursor: bool) {
        // Free the old buffers before the new ones are made.
        self.runs.launched = None;
        self.runs.is_fresh = false;
        self.progress = None;
        if !self.is_current() {
            return;
        } else if let Some(error) = self.document.missing_code() {
            return self.take_run(Some(Err(format!("line {} does not assemble", error.line + 1))), false);
        }
        let document = self.document.clone();
        let work = async move { document.functions_paced().await };
        self.start(LAUNCHING, self.document.effort(), work, move |session, functions| {
            session.runs.functions = functions;
            session.launch_function(leads_cursor);
        });
    }

    fn launch_function(&mut self, leads_cursor: bool) {
        let named = Some(self.runs.inputs.get(InputKey::Kernel)).filter(|name| !name.is_empty());
        self.runs.function = match named {
            Some(_) => choose_functions(self.runs.functions.clone(), named).into_iter().next(),
            None => self.likeliest_function().cloned(),
        };
        let Some(function) = self.runs.function.clone() else {
            return self.take_run(named.map(|name| Err(no_such_kernel(name))), false);
        };
        let inputs = self.runs.inputs.clone();
        let effort = inputs.effort(&function).max(self.document.effort());
        let work = start(self.document.clone(), function, inputs, self.line());
        self.start(LAUNCHING, effort, work, move |session, run| {
            session.take_run(Some(run.map(Box::new)), leads_cursor)
        });
    }

    fn take_run(&mut self, launched: Option<Result<Box<Run>, String>>, leads_cursor: bool) {
        self.jobs.stop(JobKind::Pane);
        self.runs.launched = launched;
        self.runs.is_fresh = true;
        self.advance_run();
        if leads_cursor {
            self.lead_cursor(true);
        }
    }

    pub(super) fn function_at_cursor(&self) -> Option<&Function> {
        self.runs.functions.get(self.document.function_on(&self.runs.functions, self.line())?)
    }

    /// The cursor follows the wave into the functions that it calls, so only a kernel displaces the one that ran before.
    fn likeliest_function(&self) -> Option<&Function> {
        let functions = &self.runs.functions;
        let at_cursor = self.function_at_cursor();
        let earlier = functions.iter().find(|it| self.runs.function.as_ref().is_some_and(|old| old.name == it.name));
        let mut kernels = at_cursor.into_iter().chain(earlier).chain(functions).filter(|function| function.is_kernel);
        kernels.next().or(earlier).or(at_cursor).or(functions.last())
    }
}

/// `line` is the cursor's.
async fn start(document: Rc<Document>, function: Function, inputs: RunInputs, line: usize) -> Result<Run, String> {
    let format = inputs.get(InputKey::Format);
    if !format.is_empty() && Format::from_name(format).is_none() {
        let names = Vec::from_iter(Format::ALL.iter().map(|format| format.name()));
        return Err(format!("there is no format `{format}`, only {}", names.join(", ")));
    }
    let aim = match inputs.get(InputKey::Step) {
        "end" => Aim::Places { places: Vec::new(), from: 0 },
        _ => inputs.number(InputKey::Step)?.map_or(Aim::Line(line), Aim::Step),
    };
    let group = inputs.number(InputKey::Workgroup)?.unwrap_or(0);
    let wave = inputs.number(InputKey::Wave)?.unwrap_or(0);
    let edits = inputs.edits()?;
    let dispatch = document.dispatch(&function, inputs.setup(&function).await?)?;
    pace::pause().await;
    let debugger = Debugger::new(dispatch, group, wave)?;
    Ok(Run { edits, debugger, aim: Some(aim), results: Vec::new(), noted: u64::MAX, leads_cursor: false })
}
