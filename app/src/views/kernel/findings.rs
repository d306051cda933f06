//! The findings of `check`, each with its two instructions and its fix.

use super::pane::Pane;
use crate::state::{Action, CheckAction, JobKind};
use crate::views::elements::{code, headed, note, optional, paragraph, tag, text};
use crate::wording::{count, finding_fix_label, finding_help};
use wavebits_core::Level;
use wavebits_core::document::{Finding, Site, TargetSource};
use yew::prelude::*;

/// How many are listed at first, and then at each request.
const PAGE: usize = 50;

impl Pane<'_> {
    pub fn findings(&self) -> Html {
        let findings = &self.session.findings;
        let ask = |label: &str, action| self.dispatch.button("small", label, Action::Check(action));
        let mut head = vec![text("span", "verdict", &self.verdict_on_findings())];
        if !findings.is_whole && !findings.is_stale {
            head.push(ask("Check all of the text", CheckAction::RunAll));
        }
        if self.session.can_edit() && findings.all.iter().any(|it| it.level > Level::Info && it.fix.is_some()) {
            head.push(ask("Fix all", CheckAction::FixAll));
        }
        let shown = PAGE * (findings.more + 1);
        let listed = findings.all.iter().enumerate().take(shown);
        let mut parts = Vec::from_iter(listed.map(|(index, finding)| self.finding(index, finding)));
        parts.extend((findings.all.len() > shown).then(|| ask("Show more", CheckAction::ShowMore)));
        headed("findings", vec![tag("p", "tally", head)], parts)
    }

    fn verdict_on_findings(&self) -> String {
        let findings = &self.session.findings;
        let levels = [(Level::Error, "error"), (Level::Warning, "warning"), (Level::Info, "note")];
        let counts = levels.map(|(level, name)| (findings.count(level), name));
        let counts =
            Vec::from_iter(counts.into_iter().filter(|row| row.0 > 0).map(|(number, name)| count(number, name)));
        let scope = if findings.is_whole { "" } else { " in this function" };
        match () {
            () if self.session.jobs.has(JobKind::AskedCheck) && self.session.jobs.cancelled().is_none() => {
                "Checking…".into()
            }
            () if !counts.is_empty() => format!("{}{scope}.", counts.join(", ")),
            () if findings.is_stale => "Checking…".into(),
            () if self.session.document.target_source() == TargetSource::Guess => {
                "Choose a target to check for.".into()
            }
            () if !findings.is_whole && findings.checked.is_empty() => {
                "This function is too long to check unasked.".into()
            }
            () => format!("No missing wait, hazard or other fault was found{scope}."),
        }
    }

    fn finding(&self, index: usize, finding: &Finding) -> Html {
        let fix = finding.fix.as_ref().filter(|_| self.session.can_edit());
        let fix = fix
            .map(|fix| self.dispatch.button("small", &finding_fix_label(fix), Action::Check(CheckAction::Fix(index))));
        let sites = finding.other.iter().chain([&finding.site]).filter_map(|site| self.site(site));
        let more = vec![
            optional("div", "sites", sites.collect()),
            paragraph("help", &finding_help(finding)),
            fix.unwrap_or_default(),
        ];
        note(finding.level, &finding.message, tag("div", "", more))
    }

    fn site(&self, site: &Site) -> Option<Html> {
        let line = site.line?;
        let source = self.session.document.line(line);
        let shown: String = source.get(site.span.clone()).unwrap_or(source).trim().chars().take(120).collect();
        Some(tag(
            "p",
            "",
            vec![self.dispatch.button("link", &format!("line {}", line + 1), Action::GoTo(line)), code(&shown)],
        ))
    }
}
