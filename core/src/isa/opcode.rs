//! Mnemonics and opcodes, found by name or by number.

use super::columns::{OpcodeRow, rows};
use super::index::index;
use super::packed::*;
use super::{Form, Processor, PropertySet, Set, Suffix, Target, form_flag, run};

/// A name that some processor has for an instruction, without a suffix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mnemonic(pub(super) u16);

/// An operation, whatever its form and operands. On one processor, each mnemonic has one opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opcode(pub(super) u16);

/// A form in a profile, and what it adds to the opcode's number.
pub(crate) struct Entry {
    pub(super) form: u16,
    pub(super) delta: i16,
}

/// One form of one opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Encoding {
    pub opcode: Opcode,
    form: u16,
    /// The value of the format's opcode field.
    pub number: u16,
}

impl Encoding {
    #[inline]
    pub fn form(self) -> &'static Form {
        &rows().forms[usize::from(self.form)]
    }

    /// LLVM's properties of its form, as `corrections.txt` changes them.
    pub fn properties(self, processor: Processor) -> PropertySet {
        let list = MNEMONIC_CORRECTIONS[usize::from(self.opcode.mnemonic().0)];
        let rows = CORRECTION_LISTS[usize::from(list)].iter().map(|&row| &CORRECTIONS[usize::from(row)]);
        let rows = rows.filter(|row| row.processors.has(processor));
        rows.fold(self.form().properties().set, |set, row| (set | row.added) - row.removed)
    }
}

impl Mnemonic {
    /// In alphabetical order, aliases among them.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..index().count()).map(Self)
    }

    /// Its place among [`all`](Self::all).
    pub fn number(self) -> usize {
        self.0.into()
    }

    #[inline(always)]
    pub fn split_suffix(name: &str) -> (&str, Suffix) {
        let suffix = Suffix::of(name);
        (&name[..name.len() - suffix.text().len()], suffix)
    }

    /// `name` is in lower case, and has no suffix.
    #[inline]
    pub fn find(name: &str) -> Option<Self> {
        index().mnemonic(name).map(Self)
    }

    /// What a name means in any letter case, and with or without a suffix.
    pub fn from_typed(name: &str) -> Option<Self> {
        Self::find(Self::split_suffix(&name.to_ascii_lowercase()).0)
    }

    #[inline]
    pub fn text(self) -> &'static str {
        index().span(self.0).map_or("", |span| &MNEMONIC_TEXT[span])
    }

    /// `N` bytes that begin with its text, and the length of that text. A copy of fixed size is faster.
    #[inline]
    pub fn padded<const N: usize>(self) -> Option<([u8; N], usize)> {
        let span = index().span(self.0).filter(|span| span.len() <= N)?;
        Some((*MNEMONIC_TEXT.as_bytes().get(span.start..)?.first_chunk()?, span.len()))
    }

    /// The opcodes that have this as their own name.
    #[inline]
    pub fn opcodes(self) -> impl Iterator<Item = Opcode> + Clone {
        let starts = &index().first_opcodes;
        (starts[usize::from(self.0)]..starts[usize::from(self.0) + 1]).map(Opcode)
    }

    /// What it means on `processor`, as a name or as an alias.
    #[inline]
    pub fn on(self, processor: Processor) -> Option<Opcode> {
        let own = |mnemonic: Self| mnemonic.opcodes().find(|opcode| opcode.processors().has(processor));
        own(self).or_else(|| own(self.stands_for().find(|(_, set)| set.has(processor))?.0))
    }

    /// The mnemonics that it is an alias of, and where.
    pub fn stands_for(self) -> impl Iterator<Item = (Self, Set)> {
        let rows =
            ALIASES[ALIASES.partition_point(|row| row.0 < self.0)..].iter().take_while(move |row| row.0 == self.0);
        rows.map(|row| (Self(row.1), SETS[usize::from(row.2)]))
    }

    /// Its aliases, and where they hold.
    pub fn aliases(self) -> impl Iterator<Item = (Self, Set)> {
        ALIASES.iter().filter(move |row| row.1 == self.0).map(|row| (Self(row.0), SETS[usize::from(row.2)]))
    }

    /// The names that it had before or took later, one step away.
    pub fn relatives(self) -> impl Iterator<Item = Self> {
        self.stands_for().chain(self.aliases()).map(|(other, _)| other)
    }

    /// The processors that take it, as a name or as an alias.
    pub fn processors(self) -> Set {
        self.opcodes().map(Opcode::processors).chain(self.stands_for().map(|(_, set)| set)).collect()
    }
}

impl Opcode {
    /// Its mnemonic, without a suffix such as `_e32`.
    pub fn name(self) -> &'static str {
        self.mnemonic().text()
    }

    /// The first opcode of `processor` that has a trait.
    pub(crate) fn with_trait(wanted: OpcodeTrait, processor: Processor) -> Option<Self> {
        (0..OPCODE_TRAITS.len() as u16)
            .map(Self)
            .find(|opcode| opcode.has(wanted) && opcode.processors().has(processor))
    }

    #[inline]
    pub(crate) fn has(self, wanted: OpcodeTrait) -> bool {
        TRAIT_SETS[usize::from(OPCODE_TRAITS[usize::from(self.0)])].contains(wanted as usize)
    }

    #[inline]
    pub(crate) fn mnemonic(self) -> Mnemonic {
        Mnemonic(self.row().mnemonic)
    }

    #[inline]
    fn row(self) -> &'static OpcodeRow {
        &rows().opcodes[usize::from(self.0)]
    }

    #[inline]
    pub(crate) fn processors(self) -> Set {
        SETS[usize::from(self.row().processors)]
    }

    /// Its form as the Y half of a pair that `first` begins.
    pub(crate) fn second_half(self, first: &Form) -> Option<Encoding> {
        self.encodings().find(|half| half.form().has(form_flag::Y) && half.form().format == first.format)
    }

    /// Its forms, of all modes, in the order that text tries them.
    #[inline]
    pub(crate) fn encodings(self) -> impl Iterator<Item = Encoding> + Clone {
        let &OpcodeRow { number, profile, .. } = self.row();
        let encoding = move |entry: &Entry| Encoding {
            opcode: self,
            form: entry.form,
            number: number.wrapping_add_signed(entry.delta),
        };
        run(&rows().entries, profile).iter().map(encoding)
    }

    /// The forms that text can have on `target`.
    #[inline]
    pub(crate) fn encodings_on(self, target: Target) -> impl Iterator<Item = Encoding> + Clone {
        self.encodings().filter(move |encoding| encoding.form().assembles_on(target))
    }

    /// `target` itself if it has a form there, or else the nearest mode that has one.
    pub(crate) fn nearest_mode(self, target: Target) -> Option<Target> {
        [target].into_iter().chain(target.other_modes()).find(|&mode| self.encodings_on(mode).next().is_some())
    }
}
