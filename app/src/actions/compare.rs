//! Compares the text on two targets.

use crate::deferred;
use crate::state::{Change, Comparison, JobKind, Session, View};
use wavebits_core::document::Document;
use wavebits_core::pace;

pub(super) const COMPARING: (JobKind, &str) = (JobKind::Pane, "Comparing");

impl Session {
    /// Starts the comparison again, if it is on show.
    pub(super) fn compare(&mut self) {
        let old = self.comparison.take();
        self.builds.outcome = None;
        if self.view != View::Compare {
            return;
        }
        self.jobs.stop(JobKind::Pane);
        self.other_target = Some(self.compared_target());
        let (first, all) = old.map_or((0, true), |old| (old.first, old.all));
        self.comparison = Some(Comparison { first, all, ..Comparison::default() });
        if self.is_current() {
            deferred::run(|| if self.builds.is_shown { self.compare_builds() } else { self.compare_targets() });
        }
    }

    fn compare_targets(&mut self) {
        let document = self.document.clone();
        let mut options = document.options().clone();
        options.target = self.other_target;
        options.shape = Some(document.shape());
        let work = async move {
            let other = Document::new_paced(document.text().into(), options).await;
            let mut rows = Vec::new();
            for line in 0..document.line_count() {
                pace::step(line).await;
                rows.extend(Change::between(&document, &other, line).map(|change| (line, change)));
            }
            (other, rows)
        };
        self.start(COMPARING, self.document.effort(), work, |session, (other, rows)| {
            if let Some(comparison) = &mut session.comparison {
                comparison.other = Some(other);
                comparison.rows = rows;
            }
        });
    }
}
