//! The relocations of AMDGPU's ELF ABI.

/// What the linker is to compute: an `R_AMDGPU_*` type, with its number in an ELF file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RelocationKind(pub u32);

/// The types that an expression asks for with `@` and a specifier.
const SPECIFIERS: [(u32, &str); 9] = [
    (10, "rel32@lo"),
    (11, "rel32@hi"),
    (5, "rel64"),
    (1, "abs32@lo"),
    (2, "abs32@hi"),
    (3, "abs64"),
    (8, "gotpcrel32@lo"),
    (9, "gotpcrel32@hi"),
    (7, "gotpcrel"),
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
    /// The lower and the upper half of a distance.
    pub(crate) const REL32_HALVES: [Self; 2] = [Self(10), Self(11)];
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
        matches!(self.0, 4 | 5 | 7..=11 | 14)
    }

    /// Whether it leads to an entry of the global offset table, which holds the address.
    pub(crate) fn is_through_got(self) -> bool {
        matches!(self.0, 7..=9)
    }

    /// Fills the start of `bytes`, which lie at `here`, from a symbol's address plus the addend. Fails if that does not fit.
    pub(crate) fn apply(self, bytes: &mut [u8], here: u64, address: u64) -> Option<()> {
        let value = address.wrapping_sub(if self.is_relative() { here } else { 0 }) as i64;
        let value = match self.0 {
            2 | 9 | 11 => value >> 32,
            4 | 7 => i32::try_from(value).ok()?.into(),
            6 => Some(value).filter(|value| (-1 << 31..1 << 32).contains(value))?,
            14 => i16::try_from(value.wrapping_sub(4) / 4).ok()?.into(),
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
        SPECIFIERS.iter().find(|(_, specifier)| specifier.eq_ignore_ascii_case(typed)).map(|&(number, _)| Self(number))
    }

    /// What asks for it after an `@`, such as `rel32@lo`.
    pub fn specifier(self) -> Option<&'static str> {
        SPECIFIERS.iter().find(|&&(number, _)| number == self.0).map(|&(_, specifier)| specifier)
    }
}
