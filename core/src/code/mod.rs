//! The model of a program, which source, pastes and code objects all become, and the options for reading one.

pub(crate) mod image;
pub(crate) mod item;
pub(crate) mod marks;
mod note;
mod options;
mod shape;

pub use crate::isa::RelocationKind;
pub use image::{Image, Symbol};
pub use item::{Item, ItemKind};
pub use note::{Note, Relocation};
pub use options::{Includes, Options};
pub use shape::{ByteOrder, Shape};
