//! Where the bytes of a program, or of a selection, go.

use super::Document;
use crate::code::ItemKind;
use alloc::vec::Vec;
use core::ops::Range;

/// The size of some items, split up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SizeBreakdown {
    /// How many instructions there are.
    pub instructions: usize,
    /// All the bytes.
    pub bytes: usize,
    /// Shares that sum to `bytes`: the formats, largest first, then `literals`, `data` and `padding`.
    pub parts: Vec<SizeShare>,
}

/// The bytes that one format takes, or one other kind of thing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SizeShare {
    /// A format such as `VOP2+DPP16`, or `unknown`, `literals`, `data` or `padding`.
    pub what: &'static str,
    /// How many of them there are.
    pub count: usize,
    /// Their bytes. Those of a format leave out its literals.
    pub bytes: usize,
}

const OTHERS: [&str; 3] = ["literals", "data", "padding"];

impl Document {
    /// Splits the size of `items` by format. It decodes each of them.
    pub fn size_breakdown(&self, items: Range<usize>) -> SizeBreakdown {
        let mut all = SizeBreakdown::default();
        for item in items.map_while(|index| self.item(index)) {
            let size = item.bytes().len();
            let Some(instruction) = item.instruction() else {
                all.add(OTHERS[1 + usize::from(item.kind() == ItemKind::Padding)], size);
                continue;
            };
            let literal = crate::explain::literal_bytes(&instruction);
            all.instructions += 1;
            all.add(instruction.format().map_or("unknown", |format| format.name), size - literal);
            all.add(OTHERS[0], literal);
        }
        all.parts
            .sort_unstable_by_key(|part| (OTHERS.iter().position(|other| *other == part.what), !part.bytes, part.what));
        all
    }
}

impl SizeBreakdown {
    fn add(&mut self, what: &'static str, bytes: usize) {
        self.bytes += bytes;
        match self.parts.iter_mut().find(|part| part.what == what) {
            _ if bytes == 0 => {}
            Some(part) => {
                part.count = part.count + 1;
                part.bytes = part.bytes + bytes;
            }
            None => self.parts.push(SizeShare { what, count: 1, bytes }),
        }
    }
}
