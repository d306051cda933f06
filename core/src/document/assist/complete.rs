//! Completes the word at the cursor.

use super::site::{Fit, Site};
use super::tokens::{TokenKind, word_length};
use super::values;
use crate::asm::{Name, NameKind};
use crate::codec::encode::signature;
use crate::explain::reference;
use crate::isa::{Kind, Mnemonic, Opcode, Suffix, Target, form_flag, slot_flag};
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

const MOST_OPTIONS: usize = 100;

/// Those that people type by hand, each with its arguments. The assembler knows many more.
const DIRECTIVES: &str = ".amdgcn_target \"target id\"\n.ascii \"text\"\n.asciz \"text\"\n\
    .balign bytes\n.byte value, ...\n.double value, ...\n.else\n.elseif condition\n.endif\n.endm\n\
    .endr\n.equ name, value\n.error \"message\"\n.fill count, size, value\n.float value, ...\n.globl name\n\
    .if condition\n.ifdef name\n.ifndef name\n.include \"file\"\n.irp name, value, ...\n.long value, ...\n\
    .macro name parameter, ...\n.org offset\n.p2align power\n.quad value, ...\n.rept count\n.rodata\n.section name\n\
    .set name, value\n.short value, ...\n.text\n.type name, @function\n.zero bytes";

/// What could stand at the cursor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completions {
    /// The columns that an option replaces.
    pub span: Range<usize>,
    /// The likeliest first, and at most 100.
    pub options: Vec<Completion>,
}

/// One word on offer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// The text to show and to insert. If it ends in `:`, `(` or `[`, a value comes next.
    pub label: String,
    /// A few words about it. It may be empty.
    pub detail: String,
    /// What it is.
    pub kind: TokenKind,
}

/// Collects the words that match what was typed.
pub(super) struct Candidates {
    /// In lower case.
    typed: String,
    /// Best first: exact matches, words that begin with `typed`, words that have it after an underscore, and aliases.
    ranks: [Vec<Completion>; 4],
}

impl Candidates {
    fn rank(&self, label: &str) -> Option<usize> {
        let begins = |text: &str| text.get(..self.typed.len()).is_some_and(|it| it.eq_ignore_ascii_case(&self.typed));
        if begins(label) {
            return Some(usize::from(word_length(label) != self.typed.len()));
        }
        // One letter would match too much.
        let mut later = label.bytes().enumerate().filter(|&(_, byte)| byte == b'_' && self.typed.len() > 1);
        later.any(|(at, _)| begins(&label[at + 1..])).then_some(2)
    }

    fn put(&mut self, rank: usize, label: &str, detail: String, kind: TokenKind) {
        let options = &mut self.ranks[rank];
        if options.len() < MOST_OPTIONS && !options.iter().any(|option| option.label == label) {
            options.push(Completion { label: label.into(), detail, kind });
        }
    }

    pub fn add_as(&mut self, label: &str, detail: String, kind: TokenKind) {
        if let Some(rank) = self.rank(label) {
            self.put(rank, label, detail, kind);
        }
    }

    pub fn add(&mut self, label: &str) {
        self.add_as(label, String::new(), TokenKind::Modifier);
    }
}

/// The mnemonics, directives, modifiers, registers or named values that `target` takes at `column`.
pub fn complete(target: Target, line: &str, column: usize) -> Completions {
    complete_among(target, line, column, &mut core::iter::empty())
}

/// Also offers those of a program's `names` that could stand there.
pub(crate) fn complete_among(
    target: Target,
    line: &str,
    column: usize,
    names: &mut dyn Iterator<Item = Name<'_>>,
) -> Completions {
    let Some(site) = Site::new(line, column) else { return Completions::default() };
    let span = site.word();
    let mut candidates =
        Candidates { typed: site.code[span.start..site.column].to_ascii_lowercase(), ranks: Default::default() };
    if site.column > site.mnemonic.end {
        operands(&site, target, &mut candidates);
        symbols(&site, target, names, &mut candidates);
    } else if candidates.typed.starts_with('.') {
        for directive in DIRECTIVES.lines().filter(|_| !site.is_second_half) {
            let (name, arguments) = directive.split_once(' ').unwrap_or((directive, ""));
            candidates.add_as(name, arguments.into(), TokenKind::Directive);
        }
    } else {
        for name in names.filter(|name| name.kind == NameKind::Macro && !site.is_second_half) {
            candidates.add_as(name.text, "macro".into(), TokenKind::Label);
        }
        mnemonics(site.is_second_half, target, &mut candidates);
    }
    let mut options = Vec::new();
    for mut option in candidates.ranks.into_iter().flatten().take(MOST_OPTIONS) {
        if option.kind == TokenKind::Mnemonic && option.detail.is_empty() {
            option.detail = reference::summary(target.processor(), &option.label).unwrap_or_default();
        }
        // Do not repeat a `:` or `(` that is there already.
        if site.code[span.end..].starts_with([':', '(']) {
            option.label.truncate(word_length(&option.label));
        }
        options.push(option);
    }
    Completions { span, options }
}

