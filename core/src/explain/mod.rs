//! Says what every bit of an instruction means. Views draw an [`Explanation`] and know no ISA themselves.
//!
//! ```
//! use wavebits_core::{Instruction, Target, explain::Explanation};
//!
//! let instruction = Instruction::decode(Target::new("gfx1030", "")?, &[0xfe, 0xff, 0x82, 0xbf]);
//! let explanation = Explanation::new(&instruction, 0x100, None);
//! assert_eq!(explanation.fields[0].meaning, "-2 dwords");
//! assert_eq!(explanation.branch.unwrap().sum, "0x100 + 4 + 4 × -2 = 0xfc");
//! # Ok::<(), wavebits_core::TargetError>(())
//! ```

mod across;
mod branch;
pub(crate) mod context;
pub(crate) mod decoded;
pub mod diagram;
mod field;
mod fields;
mod float_parts;
mod flow_chart;
mod fpext;
pub mod lanes;
mod literal;
mod mix;
mod notes;
mod properties;
pub mod reference;
mod shorter;
mod size;
mod surprises;
pub mod tsflags;
pub(crate) mod wave;
mod words;

pub use across::{Elsewhere, Generations, bytes_across, text_across};
pub use branch::Branch;
pub use decoded::{Decoded, DecodedField};
pub use field::{Field, FieldRole};
pub use flow_chart::{Arrow, FlowChart, Node};
pub use fpext::{Fold, Fusion, Precision, is_fpext_foldable};
pub use literal::Literal;
pub use mix::{Mix, MixSource};
pub use notes::Note;
pub use properties::Reason;
pub use size::{Argument, SizePart, instruction_size};
pub use wave::{Wave, WaveRegister};

#[cfg(feature = "serde")]
use crate::code::json;
use crate::codec::{Instruction, Origin, RegisterSet, Sink, Status};
use crate::isa::Bits;
use crate::operand::Role;
use alloc::{format, string::String, sync::Arc, vec, vec::Vec};
use tsflags::Layout;

/// All that is known about one instruction, or one run of data. It serialises to the documented JSON.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Explanation {
    /// The address of the first byte.
    #[cfg_attr(feature = "serde", serde(serialize_with = "json::hex"))]
    pub address: u64,
    /// The bytes present, in memory order.
    #[cfg_attr(feature = "serde", serde(serialize_with = "json::bytes"))]
    pub bytes: Vec<u8>,
    /// How many bytes are present.
    pub size: usize,
    /// LLVM's text.
    pub text: String,
    /// `text` in pieces, each tied to its operand.
    pub tokens: Vec<Token>,
    /// What it does, in one line.
    pub summary: String,
    /// The encoding, such as `VOP3`. It is empty if there is none.
    pub format: String,
    /// How far the bytes can be trusted.
    pub status: Status,
    /// Runs of bits that cover each bit once, lowest first. None crosses a dword.
    pub fields: Vec<Field>,
    /// The parts that sum to `size`.
    pub size_parts: Vec<SizePart>,
    /// The worst case that the compiler would assume.
    pub max_size: usize,
    /// A shorter encoding, or what forces this one. It may be empty.
    pub size_note: String,
    /// The constant after the instruction, if there is one.
    pub literal: Option<Literal>,
    /// The constants that have an operand code of their own.
    pub inline_constants: Vec<Literal>,
    /// Where it jumps to, if it is a branch.
    pub branch: Option<Branch>,
    /// LLVM's target-specific flags.
    #[cfg_attr(feature = "serde", serde(serialize_with = "json::hex64"))]
    pub tsflags: u64,
    /// Those of them that r248657 had, at their bits of that time.
    #[cfg_attr(feature = "serde", serde(serialize_with = "json::hex"))]
    pub tsflags_r248657: u64,
    /// The names of the bits set in `tsflags`.
    pub flags: Vec<&'static str>,
    /// LLVM's properties, such as `hasPostISelHook`.
    pub properties: Vec<&'static str>,
    /// Why it has each of them, and why it lacks one that a reader might expect.
    pub reasons: Vec<Reason>,
    /// The registers that it reads without naming them, such as `EXEC`.
    pub implicit_uses: Vec<&'static str>,
    /// The registers that it writes without naming them.
    pub implicit_defs: Vec<&'static str>,
    /// All the registers that it [reads](Instruction::reads).
    #[cfg_attr(feature = "serde", serde(serialize_with = "json::registers"))]
    pub reads: RegisterSet,
    /// All the registers that it [writes](Instruction::writes).
    #[cfg_attr(feature = "serde", serde(serialize_with = "json::registers"))]
    pub writes: RegisterSet,
    /// How it reads its sources, if it mixes precisions.
    pub mix: Option<Mix>,
    /// The [name](crate::code::WordKind::name) of its kind, if it is a descriptor or a hardware register.
    #[cfg_attr(feature = "serde", serde(rename = "as", skip_serializing_if = "Option::is_none"))]
    pub read_as: Option<&'static str>,
    /// The hardware register that it reads or writes, or those of its descriptors of which something is known.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub words: Vec<Decoded>,
    /// The wave of a dump that stands at it.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub wave: Option<Wave>,
    /// Broken rules, stray bits and other remarks.
    pub notes: Vec<Note>,
    /// It is `None` until [`compare_generations`](Self::compare_generations) is called.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub generations: Option<Generations>,
    /// What it does across lanes and bytes, if there is a figure for that. Its JSON is a [`lanes::Report`].
    #[cfg_attr(feature = "serde", serde(skip))]
    pub lanes: Option<Arc<lanes::Lanes>>,
    /// The statement that gave it, if it was assembled.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) typed: Option<String>,
}

