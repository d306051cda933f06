//! `--each-line`: every line is a case of its own, and gets exactly one line of output.

use crate::arguments::{Arguments, Verb};
use crate::progress::{self, Amount};
use crate::run::run_line;
use crate::{Failure, Result, explain, input, json};
use std::io::Write;
use wavebits_core::code::Shape;
use wavebits_core::document::{Document, Options, detect_shape};
use wavebits_core::explain::Explanation;
use wavebits_core::formats::{self, FileType, printable};
use wavebits_core::{DiagnosticKind, Instruction, Level, Target, asm};

/// Why one line failed.
type Answer<T> = Result<T, String>;

struct Cases<'a> {
    arguments: &'a Arguments,
    options: &'a Options,
    target: Target,
}

pub fn run(arguments: &Arguments, options: &Options, out: &mut dyn Write) -> Result {
    let target = options.target.ok_or_else(|| Failure::Usage("--each-line needs --mcpu".into()))?;
    let bytes = input::bytes(arguments, options)?;
    // The input is text whatever it looks like, so that one line of rubbish cannot spoil the others.
    formats::encoding(&bytes).map_err(|error| input::refuse(options, error))?;
    let text = input::decode(bytes);
    let cases = Cases { arguments, options, target };
    let mut result = Ok(());
    progress::begin_with("working", || Amount::Of(text.lines().count() as u64, "lines"));
    for line in progress::counted(text.lines()) {
        let answer = match (arguments.common.json, arguments.verb) {
            (is_json, Verb::Run) => cases
                .code(line)
                .and_then(|document| run_line(&document, &arguments.run, is_json))
                .map(|text| writeln!(out, "{text}")),
            (true, _) => {
                cases.explain(line).map(|explanations| json::write_case(&explanations, &arguments.common.detail, out))
            }
            (false, verb) => cases.text(verb, line).map(|text| writeln!(out, "{text}")),
        };
        answer.unwrap_or_else(|message| {
            result = Err(Failure::Reported);
            if arguments.common.json {
                json::write_error(&message, out)
            } else {
                writeln!(out, "error: {}", printable(&message))
            }
        })?;
    }
    result
}

impl Cases<'_> {
    fn text(&self, verb: Verb, line: &str) -> Answer<String> {
        let parts: Vec<String> = match verb {
            Verb::Asm => return Ok(self.assemble(line)?.iter().map(|byte| format!("{byte:02x}")).collect()),
            Verb::Disasm => match self.hex(line) {
                Some(bytes) => self.decode(&bytes?).map(|instruction| instruction.to_string()).collect(),
                None => self.explain(line)?.into_iter().map(|explanation| explanation.text).collect(),
            },
            _ => self.explain(line)?.iter().map(explain::summary).collect(),
        };
        Ok(parts.join(" ; "))
    }

    fn assemble(&self, line: &str) -> Answer<Vec<u8>> {
        let mut bytes = Vec::new();
        let is_plain = self.options.shape.is_none_or(|shape| shape == Shape::Assembly);
        if is_plain && !self.arguments.has_context() {
            let could_be_hex =
                || self.options.shape.is_none() && matches!(detect_shape(line), Shape::Bytes | Shape::Dwords);
            match asm::assemble_line(self.target, line, &mut bytes) {
                Ok(()) => return Ok(bytes),
                // A document may resolve what the assembler leaves to a linker.
                Err(error) if error.kind != DiagnosticKind::Symbol && !could_be_hex() => return Err(error.message),
                Err(_) => {}
            }
        }
        let saved = self.document(line)?.save(FileType::Raw);
        saved.map(|output| output.bytes).map_err(|mut errors| errors.swap_remove(0).message)
    }

    /// The bytes of a line, if it is bare hex or has to be.
    fn hex(&self, line: &str) -> Option<Answer<Vec<u8>>> {
        let order = self.arguments.order();
        if self.options.read_as.is_some()
            || order.is_none() && (self.options.shape.is_some() || self.arguments.verb == Verb::Asm)
        {
            return None;
        }
        let bytes = formats::read_hex(line, order).map_err(|error| error.to_string());
        let is_run = !line.trim().contains([' ', '\t']);
        (order.is_some() || (is_run && bytes.is_ok())).then_some(bytes)
    }

    fn decode(&self, mut bytes: &[u8]) -> impl Iterator<Item = Instruction> {
        std::iter::from_fn(move || {
            let instruction = (!bytes.is_empty()).then(|| Instruction::decode(self.target, bytes))?;
            bytes = &bytes[instruction.bytes().len()..];
            Some(instruction)
        })
    }

    /// The document of a line, which may be bare hex.
    fn code(&self, line: &str) -> Answer<Document> {
        Ok(match self.hex(line) {
            None => self.document(line)?,
            Some(bytes) => {
                let mut image =
                    formats::Object::raw(bytes?).image(Some(self.target)).map_err(|error| error.to_string())?;
                image.rebase(self.options.base.unwrap_or(0));
                Document::from_image(image)
            }
        })
    }

    fn explain(&self, line: &str) -> Answer<Vec<Explanation>> {
        let document = self.code(line)?;
        let mut explanations: Vec<_> =
            (0..document.item_count()).flat_map(|item| document.explain_pieces(item)).collect();
        if self.arguments.common.detail.generations {
            explanations.iter_mut().for_each(|explanation| explanation.compare_generations(self.target));
        }
        Ok(explanations)
    }

    fn document(&self, line: &str) -> Answer<Document> {
        let mut options = self.options.clone();
        if self.arguments.verb == Verb::Asm && options.shape.is_none() && detect_shape(line) == Shape::Listing {
            options.shape = Some(Shape::Assembly);
        }
        let document = Document::new(line, options);
        let error = document.problems().find(|problem| problem.level == Level::Error);
        error.map_or(Ok(document), |error| Err(error.message))
    }
}
