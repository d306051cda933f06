//! One instruction: its bytes, and the table rows that give them meaning.

use super::{decode, quick, status};
use crate::isa::{Bits, Encoding, FORMATS, Format, Opcode, OpcodeTrait, PropertySet, Target, form_flag};
use crate::operand::{Operands, Role, Text};
use alloc::string::String;
use core::fmt;

/// How far the bytes of an instruction can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Status {
    /// A legal instruction, whose text assembles to the same bytes.
    Ok,
    /// A known instruction, whose text loses bits.
    Noncanonical,
    /// A known instruction that breaks a rule.
    Illegal,
    /// No instruction of this target.
    Unknown,
    /// The bytes end before the instruction does.
    Truncated,
    /// Not code.
    #[default]
    Data,
}

impl Status {
    /// The word for it, as in JSON: `ok`, `noncanonical` and so on.
    pub fn name(self) -> &'static str {
        ["ok", "noncanonical", "illegal", "unknown", "truncated", "data"][self as usize]
    }
}

/// Takes an instruction's text, piece by piece.
pub trait Sink {
    /// The next piece.
    fn token(&mut self, text: &str, role: Role);
}

impl Sink for String {
    fn token(&mut self, text: &str, _: Role) {
        self.push_str(text);
    }
}

/// One instruction of one target. `Display` gives its text.
///
/// To learn what it does, ask for its [`opcode`](Self::opcode), its [`operands`](Self::operands), what it
/// [`reads`](Self::reads) and [`writes`](Self::writes), and its [`flow`](Self::flow).
///
/// ```
/// use wavebits_core::{Instruction, Status, Target};
///
/// let target = Target::new("gfx900", "")?;
/// let instruction = Instruction::decode(target, &[0x01, 0x05, 0x00, 0x02]);
/// assert_eq!(instruction.to_string(), "v_add_f32_e32 v0, v1, v2");
/// assert_eq!(instruction.status(), Status::Ok);
/// # Ok::<(), wavebits_core::TargetError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub(super) target: Target,
    pub(super) bits: Bits,
    pub(super) size: u8,
    /// The size that it has when it is not cut off.
    pub(super) needs: u8,
    pub(super) format: Option<u8>,
    /// Only a pair has a second half.
    pub(super) halves: [Option<Encoding>; 2],
    /// The setting of `s_set_vgpr_msb` that it runs under.
    pub(super) vgpr_msb: u8,
}

impl Instruction {
    /// Reads the instruction at the start of `bytes`. Any bytes give one, and it takes at least one of them.
    #[inline]
    pub fn decode(target: Target, bytes: &[u8]) -> Self {
        decode::decode(target, bytes)
    }

    /// The instruction that the encoder has laid out.
    #[inline]
    pub(crate) fn encoded(operands: &Operands, size: u8) -> Self {
        let format = Some(operands.form().format);
        let halves = [Some(operands.first), operands.second];
        Self { target: operands.target, bits: operands.bits, size, needs: size, format, halves, vgpr_msb: 0 }
    }

    /// The target that it was decoded or assembled for.
    pub fn target(&self) -> Target {
        self.target
    }

