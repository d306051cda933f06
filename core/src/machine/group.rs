//! Runs the waves of one workgroup, in turns.

use super::Refusal;
use super::access::Touch;
use super::barrier::Barriers;
use super::control::Control;
use super::dispatch::Dispatch;
use super::start::coordinates;
use super::step::Step;
use super::stop::Stop;
use super::transfer::Surroundings;
use super::wave::{BARRIER, CLOCK, PC, Wave};
use super::worker::Worker;
use crate::codec::Register;
use alloc::{format, vec, vec::Vec};
use core::sync::atomic::Ordering::Relaxed;

/// After so many instructions the next wave has its turn, since this one may be spinning until that has done something.
const TURN: u32 = 4096;

pub(super) struct Group {
    number: u64,
    pub waves: Vec<Wave>,
    pub lds: Vec<u8>,
    barriers: Barriers,
    /// The wave whose turn it is, and what is left of that.
    current: usize,
    left: u32,
    running: usize,
    /// The waves that have run their last instruction, and still wait at a barrier.
    ending: Vec<usize>,
}

impl Group {
    /// Wave `first` has the first turn.
    pub fn new(dispatch: &Dispatch, number: u64, first: usize) -> Self {
        let waves = Vec::from_iter((0..dispatch.waves_per_group()).map(|wave| dispatch.start(number, wave)));
        let barriers = Barriers::new(waves.len());
        Self {
            number,
            running: waves.len(),
            waves,
            lds: vec![0; dispatch.lds as usize],
            barriers,
            current: first,
            left: TURN,
            ending: Vec::new(),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.running == 0
    }

    /// Runs up to `budget` instructions, and returns how many.
    pub fn run(&mut self, dispatch: &Dispatch, worker: &mut Worker, budget: u32) -> Result<u32, Stop> {
        let mut count = 0;
        while count < budget && !self.has_ended() {
            self.choose(dispatch, count)?;
            self.execute(dispatch, worker, None)?;
            count += 1;
        }
        dispatch.steps.fetch_add(count.into(), Relaxed);
        Ok(count)
    }

    /// The wave that runs next. So many instructions have run that the dispatch has yet to count.
    #[inline]
    pub fn choose(&mut self, dispatch: &Dispatch, uncounted: u32) -> Result<usize, Stop> {
        let count = self.waves.len();
        if self.left == 0 || self.barriers.holds(self.current) {
            let mut others = (1..=count).map(|ahead| (self.current + ahead) % count);
            let next = others.find(|&wave| !self.waves[wave].has_ended && !self.barriers.holds(wave));
            self.current = next.ok_or_else(|| self.deadlock(dispatch))?;
            self.left = TURN;
        }
        if dispatch.steps() + u64::from(uncounted) >= dispatch.max_steps {
            let words = format!("is where the run has reached its limit of {} instructions", dispatch.max_steps);
            return Err(self.stop(dispatch, self.current, self.waves[self.current].pair(PC), &words));
        }
        Ok(self.current)
    }

    /// The instruction that the chosen wave runs next, if it can.
    pub fn peek<'a>(&self, dispatch: &Dispatch, worker: &'a mut Worker) -> Option<&'a Step> {
        worker.find(dispatch, &self.waves[self.current]).ok().map(|index| &worker.steps[index])
    }

    /// Runs one instruction of the wave that was chosen.
    #[inline]
    pub fn execute(
        &mut self,
        dispatch: &Dispatch,
        worker: &mut Worker,
        touches: Option<&mut Vec<Touch>>,
    ) -> Result<(), Stop> {
        let pc = self.waves[self.current].pair(PC);
        self.left -= 1;
        self.try_execute(dispatch, worker, pc, touches).map_err(|words| {
            self.waves[self.current].set_pair(PC, pc);
            self.stop(dispatch, self.current, pc, &words)
        })
    }

    fn try_execute(
        &mut self,
        dispatch: &Dispatch,
        worker: &mut Worker,
        pc: u64,
        touches: Option<&mut Vec<Touch>>,
    ) -> Result<(), Refusal> {
        let wave = &mut self.waves[self.current];
        let index = worker.find(dispatch, wave)?;
        let step = &worker.steps[index];
        let next = pc.wrapping_add(step.size);
        wave.set_pair(PC, next);
        wave.reserve(step.rows);
        let active = match &step.shuffle {
            Some(shuffle) => shuffle.run(wave)?,
            None if step.ignores_exec => u64::MAX >> (64 - step.lanes),
            None => wave.exec(),
        };
        let warning = if let Some(transfer) = &step.transfer {
            let around = Surroundings {
                global: &dispatch.memory,
                lds: &mut self.lds,
                values: &mut worker.values,
                reaches: &mut worker.reaches,
                touches,
            };
            transfer.run(&step.program, wave, step.lanes, active, around)?
        } else if let Some(product) = &step.product {
            product.run(wave)?
        } else {
            step.program.run(wave.for_program(), 0..step.lanes, active, &mut worker.values);
            None
        };
        step.warnings.iter().chain(&warning).for_each(|&warning| dispatch.warn(warning, pc));

        let mut ends = step.controls.contains(&Control::End);
        let target = wave.pair(PC);
        if !ends && (target != next || step.is_last) && dispatch.program.place(target).is_none() {
            // Other code than a kernel may end with its text, or return to a caller that it lacks.
            ends = !dispatch.is_kernel && (target == 0 && !step.is_call || dispatch.program.ends_at(target));
            if !ends && target == next {
                return Err("is the last instruction, and does not end the wave".into());
            } else if !ends {
                let distance = target.wrapping_sub(pc) as i64;
                let way = if distance.unsigned_abs() < 1 << 24 {
                    format!("by {distance} bytes")
                } else {
                    format!("to {target:#x}")
                };
                return Err(format!("jumps {way}, where there is no code").into());
            }
        }
        for &control in step.controls.iter().filter(|&&control| control != Control::End) {
            if let Some(scc) = self.barriers.apply(control, self.current, wave.scalars[BARRIER] as i32) {
                wave.set(Register::SCC, 0, scc.into());
            }
        }
        wave.set_pair(CLOCK, wave.pair(CLOCK) + 1);
        if ends {
            wave.has_ended = true;
            self.ending.push(self.current);
            self.left = 0;
        }
        if ends || !step.controls.is_empty() {
            self.retire();
        }
        Ok(())
    }

    /// Takes the waves that have ended out of the workgroup, unless they wait. Each may complete a barrier for others.
    fn retire(&mut self) {
        while let Some(at) = self.ending.iter().position(|&wave| !self.barriers.holds(wave)) {
            self.barriers.apply(Control::End, self.ending.swap_remove(at), 0);
            self.running -= 1;
        }
    }

    #[cold]
    fn deadlock(&self, dispatch: &Dispatch) -> Stop {
        let wave = self.waves.iter().position(|wave| !wave.has_ended).or(self.ending.first().copied()).unwrap_or(0);
        let [arrived, members] = self.barriers.count(wave);
        let words = format!(
            "waits at a barrier that can never complete: {arrived} of its {members} waves have arrived, and all are waiting"
        );
        // An instruction that waits has one dword.
        self.stop(dispatch, wave, self.waves[wave].pair(PC).wrapping_sub(4), &words)
    }

    #[cold]
    fn stop(&self, dispatch: &Dispatch, wave: usize, pc: u64, words: &str) -> Stop {
        let mut stop = dispatch.blame(pc, words);
        if self.waves.len() > 1 || dispatch.group_count() > 1 {
            let [x, y, z] = coordinates(self.number, dispatch.grid.groups);
            stop.message += &format!(" (wave {wave} of workgroup {x},{y},{z})");
        }
        stop
    }
}
