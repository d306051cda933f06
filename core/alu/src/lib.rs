//! Arithmetic on all the lanes of a wave at once. It knows no instruction.
//!
//! This is a crate of its own because the compiler vectorises loops only where it optimises for speed, and the rest of
//! the page's wasm is optimised for size.
#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

extern crate alloc;

mod arithmetic;
mod float;
mod gather;
mod matrix;
mod op;
mod program;

pub use arithmetic::{Arithmetic, scaled_fma};
pub use float::{Float, Narrowing, Round};
pub use gather::{are_within, gather, scatter};
pub use matrix::{Accumulator, multiply};
pub use op::Op;
pub use program::{Field, Id, Node, Program, Registers, Row, Values, Write};

/// The lanes of the widest wave.
pub const LANES: usize = 64;
