//! Keeps the steps that a thread has compiled, and its room to work in.

use super::Refusal;
use super::dispatch::Dispatch;
use super::mode::Mode;
use super::product::Cells;
use super::step::{Step, is_indexed};
use super::transfer::Reaches;
use super::wave::{MODE, PC, Wave};
use crate::codec::Register;
use alloc::{string::String, vec::Vec};
use hashbrown::HashMap;
use wavebits_alu::Values;

/// Code that walks through values of M0 or MODE could fill memory with steps.
const MOST_STEPS: usize = 1 << 17;

const RECENT: usize = 1 << 12;

/// An address, MODE, and M0 if it matters.
type Key = (u64, u32, Option<u32>);

/// What a thread keeps from one workgroup to the next.
#[derive(Default)]
pub(super) struct Worker {
    /// `None` stands for an instruction whose steps are found under M0 too.
    places: HashMap<Key, Option<usize>>,
    /// A few of those, each in the slot that its address gives, since hashing costs as much as a short step.
    recent: Vec<(u64, u32, u32)>,
    pub steps: Vec<Step>,
    cells: Cells,
    pub values: Values,
    pub reaches: Reaches,
}

impl Worker {
    #[inline(always)]
    pub fn find(&mut self, dispatch: &Dispatch, wave: &Wave) -> Result<usize, Refusal> {
        let pc = wave.pair(PC);
        match self.recent.get(pc as usize / 4 % RECENT) {
            Some(&(address, mode, index)) if address == pc && mode == wave.scalars[MODE] => Ok(index as usize),
            _ => self.look_up(dispatch, wave),
        }
    }

    fn look_up(&mut self, dispatch: &Dispatch, wave: &Wave) -> Result<usize, Refusal> {
        let mut key = (wave.pair(PC), wave.scalars[MODE], None);
        match self.places.get(&key) {
            Some(&Some(index)) => {
                // No wave can be at address 0.
                self.recent.resize(RECENT, (0, 0, 0));
                self.recent[key.0 as usize / 4 % RECENT] = (key.0, key.1, index as u32);
                return Ok(index);
            }
            Some(None) => key.2 = Some(wave.get(Register::M0, 0)),
            None => {}
        }
        self.places.get(&key).copied().flatten().map_or_else(|| self.prepare(dispatch, wave), Ok)
    }

    #[cold]
    fn prepare(&mut self, dispatch: &Dispatch, wave: &Wave) -> Result<usize, Refusal> {
        let pc = wave.pair(PC);
        let (place, instruction) = dispatch.program.fetch(pc, wave.target.is_wave64()).ok_or("has no code to run")?;
        if let Some(reason) = dispatch.program.hole(place.offset..place.offset + instruction.bytes().len()) {
            return Err(String::from(reason).into());
        }
        let mode = Mode { bits: wave.scalars[MODE], processor: wave.target.processor() };
        let m0 = is_indexed(&instruction, mode).then(|| wave.get(Register::M0, 0));
        let mut step = Step::new(instruction, mode, m0, &mut self.cells)?;
        step.is_last = dispatch.program.place(pc.wrapping_add(step.size)).is_none();
        if self.steps.len() == MOST_STEPS {
            self.steps.clear();
            self.places.clear();
            self.recent.clear();
        }
        self.places.extend([((pc, mode.bits, None), None), ((pc, mode.bits, m0), Some(self.steps.len()))]);
        self.steps.push(step);
        Ok(self.steps.len() - 1)
    }
}
