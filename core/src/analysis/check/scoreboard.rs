//! The accesses that may be in flight at one point of the code.

use super::body::{Body, Touch};
use super::counter::{self, Counter, NO_WAIT, Waits};
use super::flow::State;
use super::table::{ACCESSES, Access, Holds, class, file, role};
use crate::codec::Flow;
use crate::isa::Setting;
use alloc::vec::Vec;

/// A counter holds 63 accesses. Past this the oldest are forgotten, which keeps the time linear.
const MOST_PENDING: usize = 512;

/// Some registers that one access holds, or none.
#[derive(Clone, Copy)]
pub(super) struct Pending {
    pub row: &'static Access,
    pub step: u32,
    pub touch: Touch,
    /// How many later accesses of its queue there are, at the least. A wait for that count or less retires it.
    pub age: u8,
    /// How many conditional branches lie behind it, at the least.
    pub forks: u8,
    /// For XCNT: how many loads and stores there are from it on. Once one of those is done, its address is translated.
    followers: [u8; 2],
}

impl Pending {
    pub fn is_retired_by(&self, waits: &Waits) -> bool {
        let wait = |counter: Counter| waits[counter as usize];
        let is_translated = || match self.row.queue {
            Some(_) => wait(Counter::Load) < self.followers[0] || wait(Counter::Store) < self.followers[1],
            None => wait(Counter::Km) == 0,
        };
        wait(self.row.counter) <= self.age || self.row.counter == Counter::X && is_translated()
    }
}

#[derive(Clone, Default)]
pub(super) struct Scoreboard {
    pub pending: Vec<Pending>,
    /// Whether anything but the loads in flight may have put data in LDS.
    pub is_lds_filled: bool,
    /// Whether to keep every access, and not only the last one for each register.
    pub keeps_all: bool,
}

impl State for Scoreboard {
    fn join(&mut self, other: &Self) -> bool {
        let mut has_changed = other.is_lds_filled && !self.is_lds_filled;
        self.is_lds_filled |= other.is_lds_filled;
        self.keeps_all |= other.keeps_all;
        for new in &other.pending {
            match self.pending.iter().position(|old| is_like(old, new, self.keeps_all)) {
                Some(index) => {
                    let old = self.pending[index];
                    let followers = [0, 1].map(|kind| old.followers[kind].min(new.followers[kind]));
                    let is_nearer = (new.age, new.forks) < (old.age, old.forks);
                    self.pending[index] = Pending { followers, ..if is_nearer { *new } else { old } };
                    has_changed |= is_nearer || followers != old.followers;
                }
                None if self.pending.len() >= MOST_PENDING => {}
                None => {
                    self.pending.push(*new);
                    has_changed = true;
                }
            }
        }
        has_changed
    }
}

fn is_like(old: &Pending, new: &Pending, keeps_all: bool) -> bool {
    old.touch == new.touch && core::ptr::eq(old.row, new.row) && (!keeps_all || old.step == new.step)
}

/// The rows of `counters.txt` that a function needs, and the highest value of each counter.
pub(super) struct Counters {
    pub rows: Vec<&'static Access>,
    most: [u8; counter::COUNT],
}

impl Counters {
    pub fn new(body: &Body) -> Self {
        let target = body.function.target;
        let rows = ACCESSES.iter().filter(|row| row.processors.has(target) && row.instructions.may_take(body.classes));
        let may_replay = target.allows(Setting::Xnack) && (body.classes & class::REPLAY_MODE != 0 || body.is_callee());
        let rows = rows.filter(|row| row.counter != Counter::X || may_replay);
        let mut most = [0; counter::COUNT];
        Counter::all().for_each(|counter| most[counter as usize] = counter.max(target));
        Self { rows: rows.collect(), most }
    }
}

impl Scoreboard {
    pub fn wait(&mut self, waits: &Waits) {
        self.retire(|pending| pending.is_retired_by(waits));
    }

    pub fn wait_for(&mut self, counter: Counter, count: u8) {
        let mut waits = [NO_WAIT; counter::COUNT];
        waits[counter as usize] = count;
        self.wait(&waits);
    }

