//! The barriers that the waves of a workgroup meet at (CDNA 5 5.6).

use super::control::Control;
use alloc::{vec, vec::Vec};

/// The place of the workgroup's barrier. The named ones follow it, from 1.
const WORKGROUP: usize = 0;
const NAMED: usize = 31;

#[derive(Clone, Copy, Default)]
struct Barrier {
    members: u32,
    signals: u32,
}

#[derive(Clone, Copy, Default)]
struct Member {
    joined: Option<usize>,
    /// For the workgroup's barrier and for the joined one: whether it has completed since the wave last waited.
    is_complete: [bool; 2],
    /// Which of those two it waits for.
    waits_for: Option<usize>,
}

pub(super) struct Barriers {
    all: [Barrier; NAMED + 1],
    waves: Vec<Member>,
}

impl Barriers {
    pub fn new(waves: usize) -> Self {
        let mut all = [Barrier::default(); NAMED + 1];
        all[WORKGROUP].members = waves as u32;
        Self { all, waves: vec![Member::default(); waves] }
    }

    /// Whether a wave has to go on waiting.
    pub fn holds(&mut self, wave: usize) -> bool {
        let member = &mut self.waves[wave];
        member.waits_for = member.waits_for.filter(|&which| !core::mem::take(&mut member.is_complete[which]));
        member.waits_for.is_some()
    }

    /// For a wave that is held: how many have arrived at its barrier, and how many have to.
    pub fn count(&self, wave: usize) -> [u32; 2] {
        let member = self.waves[wave];
        let barrier = self.all[member.joined.filter(|_| member.waits_for == Some(1)).unwrap_or(WORKGROUP)];
        [barrier.signals, barrier.members]
    }

    /// Returns the new SCC, if there is one.
    pub fn apply(&mut self, control: Control, wave: usize, number: i32) -> Option<bool> {
        // A lone wave has no barriers. Nor has a dispatch any for clusters or for traps.
        let id = match number {
            _ if self.waves.len() == 1 => None,
            -1 => Some(WORKGROUP),
            1.. => Some(number as usize & NAMED).filter(|&id| id != 0),
            _ => None,
        };
        let members = Some(number as u32 >> 16 & 127).filter(|&members| number > 0 && members > 0);
        match (control, id) {
            (Control::End, _) => _ = self.leave(WORKGROUP),
            (Control::Leave, _) => return Some(self.waves[wave].joined.take().is_some_and(|id| self.leave(id))),
            (Control::Join, _) => self.waves[wave].joined = id.filter(|&id| id != WORKGROUP),
            (Control::Wait, Some(WORKGROUP)) => self.waves[wave].waits_for = Some(0),
            (Control::Wait, _) if number >= 0 && self.waves[wave].joined.is_some() => {
                self.waves[wave].waits_for = Some(1)
            }
            (Control::Init, Some(id @ 1..)) => {
                self.all[id] = Barrier { members: members.unwrap_or(self.all[id].members), signals: 0 }
            }
            (Control::Signal | Control::SignalFirst, Some(id)) => {
                let barrier = &mut self.all[id];
                barrier.members = members.unwrap_or(barrier.members);
                barrier.signals += 1;
                let is_first = barrier.signals == 1;
                self.complete(id);
                return (control == Control::SignalFirst).then_some(is_first);
            }
            _ => {}
        }
        None
    }

    /// Returns whether no member is left.
    fn leave(&mut self, id: usize) -> bool {
        self.all[id].members = self.all[id].members.saturating_sub(1);
        self.complete(id);
        self.all[id].members == 0
    }

    fn complete(&mut self, id: usize) {
        let barrier = &mut self.all[id];
        if barrier.signals >= barrier.members.max(1) {
            barrier.signals = 0;
            let members = self.waves.iter_mut().filter(|wave| id == WORKGROUP || wave.joined == Some(id));
            members.for_each(|wave| wave.is_complete[usize::from(id != WORKGROUP)] = true);
        }
    }
}
