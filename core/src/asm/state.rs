//! What the stages hand to one another: pieces in the order of the source, and the tables beside them.

use super::limits::abbreviated;
use super::report::{Call, Location, Report};
use super::symbols::Symbols;
use super::tasks::Task;
use crate::code::ItemKind;
use crate::code::header::Os;
use crate::code::linkage::Linkage;
use crate::code::section::Attributes;
use crate::isa::Target;
use crate::syntax::Diagnostic;
use crate::syntax::expression::Node;
use alloc::{string::String, sync::Arc, vec::Vec};
use core::{iter, num::NonZeroU32, ops::Range};

/// A range of the source. The limit on input keeps positions within 32 bits, which halves its size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

/// What one statement adds to a section.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    /// The statement of the source that led to it.
    pub site: Span,
    /// Its place in its section, once laid out.
    pub offset: u32,
    pub size: u32,
    /// Counts from 1 in [`State::expansions`], unless the statement is the site itself.
    pub expansion: Option<NonZeroU32>,
    pub section: u16,
    pub target: Option<Target>,
    pub kind: PieceKind,
    /// What it is to a reader. A listing writes some code and padding as data, and says so in a comment.
    pub item: ItemKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PieceKind {
    Code,
    Data,
    /// No bytes, only a place, as for a label.
    Mark,
    Padding,
    /// Data whose size depends on the layout.
    LateData,
    /// Room for the `s_nop` that may have to follow a branch.
    Nop,
    /// The 64 bytes of `.amdhsa_kernel`.
    Descriptor,
    /// Zeros in a section such as `.bss`, which take no memory here.
    Zeros,
}

impl PieceKind {
    /// Whether its bytes are in [`State::raw`].
    pub fn is_raw(self) -> bool {
        matches!(self, Self::Code | Self::Data | Self::Descriptor)
    }

    pub fn is_instruction(self) -> bool {
        self == Self::Code
    }
}

/// A place as it is known before the layout: within a run of pieces whose sizes are fixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Mark {
    pub piece: u32,
    pub run: u32,
    pub offset: u32,
}

/// A value of up to eight bytes, to be repeated.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pattern {
    pub value: u64,
    pub size: u8,
}

impl Pattern {
    pub const S_NOP: Self = Self { value: 0xbf80_0000, size: 4 };

    pub fn byte(value: i64) -> Self {
        Self { value: value as u64, size: 1 }
    }

    /// Appends `length` bytes: whole copies, after zeros for what is left over.
    pub fn write(self, length: usize, out: &mut Vec<u8>) {
        let size = usize::from(self.size.max(1));
        let end = out.len() + length;
        out.reserve(length);
        out.resize(out.len() + length % size, 0);
        let start = out.len();
        out.extend_from_slice(&self.value.to_le_bytes()[..size.min(end - start)]);
        while out.len() < end {
            out.extend_from_within(start..out.len().min(start + end - out.len()));
        }
    }
}

/// A piece whose size the layout decides.
#[derive(Clone, Copy, Debug)]
pub(super) struct Relaxable {
    pub piece: u32,
    pub rule: Rule,
    pub pattern: Pattern,
}

/// How the layout finds a size. `count`, `offset`, `value` and `label` are indices in [`State::nodes`].
#[derive(Clone, Copy, Debug)]
pub(super) enum Rule {
    Align {
        alignment: u32,
        most: u32,
    },
    Fill {
        count: u32,
    },
    Org {
        offset: u32,
    },
    Leb128 {
        value: u32,
        is_signed: bool,
    },
    /// Follows a branch to `label`.
    Nop {
        label: u32,
    },
}

/// Bytes of a piece that wait for the value of an expression.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fixup {
    pub piece: u32,
    pub offset: u32,
    pub size: u8,
    pub kind: FixupKind,
    pub expression: u32,
    /// Where the expression is written, counted from the start of the piece's location.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FixupKind {
    Branch,
    Literal,
    Data,
}

/// A statement that came from a macro, a loop or an included file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Expansion {
    pub span: Span,
    /// Its text in [`State::substitutions`]. Empty if that is as written.
    pub text: Span,
    /// The index of the innermost [`CallSite`].
    pub call: u32,
    /// How many definitions of symbols came before it.
    pub visible_definitions: u32,
}

/// A macro call, a loop or an `.include`.
#[derive(Clone, Copy, Debug)]
pub(super) struct CallSite {
    /// The symbol that holds its name.
    pub name: u32,
    /// Where the call is written, in the file of the parent's body.
    pub span: Span,
    /// The file that its own body is written in.
    pub file: u32,
    pub parent: Option<u32>,
}

#[derive(Clone, Debug)]
pub(super) struct SectionLayout {
    pub name: String,
    pub attributes: Attributes,
    /// The same as its attributes say, for the reader, which asks at every instruction.
    pub is_code: bool,
    /// The address that a listing states.
    pub placed_at: Option<u64>,
    /// Where reading has got to.
    pub end: Mark,
    pub size: u32,
    pub address: u64,
    /// Its index in the model, and where its bytes start there.
    pub index: usize,
    pub first_byte: usize,
}

