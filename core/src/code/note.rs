//! What the bytes of a program cannot say about themselves.

use crate::isa::{FAULTY_OFFSET, RelocationKind};
use alloc::sync::Arc;
use core::fmt;

/// Bytes that the linker is to fill in.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Relocation {
    /// What it computes.
    pub kind: RelocationKind,
    /// The symbol or the section whose address it starts from. A constant has none.
    pub symbol: Option<Arc<str>>,
    /// What it adds to that address.
    pub addend: i64,
    /// The section that defines the symbol, and its offset there.
    pub(crate) place: Option<(usize, u64)>,
    /// Whether the symbol is one that other files do not see, or a section.
    pub(crate) is_local: bool,
    /// Whether the bytes hold the result already, since all addresses are known.
    pub(crate) is_applied: bool,
    /// The assembler's piece that it came from.
    pub(crate) origin: u32,
}

impl Relocation {
    fn describe(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (lead, end) = match self.kind {
            RelocationKind::REL16 => ("the offset to ", ", which is global or in another section"),
            RelocationKind::REL32 | RelocationKind::REL64 => ("the distance from here to ", ""),
            _ => ("", " here"),
        };
        let Some(symbol) = &self.symbol else { return write!(f, "The linker fills in {lead}`{}`{end}.", self.addend) };
        // Many notes may repeat one long name.
        write!(f, "The linker fills in {lead}`{symbol:.256}")?;
        self.kind.specifier().filter(|_| lead.is_empty()).map_or(Ok(()), |specifier| write!(f, "@{specifier}"))?;
        if self.addend != 0 {
            write!(f, "{:+}", self.addend)?;
        }
        write!(f, "`{end}.")
    }
}

/// A fact about some bytes. `Display` says it in a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// They are not the final ones.
    Relocation(Relocation),
    /// Their expression has an error, so they are zeros.
    Unresolved,
    /// They are a literal that holds this distance from itself to a label.
    Distance(i64),
    /// They are an `s_nop` that the assembler put after a branch.
    AddedNop,
    /// They start a function whose wave size nothing tells. It was taken to have this many lanes.
    AssumedLanes(u8),
}

impl Note {
    pub(crate) fn relocation(&self) -> Option<&Relocation> {
        if let Self::Relocation(relocation) = self { Some(relocation) } else { None }
    }

    pub(crate) fn leaves_bytes_final(&self) -> bool {
        *self != Self::Unresolved && self.relocation().is_none_or(|relocation| relocation.is_applied)
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Relocation(relocation) => relocation.describe(f),
            Self::Unresolved => f.write_str("An expression here has no value, so its bits are 0."),
            Self::Distance(bytes) => write!(f, "The literal is the distance from itself to the label: {bytes} bytes."),
            Self::AssumedLanes(lanes) => {
                write!(
                    f,
                    "Neither the file nor the code tells this function's wave size, so it is read as wave{lanes}."
                )
            }
            Self::AddedNop => write!(
                f,
                "The assembler added this s_nop: gfx10.1 mishandles a branch whose offset is {FAULTY_OFFSET:#x}, which \
                 the branch before it would have had, or might get from the linker."
            ),
        }
    }
}
