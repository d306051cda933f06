//! The model of a program, which source, pastes and code objects all become, and the options for reading one.

mod bits;
pub(crate) mod descriptor;
pub(crate) mod header;
pub(crate) mod image;
pub(crate) mod item;
#[cfg(feature = "serde")]
pub(crate) mod json;
pub(crate) mod kernel_code;
pub(crate) mod linkage;
pub(crate) mod marks;
mod note;
mod options;
pub(crate) mod pc;
pub(crate) mod prefetch;
pub(crate) mod section;
mod shape;
pub(crate) mod symbol;
pub(crate) mod vgpr_msb;
pub(crate) mod words;

pub use crate::isa::RelocationKind;
pub use image::Image;
pub use item::{Item, ItemKind};
pub use note::{Note, Relocation};
pub use options::{Includes, Options};
pub use shape::{ByteOrder, Shape};
pub use symbol::Symbol;
pub use words::WordKind;
pub(crate) use words::Words;
