//! One instruction, or one run of data, of a document.

use super::{Code, Document};
use crate::code::ItemKind;
use crate::code::image::branch_target;
use crate::codec::{Instruction, Origin, Status, write_data};
use crate::isa::Target;
use alloc::string::{String, ToString};

/// One instruction, or the bytes of one directive. It only points into its document, and computes what is asked of it.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub(super) document: &'a Document,
    pub(super) index: usize,
}

impl<'a> Item<'a> {
    /// Its place among the document's items.
    pub fn index(self) -> usize {
        self.index
    }

    /// The line on which it starts, or of the macro call that led to it.
    pub fn line(self) -> usize {
        match &self.document.code {
            Code::Assembly(assembly) => assembly.lines.line_at(assembly.item(self.index).site().start),
            Code::Machine(machine) => machine.line_at(machine.extent(self.index).start),
        }
    }

    /// The address of its first byte.
    pub fn address(self) -> u64 {
        match &self.document.code {
            Code::Assembly(assembly) => assembly.item(self.index).address(),
            Code::Machine(machine) => machine.paste.image.address_of(machine.extent(self.index).start),
        }
    }

    /// Its bytes. There is at least one.
    pub fn bytes(self) -> &'a [u8] {
        match &self.document.code {
            Code::Assembly(assembly) => assembly.item(self.index).bytes(),
            Code::Machine(machine) => &machine.paste.image.bytes[machine.extent(self.index)],
        }
    }

    /// What it holds.
    pub fn kind(self) -> ItemKind {
        match &self.document.code {
            Code::Assembly(assembly) => assembly.kind(assembly.item(self.index)),
            Code::Machine(machine) => machine.region(self.index).kind.item_kind(),
        }
    }

    /// The target in force.
    pub fn target(self) -> Target {
        match &self.document.code {
            Code::Assembly(assembly) => assembly.item(self.index).target().unwrap_or_else(|| assembly.target()),
            Code::Machine(machine) => machine.region(self.index).target,
        }
    }

    /// The instruction, if it is code.
    pub fn instruction(self) -> Option<Instruction> {
        let assembled = match &self.document.code {
            Code::Assembly(assembly) => assembly.item(self.index).instruction(),
            Code::Machine(_) => None,
        };
        assembled.or_else(|| (self.kind() == ItemKind::Code).then(|| Instruction::decode(self.target(), self.bytes())))
    }

    /// LLVM's text, or the directive that gives the bytes.
    pub fn text(self) -> String {
        match (self.instruction(), &self.document.code) {
            (Some(instruction), _) => instruction.to_string(),
            (None, Code::Assembly(assembly)) => assembly.item(self.index).statement().into(),
            (None, Code::Machine(_)) => data_text(self.bytes()),
        }
    }

    /// How far the bytes can be trusted.
    pub fn status(self) -> Status {
        self.instruction().map_or(Status::Data, |instruction| instruction.status())
    }

    /// How the instruction was typed, with spans that are columns of its line. One from a macro has none.
    pub fn origin(self) -> Option<Origin> {
        let Code::Assembly(assembly) = &self.document.code else { return None };
        let item = assembly.item(self.index);
        let mut origin = item.origin().filter(|_| item.location().file == 0 && item.location().span == item.site())?;
        let start = item.site().start - assembly.lines.span(self.line()).start;
        let text = self.document.line(self.line());
        for span in origin.operands.iter_mut().map(|operand| &mut operand.span).chain([&mut origin.mnemonic]) {
            *span = span.start + start..span.end + start;
            text.get(span.clone())?;
        }
        Some(origin)
    }

    /// The address that it jumps to, if it is a branch. One whose label is undefined, or left to the linker, has none.
    pub fn branch_target(self) -> Option<u64> {
        // Every branch is one dword, and looking at the size is much cheaper than decoding.
        let instruction = Some(self).filter(|item| item.bytes().len() == 4)?.instruction()?;
        instruction.branch_offset()?;
        match &self.document.code {
            Code::Assembly(assembly) if !assembly.item(self.index).is_resolved() => None,
            _ => branch_target(&instruction, self.address()),
        }
    }

    /// The item that holds the address that it jumps to.
    pub fn destination(self) -> Option<Self> {
        self.item_near(self.branch_target()?)
    }

    /// The line that it jumps to: that of its [`destination`](Self::destination), or of a label that ends the code.
    pub fn destination_line(self) -> Option<usize> {
        let address = self.branch_target()?;
        let label = || self.item_near(address.wrapping_sub(1)).and_then(|_| self.document.line_of_label(address));
        self.item_near(address).map(Self::line).or_else(label)
    }

    /// The item that holds `address`. Where sections share addresses, it is in this item's own.
    pub(super) fn item_near(self, address: u64) -> Option<Self> {
        match &self.document.code {
            Code::Assembly(_) => self.document.item_at(address),
            Code::Machine(machine) => {
                let offset = machine.paste.image.offset_near(machine.extent(self.index).start, address)?;
                self.document.item(machine.item_of(offset))
            }
        }
    }
}

pub(super) fn data_text(bytes: &[u8]) -> String {
    let mut text = String::new();
    write_data(bytes, &mut text);
    text
}
