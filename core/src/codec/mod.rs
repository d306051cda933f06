//! One instruction: encoding its text, decoding its bytes, printing it, and the rules that it must keep.

mod decode;
pub(crate) mod encode;
mod instruction;
mod operands;
mod quick;
pub(crate) mod rules;
mod status;

pub use encode::{Origin, TypedOperand};
pub(crate) use instruction::write_data;
pub use instruction::{Instruction, Sink, Status};
pub(crate) use status::{assembling_mode, stray_bits};
