//! Tries a fix before it is offered, so that every fix assembles.

use super::encode_or_diagnose;
use crate::isa::Target;
use crate::syntax::{Cursor, Diagnostic, Evaluator, Fix, lexical};
use alloc::{boxed::Box, string::String};

/// One mistake may need a fix for each operand, as a wrong wave size does.
const MOST_STEPS: usize = 5;

/// `error` with a fix that makes the statement at `start` assemble, or with none.
#[cold]
pub(super) fn check(
    target: Target,
    start: Cursor<'_>,
    evaluator: &mut dyn Evaluator,
    mut error: Box<Diagnostic>,
) -> Box<Diagnostic> {
    if let Some(fix) = error.fix.take() {
        let line = &start.rest()[..lexical::line_end(start.rest(), 0)];
        error.fix = complete(target, line, start.position(), fix, evaluator);
    }
    error
}

/// `fix`, joined with those that `line` needs after it. The line starts at `origin` of the text.
fn complete(target: Target, line: &str, origin: usize, fix: Fix, evaluator: &mut dyn Evaluator) -> Option<Fix> {
    let mut text = String::from(line);
    let mut fix = Fix { span: fix.span.start.checked_sub(origin)?..fix.span.end - origin, ..fix };
    // How much is untouched at each end.
    let mut head = line.len();
    let mut tail = line.len();
    for _ in 0..MOST_STEPS {
        text.get(fix.span.clone())?;
        head = head.min(fix.span.start);
        tail = tail.min(text.len() - fix.span.end);
        text.replace_range(fix.span, &fix.replacement);
        let mut cursor = Cursor::new(&text, 0);
        match encode_or_diagnose(target, cursor.peek_name(), &mut cursor, evaluator, None) {
            Ok(_) => {
                let replacement = text[head..text.len() - tail].into();
                return Some(Fix { span: origin + head..origin + line.len() - tail, replacement });
            }
            Err(error) => fix = error.fix?,
        }
    }
    None
}
