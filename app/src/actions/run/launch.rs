//! Starts a run from the text and the inputs.

use crate::state::{Aim, InputKey, Run, Session};
use wavebits_core::analysis::{Function, choose_functions};
use wavebits_core::machine::{Debugger, Format};

impl Session {
    pub(super) fn launch(&mut self) {
        // Free the old buffers before the new ones are made.
        self.runs.launched = None;
        self.runs.is_fresh = true;
        if let Some(error) = self.document.missing_code() {
            self.runs.launched = Some(Err(format!("line {} does not assemble", error.line + 1)));
            return;
        }
        self.runs.functions = self.document.functions();
        let named = Some(self.runs.inputs.get(InputKey::Kernel)).filter(|name| !name.is_empty());
        self.runs.function = match named {
            Some(_) => choose_functions(self.runs.functions.clone(), named).into_iter().next(),
            None => self.likeliest_function().cloned(),
        };
        self.runs.launched = match &self.runs.function {
            Some(function) => Some(self.start(function).map(Box::new)),
            None => named.map(|name| Err(format!("no kernel has `{name}` in its name"))),
        };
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

    fn start(&self, function: &Function) -> Result<Run, String> {
        let inputs = &self.runs.inputs;
        let format = inputs.get(InputKey::Format);
        if !format.is_empty() && self.runs.format().is_none() {
            let names = Vec::from_iter(Format::ALL.iter().map(|format| format.name()));
            return Err(format!("there is no format `{format}`, only {}", names.join(", ")));
        }
        let aim = match inputs.get(InputKey::Step) {
            "end" => Aim::Places { places: Vec::new(), from: 0 },
            _ => inputs.number(InputKey::Step)?.map_or(Aim::Line(self.line()), Aim::Step),
        };
        let group = inputs.number(InputKey::Workgroup)?.unwrap_or(0);
        let wave = inputs.number(InputKey::Wave)?.unwrap_or(0);
        Ok(Run {
            edits: inputs.edits()?,
            debugger: Debugger::new(self.document.dispatch(function, inputs.setup(function)?)?, group, wave)?,
            aim: Some(aim),
            results: Vec::new(),
            noted: u64::MAX,
            leads_cursor: false,
        })
    }
}