/// A piece of an instruction's text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Token {
    /// The characters.
    pub text: String,
    /// Whether this is the mnemonic, which the opcode fields encode.
    pub mnemonic: bool,
    /// The operand or modifier that it spells.
    pub operand: Option<u8>,
}

impl Explanation {
    /// Explains `instruction` at `address`. With its `origin`, it also says what became of the values as typed.
    pub fn new(instruction: &Instruction, address: u64, origin: Option<&Origin>) -> Self {
        let operands = instruction.unpack();
        let mut lost = Bits::default();
        let mut this = Self::blank(instruction.bytes(), address, instruction.status());
        instruction.print(&mut this.tokens);
        this.text = this.tokens.iter().map(|token| token.text.as_str()).collect();
        this.format = instruction.format().map_or("", |format| format.name).into();
        this.size_parts = size::parts(instruction, operands.as_ref());
        this.max_size = instruction.full_size() + if size::may_grow(instruction) { 4 } else { 0 };
        if let Some(operands) = &operands {
            lost = notes::lost_bits(instruction, operands, this.status);
            this.summary = reference::summary_of(operands);
            this.size_note = shorter::note(instruction, operands, this.status);
            this.literal = literal::trailing(operands, origin);
            this.inline_constants = literal::inline(operands, origin);
            this.branch = Branch::of(instruction, address);
            this.tsflags = operands.halves().fold(0, |flags, half| flags | half.form().properties().tsflags);
            this.tsflags_r248657 = Layout::R248657.translate(this.tsflags);
            this.flags.extend(Layout::LLVM_22.decode(this.tsflags).iter().map(|flag| flag.name));
            this.add_properties(operands);
            this.reads = instruction.reads();
            this.writes = instruction.writes();
            this.mix = Mix::of(operands);
            this.words = decoded::used_by(instruction, &|_| Default::default());
            this.lanes = lanes::Lanes::of(instruction, &|_| None).map(Arc::new);
        }
        this.fields = fields::cover(instruction, operands.as_ref(), &lost, this.literal.as_ref());
        this.note_status(instruction, operands.as_ref(), &lost);
        if let Some(operands) = &operands {
            this.note_surprises(instruction, operands, origin);
        }
        this
    }

    /// Describes bytes that are not code. `text` is the directive that gives them.
    pub fn data(bytes: &[u8], address: u64, text: String) -> Self {
        let mut this = Self::blank(bytes, address, Status::Data);
        this.tokens = vec![Token { text: text.clone(), mnemonic: false, operand: None }];
        this.text = text;
        this.size_parts = vec![SizePart { what: "data".into(), bytes: bytes.len() }];
        for (chunk, lo) in bytes.chunks(4).zip((0..).step_by(32)) {
            let value = chunk.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte));
            let field = Field::new("DATA", lo, 8 * chunk.len() as u32, value);
            this.fields.push(Field { meaning: format!("{value:#x}"), ..field });
        }
        this
    }

    fn blank(bytes: &[u8], address: u64, status: Status) -> Self {
        Self { address, bytes: bytes.to_vec(), size: bytes.len(), max_size: bytes.len(), status, ..Self::default() }
    }
}

impl Sink for Vec<Token> {
    fn token(&mut self, text: &str, role: Role) {
        let operand = if let Role::Operand(index) | Role::Modifier(index) = role { Some(index) } else { None };
        self.push(Token { text: text.into(), mnemonic: role == Role::Mnemonic, operand });
    }
}
