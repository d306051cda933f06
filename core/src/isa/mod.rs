//! Processors, targets, and the tables of the instruction set. `core/tables` holds the tables as text, and
//! `core/build` packs them.
//!
//! A [`Mnemonic`] has an [`Opcode`] on each processor that knows it. An opcode has [`Form`]s, such as its 32-bit and
//! its DPP encoding. A form has a [`Format`], which names the bits, and [`Slot`]s, which say where operands lie in them.
//!
//! Names are only for people. Code finds an operand by its [`OpName`] and a field by its [`FieldName`], and asks for an
//! [`OpcodeTrait`] or a [`FormatTrait`]. The build makes all four from the tables.

mod bits;
mod columns;
mod form;
mod format;
mod index;
pub(crate) mod language;
mod matrix;
mod names;
mod opcode;
mod opcode_map;
pub(crate) mod phrases;
mod processor;
mod relocation;
mod set;
mod slot;
mod suffix;
mod target;
mod words;

pub(crate) use bits::{Bits, LONGEST};
pub(crate) use form::{Correction, Form, ImageInfo, Pattern, Properties, PropertySet, form_flag, image_trait, tsflag};
pub(crate) use format::{Format, FormatField};
pub use matrix::Element;
pub(crate) use matrix::{Family, MatrixRow};
pub(crate) use names::{Name, Names};
pub use opcode::Opcode;
pub(crate) use opcode::{Encoding, Entry, Mnemonic};
pub(crate) use opcode_map::OpcodeMap;
pub(crate) use packed::*;
pub use processor::{Generation, Processor};
pub use relocation::RelocationKind;
pub(crate) use set::{BitSet, Set};
pub(crate) use slot::{Kind, Run, Slot, SlotId, Type, slot_flag, takes};
pub(crate) use suffix::Suffix;
pub(crate) use target::Setting;
pub use target::{Target, TargetError};
pub(crate) use words::{Line, ValueRun, Values, WordRow, WordRun};

#[allow(clippy::all, dead_code, reason = "generated, with a constant for every feature")]
mod packed {
    use super::columns::Columns;
    use super::*;
    include!(concat!(env!("OUT_DIR"), "/tables.rs"));
}

/// The branch offset that processors with `HAS_OFFSET_3F_BUG` get wrong.
pub(crate) const FAULTY_OFFSET: i64 = 0x3f;

pub(crate) struct GenerationRow {
    pub name: &'static str,
    pub representative: u8,
}

pub(crate) struct ProcessorRow {
    pub name: &'static str,
    pub generation: u8,
    pub version: [u8; 3],
    pub elf_machine: u8,
    pub sgprs: u8,
    /// The operand code of the first trap temporary.
    pub ttmp0: u8,
    pub ttmps: u8,
    /// The operand codes of `m0` and of `null`, which gfx11 swapped.
    pub m0: u8,
    pub null: u8,
    /// A bit for each operand code that names a special register.
    pub specials: [u32; 8],
    /// A bit for each [mode](crate::isa::Target::mode) that it can run in.
    pub modes: u8,
    pub is_generic: bool,
    pub older_names: &'static str,
    pub products: &'static str,
}

/// A row of `limits.txt`, which explains its columns.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub waves: u32,
    pub vgprs: u32,
    pub vgpr_block: u32,
    pub lds: u32,
    pub lds_block: u32,
    pub barriers: u32,
    pub lds_banks: u32,
    pub cache_line: u32,
}

/// The run of `table` that starts at `start`.
#[inline]
fn run<T>(table: &'static [T], (start, length): (u16, u8)) -> &'static [T] {
    &table[usize::from(start)..][..usize::from(length)]
}
