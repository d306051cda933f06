//! Checks the text after a pause, and applies fixes.

use crate::settings::Layout;
use crate::state::{Action, CheckAction, Effect, Findings, Replacement, Session, Topic, View};
use std::ops::Range;
use wavebits_core::document::{Edit, TargetSource};

/// The most instructions that are checked unasked, so that a key which comes meanwhile is not kept waiting.
const MOST_UNASKED: usize = 20_000;
const AFTER_KEY: Effect = Effect::Check { milliseconds: 400 };
const AFTER_MOVE: Effect = Effect::Check { milliseconds: 100 };

impl Session {
    pub(super) fn act_on_check(&mut self, action: CheckAction) {
        match action {
            CheckAction::Run => self.check(false),
            CheckAction::RunAll => self.check(true),
            CheckAction::Fix(index) => self.fix_finding(index),
            CheckAction::FixAll => self.mend(self.document.mend(&[])),
            CheckAction::List => {
                self.kernel_pane.topic = Topic::Findings;
                self.apply(Action::Show(View::Kernel));
            }
            CheckAction::ShowMore => self.findings.more += 1,
        }
    }

    /// Follows a change of the text or of its target.
    pub(super) fn outdate_findings(&mut self) {
        self.findings.is_stale = true;
        self.findings.relatives = None;
        self.check_later();
    }

    /// For another text.
    pub(super) fn forget_findings(&mut self) {
        self.findings = Findings::default();
        self.outdate_findings();
    }

    /// A figure shows one instruction, which is no program.
    pub(super) fn check_later(&mut self) {
        if self.settings.layout != Layout::Figure {
            self.effects.push(if self.typing { AFTER_KEY } else { AFTER_MOVE });
        }
    }

    fn check(&mut self, is_asked: bool) {
        if self.paused || self.files.is_loading() {
            return;
        }
        let line = self.line();
        let item = self.subject().filter(|subject| subject.line == line).map(|subject| subject.item);
        let (document, findings) = (&self.document, &mut self.findings);
        let is_stale = std::mem::take(&mut findings.is_stale);
        if is_stale {
            // Hazards differ too much between processors to guess one.
            let is_guess = document.target_source() == TargetSource::Guess;
            findings.functions = if is_guess { Vec::new() } else { document.functions() };
        }
        let functions = &findings.functions;
        let current = document.function_on(functions, line);
        let lines_of = |index: usize| {
            let end = functions.get(index + 1).map_or(document.line_count(), |next| document.line_of_function(next));
            document.line_of_function(&functions[index])..end
        };
        let size = |lines: Range<usize>| {
            document.items_on(lines.end).start.saturating_sub(document.items_on(lines.start).start)
        };
        let current = current.filter(|&index| size(lines_of(index)) <= MOST_UNASKED);
        let is_covered = findings.is_whole || findings.checked.contains(&line);
        if is_stale || is_asked || !is_covered {
            findings.is_whole = is_asked || document.totals().instructions <= MOST_UNASKED;
            let own = current.map_or(0..0, |index| index..index + 1);
            findings.all = document.check_functions(if findings.is_whole { functions } else { &functions[own] });
            findings.checked = current.map_or(0..0, lines_of);
        }
        if findings.relatives.as_ref().map(|relatives| relatives.0) != item {
            findings.relatives =
                item.zip(current).map(|(item, index)| (item, document.relatives(&functions[index], item)));
        }
        self.effects.push(Effect::Refresh);
    }

    fn fix_finding(&mut self, index: usize) {
        let Some(old) = self.findings.all.get(index).map(|finding| (finding.site.line, finding.rule)) else { return };
        // The fix's own line may have moved since it was found.
        if self.findings.is_stale {
            self.check(false);
        }
        let fresh = self.findings.all.iter().find(|finding| (finding.site.line, finding.rule) == old);
        let same = self.findings.all.get(index).filter(|finding| (finding.site.line, finding.rule) == old);
        self.mend(Vec::from_iter(same.or(fresh).and_then(|finding| finding.fix.clone())));
    }

    fn mend(&mut self, edits: Vec<Edit>) {
        if self.can_edit() && !edits.is_empty() {
            let change = |edit: Edit| Replacement::new(&self.document, edit.line, edit.columns, edit.text);
            self.effects.extend([Effect::Replace(edits.into_iter().map(change).collect()), Effect::Focus]);
        }
    }
}
