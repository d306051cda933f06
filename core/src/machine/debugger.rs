//! Follows one wave, forwards and back.

use super::dispatch::Dispatch;
use super::effect::{Effect, Pending};
use super::group::Group;
use super::loader::Place;
use super::preset::Preset;
use super::stop::Stop;
use super::wave::{CLOCK, PC, Wave};
use super::worker::Worker;
use alloc::{format, string::String, vec::Vec};
use core::sync::atomic::Ordering::Relaxed;

/// Where a [`Debugger`] is to pause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Once the wave has run so many instructions, which may be fewer than it has run now.
    Step(u64),
    /// After at least one instruction, when the wave is about to run one of these. Or else at the end of the dispatch.
    Places(Vec<Place>),
}

/// Runs a dispatch in slices, and shows one of its waves. That wave's workgroup runs first.
///
/// Waves always take the same turns, so going back is running again from the start.
pub struct Debugger {
    dispatch: Dispatch,
    worker: Worker,
    /// The writable memory at the start.
    snapshot: Vec<u32>,
    group_number: u64,
    wave_number: usize,
    group: Group,
    /// Another workgroup, once the followed one has ended.
    other: Option<Group>,
    others_done: u64,
    /// Each with the step after which it was made.
    edits: Vec<(u64, Preset)>,
    goal: Option<Goal>,
    last: Option<Effect>,
    stop: Option<Stop>,
}

impl Debugger {
    /// Follows a wave of a workgroup. Both count from 0, and workgroups count through x first.
    pub fn new(dispatch: Dispatch, group: u64, wave: u32) -> Result<Self, String> {
        let [groups, waves] = [dispatch.group_count(), dispatch.waves_per_group().into()];
        if group >= groups {
            return Err(format!("there is no workgroup {group}: the last is {}", groups - 1));
        } else if u64::from(wave) >= waves {
            return Err(format!("there is no wave {wave}: the last of a workgroup is {}", waves - 1));
        }
        Ok(Self {
            worker: Worker::default(),
            snapshot: dispatch.memory.snapshot(),
            group_number: group,
            wave_number: wave as usize,
            group: Group::new(&dispatch, group, wave as usize),
            other: None,
            others_done: 0,
            edits: Vec::new(),
            goal: None,
            last: None,
            stop: None,
            dispatch,
        })
    }

    /// Sets the goal that [`work`](Self::work) goes to.
    pub fn go(&mut self, goal: Goal) {
        if let Goal::Step(step) = goal
            && (step < self.steps() || step == self.steps() && self.stop.is_some())
        {
            self.edits.retain(|edit| edit.0 <= step);
            self.dispatch.memory.restore(&self.snapshot);
            self.dispatch.rewind();
            self.group = Group::new(&self.dispatch, self.group_number, self.wave_number);
            self.other = None;
            self.others_done = 0;
            self.last = None;
            self.stop = None;
            self.repeat_edits();
        }
        self.goal = Some(goal);
    }

    /// Pauses where it is.
    pub fn cancel(&mut self) {
        self.goal = None;
        let step = self.steps();
        self.edits.retain(|edit| edit.0 <= step);
    }

    /// Runs about `budget` instructions at most, and returns whether nothing is left to do.
    pub fn work(&mut self, budget: u32) -> bool {
        let mut spent = 0;
        while spent < budget && self.goal.is_some() && self.stop.is_none() {
            let is_there = match self.goal {
                Some(Goal::Step(step)) => self.steps() >= step || self.wave().has_ended,
                _ => self.is_finished(),
            };
            match (!is_there).then(|| self.advance(budget - spent)) {
                Some(Ok(cost)) => spent += cost,
                Some(Err(stop)) => self.stop = Some(stop),
                None => self.goal = None,
            }
        }
        self.goal.take_if(|_| self.stop.is_some());
        self.goal.is_none()
    }

