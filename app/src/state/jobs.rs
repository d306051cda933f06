//! Long work that is under way. `actions/work.rs` does it in slices.

use std::pin::Pin;

/// What to do with the state `S` once some work has ended.
pub type Sequel<S> = Box<dyn FnOnce(&mut S)>;

/// There is at most one job of each kind, and the earlier kinds go first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum JobKind {
    /// Makes or reads the editor's text.
    Text,
    /// Reads the second build of a comparison.
    OtherBuild,
    /// What the pane on show needs first. From here on, jobs read the document, and end when it changes.
    Pane,
    Life,
    Table,
    /// A check or a fix that the user asked for.
    AskedCheck,
    Check,
}

pub struct Job<S> {
    pub kind: JobKind,
    /// What it is doing, such as "Comparing". A job with no title is not shown, and Cancel passes it by.
    pub title: String,
    pub work: Pin<Box<dyn Future<Output = Sequel<S>>>>,
    /// How many more slices it may take before its progress is shown.
    pub quiet_slices: u32,
    /// A cancelled job stands still until the user has it go on.
    pub is_cancelled: bool,
}

pub struct Jobs<S>(Vec<Job<S>>);

impl<S> Jobs<S> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn add(&mut self, job: Job<S>) {
        self.stop(job.kind);
        self.0.insert(self.0.partition_point(|other| other.kind < job.kind), job);
    }

    pub fn has(&self, kind: JobKind) -> bool {
        self.0.iter().any(|job| job.kind == kind)
    }

    pub fn stop(&mut self, kind: JobKind) {
        self.0.retain(|job| job.kind != kind);
    }

    /// Stops those that read the document.
    pub fn stop_readers(&mut self) {
        self.0.retain(|job| job.kind < JobKind::Pane);
    }

    pub fn next(&mut self) -> Option<&mut Job<S>> {
        self.0.iter_mut().find(|job| !job.is_cancelled)
    }

    pub fn set_cancelled(&mut self, is_cancelled: bool) {
        self.0.iter_mut().for_each(|job| job.is_cancelled = is_cancelled && !job.title.is_empty());
    }

    /// The title of the job whose progress is to be shown.
    pub fn shown(&self) -> Option<&str> {
        let is_shown = |job: &&Job<S>| !job.is_cancelled && job.quiet_slices == 0 && !job.title.is_empty();
        self.0.iter().find(is_shown).map(|job| &*job.title)
    }

    /// The title of one that was cancelled.
    pub fn cancelled(&self) -> Option<&str> {
        self.0.iter().find(|job| job.is_cancelled).map(|job| &*job.title)
    }
}
