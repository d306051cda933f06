//! What the caller decides before a document is read.

use crate::import::paste::{Layout, line};
use crate::import::{ByteOrder, Shape};
use crate::program::{self, Includes};
use crate::{Target, listing};
use alloc::{rc::Rc, string::String, vec::Vec};

/// The options of a [`Document`](super::Document). Start from `Options::default()` or `Options::from(target)`.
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
    /// The shape to read, in place of the one detected.
    pub shape: Option<Shape>,
    /// How groups of hex digits read, in place of the order detected.
    pub order: Option<ByteOrder>,
    /// The path of the text, for messages and for `includes`.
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

impl From<&Options> for program::Options {
    fn from(options: &Options) -> Self {
        let Options { target, default_target, base, name, symbols, includes, .. } = options.clone();
        Self { target, default_target, base: base.unwrap_or(0), name, symbols, includes }
    }
}

impl Options {
    pub(super) fn given_target(&self) -> Option<Target> {
        self.target.or(self.default_target)
    }

    pub(super) fn layout(&self, text: &str) -> Layout {
        Layout::detect(text, self.shape, self.order, self.given_target())
    }

    /// The listing of a code object gives its address in one of its first lines.
    pub(super) fn base_in(&self, text: &str) -> u64 {
        let stated = || {
            text.lines()
                .take(4)
                .find_map(|text| line::hex(line::digits(text.strip_prefix(listing::BASE)?.trim_ascii())))
        };
        self.base.or_else(stated).unwrap_or(0)
    }
}
