//! What the options mean for a given text.

use crate::code::Options;
use crate::code::marks;
use crate::formats::paste::{Layout, line};
use crate::isa::Target;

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
            text.lines().take(4).find_map(|text| line::hex(line::digits(text.strip_prefix(marks::BASE)?.trim_ascii())))
        };
        self.base.or_else(stated).unwrap_or(0)
    }
}
