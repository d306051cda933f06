//! Takes the wave to its aim, a little at a time.
//!
//! The last stretch of a way is taken one instruction at a time, so that the editor can show what each line did.

use crate::state::{Aim, Run};
use wavebits_core::document::Document;
use wavebits_core::machine::Goal;

/// The most instructions that are taken one at a time, and that run without being asked for.
const STRETCH: u64 = 1000;
/// How many instructions run between two looks at the clock.
const BUDGET: u32 = 2000;

impl Run {
    pub(super) fn aim_at(&mut self, aim: Aim) {
        self.debugger.cancel();
        if let Aim::Step(step) = aim
            && (step < self.debugger.steps() || !self.can_continue())
        {
            self.results.clear();
            self.noted = u64::MAX;
            self.debugger.go(Goal::Step(step.saturating_sub(STRETCH)));
        }
        self.aim = Some(aim);
    }

    pub(super) fn halt(&mut self) {
        self.debugger.cancel();
        self.aim = None;
    }

    /// Does a little of the work. `aim` is `None` once all is done.
    pub(super) fn advance(&mut self, document: &Document) -> Result<(), String> {
        if !self.debugger.work(BUDGET) {
            return Ok(());
        }
        self.arrive(document)?;
        match self.next_goal(document) {
            Some(goal) => self.debugger.go(goal),
            None => self.aim = None,
        }
        Ok(())
    }

    /// Notes what the last instruction did, and makes the edits that follow it.
    fn arrive(&mut self, document: &Document) -> Result<(), String> {
        let steps = self.debugger.steps();
        match steps.checked_sub(std::mem::replace(&mut self.noted, steps)) {
            Some(0) => return Ok(()),
            Some(1) => {}
            _ => self.results.clear(),
        }
        if let Some(effect) = self.debugger.last()
            && let Some(line) = document.line_of_place(effect.place)
        {
            self.results.retain(|result| result.0 != line);
            self.results.push((line, effect.clone()));
        }
        let mut edits = self.edits.iter().filter(|edit| edit.0 == steps);
        edits.try_for_each(|edit| self.debugger.set(edit.1.clone()))
    }

    fn next_goal(&self, document: &Document) -> Option<Goal> {
        let steps = self.debugger.steps();
        let next = self.debugger.next().filter(|_| self.can_step());
        let next_edit = self.edits.iter().map(|edit| edit.0).filter(|&step| step > steps).min();
        let one = Goal::Step(steps + 1);
        match self.aim.as_ref()? {
            &Aim::Step(step) => {
                let leap = step.saturating_sub(STRETCH).min(next_edit.unwrap_or(u64::MAX));
                (next.is_some() && steps < step).then(|| Goal::Step(leap.max(steps + 1)))
            }
            Aim::Places { places, from } => match next {
                Some(next) if steps > *from && places.contains(&next) => None,
                Some(_) if steps < from + STRETCH || next_edit.is_some() => Some(one),
                _ => self.can_continue().then(|| Goal::Places(places.clone())),
            },
            &Aim::Line(line) => {
                let next = document.line_of_place(next?)?;
                let has_left = next != line && self.results.last().is_some_and(|last| last.0 == line);
                (next <= line && !has_left && steps < STRETCH).then_some(one)
            }
        }
    }
}
