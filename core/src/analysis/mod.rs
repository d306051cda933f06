//! Answers questions about whole kernels.
//!
//! [`functions`] splits a program. `Graph::new` decodes one function into `Steps`, each with the registers that it reads
//! and writes, and joins them into blocks. Every analysis starts from that graph.
#![allow(dead_code)]

mod constants;
mod function;
mod graph;
mod jumps;
mod step;

pub use crate::formats::metadata::Argument;
pub(crate) use constants::{Constants, Known};
pub use function::{Function, functions};
