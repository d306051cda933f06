//! The waves of a dump, and the instructions at which they stand.

use super::{Document, Item};
use crate::explain::Wave;
use crate::formats::paste::wave::WaveState;
use crate::formats::paste::{self, Paste, line::Cause, marker};
use crate::syntax::Level;
use alloc::vec::Vec;

/// A dump with status words has something to explain even without its code.
pub(super) fn excuse_missing_code(paste: &mut Paste, text: &str) {
    if paste.image.bytes.is_empty() && paste::wave::read(text).iter().any(|wave| !wave.hardware.is_empty()) {
        let message = Cause::WaveState.message("");
        paste.faults.iter_mut().filter(|fault| fault.message == message).for_each(|fault| fault.level = Level::Warning);
    }
}

impl Document {
    pub(super) fn wave_states(&self) -> &[(WaveState, Option<usize>)] {
        self.memo.waves.get_or_init(|| {
            let states = if self.layout.is_wave_dump() { paste::wave::read(&self.text) } else { Vec::new() };
            let items = Vec::from_iter(states.iter().map(|state| self.item_of_wave(state)));
            states.into_iter().zip(items).collect()
        })
    }

    /// The instruction that is marked among a wave's lines, or else the one at its program counter.
    fn item_of_wave(&self, state: &WaveState) -> Option<usize> {
        let lines = &state.lines;
        let text = &self.text[self.lines.span(lines.start).start..self.lines.span(lines.end - 1).end];
        let marked = marker::line(text).and_then(|line| self.items_on(lines.start + line).next());
        let mut items = self.items_on(lines.start).start..self.items_on(lines.end - 1).end;
        marked.or_else(|| items.find(|&index| self.item(index).map(Item::address) == state.pc()))
    }

    /// The first line at which a wave of a dump stands.
    pub(super) fn line_of_first_wave(&self) -> Option<usize> {
        self.wave_states().iter().find_map(|(_, item)| Some(self.item((*item)?)?.line()))
    }

    /// The waves of a dump that shows no instruction for them, each after its first line. Any other wave is part of
    /// its instruction's explanation.
    pub fn waves_without_code(&self) -> impl Iterator<Item = (usize, Wave)> {
        let waves = self.wave_states().iter().filter(|(_, item)| item.is_none());
        waves.map(|(state, _)| (state.lines.start, Wave::new(state, self.target(), None)))
    }

    pub(super) fn wave_state_on(&self, line: usize) -> Option<&(WaveState, Option<usize>)> {
        let waves = self.wave_states();
        waves.get(waves.partition_point(|(state, _)| state.lines.start <= line).saturating_sub(1))
    }

    /// The item at which the wave stands whose registers `line` is among.
    pub fn item_of_wave_on(&self, line: usize) -> Option<Item<'_>> {
        self.item(self.wave_state_on(line)?.1?)
    }

    /// The wave whose registers `line` is among, if the dump shows no instruction for it.
    pub fn wave_without_code_on(&self, line: usize) -> Option<Wave> {
        let (state, _) = self.wave_state_on(line).filter(|(_, item)| item.is_none())?;
        Some(Wave::new(state, self.target(), None))
    }
}
