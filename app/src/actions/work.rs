//! Does long work in slices, between which the browser takes keys and clicks.

use crate::deferred;
use crate::state::{Effect, Job, JobKind, Sequel, Session, View};
use js_sys::Date;
use std::pin::Pin;
use wavebits_core::pace;

/// Work on at most so many lines or instructions is done at once.
pub(super) const SHORT: usize = 2000;
/// How many milliseconds work has between two frames.
pub(super) const SLICE: f64 = 20.0;
/// How many slices a job takes before its progress is shown.
const QUIET_SLICES: u32 = 8;
/// Work that each key starts again waits until the keys rest.
pub(super) const PAUSE: Effect = Effect::Continue { milliseconds: 200 };
pub(super) const SOON: Effect = Effect::Continue { milliseconds: 0 };

impl Session {
    /// Starts `work` in place of any of its kind, and has `then` take the result. `effort` is about how many lines or
    /// instructions it goes through.
    pub(super) fn start<T: 'static>(
        &mut self,
        (kind, title): (JobKind, &str),
        effort: usize,
        work: impl Future<Output = T> + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        let work = async move {
            let result = work.await;
            Box::new(move |session: &mut Self| then(session, result)) as Sequel<Self>
        };
        self.start_boxed(kind, title, effort, Box::pin(work));
    }

    fn start_boxed(
        &mut self,
        kind: JobKind,
        title: &str,
        effort: usize,
        work: Pin<Box<dyn Future<Output = Sequel<Self>>>>,
    ) {
        if effort <= SHORT {
            self.jobs.stop(kind);
            return pace::finish(work)(self);
        }
        // A file's listing shows its start at once, so it has to say that more is coming.
        let quiet_slices = if self.files.is_loading { 0 } else { QUIET_SLICES };
        self.jobs.add(Job { kind, title: title.into(), work, quiet_slices, is_cancelled: false });
        self.effects.push(if self.typing && kind == JobKind::Pane { PAUSE } else { SOON });
    }

    /// Does the next slice.
    pub(super) fn work(&mut self) {
        if self.backlog.as_ref().is_some_and(|backlog| !backlog.is_cancelled) && !self.jobs.has(JobKind::Text) {
            return self.ask_for_text();
        }
        if self.jobs.next().is_none() {
            if self.view == View::Run {
                deferred::run(|| self.continue_running());
            }
            return;
        }
        let deadline = Date::now() + SLICE;
        while let Some(job) = self.jobs.next() {
            if Date::now() >= deadline {
                job.quiet_slices = job.quiet_slices.saturating_sub(1);
                break;
            }
            if let Some(sequel) = pace::advance(job.work.as_mut()) {
                let kind = job.kind;
                self.jobs.stop(kind);
                sequel(self);
                self.effects.push(Effect::Refresh);
            }
        }
        self.effects.extend((self.jobs.next().is_some() || self.view == View::Run).then_some(SOON));
    }

    pub(super) fn cancel(&mut self) {
        self.effects.extend([Effect::StopReading, SOON]);
        self.stop_loading();
        self.backlog.iter_mut().for_each(|backlog| backlog.is_cancelled = true);
        self.jobs.set_cancelled(true);
        deferred::run(|| self.cancel_run());
        self.progress = None;
    }

    /// Takes up what was cancelled.
    pub(super) fn go_on(&mut self) {
        self.backlog.iter_mut().for_each(|backlog| backlog.is_cancelled = false);
        self.jobs.set_cancelled(false);
        self.effects.push(SOON);
    }
}
