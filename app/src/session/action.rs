//! What the user can do, and what that asks of the editor and the platform.

use super::{Attachments, Export, Lookup, Selection, Switches, View};
use crate::editor::Change;
use crate::part::Part;
use serde::Serialize;
use wavebits_core::Target;
use wavebits_core::code::Shape;
use wavebits_core::document::Reading;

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

    /// Opens the editor's panel for finding and replacing.
    Find,
    /// Asks where to go.
    AskForPlace,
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
    FollowInspected,
    Back,
    NextProblem,

    OpenExample(usize),
    OpenText(String, Target),
    /// By its key, which the platform chose.
    OpenSaved(String),
    DeleteSaved(String),
    ChooseObject(usize),
    Resume,
    Share,
    Copy {
        form: Export,
        everything: bool,
    },
    SaveSource,
    SaveIncluded(usize),
    SaveBytes,

    Tell(String),
    Warn(String),
    Dismiss,
    /// Does the next step of long work.
    Continue,
    Cancel,
}

/// How the text came to be what it is. Where several apply, the last counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// From an example, which need not be kept.
    Example,
    /// From files.
    Opened,
    Edited,
    /// The user typed or pasted over all of the text.
    Replaced,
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
    Find,
    AskForPlace,
    /// Does this once the editor has made the changes before it.
    Then(Action),
    Undo {
        again: bool,
    },
    Resume,
    NewText(Origin),
    Attach(Attachments),
    /// Adds an entry to the history.
    Leaving {
        other_text: bool,
    },
    OpenSaved(String),
    DeleteSaved(String),
    Share,
    Copy(String, &'static str),
    Save(String, Vec<u8>),
    /// Saves the editor's text, which the document lacks while it is paused.
    SaveText(String),
    StopReading,
    FadeToast {
        milliseconds: u32,
    },
    Continue {
        milliseconds: u32,
    },
}
