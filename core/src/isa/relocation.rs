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
