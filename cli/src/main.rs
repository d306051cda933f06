//! The `wavebits` command. `docs/command.md` is its manual.

mod analyze;
mod arguments;
mod check;
mod diff;
mod each_line;
mod explain;
mod input;
mod json;
mod lanes;
mod list;
mod output;
mod progress;
mod reference;
mod report;
mod run;
mod survey;
mod svg;
mod translate;
mod whole;

use arguments::{Arguments, Verb};
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// Why the command stops short.
#[derive(Debug)]
enum Failure {
    /// The input has errors, which have been printed.
    Reported,
    /// The input cannot be used.
    Input(String),
    /// The command line is wrong.
    Usage(String),
    /// Standard output cannot be written.
    Output(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

type Result<T = (), E = Failure> = std::result::Result<T, E>;

fn main() -> ExitCode {
    let arguments = Arguments::from_command_line();
    progress::start();
    let mut out = BufWriter::with_capacity(32 << 10, progress::stdout());
    let result = run(&arguments, &mut out);
    progress::finish();
    let (status, message) = match out.flush().map_err(Failure::from).and(result) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(Failure::Reported) => return ExitCode::FAILURE,
        Err(Failure::Output(error)) => (1, format!("cannot write the output: {error}")),
        Err(Failure::Input(message)) => (1, message),
        Err(Failure::Usage(message)) => (2, message),
    };
    report::error(arguments.colours_messages(), &message);
    ExitCode::from(status)
}

fn run(arguments: &Arguments, out: &mut dyn Write) -> Result {
    if arguments.common.mcpu.as_deref() == Some("help") {
        return Ok(survey::list_processors(out)?);
    }
    if let Some(query) = &arguments.query {
        return lanes::find(query, out);
    }
    if let Some(query) = &arguments.lookup {
        return reference::run(query, arguments, out);
    }
    if let Some(value) = arguments.common.detail.tsflags {
        let write = if arguments.common.json { json::write_tsflags } else { explain::write_tsflags };
        return Ok(write(value, arguments.common.detail.layout, out)?);
    }
    match arguments.verb {
        Verb::Analyze => return analyze::run(arguments, out),
        Verb::Run if !arguments.common.each_line => return run::run(arguments, out),
        Verb::Diff => return diff::run(arguments, out),
        _ => {}
    }
    let options = arguments.options()?;
    if let Verb::Check { fix } = arguments.verb {
        return check::run(arguments, options, fix, out);
    }
    if arguments.common.each_line {
        return each_line::run(arguments, &options, out);
    }
    translate::run(arguments, options, out)
}
