//! Finds the lines of a text without scanning it again.

use alloc::vec::Vec;
use core::ops::Range;

/// Where each line starts, and then where one more would.
#[derive(Clone)]
pub(crate) struct Lines(Vec<usize>);

/// The start of each line after the first, if `text` stands at `base`.
fn starts(text: &str, base: usize) -> impl Iterator<Item = usize> {
    text.match_indices('\n').map(move |(at, _)| base + at + 1)
}

impl Lines {
    pub fn new(text: &str) -> Self {
        Self([0].into_iter().chain(starts(text, 0)).chain([text.len() + 1]).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len() - 1
    }

    /// The bytes of a line, without its end. Past the last line, it is the empty range at the end of the text.
    pub fn span(&self, line: usize) -> Range<usize> {
        let end = self.0[self.count()] - 1;
        if line < self.count() { self.0[line]..self.0[line + 1] - 1 } else { end..end }
    }

    /// The line that holds a byte.
    pub fn line_at(&self, position: usize) -> usize {
        (self.0.partition_point(|&start| start <= position) - 1).min(self.count() - 1)
    }

    /// Follows the replacement of the bytes `old` with `text`.
    pub fn replace(&mut self, old: Range<usize>, text: &str) {
        let lost = self.line_at(old.start) + 1..self.line_at(old.end) + 1;
        let growth = text.len().wrapping_sub(old.len());
        self.0[lost.end..].iter_mut().for_each(|later| *later = later.wrapping_add(growth));
        self.0.splice(lost, starts(text, old.start));
    }
}