fn mnemonics(is_second_half: bool, target: Target, candidates: &mut Candidates) {
    let accepts = |opcode: Opcode| {
        let mut forms = opcode.encodings_on(target).map(|encoding| encoding.form());
        forms.any(|form| form.has(form_flag::Y) == is_second_half && Suffix::None.can_choose(form))
    };
    for mnemonic in Mnemonic::all() {
        let name = mnemonic.text();
        let rank = candidates.rank(name);
        let is_whole = candidates.typed.starts_with(name);
        let opcode = if rank.is_some() || is_whole { mnemonic.on(target.processor()) } else { None };
        let Some(opcode) = opcode.filter(|&opcode| accepts(opcode)) else { continue };
        if let Some(rank) = rank {
            let (rank, detail) = match opcode.mnemonic() {
                own if own == mnemonic => (rank, String::new()),
                own => (if rank == 0 { 0 } else { 3 }, format!("Another name for {}", own.text())),
            };
            candidates.put(rank, name, detail, TokenKind::Mnemonic);
        }
        // Suffixes would crowd out other names, so they wait until the name is whole.
        for encoding in opcode.encodings_on(target).filter(|_| is_whole) {
            let form = encoding.form();
            if !Suffix::None.is_of(form) {
                let detail = format!("{}, {} bytes", form.format().name, form.format().size);
                candidates.add_as(&[name, form.suffix()].concat(), detail, TokenKind::Mnemonic);
            }
        }
    }
}

fn operands(site: &Site, target: Target, candidates: &mut Candidates) {
    let Some(piece) = site.piece() else { return };
    let before = site.code.get(piece.start..site.word().start).unwrap_or_default();
    let is_typed = |word: &str| {
        let mut others = site.pieces.iter().filter(|&other| other != piece).map(|other| &site.code[other.clone()]);
        others.any(|text| text[..word_length(text)] == *word)
    };
    let fits = site.fits(target);
    // Use the forms that fit best. None may fit fully, as the typed text can be the middle of a name.
    let fewest = fits.iter().map(|fit| fit.faults).min();
    for fit in fits.iter().filter(|fit| Some(fit.faults) == fewest) {
        for (place, slot) in fit.encoding.form().iter().enumerate() {
            if slot.has(slot_flag::MODIFIER) && before.is_empty() {
                for (word, opener) in signature::openings(slot, target).into_iter().filter(|_| fit.takes_modifiers) {
                    if !is_typed(word) {
                        let detail = if slot.kind == Kind::DppCtrl { "DPP control" } else { "" };
                        candidates.add_as(&[word, opener].concat(), detail.into(), TokenKind::Modifier);
                    }
                }
            } else if fit.active == Some(place) {
                values::offer(slot, target, before.trim_ascii_end(), candidates);
            }
        }
    }
}

/// A branch takes a label. Nearly any other operand can hold a symbol, so there they wait for a first letter.
fn symbols(site: &Site, target: Target, names: &mut dyn Iterator<Item = Name<'_>>, candidates: &mut Candidates) {
    let is_branch = |fit: &Fit| fit.active.is_some_and(|at| fit.encoding.form().slots()[at].get().kind == Kind::Branch);
    let is_branch = site.fits(target).iter().any(is_branch);
    if !is_branch && candidates.typed.chars().next().is_none_or(|first| first.is_ascii_digit()) {
        return;
    }
    // A name that needs quotes cannot replace a word.
    for name in names.filter(|name| word_length(name.text) == name.text.len()) {
        let detail = match name.kind {
            _ if candidates.rank(name.text).is_none() => continue,
            NameKind::Label => "label".into(),
            NameKind::Symbol(Some(value)) if !is_branch => format!("= {value}"),
            NameKind::Symbol(None) if !is_branch => "symbol".into(),
            _ => continue,
        };
        candidates.add_as(name.text, detail, TokenKind::Label);
    }
}
