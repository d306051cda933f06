//! Sets of processors and of properties. The build gives each kind as many words as its table needs.

use super::{PROCESSOR_COUNT, Processor};
use core::{array, ops};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BitSet<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> BitSet<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    pub const fn of(mut members: &[usize]) -> Self {
        let mut words = [0; WORDS];
        while let [member, rest @ ..] = members {
            words[*member / 64] |= 1 << (*member % 64);
            members = rest;
        }
        Self(words)
    }

    #[inline]
    pub fn contains(self, member: usize) -> bool {
        // The remainder spares a bounds check.
        self.0[member / 64 % WORDS] >> (member % 64) & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

impl<const WORDS: usize> ops::BitOr for BitSet<WORDS> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> ops::BitAnd for BitSet<WORDS> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> ops::Sub for BitSet<WORDS> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}

/// A set of processors.
pub(crate) type Set = BitSet<{ PROCESSOR_COUNT.div_ceil(64) }>;

impl Set {
    #[inline]
    pub fn has(self, processor: impl Into<Processor>) -> bool {
        self.contains(processor.into().number().into())
    }
}

impl From<Processor> for Set {
    fn from(processor: Processor) -> Self {
        Self::of(&[processor.number().into()])
    }
}

/// The union of processors, or of sets of them.
impl<Part: Into<Set>> FromIterator<Part> for Set {
    fn from_iter<Parts: IntoIterator<Item = Part>>(parts: Parts) -> Self {
        parts.into_iter().fold(Self::EMPTY, |all, part| all | part.into())
    }
}
