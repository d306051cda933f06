//! Reads an input for the verbs that look at whole kernels.

use crate::arguments::Arguments;
use crate::input::{self, Input};
use crate::{Failure, Result, report};
use wavebits_core::document::{Document, TargetSource};
use wavebits_core::formats::{Object, printable};
use wavebits_core::{Diagnostic, Level};

/// The document, and the code objects that it came from. An input with errors is refused: it lacks instructions, so every
/// figure would be wrong.
pub fn read(arguments: &Arguments, is_porting: bool) -> Result<(Document, Vec<Object>)> {
    if arguments.common.each_line {
        return Err(Failure::Usage("--each-line is for single instructions, and this looks at whole kernels".into()));
    }
    let mut options = arguments.options()?;
    options.is_porting = is_porting;
    let (mut document, objects) = match input::read(arguments, &options)? {
        Input::Code(image, objects) => (Document::from_image_with(*image, options.clone()), objects),
        Input::Text(text) => (Document::new(text, options.clone()), Vec::new()),
    };
    input::apply_modes(arguments, &mut document)?;
    let colours = arguments.colours_messages();
    if document.missing_code().is_some() {
        report::problems(colours, &document);
        return Err(Failure::Reported);
    }
    let name = printable(&options.name);
    if document.code().size() > 0 && document.target_source() == TargetSource::Guess {
        let example = document.target();
        return Err(Failure::Usage(format!(
            "{name} names no target, on which the figures depend: choose one, such as {example}"
        )));
    }
    if !document.text().is_empty() {
        // An excerpt's branches may lead to labels that it leaves out.
        let lesser = |mut problem: Diagnostic| {
            problem.level = if problem.level == Level::Error { Level::Warning } else { problem.level };
            problem
        };
        report::diagnostics(colours, &document, document.problems().map(lesser));
        document.assumptions().iter().for_each(|assumption| report::note(colours, &assumption.message));
    }
    if document.code().size() == 0 {
        report::note(colours, &format!("{name} holds no code"));
    }
    Ok((document, objects))
}

pub fn no_such_kernel(name: &str) -> Failure {
    Failure::Input(format!("no kernel has `{}` in its name; `analyze --table` lists them", printable(name)))
}
