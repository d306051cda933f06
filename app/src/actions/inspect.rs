//! Follows the cursor, and finds what to inspect there.

use crate::deferred;
use crate::part::Part;
use crate::state::{Effect, Inspected, Selection, Session, Source, Subject};
use std::{ops::Range, rc::Rc};
use wavebits_core::Level;
use wavebits_core::document::Item;
use wavebits_core::explain::Explanation;
use wavebits_core::explain::diagram::Palette;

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
        self.half_typed &=
            typed && (self.is_holding() || self.backlog.is_some()) && selection.head.0 == self.selection.head.0;
        self.selection = selection;
        self.typing = typed;
        if self.backlog.is_some() {
            return self.catch_up_later();
        }
        self.inspect();
        deferred::run(|| self.follow_kernel());
        deferred::run(|| self.follow_run());
        self.half_typed &= self.is_holding();
    }

    pub(super) fn point(&mut self, part: Option<Part>) {
        if std::mem::replace(&mut self.pointed, part) != part {
            self.effects.push(Effect::Refresh);
        }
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
        self.check_later();
        // Add up the items, since a listing's addresses may have gaps.
        let size = |index| self.document.item(index).map_or(0, |item| item.bytes().len());
        self.selected_bytes = self.selected_items().map(|items| items.map(size).sum());
        let line = self.line();
        let before = std::mem::replace(&mut self.inspected, Inspected::Nothing);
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
            if let Some(wave) = self.document.wave_without_code_on(line) {
                self.inspected = Inspected::Wave(wave);
                return;
            }
            // On a label or a comment, inspect the next item, and on a descriptor's setting the dword that it goes into.
            let next = self.document.items_on(line).start.min(self.document.item_count().saturating_sub(1));
            let document = &self.document;
            // Within a descriptor it is that, and among a wave's registers the instruction at which the wave stands.
            let item = document.words_around(line).or(document.item_of_wave_on(line)).or(document.item(next));
            let row_of = |item: Item<'_>| item.index() - document.items_on(item.line()).start;
            let place = document
                .bit_of_setting(line)
                .map(|(item, bit)| (item, bit / 32))
                .or(item.map(|item| (item, document.word_kind().map_or(0, |_| row_of(item)))));
            subject = place.and_then(|(item, row)| self.subject_at(item.line(), row));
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
