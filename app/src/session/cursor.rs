//! The cursor, and what it inspects.

use super::{Effect, Session};
use crate::editor::columns;
use crate::part::Part;
use std::{fmt, ops::Range, rc::Rc};
use wavebits_core::Diagnostic;
use wavebits_core::explain::Explanation;
use wavebits_core::explain::diagram::Palette;
use wavebits_core::{Instruction, Level, Target};

/// Lines and the editor's columns, both from 0. `Display` counts from 1, as editors do: `3:1-4:10`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Selection {
    pub anchor: (usize, usize),
    pub head: (usize, usize),
}

impl Selection {
    pub fn at(line: usize) -> Self {
        Self { anchor: (line, 0), head: (line, 0) }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let place = |text: &str| {
            let (line, column) = text.split_once(':').unwrap_or((text, "1"));
            let number = |text: &str| Some(text.parse::<usize>().ok()?.checked_sub(1)?.min(1 << 30));
            Some((number(line)?, number(column)?))
        };
        let (anchor, head) = text.split_once('-').unwrap_or((text, text));
        Some(Self { anchor: place(anchor)?, head: place(head)? })
    }

    pub fn numbers(self) -> [usize; 4] {
        [self.anchor.0, self.anchor.1, self.head.0, self.head.1]
    }

    /// The lines that it has characters in, if they are several.
    pub fn lines(self) -> Option<Range<usize>> {
        let (start, end) = (self.anchor.min(self.head), self.anchor.max(self.head));
        Some(start.0..end.0 + usize::from(end.1 > 0)).filter(|lines| lines.len() > 1)
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.anchor != self.head {
            write!(f, "{}:{}-", self.anchor.0 + 1, self.anchor.1 + 1)?;
        }
        write!(f, "{}:{}", self.head.0 + 1, self.head.1 + 1)
    }
}

/// An instruction or a piece of data, with all that the inspector draws of it.
#[derive(PartialEq)]
pub struct Subject {
    pub item: usize,
    pub line: usize,
    pub target: Target,
    pub instruction: Option<Instruction>,
    pub explanation: Explanation,
    pub palette: Palette,
    /// Where its parts stand in its line, in bytes.
    pub spans: Vec<(Part, Range<usize>)>,
}

/// The line that gave a subject.
pub struct Source {
    pub line: usize,
    pub row: usize,
    pub text: String,
}

pub enum Inspected {
    Nothing,
    Subject(Rc<Subject>),
    /// The last subject, kept while a line is half typed.
    Held(Rc<Subject>),
    /// Why the cursor's line gives no bytes.
    Fault(Vec<Diagnostic>),
}

/// Where the parts stand in `line`, if it spells the instruction as LLVM does.
fn spans_as_printed(line: &str, explanation: &Explanation) -> Vec<(Part, Range<usize>)> {
    let Some(mut at) = line.find(&explanation.text) else { return Vec::new() };
    let mut spans = Vec::new();
    for token in &explanation.tokens {
        let part = if token.mnemonic { Some(Part::Mnemonic) } else { token.operand.map(Part::Operand) };
        spans.extend(part.map(|part| (part, at..at + token.text.len())));
        at += token.text.len();
    }
    spans
}

impl Session {
    /// Follows the editor's selection.
    pub fn select(&mut self, selection: Selection, typed: bool) {
        if selection.head.0 != self.selection.head.0 {
            self.row = 0;
        }
        self.half_typed &= typed && self.is_holding() && selection.head.0 == self.selection.head.0;
        (self.selection, self.typing) = (selection, typed);
        self.inspect();
        self.half_typed &= self.is_holding();
    }

    pub fn line(&self) -> usize {
        self.selection.head.0.min(self.document.line_count().saturating_sub(1))
    }

    /// The items of the selected lines, if there are several.
    pub fn selected_items(&self) -> Option<Range<usize>> {
        let lines = self.selection.lines().filter(|lines| lines.end <= self.document.line_count())?;
        Some(self.document.items_on(lines.start).start..self.document.items_on(lines.end - 1).end)
    }

    /// The kernel that the cursor is in.
    pub fn kernel(&self) -> Option<&(usize, String)> {
        self.kernels.iter().rfind(|kernel| kernel.0 <= self.line())
    }

