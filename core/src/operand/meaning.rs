//! What a kind of operand says about its own bits.

use alloc::{string::String, vec::Vec};

/// What an operand's value means. Where a text is empty, the field's number or the glossary stands in.
#[derive(Default)]
pub(crate) struct Meaning {
    pub short: String,
    pub detail: String,
    pub parts: Vec<Part>,
}

pub(crate) struct Part {
    pub name: &'static str,
    /// Its bits in the operand's value.
    pub mask: u32,
    pub meaning: Meaning,
}

impl Meaning {
    pub fn new(short: &str, detail: &str) -> Self {
        Self { short: short.into(), detail: detail.into(), parts: Vec::new() }
    }

    /// Names the bits `mask` of the value. Those that no part names are reserved.
    pub fn add(&mut self, name: &'static str, mask: u32, short: &str, detail: &str) {
        self.parts.push(Part { name, mask, meaning: Self::new(short, detail) });
    }
}
