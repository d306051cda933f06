//! Looks up instructions and formats, for a reference that is always as complete as the assembler.
//!
//! Mnemonics, [`Format::slug`] and [`generation_slug`] are stable, and safe in a URL or a file name.
//!
//! ```
//! use wavebits_core::Target;
//! use wavebits_core::reference::{self, Entry};
//!
//! let target = Target::new("gfx900", "")?;
//! assert_eq!(reference::search(target, "vop3 0x1cb")[0].mnemonic, "v_fma_f32");
//! let entry = Entry::new(target, "v_fma_f32").unwrap();
//! assert_eq!(entry.forms[0].example, "v_fma_f32 v0, v1, v2, v3");
//! # Ok::<(), wavebits_core::TargetError>(())
//! ```

mod entry;
mod example;
mod format;
mod search;
mod summary;

pub use entry::{Entry, Form, Presence, home, mnemonics};
pub use example::{Example, examples};
pub use format::{Format, formats};
pub use search::{Hit, search};
pub use summary::summary;
pub(crate) use summary::summary_of;

use crate::isa::{Encoding, Generation, Mnemonic, Processor, Set, Target};
use alloc::{string::String, vec::Vec};

/// A generation's name in a URL, such as `rdna3.5`.
pub fn generation_slug(generation: Generation) -> String {
    generation.name().to_ascii_lowercase().replace(' ', "")
}

/// Every form of every opcode of `target`, by mnemonic.
fn encodings(target: Target) -> Vec<Encoding> {
    let opcodes = Mnemonic::all().flat_map(Mnemonic::opcodes).filter(|opcode| opcode.processors().has(target));
    opcodes.flat_map(|opcode| opcode.encodings_on(target)).collect()
}

/// The processor of `generation` that best stands for those in `set`.
fn member(generation: Generation, set: Set) -> Option<Processor> {
    let representative = Some(generation.representative()).filter(|&processor| set.has(processor));
    representative.or_else(|| generation.processors().filter(|&processor| set.has(processor)).last())
}

/// The same, of the last generation that has one.
fn newest(set: Set) -> Option<Processor> {
    Generation::all().filter_map(|generation| member(generation, set)).last()
}
