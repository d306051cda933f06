//! Checks the text after a pause, and applies fixes.

use crate::settings::Layout;
use crate::state::{Action, CheckAction, Effect, Findings, Pending, Replacement, Session, Topic, View};
use std::ops::Range;
use wavebits_core::document::{Edit, Faults, TargetSource};

/// The most instructions that are checked unasked.
const MOST_UNASKED: usize = 20_000;
/// How many bytes of code are checked in one step, so that a key which comes meanwhile is not kept waiting.
const STEP: usize = 8000;
/// The pauses, in milliseconds.
const AFTER_KEY: usize = 400;
const AFTER_MOVE: usize = 100;
/// A function is checked in one step. So the longer it is, the surer it must be that the typing has stopped.
const BYTES_PER_MILLISECOND: usize = 100;
const LONGEST_PAUSE: usize = 1500;

impl Session {
    pub(super) fn act_on_check(&mut self, action: CheckAction) {
        match action {
            CheckAction::Run => self.check(false, STEP),
            CheckAction::RunAll => self.check(true, STEP),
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
        self.findings.pending = None;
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
            let after_key = (AFTER_KEY + self.findings.longest_step / BYTES_PER_MILLISECOND).min(LONGEST_PAUSE);
            self.effects.push(Effect::Check { milliseconds: if self.typing { after_key } else { AFTER_MOVE } as u32 });
        }
    }

    /// Starts a check if one is due, and goes on with it for about `step` bytes of code.
    fn check(&mut self, is_asked: bool, step: usize) {
        if self.paused || self.files.is_loading() {
            return;
        }
        let line = self.line();
        let item = self.subject().filter(|subject| subject.line == line).map(|subject| subject.item);
        let (document, findings) = (&self.document, &mut self.findings);
        let is_stale = findings.is_stale && findings.pending.is_none();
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
            let functions = if findings.is_whole { 0..functions.len() } else { own };
            findings.pending = Some(Pending { next: functions.start, functions, faults: Faults::default() });
            // Finding the functions is a step too, and takes about a tenth as long as checking them would.
            findings.longest_step = document.totals().bytes / 10;
            findings.checked = current.map_or(0..0, lines_of);
        }
        if let Some(mut pending) = findings.pending.take() {
            let first = pending.next;
            let mut bytes = 0;
            while bytes < step && pending.next < pending.functions.end {
                bytes += functions[pending.next].size();
                pending.next += 1;
            }
            document.add_faults(&functions[first..pending.next], &mut pending.faults);
            findings.longest_step = findings.longest_step.max(bytes);
            if pending.next < pending.functions.end {
                findings.pending = Some(pending);
                return self.effects.push(Effect::Check { milliseconds: 0 });
            }
            findings.all = document.place_faults(&functions[pending.functions], pending.faults);
            findings.is_stale = false;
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
            self.check(false, usize::MAX);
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
