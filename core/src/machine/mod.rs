//! Runs waves.
//!
//! An instruction's [`Meaning`] is a row of `tables/meanings.txt`. The first time that a wave meets the instruction, the
//! row is compiled together with its operands, its modifiers and the wave's modes into a program without branches, which
//! then runs on all lanes at once. A [`Dispatch`] runs workgroups to their end, and a [`Debugger`] follows one wave.
//!
//! ```
//! use wavebits_core::document::Document;
//! use wavebits_core::machine::{Debugger, Goal, Setup};
//! use wavebits_core::{Register, RegisterFile, Target};
//!
//! let document = Document::new("v_mul_u32_u24 v1, v0, v0", Target::new("gfx1100", "").unwrap().into());
//! let dispatch = document.dispatch(&document.functions()[0], Setup::default())?;
//! let mut debugger = Debugger::new(dispatch, 0, 0)?;
//! debugger.go(Goal::Step(1));
//! while !debugger.work(1000) {}
//! assert_eq!(debugger.wave().get(Register::new(RegisterFile::Vgpr, 1).unwrap(), 7), 49);
//! # Ok::<(), String>(())
//! ```

mod access;
mod address;
mod arguments;
mod barrier;
mod binding;
mod builder;
mod compile;
mod components;
mod control;
mod debugger;
mod dispatch;
mod effect;
mod expression;
mod format;
mod functions;
mod group;
mod input;
mod loader;
mod meaning;
mod memory;
mod mode;
mod operands;
mod preset;
mod product;
mod resource;
mod row;
mod setup;
mod sheet;
mod shuffle;
mod start;
mod step;
mod stop;
mod texel;
mod transfer;
mod types;
mod wave;
mod worker;

pub use access::{Access, Banks, Conflict, Line, Lines, Space, Touch};
pub use debugger::{Debugger, Goal};
pub use dispatch::Dispatch;
pub use effect::{Change, Effect, Snapshot};
pub use format::Format;
pub use input::{Input, MAX_MEMORY};
pub use loader::Place;
pub use meaning::{Meaning, operand_names};
pub(crate) use meaning::{code_of, is_access};
pub use memory::Buffer;
pub use preset::Preset;
pub use setup::{Setup, parse_dimensions};
pub use sheet::{Row, RowKind};
pub use stop::Stop;
pub use wave::Wave;

/// Why an instruction cannot run, in words that follow its text.
type Refusal = alloc::borrow::Cow<'static, str>;