impl SectionLayout {
    pub fn new(name: String, attributes: Attributes) -> Self {
        let is_code = attributes.is_code();
        let end = Mark::default();
        Self { name, attributes, is_code, placed_at: None, end, size: 0, address: 0, index: 0, first_byte: 0 }
    }
}

#[derive(Clone, Debug)]
pub(super) struct File {
    pub path: String,
    pub text: Arc<str>,
}

/// Statements of the source that later ones depend on, and the state that they leave. The lines between two
/// barriers can be read again on their own.
#[derive(Clone, Copy, Debug)]
pub(super) struct Barrier {
    pub span: Span,
    pub section: u16,
    pub target: Option<Target>,
}

#[derive(Clone, Default)]
pub(super) struct State {
    pub pieces: Vec<Piece>,
    /// The bytes of the pieces whose sizes are fixed, one after another, before they are patched.
    pub raw: Vec<u8>,
    pub relaxables: Vec<Relaxable>,
    pub fixups: Vec<Fixup>,
    /// Each after its piece.
    pub tasks: Vec<(u32, Task)>,
    pub nodes: Vec<Node>,
    pub symbols: Symbols,
    /// `.text` is the first.
    pub sections: Vec<SectionLayout>,
    /// Their indices in the order of the model, which has code first.
    pub order: Vec<u16>,
    /// The included files, numbered from 1.
    pub files: Vec<File>,
    pub expansions: Vec<Expansion>,
    pub substitutions: String,
    pub frames: Vec<CallSite>,
    pub barriers: Vec<Barrier>,
    pub reports: Vec<Report>,
    /// The size of the source and of the included files, which the limits grow with.
    pub input: usize,
    pub names_target: bool,
    /// The system that a triple names, or else that a directive belongs to.
    pub os: Option<Os>,
    /// The code object version.
    pub version: Option<u8>,
    /// What the source says of its object file, as far as that does not wait for the layout.
    pub linkage: Linkage,
    /// How many bytes all pieces of zeros stand for.
    pub zeros: usize,
    /// Whether reading a line depended on the instructions before it, so that no line can be read on its own.
    pub needs_full_reread: bool,
    /// Whether an expansion was given up at a limit.
    pub has_abandoned: bool,
    /// How many nodes edits have added. The nodes that they replaced stay until all is read again.
    pub edited_nodes: usize,
}

impl State {
    /// That of the first instruction or, without one, the last that is named.
    pub fn target(&self) -> Option<Target> {
        let first = self.pieces.iter().find(|piece| piece.kind.is_instruction());
        first.map_or_else(|| self.barriers.last()?.target, |piece| piece.target)
    }

    pub fn piece(&self, index: u32) -> &Piece {
        &self.pieces[index as usize]
    }

    pub fn section(&self, piece: &Piece) -> &SectionLayout {
        &self.sections[usize::from(piece.section)]
    }

    /// Where the bytes of a piece start in the model.
    pub fn offset_in_image(&self, piece: &Piece) -> usize {
        self.section(piece).first_byte + piece.offset as usize
    }

    pub fn address(&self, piece: &Piece) -> u64 {
        self.section(piece).address.wrapping_add(piece.offset.into())
    }

    pub fn expansion(&self, piece: &Piece) -> Option<&Expansion> {
        piece.expansion.map(|number| &self.expansions[number.get() as usize - 1])
    }

    /// The statement of `piece`, if macro arguments changed it.
    pub fn substituted(&self, piece: &Piece) -> Option<&str> {
        self.expansion(piece).map(|it| &self.substitutions[it.text.range()]).filter(|text| !text.is_empty())
    }

    /// The file that the body of the frame `call` is written in.
    pub fn file_of(&self, call: Option<u32>) -> usize {
        call.map_or(0, |call| self.frames[call as usize].file as usize)
    }

    pub fn location(&self, piece: &Piece) -> Location {
        let expansion = self.expansion(piece);
        let span = expansion.map_or(piece.site, |it| it.span).range();
        Location { file: self.file_of(expansion.map(|it| it.call)), span }
    }

    pub fn calls(&self, innermost: Option<u32>) -> Vec<Call> {
        let frame = |index: Option<u32>| Some(&self.frames[index? as usize]);
        let call = |frame: &CallSite| Call {
            name: self.symbols.short_name(frame.name),
            location: Location { file: self.file_of(frame.parent), span: frame.span.range() },
        };
        iter::successors(frame(innermost), |inner| frame(inner.parent)).map(call).collect()
    }

    /// The report for a fault that shows after reading. The diagnostic's span counts from the start of the piece's
    /// location, and stands for all of that if it is empty.
    pub fn late_report(&self, piece: u32, mut diagnostic: Diagnostic) -> Report {
        let piece = self.piece(piece);
        let Location { file, span } = self.location(piece);
        let part = diagnostic.span;
        diagnostic.span = if part.is_empty() { span } else { span.start + part.start..span.start + part.end };
        let calls = self.calls(self.expansion(piece).map(|expansion| expansion.call));
        diagnostic.expansion = self.substituted(piece).map(abbreviated);
        Report { diagnostic, file, calls, is_late: true }
    }
}
