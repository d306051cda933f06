//! The relocations of AMDGPU's ELF ABI.

/// What the linker is to compute: an `R_AMDGPU_*` type, with its number in an ELF file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RelocationKind(pub u32);

/// The types that an expression asks for with `@` and a specifier.
const SPECIFIERS: [(RelocationKind, &str); 9] = [
    (RelocationKind::REL32_LO, "rel32@lo"),
    (RelocationKind::REL32_HI, "rel32@hi"),
    (RelocationKind::REL64, "rel64"),
    (RelocationKind::ABS32_LO, "abs32@lo"),
    (RelocationKind::ABS32_HI, "abs32@hi"),
    (RelocationKind::ABS64, "abs64"),
    (RelocationKind::GOTPCREL32_LO, "gotpcrel32@lo"),
    (RelocationKind::GOTPCREL32_HI, "gotpcrel32@hi"),
    (RelocationKind::GOTPCREL, "gotpcrel"),
];

impl RelocationKind {
    /// An address, in 64 bits.
    pub const ABS64: Self = Self(3);
    /// The distance from the place to an address, in 32 bits.
    pub const REL32: Self = Self(4);
    /// The same in 64 bits.
    pub const REL64: Self = Self(5);
    /// An address, in 32 bits.
    pub const ABS32: Self = Self(6);
    /// The offset of a branch.
    pub const REL16: Self = Self(14);
    const ABS32_LO: Self = Self(1);
    const ABS32_HI: Self = Self(2);
    const GOTPCREL: Self = Self(7);
    const GOTPCREL32_LO: Self = Self(8);
    const GOTPCREL32_HI: Self = Self(9);
    pub(crate) const REL32_LO: Self = Self(10);
    pub(crate) const REL32_HI: Self = Self(11);
    /// An address within the code object, which the loader moves with it.
    pub(crate) const RELATIVE64: Self = Self(13);

    /// How many bytes it fills.
    pub(crate) fn size(self) -> usize {
        match self {
            Self::REL16 => 2,
            Self::ABS64 | Self::REL64 | Self::RELATIVE64 => 8,
            _ => 4,
        }
    }

    /// Whether an expression can ask for it.
    pub(crate) fn can_be_written(self) -> bool {
        self.specifier().is_some() || matches!(self, Self::REL32 | Self::ABS32 | Self::REL16)
    }

    /// Whether it counts from its own address.
    pub(crate) fn is_relative(self) -> bool {
        self.is_through_got()
            || matches!(self, Self::REL16 | Self::REL32 | Self::REL32_LO | Self::REL32_HI | Self::REL64)
    }

    /// Whether it leads to an entry of the global offset table, which holds the address.
    pub(crate) fn is_through_got(self) -> bool {
        matches!(self, Self::GOTPCREL | Self::GOTPCREL32_LO | Self::GOTPCREL32_HI)
    }

    /// Fills the start of `bytes`, which lie at `here`, from a symbol's address plus the addend. Fails if that does not fit.
    pub(crate) fn apply(self, bytes: &mut [u8], here: u64, address: u64) -> Option<()> {
        let value = address.wrapping_sub(if self.is_relative() { here } else { 0 }) as i64;
        let value = match self {
            Self::ABS32_HI | Self::GOTPCREL32_HI | Self::REL32_HI => value >> 32,
            Self::REL32 | Self::GOTPCREL => i32::try_from(value).ok()?.into(),
            Self::ABS32 => Some(value).filter(|value| (-1 << 31..1 << 32).contains(value))?,
            Self::REL16 => i16::try_from(value.wrapping_sub(4) / 4).ok()?.into(),
            _ => value,
        };
        self.store(bytes, value)
    }

    /// Writes the number that an object file has in the bytes before it is linked.
    pub(crate) fn store_addend(self, bytes: &mut [u8], addend: i64) -> Option<()> {
        self.store(bytes, if self == Self::REL16 { addend.wrapping_sub(4) / 4 } else { addend })
    }

    /// The inverse of [`store_addend`](Self::store_addend).
    pub(crate) fn stored_addend(self, bytes: &[u8]) -> Option<i64> {
        Some(match self.size() {
            2 => 4 + 4 * i64::from(i16::from_le_bytes(*bytes.first_chunk()?)),
            4 => i32::from_le_bytes(*bytes.first_chunk()?).into(),
            _ => i64::from_le_bytes(*bytes.first_chunk()?),
        })
    }

    fn store(self, bytes: &mut [u8], value: i64) -> Option<()> {
        bytes.get_mut(..self.size())?.copy_from_slice(&value.to_le_bytes()[..self.size()]);
        Some(())
    }

    pub(crate) fn specifiers() -> [&'static str; 9] {
        SPECIFIERS.map(|(_, specifier)| specifier)
    }

    pub(crate) fn from_specifier(typed: &str) -> Option<Self> {
        SPECIFIERS.iter().find(|(_, specifier)| specifier.eq_ignore_ascii_case(typed)).map(|&(kind, _)| kind)
    }

    /// What asks for it after an `@`, such as `rel32@lo`.
    pub fn specifier(self) -> Option<&'static str> {
        SPECIFIERS.iter().find(|&&(kind, _)| kind == self).map(|&(_, specifier)| specifier)
    }
}
