//! Says what to draw in and beside the lines on screen.

use super::{arrows, findings, pressure, run};
use crate::columns::column;
use crate::deferred;
use crate::part::Part;
use crate::state::{Session, View};
use crate::wording::{finding_fix_label, finding_help, fix_label, help};
use serde::Serialize;
use std::fmt::Write;
use wavebits_core::Status;
use wavebits_core::assist::{self, TokenKind};
use wavebits_core::code::ItemKind;
use wavebits_core::document::{Document, Item};
use wavebits_core::explain::diagram::Colour;
use wavebits_core::explain::diagram::dwords;

/// The most dwords that stand in the margin. A line with more opens to show them.
const MOST_WORDS: usize = 5;
/// The most rows that a line opens to.
const MOST_ROWS: usize = 500;
/// A longer line, such as a whole dump without line ends, is left plain.
const LONGEST_COLOURED: usize = 2000;
const MOST_PROBLEMS: usize = 5;

/// The margins are one string, since each value that is passed to JavaScript costs time at every key.
#[derive(Default, Serialize)]
pub struct Screen {
    /// A row for each line: its arrows, its address, its dwords and any fold, with tabs between them.
    margins: String,
    /// While the Kernel pane is open, a row for each line: its live registers, their share of the peak, and its role.
    pressure: String,
    details: Vec<Details>,
}

/// What is drawn in and under a line. Few lines have any.
#[derive(Default, Serialize)]
struct Details {
    line: usize,
    marks: Vec<Mark>,
    problems: Vec<Remark>,
    rows: Vec<Row>,
    reading: Option<Row>,
    /// The classes of its margin in the Run pane.
    run: String,
}

#[derive(Serialize)]
pub struct Mark {
    from: usize,
    to: usize,
    class: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<u32>,
}

#[derive(Serialize)]
struct Remark {
    from: usize,
    to: usize,
    level: &'static str,
    message: String,
    help: String,
    fix: Option<String>,
    /// The index of a finding. A problem of the text has none.
    finding: Option<usize>,
}

#[derive(Default, Serialize)]
struct Row {
    address: String,
    words: String,
    text: String,
    class: String,
}

fn status_class(status: Status) -> &'static str {
    match status {
        Status::Illegal | Status::Unknown | Status::Truncated => "error",
        Status::Noncanonical => "warning",
        _ => "",
    }
}

pub fn describe(session: &Session, first: usize, last: usize) -> Screen {
    let document = &session.document;
    let mut screen = Screen::default();
    let gap = session.backlog.as_ref().map(|backlog| backlog.gap);
    // The document's line for one of the editor, which may be ahead of it.
    let own = |line| gap.map_or(Some(line), |gap| gap?.old_line(line)).filter(|&line| line < document.line_count());
    let gap = gap.flatten();
    if session.paused {
        return screen;
    }
    let arrow =
        |line| Some((line, destination(document, own(line)?).map(|to| gap.map_or(to, |gap| gap.new_line(to)))?));
    let branches = Vec::from_iter((first.saturating_sub(arrows::REACH)..=last + arrows::REACH).filter_map(arrow));
    for (shown, arrows) in (first..).zip(arrows::lay(&branches, first..=last, session.selection.head.0)) {
        let Some(line) = own(shown) else {
            screen.margins.extend([&arrows, "\t\t\n"]);
            screen.pressure.extend((session.view == View::Kernel).then_some('\n'));
            continue;
        };
        let marks = marks(session, line);
        let problems = problems(session, line);
        let mut details = Details { line, marks, problems, ..Details::default() };
        screen.margins.extend([&arrows, "\t"]);
        code(session, &mut screen.margins, &mut details);
        screen.margins.push('\n');
        let mut aside = None;
        if let Some((class, words)) = findings::role(session, line).filter(|_| session.view != View::Run) {
            let text = document.line(line);
            let from = column(text, text.len() - text.trim_start().len());
            details.marks.push(Mark { from, to: column(text, text.len()), class: class.into(), link: None });
            aside =
                (!words.is_empty()).then(|| Row { text: words.into(), class: "remark aside".into(), ..Row::default() });
        }
        if session.view == View::Kernel {
            deferred::run(|| pressure::add_row(session, line, &mut screen.pressure));
            let remark = || {
                Some(Row {
                    text: deferred::run(|| pressure::remark(session, line))??,
                    class: "remark".into(),
                    ..Row::default()
                })
            };
            details.reading = details.reading.or_else(remark);
        }
        details.reading = details.reading.or(aside);
        if session.view == View::Run {
            deferred::run(|| {
                details.run = run::marks(session, line);
                let result =
                    run::result(session, line).map(|text| Row { text, class: "result".into(), ..Row::default() });
                details.reading = details.reading.take().or(result);
            });
        }
        let is_plain = details.marks.is_empty() && details.problems.is_empty() && details.rows.is_empty();
        let is_edited = gap.is_some_and(|gap| gap.new_lines().contains(&shown));
        if !is_edited && (!is_plain || details.reading.is_some() || !details.run.is_empty()) {
            screen.details.push(Details { line: shown, ..details });
        }
    }
    screen
}

