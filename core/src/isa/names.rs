//! Names that stand for numbers in an operand, such as those of hardware registers.

use super::{Set, Target};

pub(crate) struct Name {
    pub text: &'static str,
    pub value: u16,
    /// It is read, and never printed.
    pub is_alias: bool,
    pub processors: Set,
}

pub(crate) struct Names(pub &'static [Name]);

impl Names {
    /// Those that `target` has.
    #[inline]
    pub fn on(&self, target: Target) -> impl Iterator<Item = &'static Name> + Clone + use<> {
        self.0.iter().filter(move |name| name.processors.has(target))
    }

    #[inline]
    pub fn value(&self, target: Target, text: &str) -> Option<u32> {
        let text = text.as_bytes();
        // Names are short and many share a length, so a call to compare them costs more than a loop.
        let is_it = |name: &&Name| {
            name.text.len() == text.len()
                && name.text.as_bytes().iter().zip(text).all(|(a, b)| a == b)
                && name.processors.has(target)
        };
        self.0.iter().find(is_it).map(|name| name.value.into())
    }

    /// The name that is printed for `value`.
    #[inline]
    pub fn text(&self, target: Target, value: u32) -> Option<&'static str> {
        let is_it = |name: &&Name| u32::from(name.value) == value && !name.is_alias && name.processors.has(target);
        self.0.iter().find(is_it).map(|name| name.text)
    }

    /// The processors that have a name.
    #[inline]
    pub fn processors(&self, text: &str) -> Set {
        self.0.iter().filter(|name| name.text == text).map(|name| name.processors).collect()
    }
}
