//! One instruction, or one run of data, of a document.

use super::Document;
use crate::asm::Written;
use crate::code::{self, ItemKind};
use crate::codec::{Instruction, Origin, Status, write_data};
use crate::isa::Target;
use alloc::string::{String, ToString};

/// An item of the [`code`](Document::code), with what its text says about it. It only points into its document.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub(super) document: &'a Document,
    pub(super) code: code::Item<'a>,
}

impl<'a> Item<'a> {
    /// Its place among the document's items.
    pub fn index(self) -> usize {
        self.code.index()
    }

    /// The line on which it starts, or of the macro call that led to it.
    pub fn line(self) -> usize {
        self.document.line_of(self.document.code().items.all[self.index()].origin)
    }

    /// The address of its first byte.
    pub fn address(self) -> u64 {
        self.code.address()
    }

    /// Its bytes. There is at least one.
    pub fn bytes(self) -> &'a [u8] {
        self.code.bytes()
    }

    /// What it holds.
    pub fn kind(self) -> ItemKind {
        self.code.kind()
    }

    /// Whether it lies in a section of code, as all but kernel descriptors do.
    pub fn is_in_code(self) -> bool {
        self.code.is_in_code()
    }

    /// The target in force.
    pub fn target(self) -> Target {
        self.code.target()
    }

    /// The instruction, if it is code.
    pub fn instruction(self) -> Option<Instruction> {
        self.code.instruction()
    }

    /// Its statement, if the document is assembly.
    pub(super) fn written(self) -> Option<Written<'a>> {
        self.document.program()?.written(self.index())
    }

    /// LLVM's text, or the directive that gives the bytes.
    pub fn text(self) -> String {
        match (self.instruction(), self.written()) {
            (Some(instruction), _) => instruction.to_string(),
            (None, Some(written)) => written.statement().into(),
            (None, None) => data_text(self.bytes()),
        }
    }

    /// How far the bytes can be trusted.
    pub fn status(self) -> Status {
        self.instruction().map_or(Status::Data, |instruction| instruction.status())
    }

    /// How the instruction was typed, with spans that are columns of its line. One from a macro has none.
    pub fn origin(self) -> Option<Origin> {
        let start = self.written()?.columns()?.start;
        let mut origin = self.written()?.origin()?;
        let text = self.document.line(self.line());
        for span in origin.operands.iter_mut().map(|operand| &mut operand.span).chain([&mut origin.mnemonic]) {
            *span = span.start + start..span.end + start;
            text.get(span.clone())?;
        }
        Some(origin)
    }

    /// The address that it jumps to, if it is a branch. One whose label is undefined, or left to the linker, has none.
    pub fn branch_target(self) -> Option<u64> {
        self.code.branch_target()
    }

    /// The item that holds the address that it jumps to.
    pub fn destination(self) -> Option<Self> {
        self.item_near(self.branch_target()?)
    }

    /// The line that it jumps to: that of its [`destination`](Self::destination), or of a label that ends the code.
    pub fn destination_line(self) -> Option<usize> {
        let address = self.branch_target()?;
        let symbol = || self.code.symbol_near(address).filter(|symbol| symbol.address == address);
        // A label such as `1:` is no symbol.
        let numeric = || self.item_near(address.wrapping_sub(1)).and(self.document.program())?.line_of_label(address);
        let label = || symbol().map(|symbol| self.document.line_of_symbol(symbol)).or_else(numeric);
        self.item_near(address).map(Self::line).or_else(label)
    }

    /// The item that holds `address`. Where sections share addresses, it is in this item's own.
    pub(super) fn item_near(self, address: u64) -> Option<Self> {
        Some(Self { code: self.code.item_near(address)?, ..self })
    }
}

pub(super) fn data_text(bytes: &[u8]) -> String {
    let mut text = String::new();
    write_data(bytes, &mut text);
    text
}