/// The line where the first branch on `line` lands.
fn destination(document: &Document, line: usize) -> Option<usize> {
    let mut items = document.items_on(line).take(8).filter_map(|index| document.item(index));
    items.find_map(|item| item.destination_line())
}

/// The colours of a line, which depend only on its text and the document's shape.
pub fn tokens(document: &Document, text: &str) -> Vec<Mark> {
    let mut marks = Vec::new();
    let (start, tokens) = match document.statement_in(text) {
        _ if text.len() > LONGEST_COLOURED => return marks,
        Some(span) => (span.start, assist::tokens(&text[span])),
        None => (0, assist::hex_tokens(text)),
    };
    for token in tokens.iter().filter(|token| token.kind != TokenKind::Register) {
        let from = column(text, start + token.span.start);
        let to = column(text, start + token.span.end);
        marks.push(Mark { from, to, class: token.kind.name().into(), link: None });
    }
    marks
}

/// The parts of the inspected instruction, if it is on `line`.
fn marks(session: &Session, line: usize) -> Vec<Mark> {
    let Some(subject) = session.subject().filter(|subject| subject.line == line) else { return Vec::new() };
    let text = session.document.line(line);
    let mut marks = Vec::new();
    for (part, span) in &subject.spans {
        let colour = if let Part::Operand(operand) = part { subject.palette.operand(*operand) } else { Colour::Opcode };
        let lit = if part.is_lit(session.pointed(), &subject.explanation.fields) { " lit" } else { "" };
        let from = column(text, span.start);
        let to = column(text, span.end);
        marks.push(Mark { from, to, class: [colour.name(), lit].concat(), link: Some(part.number()) });
    }
    marks
}

fn problems(session: &Session, line: usize) -> Vec<Remark> {
    let mut remarks = Vec::new();
    for problem in session.document.problems_on(line).iter().take(MOST_PROBLEMS) {
        let text = session.document.line(line);
        // Something that is missing has no width, so the character before it is marked.
        let start = problem.span.start.min(problem.span.end.min(text.len()).saturating_sub(1));
        remarks.push(Remark {
            from: column(text, start),
            to: column(text, problem.span.end.max(start + 1)),
            level: problem.level.name(),
            message: problem.message.clone(),
            help: help(problem),
            fix: problem.fix.as_ref().filter(|_| session.can_edit()).map(|fix| fix_label(text, fix)),
            finding: None,
        });
    }
    for (index, finding) in findings::on(session, line).take(MOST_PROBLEMS) {
        let text = session.document.line(line);
        let cause = finding.other.as_ref().and_then(|other| other.line).map(|line| format!(" (see line {})", line + 1));
        remarks.push(Remark {
            from: column(text, finding.site.span.start),
            to: column(text, finding.site.span.end),
            level: finding.level.name(),
            message: finding.message.clone() + &cause.unwrap_or_default(),
            help: finding_help(finding),
            fix: finding.fix.as_ref().filter(|_| session.can_edit()).map(finding_fix_label),
            finding: Some(index),
        });
    }
    remarks
}

/// Adds the address and the bytes of a line to `margin`, and to `details` what the margin has no room for.
fn code(session: &Session, margin: &mut String, details: &mut Details) {
    let document = &session.document;
    let line = details.line;
    let items = document.items_on(line);
    let Some(item) = document.item(items.start).filter(|_| !items.is_empty()) else { return margin.push('\t') };
    _ = write!(margin, "{:04X}\t", item.address());
    let is_text = document.statement_on(line).is_some();
    if items.len() == 1 && item.bytes().len() <= 4 * MOST_WORDS {
        margin.push_str(&dwords(item.bytes()));
        details.reading = reading(item, document.line(line), is_text);
        return;
    }
    // A line of hex with several instructions starts open, since it is unreadable without them.
    let is_open = session.unfolded.contains(&line) == (is_text || items.len() == 1);
    let size = if items.len() > 1 { format!("×{}", items.len()) } else { format!("{} B", item.bytes().len()) };
    margin.extend(["\t", if is_open { "▾ " } else { "▸ " }, &size]);
    if is_open {
        details.rows = rows(session, line);
    }
}

/// The disassembly to show beside a line of hex or a `.long`.
fn reading(item: Item<'_>, text: &str, is_text: bool) -> Option<Row> {
    let is_bare = !is_text || text.trim_ascii_start().starts_with(".long") && !text.contains(';');
    (is_bare && item.kind() == ItemKind::Code).then(|| Row {
        text: item.text(),
        class: status_class(item.status()).into(),
        ..Row::default()
    })
}

fn rows(session: &Session, line: usize) -> Vec<Row> {
    let subject = session.subject().filter(|subject| subject.line == line);
    let mut rows = Vec::new();
    for (index, (_, piece)) in session.rows(line).take(MOST_ROWS + 1).enumerate() {
        let current = subject.is_some_and(|subject| subject.explanation.address == piece.address);
        rows.push(match index {
            MOST_ROWS => Row { text: format!("Only the first {MOST_ROWS} are shown."), ..Row::default() },
            _ => Row {
                address: format!("{:04X}", piece.address),
                words: dwords(&piece.bytes),
                class: [status_class(piece.status), if current { " current" } else { "" }].concat(),
                text: piece.text,
            },
        });
    }
    rows
}
