//! Where the bytes of a program, or of a selection, go.

use super::Document;
use crate::code::ItemKind;
use crate::sorting::CompactSort;
use alloc::vec::Vec;
use core::{cmp::Reverse, ops::Range};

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

impl Document {
    /// Splits the size of `items` by format. It decodes each of them.
    pub fn size_breakdown(&self, items: Range<usize>) -> SizeBreakdown {
        let mut instructions = 0;
        let mut parts = Vec::<SizeShare>::new();
        let mut literals = SizeShare::new("literals");
        let mut data = SizeShare::new("data");
        let mut padding = SizeShare::new("padding");
        for item in items.map_while(|index| self.item(index)) {
            let size = item.bytes().len();
            match item.instruction() {
                Some(instruction) => {
                    let fixed = instruction.format().filter(|format| !format.has_nsa());
                    let literal =
                        fixed.map_or(0, |format| instruction.bytes().len().saturating_sub(format.size.into()));
                    let format = instruction.format().map_or("unknown", |format| format.name);
                    instructions += 1;
                    let known = parts.iter().position(|part| part.what == format).unwrap_or(parts.len());
                    if known == parts.len() {
                        parts.push(SizeShare::new(format));
                    }
                    parts[known].add(size - literal);
                    literals.add(literal);
                }
                None if item.kind() == ItemKind::Padding => padding.add(size),
                None => data.add(size),
            }
        }
        parts.compact_sort_by_key(|part| (Reverse(part.bytes), part.what));
        parts.extend([literals, data, padding]);
        parts.retain(|part| part.bytes != 0);
        SizeBreakdown { instructions, bytes: parts.iter().map(|part| part.bytes).sum(), parts }
    }
}

impl SizeShare {
    fn new(what: &'static str) -> Self {
        Self { what, count: 0, bytes: 0 }
    }

    fn add(&mut self, bytes: usize) {
        self.count += usize::from(bytes != 0);
        self.bytes += bytes;
    }
}
