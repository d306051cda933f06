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
mod whole;

use arguments::{Arguments, Verb};
use input::Input;
use list::list;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;
use wavebits_core::asm;
use wavebits_core::code::Shape;
use wavebits_core::document::{Document, Options, TargetSource, detect_shape};
use wavebits_core::formats::{self, FileType, listing};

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
    match input::read(arguments, &options)? {
        Input::Code(image, _) if arguments.verb == Verb::Disasm && !arguments.common.json => {
            list(&image, listing::Style::Dwords, out)
        }
        Input::Code(image, _) => match options.read_as {
            None => show(arguments, &Document::from_image(*image), out),
            Some(kind) => {
                let document = Document::of_words(*image, kind).map_err(|error| input::refuse(&options, error))?;
                finish_in_modes(arguments, &document, out)
            }
        },
        Input::Text(text) if arguments.verb == Verb::Asm => assemble(arguments, text, options, out),
        Input::Text(text) => finish(arguments, Document::new(text, options), out),
    }
}

fn assemble(arguments: &Arguments, text: String, mut options: Options, out: &mut dyn Write) -> Result {
    progress::begin("assembling");
    let shape = options.shape.unwrap_or_else(|| detect_shape(&text));
    if let Some((path, file_type)) = &arguments.output
        && shape == Shape::Assembly
        && !arguments.has_only_modes()
    {
        // A document takes time to build, and is needed only to report problems.
        let program = asm::assemble_without_items(text, &options);
        let is_clean = program.diagnostics().len() == 0 && program.target().is_some();
        return match is_clean.then(|| formats::write(program.code(), *file_type, &options)) {
            Some(Ok(output)) => output::save(arguments, path, &output, out),
            _ => finish(arguments, Document::from_program(program, options), out),
        };
    }
    if options.shape.is_none() && shape == Shape::Listing {
        options.shape = Some(Shape::Assembly);
    }
    finish(arguments, Document::new(text, options), out)
}

/// Applies `--mattr` to the processor that the text names.
fn apply_modes(arguments: &Arguments, document: &mut Document) -> Result {
    if arguments.has_only_modes() && document.target_source() == TargetSource::Text {
        let mut options = document.options().clone();
        options.target = Some(arguments.with_modes(document.target())?);
        document.set_options(options);
    }
    Ok(())
}

fn finish(arguments: &Arguments, mut document: Document, out: &mut dyn Write) -> Result {
    apply_modes(arguments, &mut document)?;
    finish_in_modes(arguments, &document, out)
}

/// Reports on a document, and writes what the verb asks for.
fn finish_in_modes(arguments: &Arguments, document: &Document, out: &mut dyn Write) -> Result {
    if document.lacks_target_for_words() && arguments.verb == Verb::Explain {
        return Err(input::needs_target());
    }
    let totals = document.totals();
    let names_target = arguments.output.as_ref().is_some_and(|(_, file_type)| *file_type != FileType::Raw);
    if document.target_source() == TargetSource::Guess && (totals.instructions > 0 || names_target) {
        if arguments.verb == Verb::Asm {
            let table = survey::table(document).map(|table| format!("\n\n{table}")).unwrap_or_default();
            let example = document.target();
            return Err(Failure::Usage(format!(
                "the input names no target: choose one, such as {example}{}",
                table.trim_end()
            )));
        }
        if let Some(table) =
            survey::table(document).filter(|_| !arguments.common.json && !arguments.svg && !arguments.csv)
        {
            let margin = if arguments.verb == Verb::Disasm { "; " } else { "" };
            table.lines().try_for_each(|line| writeln!(out, "{margin}{line}"))?;
            writeln!(out)?;
        }
    }
    report::problems(arguments.colours_messages(), document);
    if totals.bytes + totals.errors == 0 && arguments.verb != Verb::Asm {
        report::note(arguments.colours_messages(), "the input holds no code");
    }
    match &arguments.output {
        Some(_) if totals.errors > 0 => {}
        Some((path, file_type)) => match document.save(*file_type) {
            Ok(output) => output::save(arguments, path, &output, out)?,
            Err(errors) => {
                report::diagnostics(arguments.colours_messages(), document, errors.into_iter());
                return Err(Failure::Reported);
            }
        },
        None => show(arguments, document, out)?,
    }
    if totals.errors > 0 { Err(Failure::Reported) } else { Ok(()) }
}

fn show(arguments: &Arguments, document: &Document, out: &mut dyn Write) -> Result {
    match arguments.verb {
        _ if arguments.common.json => Ok(json::write_document(document, &arguments.common.detail, out)?),
        Verb::Explain if arguments.svg => svg::write_document(document, arguments.common.detail.lanes, out),
        Verb::Explain if arguments.csv => lanes::write_csv(document, out),
        Verb::Explain if arguments.waves => explain::write_waves(document, out),
        Verb::Explain => {
            Ok(explain::write_document(document, &arguments.common.detail, arguments.colours_output(), out)?)
        }
        _ if document.item_count() == 0 => Ok(()),
        Verb::Asm => list(document.code(), listing::Style::Bytes, out),
        _ => list(document.code(), listing::Style::Dwords, out),
    }
}
