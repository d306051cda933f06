//! The suffixes of a mnemonic that force an encoding.

use super::{Form, SUFFIXES};

/// In the order of [`SUFFIXES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Suffix {
    None,
    E32,
    E64,
    Sdwa,
    Dpp,
    E64Dpp,
}

impl Suffix {
    pub const WRITTEN: [Self; 5] = [Self::E32, Self::E64, Self::Sdwa, Self::Dpp, Self::E64Dpp];

    /// The suffix that a typed mnemonic ends with.
    #[inline]
    pub fn of(name: &str) -> Self {
        match name.as_bytes() {
            [.., b'_', b'e', b'3', b'2'] => Self::E32,
            [.., b'_', b'e', b'6', b'4'] => Self::E64,
            [.., b'_', b's', b'd', b'w', b'a'] => Self::Sdwa,
            [.., b'_', b'e', b'6', b'4', b'_', b'd', b'p', b'p'] => Self::E64Dpp,
            [.., b'_', b'd', b'p', b'p'] => Self::Dpp,
            _ => Self::None,
        }
    }

    #[inline]
    pub fn text(self) -> &'static str {
        SUFFIXES[self as usize]
    }

    /// Whether text with this suffix can choose `form`.
    #[inline]
    pub fn can_choose(self, form: &Form) -> bool {
        form.accepts >> self as u8 & 1 == 1
    }

    /// Whether `form` is printed with this suffix.
    pub fn is_of(self, form: &Form) -> bool {
        form.suffix == self as u8
    }
}
