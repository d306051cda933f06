//! Looks up instructions, formats and the rest of the language, for a reference that is always as complete as the assembler.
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

mod compiler;
mod details;
mod entry;
mod example;
mod format;
mod history;
#[cfg(feature = "serde")]
mod json;
mod operand;
mod query;
mod search;
mod summary;
mod topic;
mod trial;

pub use crate::analysis::check::{Counted, Hazard};
pub use details::OperandRow;
pub use entry::{Entry, Form, Presence, home, mnemonics};
pub use example::{Example, examples};
pub use format::{Format, formats};
pub use history::{Change, successor};
#[cfg(feature = "serde")]
pub use json::Answer;
pub use operand::{BitRun, Operand};
pub use search::{Found, Hit, look_up, look_up_anywhere, search};
pub use summary::summary;
pub(crate) use summary::summary_of;
pub use topic::{Group, Link, Topic};
pub use trial::Trial;

use crate::isa::{Encoding, Generation, Mnemonic, Processor, Set, Target, tsflag};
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

/// The counters that the example of a form adds to.
fn counted(target: Target, encoding: Encoding) -> Vec<Counted> {
    // Making an example takes time, and most forms are of the vector ALU.
    let may_count = encoding.form().properties().tsflags & tsflag::USES_CONSTANT_BUS == 0;
    may_count.then(|| example::example(target, encoding)).flatten().map(|it| Counted::of(&it)).unwrap_or_default()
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