    /// Its bytes, in memory order.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bits.0[..usize::from(self.size)]
    }

    /// Checks the rules, and whether the text gives the bytes back.
    pub fn status(&self) -> Status {
        let Some(operands) = self.unpack().filter(|operands| !operands.is_cut_off) else { return self.lack() };
        status::at_a_glance(self, &operands).unwrap_or_else(|| status::by_round_trip(self, &operands, &operands.text()))
    }

    /// The status of an instruction that lacks an opcode or some bytes.
    fn lack(&self) -> Status {
        if self.size < self.needs { Status::Truncated } else { Status::Unknown }
    }

    /// Its opcode, or `None` if the target has no such instruction. For a VOPD pair it is that of the first half.
    #[inline]
    pub fn opcode(&self) -> Option<Opcode> {
        self.halves[0].map(|encoding| encoding.opcode)
    }

    /// The opcode of the second half of a VOPD pair.
    pub fn second_opcode(&self) -> Option<Opcode> {
        self.halves[1].map(|encoding| encoding.opcode)
    }

    /// Whether its opcode has a trait.
    pub(crate) fn has(&self, wanted: OpcodeTrait) -> bool {
        self.opcode().is_some_and(|opcode| opcode.has(wanted))
    }

    /// Its properties, with our corrections to LLVM's. A pair has those of both halves.
    pub(crate) fn properties(&self) -> PropertySet {
        let halves = self.halves.into_iter().flatten();
        halves.fold(PropertySet::EMPTY, |all, half| all | half.properties(self.target.processor()))
    }

    /// The mnemonic without a suffix such as `_e32`, or `None` if the opcode is unknown.
    #[inline]
    pub fn mnemonic(&self) -> Option<&'static str> {
        self.opcode().map(Opcode::name)
    }

    /// For a branch, the signed distance in dwords from the next instruction. It is always the last operand.
    #[inline(always)]
    pub fn branch_offset(&self) -> Option<i16> {
        let form = Some(self.halves[0]?.form()).filter(|form| form.has(form_flag::BRANCHES))?;
        Some(form.slots().last()?.get().gather(&self.bits) as i16)
    }

    /// Prints LLVM's text, or `.long` and `.byte` where the opcode is unknown.
    pub fn print(&self, sink: &mut dyn Sink) {
        match self.unpack() {
            Some(operands) => {
                operands.print(&mut Text::default(), |text, start, role| sink.token(text.since(start), role))
            }
            None => {
                let mut text = String::new();
                write_data(self.bytes(), &mut text);
                sink.token(&text, Role::Mnemonic);
            }
        }
    }

    /// Appends the text to `out` and returns the status, in less time than the two take apart.
    pub fn write(&self, out: &mut String) -> Status {
        let mut text = Text::default();
        let status = self.write_known(&mut text);
        match text.len() {
            0 => write_data(self.bytes(), out),
            _ => out.push_str(text.since(0)),
        }
        status
    }

    /// Appends the text if the opcode is known, and returns the status.
    #[inline(always)]
    pub(crate) fn write_known(&self, text: &mut Text) -> Status {
        let start = text.len();
        if quick::write(self, text).is_some() {
            debug_assert_eq!((text.since(start), Status::Ok), (&*alloc::format!("{self}"), self.status()));
            return Status::Ok;
        }
        text.truncate(start);
        self.write_in_full(text)
    }

    #[inline(never)]
    fn write_in_full(&self, text: &mut Text) -> Status {
        let Some(first) = self.halves[0] else { return self.lack() };
        let start = text.len();
        let mut operands = Operands::new(self.target, first);
        operands.read(self);
        operands.print(text, |_, _, _| {});
        if operands.is_cut_off {
            return Status::Truncated;
        }
        status::at_a_glance(self, &operands)
            .unwrap_or_else(|| status::by_round_trip(self, &operands, text.since(start)))
    }

    /// Its format, with the dword that follows it if it has one.
    #[inline]
    pub(crate) fn format(&self) -> Option<&'static Format> {
        self.format.map(|format| &FORMATS[usize::from(format)])
    }

    /// Whether it has the opcode and the form of `other`.
    pub(crate) fn has_form_of(&self, other: &Self) -> bool {
        self.halves == other.halves
    }

    /// The size that it has when it is not cut off.
    pub(crate) fn full_size(&self) -> usize {
        self.needs.into()
    }

    /// Its bytes, with zeros after them.
    pub(crate) fn bits(&self) -> &Bits {
        &self.bits
    }

    /// Its operands, if its opcode is known. Bits that are cut off count as zeros.
    pub(crate) fn unpack(&self) -> Option<Operands> {
        let mut operands = Operands::new(self.target, self.halves[0]?);
        operands.read(self);
        Some(operands)
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.print(&mut text);
        f.pad(&text)
    }
}

/// Writes one directive that gives `bytes`.
pub(crate) fn write_data(bytes: &[u8], out: &mut String) {
    let (directive, size) = if bytes.len().is_multiple_of(4) { (".long", 4) } else { (".byte", 1) };
    out.push_str(directive);
    for (index, word) in bytes.chunks(size).enumerate() {
        out.push_str(if index == 0 { " 0x" } else { ", 0x" });
        let digits = word.iter().rev().flat_map(|&byte| [byte >> 4, byte & 15]);
        out.extend(digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])));
    }
}
