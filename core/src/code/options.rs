//! What the caller decides before a program is read.

use super::{ByteOrder, Shape, WordKind};
use crate::isa::Target;
use alloc::{string::String, sync::Arc, vec::Vec};

/// Finds the files that `.include` and `.incbin` name, since `core` does no I/O.
pub trait Includes: Send + Sync {
    /// The path and the text of the file `name`, which the file at the path `from` asks for. It is `None` if
    /// there is no such file. An error says why the file cannot be read.
    fn read(&self, name: &str, from: &str) -> Result<Option<(String, String)>, String>;

    /// The bytes of such a file, for `.incbin`. By default they are its text in UTF-8.
    fn read_bytes(&self, name: &str, from: &str) -> Result<Option<Vec<u8>>, String> {
        Ok(self.read(name, from)?.map(|(_, text)| text.into()))
    }

    /// The bytes of the file that a listing was made from, whose name may be empty. By default there is none.
    fn read_object(&self, _name: &str, _from: &str) -> Option<Vec<u8>> {
        None
    }
}

/// How a text is read. Start from `Options::default()` or `Options::from(target)`.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// The target that the user insists on, as with `--mcpu`. The text may change its modes, but not its processor.
    pub target: Option<Target>,
    /// Whether `target` is meant to differ from the text's `.amdgcn_target`, which is then a warning and no error.
    pub is_porting: bool,
    /// The target to use if neither `target` nor the text names one.
    pub default_target: Option<Target>,
    /// The address of the first byte. A listing or a dump keeps the addresses that it has.
    pub base: Option<u64>,
    /// The shape to read, in place of the one detected. The assembler does not warn about the numbers of a listing.
    pub shape: Option<Shape>,
    /// How groups of hex digits read, in place of the order detected.
    pub order: Option<ByteOrder>,
    /// Reads the text's dwords as descriptors or as values of a hardware register, and not as instructions.
    pub read_as: Option<WordKind>,
    /// The name of the only array to read, in a text that has several.
    pub array: Option<String>,
    /// The path of the text, for messages and for `includes`.
    pub name: String,
    /// Symbols defined before the first line, as with `--defsym`.
    pub symbols: Vec<(String, i64)>,
    /// Where included files come from. Without it, `.include` is an error.
    pub includes: Option<Arc<dyn Includes>>,
}

impl From<Target> for Options {
    fn from(target: Target) -> Self {
        Self { target: Some(target), ..Self::default() }
    }
}
