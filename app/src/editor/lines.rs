//! Says what to draw in and beside the lines on screen.

use super::{arrows, columns::column};
use crate::part::Part;
use crate::session::Session;
use crate::views::level_name;
use serde::Serialize;
use std::{fmt::Write, ops::Range};
use wavebits_core::assist::{self, TokenKind};
use wavebits_core::diagram::Colour;
use wavebits_core::document::{Document, Problem};
use wavebits_core::program::ItemKind;
use wavebits_core::{Fix, Status};

/// The most dwords that stand in the margin. A line with more opens to show them.
const MOST_WORDS: usize = 5;
/// The most rows that a line opens to.
const MOST_ROWS: usize = 500;
/// A longer line, such as a whole dump without line ends, is left plain.
const LONGEST_COLOURED: usize = 2000;
const MOST_PROBLEMS: usize = 5;

/// Each string that crosses to JavaScript costs time at every key, so a plain line has just one.
#[derive(Default, Serialize)]
pub struct Line {
    /// The address and the dwords, with blanks between them.
    margin: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    arrows: Vec<String>,
    branches: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    fold: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks: Vec<Mark>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    problems: Vec<Remark>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rows: Vec<Row>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reading: Option<Row>,
}

#[derive(Serialize)]
pub struct Mark {
    from: usize,
    to: usize,
    class: String,
    link: Option<u32>,
}

#[derive(Serialize)]
struct Remark {
    level: &'static str,
    message: String,
    help: String,
    fix: Option<String>,
}

#[derive(Default, Serialize)]
struct Row {
    address: String,
    words: String,
    text: String,
    class: String,
}

/// `bytes` as dwords in hex. The last may be short.
pub fn words(bytes: &[u8]) -> Vec<String> {
    let digits = |byte: &u8| [byte >> 4, byte & 15].map(|digit| char::from(b"0123456789ABCDEF"[usize::from(digit)]));
    bytes.chunks(4).map(|dword| dword.iter().rev().flat_map(digits).collect()).collect()
}

pub fn fix_label(line: &str, fix: &Fix) -> String {
    let bare = |text: &str| text.trim_matches([' ', ',']).to_owned();
    match (bare(line.get(fix.span.clone()).unwrap_or_default()), bare(&fix.replacement)) {
        (old, new) if old.is_empty() && new.is_empty() || new.len() > 48 => "Mend it".into(),
        (old, new) if old.is_empty() => format!("Add {new}"),
        (old, new) if new.is_empty() => format!("Remove {old}"),
        (_, new) => format!("Use {new}"),
    }
}

/// What would work, and the calls that led to the fault.
pub fn help(problem: &Problem) -> String {
    let mut help = problem.diagnostic.help.clone().unwrap_or_default();
    if let Some(expansion) = &problem.expansion {
        _ = write!(help, "\nthe line expands to `{}`", expansion.trim());
    }
    for frame in &problem.trace {
        let lead = frame.call.as_ref().map_or("at".into(), |call| format!("in `{call}`, called at"));
        let file = if frame.path.is_empty() { "line ".into() } else { format!("{}:", frame.path) };
        _ = write!(help, "\n{lead} {file}{}: `{}`", frame.line + 1, frame.text.trim());
    }
    help.trim_start().into()
}

fn status_class(status: Status) -> &'static str {
    match status {
        Status::Illegal | Status::Unknown | Status::Truncated => "error",
        Status::Noncanonical => "warning",
        _ => "",
    }
}

pub fn describe(session: &Session, first: usize, last: usize) -> Vec<Line> {
    let document = &session.document;
    let Some(last) =
        document.line_count().checked_sub(1).map(|end| end.min(last)).filter(|&last| last >= first && !session.paused)
    else {
        return Vec::new();
    };
    let near = first.saturating_sub(arrows::REACH)..=(last + arrows::REACH).min(document.line_count() - 1);
    let branches: Vec<_> = near.filter_map(|line| branch(document, line)).collect();
    let arrows = arrows::lay(&branches, first..=last, session.line());
    let line = |(number, arrows)| {
        let branches = branches.iter().any(|branch| branch.0 == number);
        Line { arrows, branches, ..one(session, number) }
    };
    (first..=last).zip(arrows).map(line).collect()
}

