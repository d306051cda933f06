//! What the caller decides before a program is read.

use crate::Target;
use alloc::{rc::Rc, string::String, vec::Vec};

/// Finds the files that `.include` and `.incbin` name, since `core` does no I/O.
pub trait Includes {
    /// The path and the contents of the file `name`, which the file at the path `from` asks for. It is `None` if
    /// there is no such file. An error says why the file cannot be read.
    fn read(&self, name: &str, from: &str) -> Result<Option<(String, Vec<u8>)>, String>;
}

/// The options of [`assemble`](super::assemble). Start from `Options::default()` or `Options::from(target)`.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// The target that the user insists on, as with `--mcpu`. The text may change its modes, but not its processor.
    pub target: Option<Target>,
    /// The target to use if neither `target` nor the text names one.
    pub default_target: Option<Target>,
    /// The address of the first byte of `.text`. It changes no bytes.
    pub base: u64,
    /// The path of the source, for messages and for [`Includes`].
    pub name: String,
    /// Symbols defined before the first line, as with `--defsym`.
    pub symbols: Vec<(String, i64)>,
    /// Where included files come from. Without it, `.include` is an error.
    pub includes: Option<Rc<dyn Includes>>,
}

impl From<Target> for Options {
    fn from(target: Target) -> Self {
        Self { target: Some(target), ..Self::default() }
    }
}
