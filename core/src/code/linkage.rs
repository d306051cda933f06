//! What a program holds for the linker and the loader, beside its sections and its labels.

use super::Symbol;
use super::header::Header;
use alloc::{string::String, sync::Arc, vec::Vec};

/// The section of the notes that directives give.
pub(crate) const NOTES: &str = ".note";
/// The note with the oldest form of PAL's metadata: registers, each followed by its value.
pub(crate) const NT_AMD_PAL_METADATA: u32 = 12;

#[derive(Clone, Debug, Default)]
pub(crate) struct Linkage {
    /// `None` if nothing names a system or a version, as in a paste.
    pub header: Option<Header>,
    /// The symbols that label no bytes: undefined ones, numbers, aliases, and those of `.bss`.
    pub symbols: Vec<Symbol>,
    /// In the order of the source. A file has its metadata in a section instead.
    pub metadata: Vec<Metadata>,
    /// The code object that it was read from, or that it is a listing of.
    pub original: Option<Original>,
    /// The sections of that object which are not here.
    pub omitted: Vec<String>,
    /// Why it cannot be written as a code object, each after its origin.
    pub obstacles: Vec<(u32, String)>,
    /// Whether it has only the code and the descriptors to show, as of several objects at once.
    pub is_excerpt: bool,
    /// Whether the source asks for tables that are not written, without which its debug sections make no sense.
    pub lacks_line_tables: bool,
    /// Why nothing in it may move, after the origin of the line that says so.
    pub pin: Option<(u32, String)>,
    /// The origin of an instruction that lies in no section of code.
    pub stray_code: Option<u32>,
}

/// A block of YAML. It is parsed only when a code object is written, since few edits have to do with it.
#[derive(Clone, Debug)]
pub(crate) struct Metadata {
    pub yaml: Arc<str>,
    pub is_pal: bool,
    pub origin: u32,
    /// Whether its lines follow that of its origin, as they do unless a macro or another file has them.
    pub is_in_source: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Original {
    /// The CRC-32 of its bytes.
    pub checksum: u32,
    /// The name of the file that holds it, without a folder. It may be empty.
    pub file: String,
}

/// Appends an ELF note to the bytes of its section.
pub(crate) fn write_note(owner: &str, kind: u32, contents: &[u8], out: &mut Vec<u8>) {
    out.extend([owner.len() as u32 + 1, contents.len() as u32, kind].into_iter().flat_map(u32::to_le_bytes));
    for (part, size) in [(owner.as_bytes(), owner.len() + 1), (contents, contents.len())] {
        out.extend_from_slice(part);
        out.resize(out.len() + size.next_multiple_of(4) - part.len(), 0);
    }
}
