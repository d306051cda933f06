//! Sets of small numbers, such as processors or properties. They take as many words as the tables need.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

#[derive(Clone, Default, PartialEq)]
pub struct Set(pub BTreeSet<usize>);

impl Set {
    pub fn has(&self, member: usize) -> bool {
        self.0.contains(&member)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self(&self.0 & &other.0)
    }
}

/// The expression that makes it in `core`.
impl Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BitSet::of(&{:?})", Vec::from_iter(&self.0))
    }
}
