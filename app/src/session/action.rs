//! What the user can do, and what that asks of the editor and the platform.

use super::{Export, Lookup, Selection, Switches, View};
use crate::editor::Change;
use crate::part::Part;
use wavebits_core::Target;
use wavebits_core::document::Reading;
use wavebits_core::import::Shape;

#[derive(Clone)]
pub enum Action {
    SetTarget(Target),
    /// Goes back to the target that the text names.
    ReleaseTarget,
    /// `None` detects the shape.
    ReadAs(Option<Shape>),
    Reread(Reading),
    SetBase(String),
    Show(View),
    Look(Lookup),
    Search(String),
    CompareWith(Target),
    /// Shows the page of the comparison that starts at this row, with all rows or only those that differ.
    ComparePage {
        first: usize,
        all: bool,
    },

    Switch(Switches),
    Point(Option<Part>),
    FlipBit(u32),
    /// Gives the inspected instruction these bytes.
    SetBytes(Vec<u8>),
    Fix {
        line: usize,
        problem: usize,
    },
    Undo {
        again: bool,
    },

    GoTo(usize),
    /// Inspects one of the rows that a line opens to.
    Inspect {
        line: usize,
        row: usize,
    },
    /// Inspects the next row of the cursor's line, or its first again.
    NextRow,
    ToggleFold(usize),
    /// Follows the branch on a line.
    Follow(usize),
    Back,
    NextProblem,

    OpenExample(usize),
    OpenText(String, Target),
    OpenRecent(usize),
    ChooseObject(usize),
    Resume,
    Share,
    Copy {
        form: Export,
        everything: bool,
    },
    Save,

    Tell(String),
    Warn(String),
    Dismiss,
    /// Does the next step of long work.
    Continue,
    Cancel,
}

pub enum Effect {
    /// Gives the editor a new text, with a new undo history.
    Load(String, Selection),
    Select(Selection),
    /// One step of undo.
    Replace(Vec<Change>),
    Editable(bool),
    Refresh,
    Focus,
    Undo {
        again: bool,
    },
    Resume,
    /// The text is now the user's own, and worth keeping.
    Edited,
    /// Adds an entry to the history.
    Leaving {
        other_text: bool,
    },
    OpenRecent(usize),
    Share,
    Copy(String, &'static str),
    Save(String, Vec<u8>),
    StopReading,
    FadeToast,
    Continue {
        milliseconds: u32,
    },
}
