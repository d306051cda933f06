//! The model of a program, which source, pastes and code objects all become, and the options for reading one.

pub(crate) mod image;
pub(crate) mod index;
mod options;
mod shape;

pub use image::Image;
pub use options::{Includes, Options};
pub use shape::{ByteOrder, Shape};

/// What an item of a program holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ItemKind {
    /// One instruction.
    Code,
    /// All the bytes of one data directive.
    Data,
    /// All the bytes of one alignment.
    Padding,
}
