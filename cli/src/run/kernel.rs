//! Runs the workgroups of a kernel, and reports on its buffers.

use super::Job;
use crate::input::is_same_file;
use crate::progress::{self, Amount};
use crate::{Failure, Result, json, output, report};
use serde::Serialize;
use std::io::Write;
use std::path::PathBuf;
use std::{fs, panic, thread};
use wavebits_core::formats::printable;
use wavebits_core::machine::{Buffer, Dispatch, Stop, Wave};

/// How many values of a buffer are shown.
const FIRST_VALUES: usize = 8;

#[derive(Serialize)]
pub struct Outcome<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub registers: Option<&'a Wave>,
    pub steps: u64,
    pub buffers: Vec<Written<'a>>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Written<'a> {
    argument: usize,
    name: &'a str,
    size: usize,
    file: Option<String>,
}

fn arguments(dispatch: &Dispatch) -> impl Iterator<Item = (usize, &Buffer)> {
    dispatch.buffers().filter_map(|buffer| Some((buffer.argument?, buffer)))
}

fn run_on_threads(dispatch: &Dispatch, threads: u64) -> Result<(), Stop> {
    progress::begin_with("running", || Amount::Of(dispatch.group_count(), "workgroups"));
    let progress = |done| {
        progress::reach(done);
        true
    };
    thread::scope(|scope| {
        let others = Vec::from_iter((1..threads).map(|_| scope.spawn(|| dispatch.run(&progress))));
        let own = dispatch.run(&progress);
        others
            .into_iter()
            .map(|other| other.join().unwrap_or_else(|it| panic::resume_unwind(it)))
            .fold(own, Result::and)
    })
}

impl Job<'_> {
    fn path_for(&self, argument: usize) -> Option<PathBuf> {
        Some(self.arguments.run.output.as_ref()?.join(format!("{argument}.bin")))
    }

    pub fn check_outputs(&self, dispatch: &Dispatch) -> Result {
        let inputs = || self.arguments.run.files().chain(self.arguments.file().map(PathBuf::as_path));
        let mut paths = arguments(dispatch).filter_map(|(index, _)| self.path_for(index));
        match paths.find(|path| inputs().any(|input| is_same_file(input, path))) {
            Some(path) => Err(Failure::Usage(format!("{} is an input, so it cannot be an output", path.display()))),
            None => Ok(()),
        }
    }

    pub fn run_kernel(&self, dispatch: &Dispatch, out: &mut dyn Write) -> Result {
        let threads =
            self.arguments.run.threads.or(thread::available_parallelism().ok()).map_or(1, |count| count.get());
        let result = run_on_threads(dispatch, dispatch.group_count().min(threads.min(1024) as u64));
        self.finish(dispatch, None, result.as_ref().err(), out)
    }

    /// A run that has stopped writes no files.
    pub fn finish(
        &self,
        dispatch: &Dispatch,
        registers: Option<&Wave>,
        stop: Option<&Stop>,
        out: &mut dyn Write,
    ) -> Result {
        let warnings = dispatch.warnings();
        warnings.iter().for_each(|warning| report::warning(self.arguments.colours_messages(), &self.located(warning)));
        stop.map_or(Ok(()), |stop| Err(Failure::Input(self.located(stop))))?;
        let mut buffers = Vec::new();
        for (argument, buffer) in arguments(dispatch) {
            let path = self.path_for(argument);
            if let Some(path) = &path {
                let written = path.parent().map_or(Ok(()), fs::create_dir_all);
                let written = written.and_then(|()| output::replace(path, &buffer.read(0..buffer.len())));
                written.map_err(|error| Failure::Input(format!("cannot write {}: {error}", path.display())))?;
            }
            buffers.push(Written {
                argument,
                name: &buffer.name,
                size: buffer.len(),
                file: path.map(|it| it.display().to_string()),
            });
        }
        if self.arguments.common.json {
            let warnings = warnings.iter().map(Stop::to_string).collect();
            return Ok(json::write_line(&Outcome { registers, steps: dispatch.steps(), buffers, warnings }, out)?);
        }
        if self.function.has_descriptor() {
            let waves = dispatch.group_count() * u64::from(dispatch.waves_per_group());
            let plural = if waves == 1 { "" } else { "s" };
            writeln!(
                out,
                "{}: {waves} wave{plural}, {} instructions",
                printable(&self.function.name),
                dispatch.steps()
            )?;
        }
        let format = self.arguments.run.format();
        let size = 4 * format.dwords() as usize;
        for (written, (_, buffer)) in buffers.iter().zip(arguments(dispatch)) {
            let value =
                |bytes: &[u8]| format.show(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)));
            let values = Vec::from_iter(buffer.read(0..FIRST_VALUES * size).chunks(size).map(value)).join("  ");
            let more = if buffer.len() > FIRST_VALUES * size { "  …" } else { "" };
            let file = written.file.as_ref().map(|file| format!(", in {}", printable(file))).unwrap_or_default();
            writeln!(out, "{} ({} bytes{file}): {values}{more}", printable(written.name), written.size)?;
        }
        Ok(())
    }
}
