//! Compares the text on two targets, in steps that leave the page responsive.

use crate::deferred;
use crate::state::{Change, Comparison, Effect, Session, View};
use wavebits_core::document::Document;

/// How many lines are compared between two frames.
const STEP: usize = 20_000;
/// A text with more lines is compared or analysed only after a pause in typing.
pub(super) const SHORT: usize = 2000;
pub(super) const PAUSE: Effect = Effect::Continue { milliseconds: 300 };

impl Session {
    /// Starts the comparison again, if it is on show.
    pub(super) fn compare(&mut self) {
        let old = self.comparison.take();
        self.builds.work = None;
        if self.view != View::Compare {
            return self.progress = self.progress.take().filter(|_| old.is_none());
        }
        self.other_target = Some(self.compared_target());
        let (first, all) = old.map_or((0, true), |old| (old.first, old.all));
        self.comparison = Some(Comparison { first, all, ..Comparison::default() });
        if self.document.line_count() <= SHORT {
            deferred::run(|| self.continue_comparing());
        } else if !deferred::is_missing() {
            self.progress = Some(("Comparing".into(), 0.0));
            self.effects.push(PAUSE);
        }
    }

    pub(super) fn continue_comparing(&mut self) {
        if self.builds.is_shown && self.view == View::Compare {
            return self.continue_diffing();
        }
        let document = &self.document;
        let target = self.other_target;
        let Some(comparison) = self.comparison.as_mut().filter(|comparison| !comparison.stopped) else { return };
        let other = comparison.other.get_or_insert_with(|| {
            let mut options = document.options().clone();
            options.target = target;
            options.shape = Some(document.shape());
            Document::new(document.text(), options)
        });
        let lines = comparison.line..document.line_count().min(comparison.line + STEP);
        comparison.line = lines.end;
        comparison.rows.extend(lines.filter_map(|line| Some((line, Change::between(document, other, line)?))));
        let done = comparison.line as f32 / document.line_count() as f32;
        self.progress = (comparison.line < document.line_count()).then(|| ("Comparing".into(), done));
        self.effects.extend(self.progress.is_some().then_some(Effect::Continue { milliseconds: 10 }));
    }
}
