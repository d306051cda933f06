//! What the inspector shows.

use crate::part::Part;
use std::{ops::Range, rc::Rc};
use wavebits_core::Diagnostic;
use wavebits_core::explain::diagram::Palette;
use wavebits_core::explain::{Explanation, Wave};
use wavebits_core::{Instruction, Target};

/// An instruction or a piece of data, with all that the inspector draws of it.
#[derive(PartialEq)]
pub struct Subject {
    pub item: usize,
    pub line: usize,
    pub target: Target,
    pub instruction: Option<Instruction>,
    pub explanation: Explanation,
    pub palette: Palette,
    /// Where its parts stand in its line, in bytes.
    pub spans: Vec<(Part, Range<usize>)>,
}

/// The line that gave a subject.
pub struct Source {
    pub line: usize,
    pub row: usize,
    pub text: String,
}

pub enum Inspected {
    Nothing,
    Subject(Rc<Subject>),
    /// The last subject, kept while a line is half typed.
    Held(Rc<Subject>),
    /// A wave for which its dump shows no code.
    Wave(Wave),
    /// Why the cursor's line gives no bytes.
    Fault(Vec<Diagnostic>),
}
