//! What the user can do.

use super::builds::BuildAction;
use super::findings::CheckAction;
use super::kernels::KernelAction;
use super::lookup::Lookup;
use super::run::RunAction;
use super::view::{Switches, View};
use crate::export::Export;
use crate::part::Part;
use wavebits_core::Target;
use wavebits_core::code::{Shape, WordKind};
use wavebits_core::document::{Array, Reading};
use wavebits_core::formats::FileType;

#[derive(Clone)]
pub enum Action {
    SetTarget(Target),
    /// Goes back to the target that the text names.
    ReleaseTarget,
    /// `None` detects the shape.
    ReadAs(Option<Shape>),
    /// Reads the dwords as descriptors, or as values of a hardware register.
    ReadWords(WordKind),
    Reread(Reading),
    /// Reads one array of a header on the target that it suggests, or else all of them.
    ChooseArray(Option<Array>),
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
    Builds(BuildAction),
    Kernel(KernelAction),
    Run(RunAction),

    Check(CheckAction),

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
    /// Opens a saved text, by the key that the platform gave it.
    OpenSaved(String),
    DeleteSaved(String),
    ChooseObject(usize),
    Resume,
    Share,
    Copy {
        form: Export,
        everything: bool,
    },
    /// Copies a text, which has this name in messages.
    CopyText(String, &'static str),
    SaveSource,
    SaveIncluded(usize),
    Save(FileType),

    Tell(String),
    Warn(String),
    Dismiss,
    /// The editor is read-only, and was typed into.
    KeyRefused,
    /// Does the next step of long work.
    Continue,
    Cancel,
    /// Takes up what was cancelled.
    GoOn,
}

impl Action {
    /// Whether it has to wait until the document is that of the editor's text.
    pub fn needs_document(&self) -> bool {
        use Action::*;
        match self {
            SetTarget(_) | ReleaseTarget | ReadAs(_) | ReadWords(_) | Reread(_) | ChooseArray(_) | SetBase(_) => false,
            Show(_) | Look(_) | Search(_) | CompareWith(_) | ComparePage { .. } | Switch(_) | Point(_) => false,
            Undo { .. } | Find | AskForPlace | Check(CheckAction::Run) => false,
            OpenExample(_) | OpenText(..) | OpenSaved(_) | DeleteSaved(_) | Resume => false,
            Share | CopyText(..) | SaveSource | SaveIncluded(_) => false,
            Tell(_) | Warn(_) | Dismiss | KeyRefused | Continue | Cancel | GoOn => false,
            Builds(action) => matches!(action, BuildAction::KeepCopy | BuildAction::GoTo(..)),
            _ => true,
        }
    }
}
