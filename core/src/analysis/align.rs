//! Lines up two sequences.

use alloc::{vec, vec::Vec};
use similar::algorithms::{DiffHook, myers};

/// For each element of `old`, the equal one of `new` that it is lined up with.
pub(crate) fn align(old: &[u64], new: &[u64]) -> Vec<Option<usize>> {
    struct Partners(Vec<Option<usize>>);

    impl DiffHook for Partners {
        type Error = core::convert::Infallible;

        fn equal(&mut self, old: usize, new: usize, length: usize) -> Result<(), Self::Error> {
            (0..length).for_each(|step| self.0[old + step] = Some(new + step));
            Ok(())
        }
    }

    let mut partners = Partners(vec![None; old.len()]);
    let Ok(()) = myers::diff(&mut partners, old, 0..old.len(), new, 0..new.len());
    partners.0
}

/// Gives equal texts equal numbers.
#[derive(Default)]
pub(crate) struct Keys(hashbrown::HashMap<Vec<u8>, u64>);

impl Keys {
    pub fn of(&mut self, text: &[u8]) -> u64 {
        let next = self.0.len() as u64;
        *self.0.entry_ref(text).or_insert(next)
    }
}