    /// Where the assembly on `line` starts, its text, and the byte of it at the editor's `column`.
    pub fn statement_at(&self, line: usize, column: usize) -> Option<(usize, &str, usize)> {
        let (text, span) = (self.document.line(line), self.document.statement_on(line)?);
        Some((span.start, text.get(span.clone())?, columns::byte(text, column).checked_sub(span.start)?))
    }

    pub fn is_holding(&self) -> bool {
        matches!(self.inspected, Inspected::Held(_))
    }

    pub fn subject(&self) -> Option<&Subject> {
        if let Inspected::Subject(subject) = &self.inspected { Some(subject) } else { None }
    }

    /// What the pointer or the focus is on, or else the operand that the cursor is in.
    pub fn pointed(&self) -> Option<Part> {
        self.pointed.or_else(|| {
            let subject = self.subject().filter(|subject| subject.line == self.line() && !self.typing)?;
            let at = columns::byte(self.document.line(subject.line), self.selection.head.1);
            let holds =
                |span: &&(Part, Range<usize>)| span.0 != Part::Mnemonic && (span.1.start..=span.1.end).contains(&at);
            Some(subject.spans.iter().find(holds)?.0)
        })
    }

    pub(super) fn point(&mut self, part: Option<Part>) {
        if std::mem::replace(&mut self.pointed, part) != part {
            self.effects.push(Effect::Refresh);
        }
    }

    /// The item and the piece of it in each row that `line` opens to. Data has a row for each piece.
    pub fn rows(&self, line: usize) -> impl Iterator<Item = (usize, Explanation)> {
        let pieces = move |item| self.document.explain_pieces(item).map(move |piece| (item, piece));
        self.document.items_on(line).flat_map(pieces)
    }

    fn subject_at(&self, line: usize, row: usize) -> Option<Subject> {
        let (index, explanation) = self.rows(line).take(row + 1).last()?;
        let item = self.document.item(index)?;
        let spans = match item.origin() {
            Some(origin) => {
                let operands = origin.operands.into_iter().map(|typed| (Part::Operand(typed.operand), typed.span));
                operands.chain([(Part::Mnemonic, origin.mnemonic)]).collect()
            }
            None => spans_as_printed(self.document.line(line), &explanation),
        };
        let palette = Palette::new(&explanation.tokens);
        Some(Subject {
            item: index,
            line,
            target: item.target(),
            instruction: item.instruction(),
            explanation,
            palette,
            spans,
        })
    }

    pub(super) fn inspect(&mut self) {
        // The addresses of a listing may have gaps, so the first and the last do not give the size.
        let size = |index| self.document.item(index).map_or(0, |item| item.bytes().len());
        self.selected_bytes = self.selected_items().map(|items| items.map(size).sum());
        let (line, before) = (self.line(), std::mem::replace(&mut self.inspected, Inspected::Nothing));
        let before =
            if let Inspected::Subject(subject) | Inspected::Held(subject) = before { Some(subject) } else { None };
        let mut subject = self.subject_at(line, self.row);
        if subject.is_none() {
            if let Some(held) = before.clone().filter(|_| self.typing && !self.document.text().is_empty()) {
                self.inspected = Inspected::Held(held);
                return;
            }
            let problems = self.document.problems_on(line);
            if problems.iter().any(|problem| problem.level == Level::Error) {
                self.inspected = Inspected::Fault(problems);
                return;
            }
            // A label or a comment is about what follows it.
            let next = self.document.items_on(line).start.min(self.document.item_count().saturating_sub(1));
            subject = self.document.item(next).and_then(|item| self.subject_at(item.line(), 0));
        }
        self.last_subject = subject.as_ref().map(|subject| Source {
            line: subject.line,
            row: if subject.line == line { self.row } else { 0 },
            text: self.document.line(subject.line).into(),
        });
        // The same subject keeps its `Rc`, so the inspector is not drawn again.
        let subject = subject.map(|new| before.filter(|old| **old == new).unwrap_or_else(|| Rc::new(new)));
        self.inspected = subject.map_or(Inspected::Nothing, Inspected::Subject);
    }
}
