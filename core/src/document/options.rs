//! What the options mean for a given text.

use crate::code::marks::{self, Pragma};
use crate::code::{Options, Shape};
use crate::formats::paste::{Layout, line};
use crate::isa::Target;

impl Options {
    pub(super) fn given_target(&self) -> Option<Target> {
        self.target.or(self.default_target)
    }

    pub(super) fn layout(&self, text: &str) -> Layout {
        Layout::detect(
            text,
            self.shape.or(lists_object(text).then_some(Shape::Assembly)),
            self.order,
            self.given_target(),
        )
    }

    /// The listing of machine code for an editor gives its address in one of its first lines.
    pub(super) fn stated_base(&self, text: &str) -> Option<u64> {
        let stated = || {
            text.lines().take(4).find_map(|text| line::hex(line::digits(text.strip_prefix(marks::BASE)?.trim_ascii())))
        };
        self.base.or_else(stated)
    }

    pub(super) fn base_in(&self, text: &str) -> u64 {
        self.stated_base(text).unwrap_or(0)
    }
}

/// Whether `text` is our own listing of a code object. That is made to be edited, so the bytes beside it are only comments.
fn lists_object(text: &str) -> bool {
    text.lines().take(4).any(|line| matches!(Pragma::read(line), Some(Pragma::Object(_))))
}
