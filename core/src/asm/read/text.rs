//! Text to read, and the way back from an expansion to the file that it was written in.

use alloc::{string::String, vec::Vec};
use core::ops::Range;

/// From `start` on, an expansion stands for the text at `origin` of its file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    start: u32,
    origin: u32,
    /// How long the reference was that this replaced, or 0 if it is a plain copy.
    replaced: u32,
}

/// A file, or a piece of one with arguments filled in.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub text: &'a str,
    /// Empty for a whole file.
    segments: &'a [Segment],
    /// The frame that it is the body of.
    pub call: Option<u32>,
}

impl<'a> Input<'a> {
    pub fn source(text: &'a str) -> Self {
        Self { text, segments: &[], call: None }
    }

    pub fn included(text: &'a str, call: u32) -> Self {
        Self { text, segments: &[], call: Some(call) }
    }

    pub fn is_whole_file(&self) -> bool {
        self.segments.is_empty()
    }

    fn segment_at(&self, position: usize) -> Option<usize> {
        self.segments.partition_point(|segment| segment.start as usize <= position).checked_sub(1)
    }

    /// The range of the file that `span` came from. A part of an argument stands for the whole reference to it.
    pub fn locate(&self, span: Range<usize>) -> Range<usize> {
        let origin = |inside: usize, position: usize, is_end: bool| {
            self.segment_at(inside).map_or(position, |index| match self.segments[index] {
                Segment { start, origin, replaced: 0 } => origin as usize + position - start as usize,
                Segment { origin, replaced, .. } => (origin + if is_end { replaced } else { 0 }) as usize,
            })
        };
        let start = origin(span.start, span.start, false);
        start..if span.is_empty() { start } else { origin(span.end - 1, span.end, true) }
    }

    /// Whether `span` differs from the text that it came from.
    pub fn is_substituted(&self, span: Range<usize>) -> bool {
        self.segment_at(span.start).is_some_and(|index| {
            self.segments[index].replaced > 0
                || self.segments.get(index + 1).is_some_and(|next| (next.start as usize) < span.end)
        })
    }
}

/// The body of a macro or a loop, or an expansion of it.
#[derive(Clone, Debug, Default)]
pub(super) struct Text {
    pub string: String,
    segments: Vec<Segment>,
}

impl Text {
    pub fn input(&self, call: Option<u32>) -> Input<'_> {
        Input { text: &self.string, segments: &self.segments, call }
    }

    /// The memory that it takes.
    pub fn size(&self) -> usize {
        self.string.len() + size_of_val(&self.segments[..])
    }

    pub fn clear(&mut self) {
        self.string.clear();
        self.segments.clear();
    }

    /// Appends a range of `from`.
    pub fn copy(&mut self, from: &Input<'_>, range: Range<usize>) {
        if range.is_empty() {
            return;
        }
        let start = self.string.len() as u32;
        let first = from.segment_at(range.start);
        let origin = from.locate(range.start..range.start).start as u32;
        self.segments.push(Segment { start, origin, replaced: first.map_or(0, |index| from.segments[index].replaced) });
        let later = from.segments[first.map_or(0, |index| index + 1)..].iter();
        let moved = |segment: &Segment| Segment { start: segment.start - range.start as u32 + start, ..*segment };
        self.segments.extend(later.take_while(|segment| (segment.start as usize) < range.end).map(moved));
        self.string.push_str(&from.text[range]);
    }

    /// Appends `value` in the place of a range of `from`.
    pub fn substitute(&mut self, from: &Input<'_>, range: Range<usize>, value: &str) {
        let start = self.string.len() as u32;
        let origin = from.locate(range);
        self.segments.push(Segment { start, origin: origin.start as u32, replaced: origin.len() as u32 });
        self.string.push_str(value);
    }
}
