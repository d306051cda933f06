//! The same text on two targets, line by line.

use super::{Effect, Session, View};
use wavebits_core::document::Document;
use wavebits_core::{Generation, Level, Status, Target};

/// How many lines are compared between two frames.
const STEP: usize = 20_000;
/// A text with more lines is compared only once the keys rest.
const SHORT: usize = 2000;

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
    /// `None` until the work starts.
    pub other: Option<Document>,
    /// Each line that gives bytes or an error on either target.
    pub rows: Vec<(usize, Change)>,
    /// The next line to compare.
    pub line: usize,
    pub stopped: bool,
    /// The first row on show, and whether those that are the same count.
    pub first: usize,
    pub all: bool,
}

impl Comparison {
    pub fn turn(&mut self, first: usize, all: bool) {
        (self.first, self.all) = (first, all);
    }

    pub fn stop(&mut self) {
        self.stopped = true;
    }
}

fn change(one: &Document, other: &Document, line: usize) -> Option<Change> {
    let items = |document| Document::items_on(document, line).filter_map(move |index| Document::item(document, index));
    let faulty = |document| {
        Document::problems_on(document, line).iter().any(|problem| problem.level == Level::Error)
            || items(document)
                .any(|item| matches!(item.status(), Status::Illegal | Status::Unknown | Status::Truncated))
    };
    let [ours, theirs] = [one, other].map(|document| items(document).flat_map(|item| item.bytes()).collect::<Vec<_>>());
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

impl Session {
    /// The target that was chosen, or else the next generation's.
    pub fn compared_target(&self) -> Target {
        self.other_target.unwrap_or_else(|| {
            let own = self.document.target().processor().generation();
            let next =
                Generation::all().find(|&other| other > own).or(Generation::all().filter(|&other| other < own).last());
            next.unwrap_or(own).representative().into()
        })
    }

    /// Starts the comparison again, if it is on show.
    pub(super) fn compare(&mut self) {
        let old = self.comparison.take();
        if self.view != View::Compare {
            return self.progress = self.progress.take().filter(|_| old.is_none());
        }
        self.other_target = Some(self.compared_target());
        let (first, all) = old.map_or((0, true), |old| (old.first, old.all));
        self.comparison = Some(Comparison { first, all, ..Comparison::default() });
        if self.document.line_count() <= SHORT {
            self.continue_comparing();
        } else {
            self.progress = Some(("Comparing".into(), 0.0));
            self.effects.push(Effect::Continue { milliseconds: 300 });
        }
    }

    pub(super) fn continue_comparing(&mut self) {
        let (document, target) = (&self.document, self.other_target);
        let Some(comparison) = self.comparison.as_mut().filter(|comparison| !comparison.stopped) else { return };
        let other = comparison.other.get_or_insert_with(|| {
            let mut options = document.options().clone();
            (options.target, options.shape) = (target, Some(document.shape()));
            Document::new(document.text(), options)
        });
        let lines = comparison.line..document.line_count().min(comparison.line + STEP);
        comparison.line = lines.end;
        comparison.rows.extend(lines.filter_map(|line| Some((line, change(document, other, line)?))));
        let done = comparison.line as f32 / document.line_count() as f32;
        self.progress = (comparison.line < document.line_count()).then(|| ("Comparing".into(), done));
        self.effects.extend(self.progress.is_some().then_some(Effect::Continue { milliseconds: 10 }));
    }
}
