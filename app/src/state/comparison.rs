//! The same text on two targets, line by line.

use wavebits_core::document::Document;
use wavebits_core::{Level, Status};

/// What became of a line on the other target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Same,
    Bytes,
    Size,
    /// The same bytes read as other text.
    Meaning,
    Breaks,
    Mends,
    /// It is faulty on both.
    Faulty,
}

#[derive(Default)]
pub struct Comparison {
    /// `None` until the work has ended.
    pub other: Option<Document>,
    /// Each line that gives bytes or an error on either target.
    pub rows: Vec<(usize, Change)>,
    /// The first row on show.
    pub first: usize,
    /// Whether the rows that do not differ are shown too.
    pub all: bool,
}

impl Comparison {
    pub fn turn(&mut self, first: usize, all: bool) {
        self.first = first;
        self.all = all;
    }
}

impl Change {
    /// `None` if the line gives no bytes and no error on either target.
    pub fn between(one: &Document, other: &Document, line: usize) -> Option<Self> {
        let items =
            |document| Document::items_on(document, line).filter_map(move |index| Document::item(document, index));
        let faulty = |document| {
            Document::problems_on(document, line).iter().any(|problem| problem.level == Level::Error)
                || items(document)
                    .any(|item| matches!(item.status(), Status::Illegal | Status::Unknown | Status::Truncated))
        };
        let [ours, theirs] =
            [one, other].map(|document| items(document).flat_map(|item| item.bytes()).collect::<Vec<_>>());
        Some(match (faulty(one), faulty(other)) {
            (true, true) => Change::Faulty,
            (false, true) => Change::Breaks,
            (true, false) => Change::Mends,
            _ if ours.len() != theirs.len() => Change::Size,
            _ if ours.is_empty() => return None,
            _ if ours != theirs => Change::Bytes,
            _ if items(one).map(|item| item.text()).ne(items(other).map(|item| item.text())) => Change::Meaning,
            _ => Change::Same,
        })
    }
}
