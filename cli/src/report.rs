//! Prints errors, warnings and notes on standard error, with the source line and carets.

use crate::progress;
use annotate_snippets::{AnnotationKind, Group, Patch, Renderer, Snippet};
use std::io::{self, Write};
use std::ops::Range;
use wavebits_core::code::ByteOrder;
use wavebits_core::document::{Array, Document, Reading};
use wavebits_core::formats::printable;
use wavebits_core::{Diagnostic, Level};

/// After so many problems of one level, the rest are only counted.
const MAX_SHOWN: [(Level, usize, &str); 3] =
    [(Level::Error, 100, "errors"), (Level::Warning, 20, "warnings"), (Level::Info, 20, "notes")];
const MAX_ARRAYS: usize = 100;
/// A deep recursion shows this many calls at each end.
const MAX_CALLS: usize = 4;
/// Bytes of a line that are kept on either side of the fault.
const MAX_CONTEXT: usize = 200;

pub fn error(colours: bool, message: &str) {
    remark(colours, Level::Error, message);
}

pub fn warning(colours: bool, message: &str) {
    remark(colours, Level::Warning, message);
}

pub fn note(colours: bool, message: &str) {
    remark(colours, Level::Info, message);
}

fn remark(colours: bool, level: Level, message: &str) {
    let (first, rest) = message.split_once('\n').unwrap_or((message, ""));
    print(colours, &[Group::with_title(style(level).primary_title(printable(first)))]);
    rest.lines().for_each(|line| write_line(&printable(line)));
}

fn style(level: Level) -> annotate_snippets::Level<'static> {
    match level {
        Level::Error => annotate_snippets::Level::ERROR,
        Level::Warning => annotate_snippets::Level::WARNING,
        _ => annotate_snippets::Level::NOTE,
    }
}

fn print(colours: bool, groups: &[Group<'_>]) {
    let renderer = if colours { Renderer::styled() } else { Renderer::plain() };
    write_line(&renderer.render(groups));
}

fn write_line(text: &str) {
    // With standard error closed, there is nobody left to tell.
    _ = progress::aside(|| writeln!(io::stderr(), "{text}"));
}

/// Prints the first so many of `all`, which are about `document`.
pub fn diagnostics(colours: bool, document: &Document, all: impl Iterator<Item = Diagnostic>) {
    let mut counts = [0; MAX_SHOWN.len()];
    for problem in all {
        let index = MAX_SHOWN.iter().position(|limit| limit.0 == problem.level).unwrap_or(2);
        counts[index] += 1;
        if counts[index] <= MAX_SHOWN[index].1 {
            print(colours, &describe(document, &problem));
        }
    }
    for (count, (level, limit, name)) in counts.into_iter().zip(MAX_SHOWN).filter(|(count, limit)| *count > limit.1) {
        remark(colours, level, &format!("{} more {name} are not shown", count - limit));
    }
}

/// Prints a document's problems, and what was assumed in reading it.
pub fn problems(colours: bool, document: &Document) {
    diagnostics(colours, document, document.problems());
    for assumption in document.assumptions() {
        let advice = match assumption.others.first() {
            Some((words, Reading::Order(order))) => {
                format!("; for {words}, use --from {}", if *order == ByteOrder::Memory { "bytes" } else { "dwords" })
            }
            Some((_, Reading::Target(target))) => format!("; try {target}"),
            Some((_, Reading::Shape(shape))) => format!("; try --from {}", shape.name()),
            _ => String::new(),
        };
        note(colours, &(assumption.message + &advice));
    }
    if document.options().array.is_none() || document.item_count() == 0 {
        offer_arrays(colours, document);
    }
}

fn offer_arrays(colours: bool, document: &Document) {
    let arrays = document.arrays();
    if arrays.len() > usize::from(document.options().array.is_none()) {
        let row = |array: &Array| format!("\n  --array={} {}  ({} bytes)", array.name, array.target, array.size);
        let rows: String = arrays.iter().take(MAX_ARRAYS).map(row).collect();
        note(
            colours,
            &format!("the text has {} arrays; to read one, on the target that it suggests, use:{rows}", arrays.len()),
        );
    }
}

/// A line that is safe and short enough to print, and where `columns` lie in it.
fn excerpt(text: &str, columns: &Range<usize>) -> (String, Range<usize>) {
    let boundary = |at: usize| (0..=at.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let start = boundary(columns.start);
    let end = boundary(columns.end.clamp(start, start + MAX_CONTEXT));
    let parts = [boundary(start.saturating_sub(MAX_CONTEXT))..start, start..end, end..boundary(end + MAX_CONTEXT)];
    let [before, fault, after] = parts.map(|part| printable(&text[part]));
    (format!("{before}{fault}{after}"), before.len()..before.len() + fault.len())
}

fn snippet<'a>(
    path: &str,
    line: usize,
    text: &str,
    columns: &Range<usize>,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let (text, columns) = excerpt(text, columns);
    Snippet::source(text)
        .path(printable(path).into_owned())
        .line_start(line + 1)
        .annotation(AnnotationKind::Primary.span(columns))
}

fn describe<'a>(document: &Document, problem: &Diagnostic) -> Vec<Group<'a>> {
    use annotate_snippets::Level as Style;
    let path = &document.options().name;
    let text = document.line(problem.line);
    let place = match problem.trace.first() {
        Some(fault) => snippet(&fault.path, fault.line, &fault.text, &fault.span),
        None => snippet(path, problem.line, text, &problem.span),
    };
    let mut first = style(problem.level).primary_title(printable(&problem.message).into_owned()).element(place);
    if let Some(expansion) = &problem.expansion {
        first = first
            .element(Style::NOTE.message(format!("the line expands to `{}`", excerpt(expansion.trim(), &(0..0)).0)));
    }
    if let Some(help) = &problem.help {
        first = first.element(Style::HELP.message(help.lines().map(printable).collect::<Vec<_>>().join("\n")));
    }
    let mut groups = vec![first];
    if let Some(fix) = &problem.fix {
        let (text, columns) = excerpt(text, &fix.span);
        let patch = Snippet::source(text)
            .line_start(problem.line + 1)
            .patch(Patch::new(columns, printable(&fix.replacement).into_owned()));
        groups
            .push(Style::HELP.secondary_title("change it like this").element(patch.path(printable(path).into_owned())));
    }
    let calls = problem.trace.get(1..).unwrap_or_default();
    for (index, call) in calls.iter().enumerate() {
        if index < MAX_CALLS || calls.len() - index <= MAX_CALLS {
            let title = format!("in `{}`, from here", printable(call.call.as_deref().unwrap_or_default()));
            groups.push(
                Style::NOTE.secondary_title(title).element(snippet(&call.path, call.line, &call.text, &call.span)),
            );
        } else if index == MAX_CALLS {
            groups.push(Group::with_title(
                Style::NOTE.secondary_title(format!("and {} more calls", calls.len() - 2 * MAX_CALLS)),
            ));
        }
    }
    groups
}
