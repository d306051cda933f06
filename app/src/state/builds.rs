//! The editor's code beside another build of it.

use std::rc::Rc;
use wavebits_core::analysis::{Change, Difference};
use wavebits_core::document::Document;
use wavebits_core::formats::Object;

/// A longer run of changes is several stops, so that stepping shows all of it.
const LONGEST_STOP: usize = 150;

#[derive(Clone)]
pub enum BuildAction {
    /// Compares with another build, and not with another target.
    Show(bool),
    SetText(String),
    /// Takes the editor's text as the other build.
    KeepCopy,
    ChooseObject(usize),
    IgnoreRenaming(bool),
    ShowSame(bool),
    /// Goes to a stop, by the index of its difference and its own.
    GoTo(usize, usize),
}

pub struct OtherBuild {
    /// Empty if it was typed or pasted.
    pub name: String,
    pub document: Rc<Document>,
    pub objects: Vec<Object>,
    pub chosen: usize,
}

#[derive(Default)]
pub struct Builds {
    pub is_shown: bool,
    /// What the field for the second text holds.
    pub text: Rc<str>,
    pub other: Option<OtherBuild>,
    pub ignores_renaming: bool,
    pub shows_same: bool,
    /// `None` until the work has ended.
    pub outcome: Option<Outcome>,
    /// The difference on show, and its stop.
    pub place: (usize, usize),
}

pub struct Outcome {
    /// How many pairs of functions were compared.
    pub pairs: usize,
    pub differences: Vec<Found>,
}

pub struct Found {
    pub difference: Difference,
    /// The hunk and the row where each run of changes starts.
    pub stops: Vec<(usize, usize)>,
}

impl Found {
    pub fn new(difference: Difference) -> Self {
        let mut stops = Vec::new();
        for (index, hunk) in difference.hunks.iter().enumerate() {
            let mut length = 0;
            for (at, row) in hunk.rows.iter().enumerate() {
                length = if row.change == Change::Same { 0 } else { length + 1 };
                stops.extend((length % LONGEST_STOP == 1).then_some((index, at)));
            }
        }
        Self { difference, stops }
    }
}

impl Builds {
    pub fn differences(&self) -> &[Found] {
        self.outcome.as_ref().map_or(&[], |outcome| &outcome.differences)
    }

    /// The place that is on show, since an edit may have left fewer.
    pub fn shown(&self) -> (usize, usize) {
        let index = self.place.0.min(self.differences().len().saturating_sub(1));
        (index, self.place.1.min(self.last_stop(index)))
    }

    fn last_stop(&self, index: usize) -> usize {
        self.differences().get(index).map_or(0, |found| found.stops.len().saturating_sub(1))
    }

    /// The stops before and after it, through all the kernels.
    pub fn neighbours(&self) -> [Option<(usize, usize)>; 2] {
        let (index, stop) = self.shown();
        let earlier = || index.checked_sub(1).map(|index| (index, self.last_stop(index)));
        let later = (index + 1 < self.differences().len()).then_some((index + 1, 0));
        [
            stop.checked_sub(1).map(|stop| (index, stop)).or_else(earlier),
            (stop < self.last_stop(index)).then_some((index, stop + 1)).or(later),
        ]
    }
}