/// From `line` to the line where its first branch lands.
fn branch(document: &Document, line: usize) -> Option<(usize, usize)> {
    let mut items = document.items_on(line).take(8).filter_map(|index| document.item(index));
    items.find_map(|item| Some((line, item.destination()?.line())))
}

/// The colours of a line, which depend only on its text and the document's shape.
pub fn tokens(document: &Document, line: usize) -> Vec<Mark> {
    let (text, mut marks) = (document.line(line), Vec::new());
    let (start, tokens) = match document.statement_on(line) {
        _ if text.len() > LONGEST_COLOURED => return marks,
        Some(span) => (span.start, assist::tokens(&text[span])),
        None => (0, assist::hex_tokens(text)),
    };
    for token in tokens.iter().filter(|token| token.kind != TokenKind::Register) {
        let [from, to] = [token.span.start, token.span.end].map(|byte| column(text, start + byte));
        marks.push(Mark { from, to, class: token.kind.name().into(), link: None });
    }
    marks
}

fn one(session: &Session, number: usize) -> Line {
    let (document, mut line) = (&session.document, Line::default());
    let text = document.line(number);
    let mut mark = |span: &Range<usize>, class: String, link| {
        line.marks.push(Mark { from: column(text, span.start), to: column(text, span.end), class, link });
    };

    let subject = session.subject().filter(|subject| subject.line == number);
    if let Some(subject) = subject {
        for (part, span) in &subject.spans {
            let colour =
                if let Part::Operand(operand) = part { subject.palette.operand(*operand) } else { Colour::Opcode };
            let lit = if part.is_lit(session.pointed(), &subject.explanation.fields) { " lit" } else { "" };
            mark(span, [colour.name(), lit].concat(), Some(part.number()));
        }
    }
    for problem in document.problems_on(number).iter().take(MOST_PROBLEMS) {
        let (diagnostic, level) = (&problem.diagnostic, level_name(problem.diagnostic.level));
        // Something that is missing has no width, so the character before it is marked.
        let start = diagnostic.span.start.min(diagnostic.span.end.min(text.len()).saturating_sub(1));
        mark(&(start..diagnostic.span.end.max(start + 1)), format!("fault {level}"), None);
        let fix = diagnostic.fix.as_ref().filter(|_| session.can_edit()).map(|fix| fix_label(text, fix));
        line.problems.push(Remark { level, message: diagnostic.message.clone(), help: help(problem), fix });
    }

    let items = document.items_on(number);
    let Some(item) = document.item(items.start).filter(|_| !items.is_empty()) else { return line };
    line.margin = format!("{:04X}", item.address());
    let is_text = document.statement_on(number).is_some();
    let folds = items.len() > 1 || item.bytes().len() > 4 * MOST_WORDS;
    // Bare hex says nothing until its instructions are shown, so it starts open.
    let open = folds && session.unfolded.contains(&number) == (is_text || items.len() == 1);
    if !folds {
        words(item.bytes()).iter().for_each(|word| line.margin.extend([" ", word]));
        if (!is_text || text.trim_ascii_start().starts_with(".long") && !text.contains(';'))
            && item.kind() == ItemKind::Code
        {
            line.reading = Some(Row { text: item.text(), class: status_class(item.status()).into(), ..Row::default() });
        }
    } else {
        let size = if items.len() > 1 { format!("×{}", items.len()) } else { format!("{} B", item.bytes().len()) };
        line.fold = format!("{} {size}", if open { '▾' } else { '▸' });
    }
    for (index, (_, piece)) in session.rows(number).take(if open { MOST_ROWS + 1 } else { 0 }).enumerate() {
        let current = subject.is_some_and(|subject| subject.explanation.address == piece.address);
        line.rows.push(match index {
            MOST_ROWS => Row { text: format!("Only the first {MOST_ROWS} are shown."), ..Row::default() },
            _ => Row {
                address: format!("{:04X}", piece.address),
                words: words(&piece.bytes).join(" "),
                class: [status_class(piece.status), if current { " current" } else { "" }].concat(),
                text: piece.text,
            },
        });
    }
    line
}
