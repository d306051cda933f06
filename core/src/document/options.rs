//! What the options mean for a given text.

use crate::code::marks::{self, Pragma};
use crate::code::{Options, Shape};
use crate::formats::paste::{self, Layout, lit, lit::Run, syntax};
use crate::isa::Target;
use alloc::borrow::Cow;

impl Options {
    pub(super) fn given_target(&self) -> Option<Target> {
        self.target.or(self.default_target)
    }

    pub(super) fn layout(&self, text: &str) -> Layout {
        let mut layout = Layout::detect(
            text,
            self.shape.or(lists_object(text).then_some(Shape::Assembly)),
            self.order,
            self.given_target(),
        );
        if self.read_as.is_some() {
            layout = layout.for_words(text, self.shape, self.order);
        }
        if let Some(name) = self.array.as_ref().filter(|_| layout.shape == Shape::Array) {
            let arrays = paste::arrays(text, layout);
            layout.array = Some(arrays.iter().position(|array| array.0 == *name).unwrap_or(arrays.len()));
        }
        layout
    }

    /// The options for a test, whose first `RUN` line names its target.
    pub(super) fn under(&self, runs: &[Run]) -> Cow<'_, Self> {
        match runs.first() {
            Some(run) => Cow::Owned(Self { default_target: Some(run.target), ..self.clone() }),
            None => Cow::Borrowed(self),
        }
    }

    /// The listing of machine code for an editor gives its address in one of its first lines.
    pub(super) fn stated_base(&self, text: &str) -> Option<u64> {
        let stated = || {
            text.lines()
                .take(4)
                .find_map(|text| syntax::hex(syntax::digits(text.strip_prefix(marks::BASE)?.trim_ascii())))
        };
        self.base.or_else(stated)
    }

    pub(super) fn base_in(&self, text: &str) -> u64 {
        self.stated_base(text).unwrap_or(0)
    }
}

/// Whether `text` is a listing of a code object by us or by `amdgpu-dis`. That is made to be assembled, so the bytes beside it are only comments.
fn lists_object(text: &str) -> bool {
    lit::command(text).is_some()
        || text.lines().take(4).any(|line| matches!(Pragma::read(line), Some(Pragma::Object(_))))
}
