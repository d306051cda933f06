//! What a change of state asks of the editor and the platform.

use super::action::Action;
use super::attachments::Attachments;
use super::selection::Selection;
use crate::columns;
use serde::Serialize;
use std::ops::Range;
use wavebits_core::document::Document;

/// A change within one line, in the editor's columns.
#[derive(Serialize)]
pub struct Replacement {
    line: usize,
    from: usize,
    to: usize,
    insert: String,
}

impl Replacement {
    /// Replaces `bytes` of a line of the document.
    pub fn new(document: &Document, line: usize, bytes: Range<usize>, insert: String) -> Self {
        let from = columns::column(document.line(line), bytes.start);
        let to = columns::column(document.line(line), bytes.end);
        Self { line, from, to, insert }
    }
}

/// Where the text came from. If one change has several origins, the last variant is reported.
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
    /// Edits the text, as one step of undo.
    Replace(Vec<Replacement>),
    /// Brings the bytes of a listing in line with what was typed. The history skips it, since an undo gets its own.
    Consequences(Vec<Replacement>),
    /// Asks for the editor's text, without so many lines at its start and at its end.
    Fetch {
        head: usize,
        tail: usize,
    },
    Editable(bool),
    Refresh,
    Focus,
    Find,
    AskForPlace,
    /// Does this once the editor has made the changes before it.
    Then(Action),
    /// Takes an action once the editor has finished its update, during which it cannot be changed.
    Later(Action),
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
    /// Saves the editor's text, which the document lacks while it is paused or behind.
    SaveText(String),
    StopReading,
    FadeToast {
        milliseconds: u32,
    },
    /// Checks the text after this pause, unless another of these comes first.
    Check {
        milliseconds: u32,
    },
    Continue {
        milliseconds: u32,
    },
}
