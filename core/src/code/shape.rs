//! The ways in which text can hold code.

/// How a text is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// Assembly source.
    Assembly,
    /// Hex in memory order: `ff 02 02 7e`.
    Bytes,
    /// 32-bit numbers in hex: `7E0202FF`.
    Dwords,
    /// Instructions with their bytes or addresses beside them, as from `llvm-objdump -d`, Mesa or gdb.
    Listing,
    /// Rows of hex that start with an address, as from `xxd`.
    Dump,
    /// Arrays and byte strings of C, Rust, Python or JavaScript.
    Array,
}

impl Shape {
    /// Every shape.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Assembly, Self::Bytes, Self::Dwords, Self::Listing, Self::Dump, Self::Array].into_iter()
    }

    /// The word for options and links, such as `asm`.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// The words for people, such as `assembly`.
    pub fn title(self) -> &'static str {
        self.names().1
    }

    /// Finds a shape by its [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|shape| shape.name() == name)
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Assembly => ("asm", "assembly"),
            Self::Bytes => ("bytes", "bytes"),
            Self::Dwords => ("dwords", "dwords"),
            Self::Listing => ("listing", "listing"),
            Self::Dump => ("dump", "hex dump"),
            Self::Array => ("array", "array"),
        }
    }
}

/// How a group of more than two hex digits becomes bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// The first two digits are the first byte: `s_endpgm` is `000081bf`.
    Memory,
    /// The group is a little-endian number: `s_endpgm` is `bf810000`.
    Number,
}

impl ByteOrder {
    /// The word for options and links: `memory` or `number`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Memory => "memory",
            Self::Number => "number",
        }
    }

    /// Finds an order by its [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Memory, Self::Number].into_iter().find(|order| order.name() == name)
    }

    pub(crate) fn other(self) -> Self {
        if self == Self::Memory { Self::Number } else { Self::Memory }
    }
}
