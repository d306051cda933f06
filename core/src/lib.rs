#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

extern crate alloc;

// The layers. Each imports only those before it, which `tests/layers.rs` checks.
pub mod pace;
mod sorting;
mod spelling;

mod isa;

mod syntax;

mod operand;

mod codec;

pub mod code;

pub mod asm;

pub mod formats;

pub mod lanes;

pub mod analysis;

pub mod machine;

pub mod explain;

pub mod document;

pub use codec::{Destination, Flow, Operand, OperandValue, Register, RegisterFile, RegisterRange, RegisterSet};
pub use codec::{Instruction, Origin, Sink, Status, TypedOperand};
pub use document::assist;
pub use explain::reference;
pub use isa::{Generation, Opcode, Processor, Target, TargetError};
pub use operand::{Role, Typed};
pub use syntax::{Diagnostic, DiagnosticKind, Fix, Frame, Level};