    /// Returns what the work was worth, in instructions.
    fn advance(&mut self, budget: u32) -> Result<u32, Stop> {
        const COST_OF_EFFECT: u32 = 8;
        const COST_OF_GROUP: u32 = 64;
        if self.group.has_ended() {
            let number = self.others_done + u64::from(self.others_done >= self.group_number);
            let other = self.other.get_or_insert_with(|| Group::new(&self.dispatch, number, 0));
            let count = other.run(&self.dispatch, &mut self.worker, budget)?;
            self.others_done += u64::from(self.other.take_if(|other| other.has_ended()).is_some());
            return Ok(count + COST_OF_GROUP);
        } else if self.wave().has_ended {
            return self.group.run(&self.dispatch, &mut self.worker, budget);
        }
        let is_followed = self.group.choose(&self.dispatch, 0)? == self.wave_number;
        let is_recorded = is_followed && self.may_pause_after_next();
        let wave = self.wave();
        let found = is_recorded.then(|| self.dispatch.program.fetch(wave.pair(PC), wave.target.is_wave64())).flatten();
        let pending = found.map(|(place, instruction)| Pending::new(place, instruction, wave));
        let mut touches = Vec::new();
        self.group.execute(&self.dispatch, &mut self.worker, is_recorded.then_some(&mut touches))?;
        self.dispatch.steps.fetch_add(1, Relaxed);
        if is_followed {
            self.last = pending.map(|pending| pending.finish(&mut self.group.waves[self.wave_number], touches));
            self.repeat_edits();
            let next = self.next();
            self.goal
                .take_if(|goal| matches!((goal, next), (Goal::Places(places), Some(next)) if places.contains(&next)));
        }
        Ok(if is_recorded { COST_OF_EFFECT } else { 1 })
    }

    /// Recording an effect takes ten times as long as the instruction, so a long run records only those that may be shown.
    fn may_pause_after_next(&mut self) -> bool {
        const ALWAYS: u64 = 4096;
        let steps = self.steps();
        let pc = self.wave().pair(PC);
        let Some(step) = self.group.peek(&self.dispatch, &mut self.worker) else { return false };
        let is_goal = match &self.goal {
            Some(Goal::Step(goal)) => steps + 1 == *goal,
            Some(Goal::Places(places)) if !places.is_empty() => {
                step.is_branch
                    || self
                        .dispatch
                        .program
                        .place(pc.wrapping_add(step.size))
                        .is_some_and(|next| places.contains(&next))
            }
            _ => false,
        };
        is_goal || steps < ALWAYS || !step.controls.is_empty() || step.is_last && !step.is_branch
    }

    fn repeat_edits(&mut self) {
        let step = self.steps();
        self.edits
            .iter()
            .filter(|edit| edit.0 == step)
            .for_each(|edit| edit.1.apply(&mut self.group.waves[self.wave_number]));
    }

    /// Edits a register now. Going back to an earlier step forgets the edit.
    pub fn set(&mut self, preset: Preset) -> Result<(), String> {
        preset.check(self.dispatch.target)?;
        self.cancel();
        preset.apply(&mut self.group.waves[self.wave_number]);
        self.edits.push((self.steps(), preset));
        Ok(())
    }

    /// The wave that it follows.
    pub fn wave(&self) -> &Wave {
        &self.group.waves[self.wave_number]
    }

    /// How many instructions that has run.
    pub fn steps(&self) -> u64 {
        self.wave().pair(CLOCK)
    }

    /// The instruction that the wave runs next, unless it has ended.
    pub fn next(&self) -> Option<Place> {
        self.dispatch.program.place(self.wave().pair(PC)).filter(|_| !self.wave().has_ended)
    }

    /// What the wave's last instruction did. It may be unknown once a long run was cancelled or has stopped.
    pub fn last(&self) -> Option<&Effect> {
        self.last.as_ref()
    }

    /// Why the run cannot go on. It can still go back.
    pub fn stop(&self) -> Option<&Stop> {
        self.stop.as_ref()
    }

    /// How many workgroups have ended.
    pub fn groups_done(&self) -> u64 {
        u64::from(self.group.has_ended()) + self.others_done
    }

    /// Whether all have.
    pub fn is_finished(&self) -> bool {
        self.groups_done() == self.dispatch.group_count()
    }

    /// The dispatch's [`warnings`](Dispatch::warnings), as text.
    pub fn notes(&self) -> Vec<String> {
        self.dispatch.warnings().into_iter().map(|warning| warning.message).collect()
    }

    /// That of the wave's workgroup.
    pub fn lds(&self) -> &[u8] {
        &self.group.lds
    }

    /// For its buffers.
    pub fn dispatch(&self) -> &Dispatch {
        &self.dispatch
    }
}
