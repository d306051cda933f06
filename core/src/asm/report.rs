//! Diagnostics, with the files and the calls that led to them.

use crate::syntax::Diagnostic;
use alloc::{string::String, vec::Vec};
use core::ops::Range;

/// A range of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The number for [`Program::file`](super::Program::file).
    pub file: usize,
    /// The bytes of its text.
    pub span: Range<usize>,
}

/// A macro call, a loop or an `.include`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// The name of the macro, or the directive, such as `.rept`.
    pub name: String,
    /// Where the call is written.
    pub location: Location,
}

/// A diagnostic, and how the assembler came to it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The diagnostic. Its spans lie in `file`.
    pub diagnostic: Diagnostic,
    /// The number for [`Program::file`](super::Program::file).
    pub file: usize,
    /// The calls that led here, innermost first.
    pub calls: Vec<Call>,
    /// The line with macro arguments filled in, if that changed it.
    pub expansion: Option<String>,
    /// Whether it came after reading, from the stages that every edit runs again.
    pub(super) is_late: bool,
}

impl Report {
    /// The range of the source to underline: the fault itself, or the outermost call that led to it.
    pub fn site(&self) -> Range<usize> {
        self.calls.last().map_or(&self.diagnostic.span, |call| &call.location.span).clone()
    }
}

/// Puts reports in the order of the source, and keeps the order of those from one call.
pub(super) fn sort(reports: &mut Vec<Report>) {
    // The library's stable sort would add kilobytes to the download.
    let mut keys: Vec<_> =
        (0..).zip(&*reports).map(|(index, report)| (report.site().start as u64) << 32 | index).collect();
    if !keys.is_sorted() {
        keys.sort_unstable();
        let mut unsorted: Vec<_> = reports.drain(..).map(Some).collect();
        reports.extend(keys.iter().filter_map(|&key| unsorted[key as u32 as usize].take()));
    }
}
