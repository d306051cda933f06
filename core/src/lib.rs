#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

extern crate alloc;

pub mod assist;
mod diagnostic;
pub mod diagram;
pub mod document;
mod encode;
pub mod explain;
pub mod import;
mod instruction;
pub mod listing;
mod operand;
mod processor;
pub mod program;
pub mod reference;
mod rules;
mod spelling;
mod syntax;
mod table;
mod target;

pub use diagnostic::{Diagnostic, DiagnosticKind, Fix, Level};
pub use encode::{Origin, Typed, TypedOperand};
pub use instruction::{Instruction, Role, Sink, Status};
pub use processor::{Generation, Processor};
pub use target::{Target, TargetError};
