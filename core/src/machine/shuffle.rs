//! Fetches an operand from other lanes before a row runs, as `lanes` says.

use super::Refusal;
use super::binding::{Binding, Home};
use super::operands::Unpacked;
use super::wave::{SHUFFLED, Wave};
use crate::codec::Operand;
use crate::lanes::{Permutation, Source};
use alloc::{format, vec::Vec};

pub(super) struct Shuffle {
    permutation: Permutation,
    data: Home,
    result: Home,
    selectors: Vec<(u8, Home)>,
}

impl Shuffle {
    pub fn new(unpacked: &Unpacked) -> Result<Option<Self>, Refusal> {
        let Some(permutation) = unpacked.permutation else { return Ok(None) };
        let selectors = permutation.selectors.iter().flatten().map(|it| Ok((it.index, unpacked.home(it)?)));
        Ok(Some(Self {
            permutation,
            data: unpacked.home(&permutation.data)?,
            result: unpacked.home(&permutation.result)?,
            selectors: selectors.collect::<Result<_, Refusal>>()?,
        }))
    }

    /// Makes the row read what has been fetched.
    pub fn redirect(&mut self, bindings: &mut [(&'static str, Option<u32>, Binding)], unpacked: &Unpacked) {
        let named = unpacked.named(0);
        let name_of = |operand: &Operand| named.iter().find(|it| it.1.index == operand.index).map(|it| it.0);
        let fetched =
            [Some(&self.permutation.data), Some(&self.permutation.result).filter(|_| self.permutation.is_swap())];
        for (operand, index) in fetched.into_iter().zip(SHUFFLED) {
            for (_, _, binding) in bindings.iter_mut().filter(|it| Some(it.0) == operand.and_then(name_of)) {
                // GPR indexing may have moved it.
                self.data = if index == SHUFFLED[0] { binding.home } else { self.data };
                binding.source = Some(Home::rows(index, 2));
            }
        }
    }

    /// Returns the lanes that go on to write.
    pub fn run(&self, wave: &mut Wave) -> Result<u64, Refusal> {
        let exec = wave.exec();
        let is_swap = self.permutation.is_swap();
        let mut active = exec;
        for lane in 0..wave.lanes() {
            let selector = |operand: &Operand, lane: u32| {
                let home = self.selectors.iter().find(|it| it.0 == operand.index);
                home.map_or(0, |it| it.1.dword(wave, 0, lane as usize))
            };
            // In a swap, a lane that takes no part writes back what it has.
            let fetch = |source, home: Home, own: Home| match source {
                Source::Lane(from) => Ok(home.pair(wave, from as usize)),
                Source::Zero => Ok(0),
                Source::Kept => Ok(own.pair(wave, lane as usize)),
                Source::Undefined => Err(format!("has no defined result in lane {lane}")),
            };
            let source = self.permutation.source(lane, exec, &selector);
            let data = fetch(source, self.data, self.result)?;
            let result = if is_swap { fetch(self.permutation.swapped(lane, exec), self.result, self.data)? } else { 0 };
            active &= !(u64::from(source == Source::Kept && !is_swap) << lane);
            for (index, value) in SHUFFLED.into_iter().zip([data, result]) {
                wave.vectors[index][lane as usize] = value as u32;
                wave.vectors[index + 1][lane as usize] = (value >> 32) as u32;
            }
        }
        Ok(active)
    }
}
