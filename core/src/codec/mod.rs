//! One instruction: encoding its text, decoding its bytes, printing it, the rules that it must keep, and what it
//! reads, writes and jumps to.

mod access;
mod decode;
pub(crate) mod encode;
mod flow;
mod instruction;
mod operand_value;
mod print;
mod register;
pub(crate) mod rules;
mod status;
mod unpack;

pub use encode::{Origin, TypedOperand};
pub use flow::{Destination, Flow};
pub use instruction::Instruction;
pub use operand_value::{Operand, OperandValue};
pub(crate) use operand_value::{lane_mask, source_code};
pub use print::Sink;
pub(crate) use print::write_data;
pub use register::{Register, RegisterFile, RegisterRange, RegisterSet};
pub use status::Status;
pub(crate) use status::{assembling_mode, stray_bits};
