//! What the bytes of a program cannot say about themselves.

use crate::isa::RelocationKind;
use alloc::string::String;
use core::fmt;

/// The branch offset that gfx10.1 gets wrong.
pub(crate) const FAULTY_OFFSET: i64 = 0x3f;

/// Bytes that the linker is to fill in.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Relocation {
    /// What it computes.
    pub kind: RelocationKind,
    /// The symbol or the section whose address it starts from. It is empty if there is none.
    pub symbol: String,
    /// What it adds to that address.
    pub addend: i64,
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
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Relocation(Relocation { kind: RelocationKind::REL16, symbol, .. }) => {
                write!(f, "`{symbol}` is global or in another section, so the linker fills in the offset.")
            }
            Self::Relocation(Relocation { kind, symbol, addend }) => {
                write!(f, "The linker fills in `{symbol}")?;
                kind.specifier().map_or(Ok(()), |specifier| write!(f, "@{specifier}"))?;
                if *addend != 0 {
                    write!(f, "{addend:+}")?;
                }
                f.write_str("` here.")
            }
            Self::Unresolved => f.write_str("An expression here has no value, so its bits are 0."),
            Self::Distance(bytes) => write!(f, "The literal is the distance from itself to the label: {bytes} bytes."),
            Self::AddedNop => write!(
                f,
                "The assembler added this s_nop: gfx10.1 mishandles a branch whose offset is {FAULTY_OFFSET:#x}, which \
                 the branch before it would have had, or might get from the linker."
            ),
        }
    }
}
