//! One dword of a kernel descriptor.

use crate::code::{WordKind, Words, descriptor};
use crate::explain::{Explanation, Field, words};
use crate::isa::Processor;
use alloc::format;

impl Explanation {
    /// Gives the dword that lies `offset` bytes into the descriptor `whole` its fields.
    pub(crate) fn add_descriptor(&mut self, processor: Processor, whole: &[u8], offset: usize) {
        let start = 8 * offset as u32;
        let all = words::fields(Words { kind: WordKind::KERNEL, processor, bytes: whole });
        let own = all.into_iter().filter(|field| (start..start + 32).contains(&field.lo));
        self.fields = own.map(|field| Field { hi: field.hi - start, lo: field.lo - start, ..field }).collect();
        self.summary = match descriptor::dword_name(offset) {
            Some(name) => format!("{name}, in a kernel descriptor."),
            None => format!("Bytes {offset} to {} of a kernel descriptor.", offset + 3),
        };
    }
}
