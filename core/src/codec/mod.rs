//! One instruction: encoding its text, decoding its bytes, printing it, the rules that it must keep, and what it
//! reads, writes and jumps to.

mod access;
mod decode;
pub(crate) mod encode;
mod flow;
mod instruction;
mod operand;
mod operands;
mod quick;
mod register;
pub(crate) mod rules;
mod status;

pub use encode::{Origin, TypedOperand};
pub use flow::{Destination, Flow};
pub(crate) use instruction::write_data;
pub use instruction::{Instruction, Sink, Status};
pub use operand::{Operand, OperandValue};
pub use register::{Register, RegisterFile, RegisterRange, RegisterSet};
pub(crate) use status::{assembling_mode, stray_bits};
