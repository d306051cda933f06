//! Follows a change of the text.

use super::{Document, Edit, Source, TargetSource, runs, words};
use crate::formats::text::normalise;
use crate::pace;
use alloc::string::String;
use core::ops::RangeInclusive;

/// New lines among others are read in one step, so more bytes than this are read with all the rest.
const LONGEST_AT_ONCE: usize = 64 << 10;

impl Document {
    /// Replaces whole lines with `text`, which has no final line end. The result is always what [`new`](Self::new)
    /// would give, but where it can it redoes only those lines.
    ///
    /// In a listing the bytes are the truth. So if only an instruction's text changed, this returns the further edit
    /// that brings its bytes in line, for the caller to apply.
    pub fn edit(&mut self, lines: RangeInclusive<usize>, text: &str) -> Option<Edit> {
        pace::finish(self.replace_lines(lines, text))
    }

    async fn replace_lines(&mut self, lines: RangeInclusive<usize>, text: &str) -> Option<Edit> {
        let last = (*lines.end()).min(self.line_count() - 1);
        let first = (*lines.start()).min(last);
        let range = self.lines.span(first).start..self.lines.span(last).end;
        let text = normalise(text.into());
        let old = String::from(&self.text[range.clone()]);
        self.text.replace_range(range.clone(), &text);
        self.bank_setting.take();
        self.memo = words::Memo::default();
        self.fitting.take();
        self.elsewhere.take();
        let old_target = self.target();
        self.lines.replace(range.clone(), &text);
        let survives = self.options.array.is_none()
            && self.layout.survives(&self.text, range.start..range.start + text.len(), &old);
        let layout = if survives { self.layout } else { self.options.layout(&self.text) };
        let is_one_line = first == last && !text.contains('\n');
        self.was_local = false;
        let runs = runs(&self.text, layout);
        let options = self.options.under(&runs);
        let is_done = layout == self.layout
            && runs == self.runs
            && self.target_source() != TargetSource::Guess
            && match &mut self.source {
                Source::Assembly(assembly) => {
                    let outcome = assembly.edit(first, last, &text, layout, self.options.stated_base(&self.text)).await;
                    self.was_local = is_one_line && outcome == Some(true);
                    outcome.is_some()
                }
                Source::Machine(machine) => {
                    machine.edit(first..last + 1, &self.text, &self.lines, layout, &options).await;
                    true
                }
            };
        if !is_done {
            self.layout = layout;
            self.source = Source::read(&self.text, &self.lines, layout, &options).await;
        }
        self.runs = runs;
        if !is_done || self.target() != old_target {
            self.check_all();
        } else if layout.is_test {
            self.recheck(first..last + 1, first + text.split('\n').count());
        }
        if is_one_line { self.follow_text(first, &old) } else { None }
    }

    /// Whether the last [`edit`](Self::edit) is sure to have left the bytes, addresses and problems of every other line
    /// as they were.
    pub fn last_edit_was_local(&self) -> bool {
        self.was_local
    }

    /// Whether no other line depends on these, as one does on a label or a directive. An edit of them is then seldom
    /// slow.
    pub fn stands_alone(&self, lines: RangeInclusive<usize>) -> bool {
        let Source::Assembly(assembly) = &self.source else { return false };
        self.target_source() != TargetSource::Guess && assembly.stands_alone(*lines.start(), *lines.end())
    }

    /// About how many lines or statements it takes to read it again.
    pub fn effort(&self) -> usize {
        self.program().map_or(self.item_count(), |program| program.effort()).max(self.line_count())
    }

    /// What [`edit`](Self::edit) would make of it, [in slices](pace). It stays as it is, and so can be shown meanwhile.
    pub async fn edited_paced(&self, lines: RangeInclusive<usize>, text: &str) -> Self {
        if text.len() > LONGEST_AT_ONCE || self.program().is_some() && !self.stands_alone(lines.clone()) {
            let before = &self.text[..self.lines.span(*lines.start()).start];
            let after = &self.text[self.lines.span(*lines.end()).end..];
            return Self::new_paced([before, &normalise(text.into()), after].concat(), self.options.clone()).await;
        }
        let mut copy = self.clone();
        pace::pause().await;
        copy.replace_lines(lines, text).await;
        copy
    }
}