    /// After code that is not known.
    pub fn forget(&mut self) {
        self.pending.clear();
        self.is_lds_filled = true;
    }

    fn retire(&mut self, is_done: impl Fn(&Pending) -> bool) {
        self.pending.retain(|pending| {
            self.is_lds_filled |= pending.row.holds == Holds::Lds && is_done(pending);
            !is_done(pending)
        });
    }

    /// Adds what a step starts.
    pub fn issue(&mut self, body: &Body, counters: &Counters, step: usize) {
        let classes = body.ops[step].classes;
        match body.graph.steps.all[step].flow {
            // A callee waits for all, and an unknown instruction may.
            Flow::Call(_) | Flow::Unknown => self.forget(),
            Flow::Branch { conditional: true, .. } => {
                self.pending.iter_mut().for_each(|it| it.forks = 2.min(it.forks + 1))
            }
            _ => {}
        }
        if classes & class::VALU != 0 {
            return;
        }
        self.is_lds_filled |= classes & (class::DS | class::FLAT) != 0 && classes & class::STORE != 0;
        // `s_barrier_wait` returns only after the signal before it has written SCC.
        if classes & class::BARRIER_WAIT != 0 {
            self.retire(|pending| pending.touch.file == file::SCC);
        }
        // LLVM relies on these to wait for XCNT, from its pull requests 188527 and 198823 on.
        if classes & (class::VGPR_MSB | class::BARRIER | class::SENDMSG) != 0 {
            self.wait_for(Counter::X, 0);
        }
        let rows = || counters.rows.iter().filter(|row| row.instructions.takes(classes));
        rows().filter(|row| row.holds != Holds::Lds).for_each(|row| self.age(row, counters));
        rows()
            .filter(|row| matches!(row.counter, Counter::Async | Counter::Tensor))
            .for_each(|row| self.age(row, counters));
        rows().for_each(|row| self.add(body, row, step));
        for row in rows().filter(|row| matches!(row.counter, Counter::Load | Counter::Store)) {
            for pending in self.pending.iter_mut().filter(|pending| pending.row.counter == Counter::X) {
                let followers = &mut pending.followers[usize::from(row.counter == Counter::Store)];
                *followers = followers.saturating_add(1);
            }
        }
        if self.pending.len() > MOST_PENDING {
            self.pending.drain(..self.pending.len() - MOST_PENDING);
        }
    }

    fn age(&mut self, row: &Access, counters: &Counters) {
        let is_ahead = |pending: &Pending| row.queue.is_some() && pending.row.queue == row.queue;
        self.pending.iter_mut().filter(|pending| is_ahead(pending)).for_each(|pending| pending.age += 1);
        self.retire(|pending| {
            // The hardware finishes translating scalar accesses before vector ones, and the other way round.
            let is_drained =
                row.counter == Counter::X && pending.row.counter == Counter::X && pending.row.queue != row.queue;
            is_drained || pending.age >= counters.most[pending.row.counter as usize]
        });
    }

    fn add(&mut self, body: &Body, row: &'static Access, step: usize) {
        let is_held = |touch: &&Touch| match row.holds {
            Holds::Result => touch.has(role::WRITE),
            Holds::Lds => false,
            Holds::Data => touch.has(role::DATA),
            Holds::Vgprs => touch.has(role::READ) && touch.file & (file::V | file::EXEC) != 0,
            Holds::Sources => touch.has(role::READ),
        };
        let mut held = body.touches(step).iter().filter(is_held).copied().peekable();
        let nothing =
            held.peek().is_none() && (row.holds != Holds::Lds || body.is(step, class::FILLS_LDS) || self.keeps_all);
        for touch in held.chain(nothing.then(Touch::default)) {
            let new = Pending { row, step: step as u32, touch, age: 0, forks: 0, followers: [0; 2] };
            // What matters of loads to LDS is whether the oldest has landed.
            let keeps_all = self.keeps_all || row.holds == Holds::Lds;
            self.pending.retain(|old| !is_like(old, &new, keeps_all));
            self.pending.push(new);
        }
    }
}
