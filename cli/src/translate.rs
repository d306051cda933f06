//! `asm`, `disasm` and `explain`, which read one input and write it in another form.

use crate::arguments::{Arguments, Verb};
use crate::input::{self, Input};
use crate::list::list;
use crate::{Failure, Result, explain, json, output, progress, report, survey, svg};
use std::io::Write;
use wavebits_core::asm;
use wavebits_core::code::Shape;
use wavebits_core::document::{Document, Options, TargetSource, detect_shape};
use wavebits_core::formats::{self, FileType, listing};

pub fn run(arguments: &Arguments, options: Options, out: &mut dyn Write) -> Result {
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

fn finish(arguments: &Arguments, mut document: Document, out: &mut dyn Write) -> Result {
    input::apply_modes(arguments, &mut document)?;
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
        Verb::Explain if arguments.csv => explain::write_csv(document, out),
        Verb::Explain if arguments.waves => explain::write_waves(document, out),
        Verb::Explain => {
            Ok(explain::write_document(document, &arguments.common.detail, arguments.colours_output(), out)?)
        }
        _ if document.item_count() == 0 => Ok(()),
        Verb::Asm => list(document.code(), listing::Style::Bytes, out),
        _ => list(document.code(), listing::Style::Dwords, out),
    }
}
