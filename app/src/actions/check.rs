//! Checks the text after a pause, and applies fixes.

use crate::settings::Layout;
use crate::state::{Action, CheckAction, Effect, Findings, JobKind, Replacement, Session, Topic, View};
use std::{ops::Range, rc::Rc};
use wavebits_core::analysis::Function;
use wavebits_core::document::{Document, Edit, Finding, Relative, TargetSource};

/// The most instructions that are checked unasked.
const MOST_UNASKED: usize = 20_000;
/// The pauses, in milliseconds.
const AFTER_KEY: u32 = 400;
const AFTER_MOVE: u32 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Unasked,
    Whole,
    /// To apply the fix of a stale finding.
    Fix {
        index: usize,
        line: Option<usize>,
        rule: &'static str,
    },
}

struct Question {
    /// The document's, if they are known.
    functions: Option<Rc<[Function]>>,
    line: usize,
    /// If findings are wanted: whether those of all functions, or only of the line's.
    is_whole: Option<bool>,
    /// The item whose relatives are wanted.
    item: Option<usize>,
}

struct Answer {
    functions: Rc<[Function]>,
    /// Those of the line's function, unless it is too long to check unasked.
    lines: Range<usize>,
    findings: Option<Vec<Finding>>,
    relatives: Option<(usize, Vec<Relative>)>,
}

impl Question {
    async fn answer(self, document: Rc<Document>) -> Answer {
        let functions = match self.functions {
            Some(functions) => functions,
            // Hazards differ too much between processors to guess one.
            None if document.target_source() == TargetSource::Guess => Rc::default(),
            None => document.functions_paced().await.into(),
        };
        let lines_of = |index: usize| {
            let end = functions.get(index + 1).map_or(document.line_count(), |next| document.line_of_function(next));
            document.line_of_function(&functions[index])..end
        };
        let size = |lines: Range<usize>| {
            document.items_on(lines.end).start.saturating_sub(document.items_on(lines.start).start)
        };
        let own = document.function_on(&functions, self.line).filter(|&index| size(lines_of(index)) <= MOST_UNASKED);
        let lines = own.map_or(0..0, lines_of);
        let mut answer = Answer { functions: functions.clone(), lines, findings: None, relatives: None };
        if let Some(is_whole) = self.is_whole {
            let chosen = if is_whole { 0..functions.len() } else { own.map_or(0..0, |index| index..index + 1) };
            answer.findings = Some(document.check_paced(&functions[chosen]).await);
        }
        if let Some((item, index)) = self.item.zip(own) {
            answer.relatives = Some((item, document.relatives_paced(&functions[index], item).await));
        }
        answer
    }
}

impl Session {
    pub(super) fn act_on_check(&mut self, action: CheckAction) {
        match action {
            CheckAction::Run if self.jobs.has(JobKind::Check) => {}
            CheckAction::Run => self.check(Purpose::Unasked),
            CheckAction::RunAll => self.check(Purpose::Whole),
            CheckAction::Fix(index) => self.fix_finding(index),
            CheckAction::FixAll => {
                let document = self.document.clone();
                let work = async move { document.mend_paced(&[]).await };
                self.start((JobKind::AskedCheck, "Fixing"), self.document.effort(), work, Self::mend);
            }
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
            self.effects.push(Effect::Check { milliseconds: if self.typing { AFTER_KEY } else { AFTER_MOVE } });
        }
    }

    /// Finds whatever is due for the cursor's line.
    fn check(&mut self, purpose: Purpose) {
        if !self.is_current() {
            return;
        }
        let line = self.line();
        let item = self.subject().filter(|subject| subject.line == line).map(|subject| subject.item);
        let inspected = self.subject().map(|subject| subject.item);
        let findings = &self.findings;
        let is_covered = !findings.is_stale && (findings.is_whole || findings.checked.contains(&line));
        let is_whole = purpose == Purpose::Whole || self.document.totals().instructions <= MOST_UNASKED;
        let question = Question {
            functions: (!findings.is_stale).then(|| findings.functions.clone()),
            line,
            is_whole: (purpose == Purpose::Whole || !is_covered).then_some(is_whole),
            item: item.filter(|&item| findings.relatives_of(item).is_none()),
        };
        let job = if purpose == Purpose::Unasked { (JobKind::Check, "") } else { (JobKind::AskedCheck, "Checking") };
        let effort = if question.is_whole.is_none() && question.item.is_none() { 0 } else { self.document.effort() };
        self.start(job, effort, question.answer(self.document.clone()), move |session, answer| {
            session.jobs.stop(JobKind::Check);
            let findings = &mut session.findings;
            findings.functions = answer.functions;
            findings.relatives = answer.relatives.or(findings.relatives.take());
            if let Some(all) = answer.findings {
                findings.all = all;
                findings.checked = answer.lines;
                findings.is_whole = is_whole;
                findings.is_stale = false;
            }
            session.effects.push(Effect::Refresh);
            if let Purpose::Fix { index, line, rule } = purpose {
                session.fix_fresh_finding(index, line, rule);
            }
            // The cursor may have moved on.
            if session.line() != line || session.subject().map(|it| it.item) != inspected {
                session.check_later();
            }
        });
    }

    fn fix_finding(&mut self, index: usize) {
        let Some(Finding { site, rule, .. }) = self.findings.all.get(index) else { return };
        // The fix's own line may have moved since it was found.
        match self.findings.is_stale {
            true => self.check(Purpose::Fix { index, line: site.line, rule }),
            false => self.fix_fresh_finding(index, site.line, rule),
        }
    }

    fn fix_fresh_finding(&mut self, index: usize, line: Option<usize>, rule: &str) {
        let all = &self.findings.all;
        let found =
            all.get(index).into_iter().chain(all).find(|finding| (finding.site.line, finding.rule) == (line, rule));
        self.mend(Vec::from_iter(found.and_then(|finding| finding.fix.clone())));
    }

    fn mend(&mut self, edits: Vec<Edit>) {
        if self.can_edit() && !edits.is_empty() {
            let change = |edit: Edit| Replacement::new(&self.document, edit.line, edit.columns, edit.text);
            self.effects.extend([Effect::Replace(edits.into_iter().map(change).collect()), Effect::Focus]);
        }
    }
}
