//! How far the editor's text is ahead of the document.

use super::jobs::Sequel;
use std::ops::RangeInclusive;
use std::rc::Rc;
use wavebits_core::document::Document;

/// The title of the job that catches up.
pub const ASSEMBLING: &str = "Assembling";

/// The document stays as it was, and is shown dimmed, until one for the editor's text takes its place.
pub struct Backlog<S> {
    /// `None` if the document is only an empty stand-in, with the options to read the text under.
    pub gap: Option<Gap>,
    /// The whole text, if no edit has come since it was at hand.
    pub text: Option<String>,
    /// The lines that the last edit left, and the number of the first.
    pub last_edit: (usize, String),
    /// The listing before the edits, if its bytes must still follow what was typed.
    pub listing: Option<Rc<Document>>,
    pub is_cancelled: bool,
    /// What is to follow the reading, each with whether it outlasts an edit.
    pub sequels: Vec<(Sequel<S>, bool)>,
}

impl<S> Backlog<S> {
    pub fn new(gap: Option<Gap>) -> Self {
        Self {
            gap,
            text: None,
            last_edit: (usize::MAX, String::new()),
            listing: None,
            is_cancelled: false,
            sequels: Vec::new(),
        }
    }

    /// Follows the editor, whose `lines` are now `text`.
    pub fn edit(&mut self, lines: RangeInclusive<usize>, text: &str) {
        self.gap.iter_mut().for_each(|gap| gap.widen(&lines, text.split('\n').count()));
        self.text = None;
        self.last_edit = (*lines.start(), text.into());
        self.sequels.retain(|sequel| sequel.1);
    }
}

/// The lines in which two texts may differ. Each text has at least one of them.
#[derive(Clone, Copy)]
pub struct Gap {
    /// How many lines come before them, and how many after.
    pub head: usize,
    pub tail: usize,
    /// How many lines the document has, and how many the editor.
    old_count: usize,
    new_count: usize,
}

impl Gap {
    /// For a document of `count` lines. It must be widened before it is used.
    pub fn new(count: usize) -> Self {
        Self { head: count, tail: count, old_count: count, new_count: count }
    }

    /// Takes in `lines` of the editor, which have become `count` lines.
    fn widen(&mut self, lines: &RangeInclusive<usize>, count: usize) {
        self.head = self.head.min(*lines.start());
        self.tail = self.tail.min(self.new_count - 1 - lines.end());
        self.new_count = self.new_count + count - (lines.end() + 1 - lines.start());
    }

    pub fn old_lines(self) -> RangeInclusive<usize> {
        self.head..=self.old_count - 1 - self.tail
    }

    pub fn new_lines(self) -> RangeInclusive<usize> {
        self.head..=self.new_count - 1 - self.tail
    }

    /// The document's line for one of the editor. Within the gap they pair off from the top.
    pub fn old_line(self, line: usize) -> Option<usize> {
        match line > *self.new_lines().end() {
            true => Some(line + self.old_count - self.new_count),
            false => (line <= *self.old_lines().end()).then_some(line),
        }
    }

    /// The editor's line for one of the document, or the nearest.
    pub fn new_line(self, line: usize) -> usize {
        match line > *self.old_lines().end() {
            true => line + self.new_count - self.old_count,
            false => line.min(*self.new_lines().end()),
        }
    }
}

#[test]
fn a_gap_takes_in_every_edit() {
    let mut gap = Gap::new(10);
    gap.widen(&(4..=4), 3);
    gap.widen(&(1..=2), 1);
    assert_eq!((gap.old_lines(), gap.new_lines()), (1..=4, 1..=5));
    assert_eq!([0, 4, 5, 6, 10].map(|line| gap.old_line(line)), [Some(0), Some(4), None, Some(5), Some(9)]);
    assert_eq!([0, 4, 5].map(|line| gap.new_line(line)), [0, 4, 6]);
}
