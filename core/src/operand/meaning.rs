//! What a kind of operand says about its own bits.

use alloc::{string::String, vec::Vec};

/// What an operand's value means. Where a text is empty, the field's number or the glossary stands in.
#[derive(Default)]
pub(crate) struct Meaning {
    pub short: String,
    pub detail: String,
    pub status: ValueStatus,
    pub parts: Vec<Part>,
}

/// Whether the instruction set defines a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ValueStatus {
    #[default]
    Defined,
    /// It is legal as a number, but its neighbours have names and it has none.
    Unnamed,
    Reserved,
}

pub(crate) struct Part {
    pub name: &'static str,
    /// Its bits in the operand's value.
    pub mask: u32,
    pub meaning: Meaning,
}

impl Meaning {
    pub fn new(short: &str, detail: &str) -> Self {
        Self { short: short.into(), detail: detail.into(), ..Self::default() }
    }

    /// The value's `name`, or else the words for one that is `unnamed`.
    pub fn named_or(name: Option<&str>, unnamed: &str, detail: &str) -> Self {
        let status = if name.is_some() { ValueStatus::Defined } else { ValueStatus::Unnamed };
        Self { status, ..Self::new(name.unwrap_or(unnamed), detail) }
    }

    pub fn reserved(detail: &str) -> Self {
        Self { status: ValueStatus::Reserved, ..Self::new("reserved", detail) }
    }

    /// Names the bits `mask` of the value. Those that no part names are reserved.
    pub fn add(&mut self, name: &'static str, mask: u32, short: &str, detail: &str) {
        self.add_part(name, mask, Self::new(short, detail));
    }

    pub fn add_part(&mut self, name: &'static str, mask: u32, meaning: Self) {
        self.parts.push(Part { name, mask, meaning });
    }
}
