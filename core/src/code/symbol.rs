//! Symbols, and what an ELF file says of each.

use alloc::string::String;
use object::elf::{self, SymbolBind, SymbolType, SymbolVisibility};

/// Marks an `amd_kernel_code_t` in code object version 2.
pub(crate) const STT_AMDGPU_HSA_KERNEL: SymbolType = SymbolType(10);

/// A name for an address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// As the file has it, so it may hold control characters.
    pub name: String,
    /// The address.
    pub address: u64,
    /// Whether a kernel starts here.
    pub is_kernel: bool,
    /// Where it points among the bytes, if it labels any.
    pub(crate) offset: usize,
    /// What it came from: a piece of the assembler's, or a line of a paste.
    pub(crate) origin: u32,
    pub(crate) place: Place,
    pub(crate) declaration: Declaration,
    pub(crate) size: u64,
}

/// What a symbol's `address` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// An address in the section of this index.
    Section(usize),
    /// Nothing, since another file defines it.
    Undefined,
    /// A number.
    Absolute,
    /// The alignment of memory that the linker is to find.
    Common,
    /// The same in LDS.
    Lds,
}

/// What `.type`, `.globl`, `.hidden` and their kin say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Declaration {
    pub kind: SymbolType,
    pub binding: SymbolBind,
    pub visibility: SymbolVisibility,
}

pub(crate) const BINDING_DIRECTIVES: [(&str, SymbolBind); 4] =
    [(".globl", elf::STB_GLOBAL), (".global", elf::STB_GLOBAL), (".weak", elf::STB_WEAK), (".local", elf::STB_LOCAL)];

pub(crate) const VISIBILITY_DIRECTIVES: [(&str, SymbolVisibility); 3] =
    [(".protected", elf::STV_PROTECTED), (".hidden", elf::STV_HIDDEN), (".internal", elf::STV_INTERNAL)];

/// The two spellings of each operand of `.type`.
pub(crate) const TYPE_NAMES: [(&str, &str, SymbolType); 7] = [
    ("function", "STT_FUNC", elf::STT_FUNC),
    ("object", "STT_OBJECT", elf::STT_OBJECT),
    ("common", "STT_COMMON", elf::STT_OBJECT),
    ("gnu_unique_object", "STT_OBJECT", elf::STT_OBJECT),
    ("tls_object", "STT_TLS", elf::STT_TLS),
    ("gnu_indirect_function", "STT_GNU_IFUNC", elf::STT_GNU_IFUNC),
    ("notype", "STT_NOTYPE", elf::STT_NOTYPE),
];

impl Declaration {
    pub fn is_local(self) -> bool {
        self.binding == elf::STB_LOCAL
    }

    /// Whether a loader can find it by its name.
    pub fn is_exported(self) -> bool {
        !self.is_local() && matches!(self.visibility, elf::STV_DEFAULT | elf::STV_PROTECTED)
    }

    /// Whether a loader may bind it to another code object's definition.
    pub fn is_preemptible(self) -> bool {
        !self.is_local() && self.visibility == elf::STV_DEFAULT
    }
}

impl Symbol {
    /// A local symbol of no type.
    pub(crate) fn new(name: String, place: Place, address: u64) -> Self {
        let declaration = Declaration::default();
        Self { name, address, is_kernel: false, offset: 0, origin: 0, place, declaration, size: 0 }
    }

    /// The index of its section.
    pub(crate) fn section(&self) -> Option<usize> {
        if let Place::Section(section) = self.place { Some(section) } else { None }
    }
}

/// Whether an assembler keeps a name to itself, and leaves it out of the symbol table.
pub(crate) fn is_temporary(name: &str) -> bool {
    name.starts_with(".L") || name.starts_with(|first: char| first.is_ascii_digit())
}
