//! Reads a query: the places to search, and for each term the things that it can stand for.

use super::operand::{controls, modifiers};
use super::{Counted, compiler, generation_slug};
use crate::explain::tsflags::Layout;
use crate::isa::{Encoding, FORMATS, Generation, Kind, Mnemonic, PROPERTY_NAMES, Processor, SLOTS, Set, Target};
use crate::operand::counters;
use alloc::{string::String, vec, vec::Vec};

/// Words that make a query read well, and ask for nothing.
const FILLERS: &str = "has with on in is opcode flag property a an the of to from for into by if it its that which what how \
    do does i can instruction instructions two amdgcn raw ptr struct";

/// More words than this are ignored, which bounds the time.
const MOST_WORDS: usize = 24;

pub(super) struct Query {
    pub terms: Vec<Term>,
    /// It is empty if the query names no processor.
    pub places: Set,
}

/// A word or a phrase of a query.
#[derive(Default)]
pub(super) struct Term {
    /// As typed, in lower case.
    pub word: String,
    pub is_negated: bool,
    /// The instructions that a compiler's name stands for.
    pub named: Vec<Mnemonic>,
    /// What else it may mean, the likeliest first. Each is one word, or several with `+` between them.
    pub synonyms: Vec<&'static str>,
    pub number: Option<u16>,
    tsflag: u64,
    property: Option<&'static str>,
    pub is_modifier: bool,
    pub is_counter: bool,
}

/// Takes off the endings of plurals and verbs, so that the forms of a word are equal.
pub(super) fn stem(word: &str) -> &str {
    let bare = ["ing", "ies", "es", "ed", "s", "e", "y"].iter().find_map(|ending| word.strip_suffix(ending));
    bare.filter(|bare| bare.len() > 2 && !word.contains('_')).unwrap_or(word)
}

fn is_filler(word: &str) -> bool {
    FILLERS.split_whitespace().any(|filler| filler == word)
}

/// Each phrase of `synonyms.txt`, and what it may mean.
pub(super) fn synonyms() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = include_str!("../../../tables/synonyms.txt").lines().filter(|line| !line.starts_with('#'));
    let rows = lines.filter_map(|line| line.split_once("  "));
    rows.flat_map(|(phrases, meanings)| phrases.split(", ").map(move |phrase| (phrase, meanings)))
}

/// How many of `words` spell `phrase`. Fillers may stand between them.
fn spells(words: &[&str], phrase: &str) -> Option<usize> {
    let mut used = 0;
    for wanted in phrase.split(' ') {
        let is_skipped = |word: &&&str| used > 0 && **word != wanted && is_filler(word);
        used += words[used..].iter().take_while(is_skipped).count();
        words.get(used).filter(|word| stem(word) == stem(wanted))?;
        used += 1;
    }
    Some(used)
}

/// Whether `word` names the format, or a part of it such as the `DPP16` of `VOP2+DPP16`.
fn names_format(word: &str, format: &str) -> bool {
    format.split('+').chain([format]).any(|part| part.eq_ignore_ascii_case(word))
}

fn targets() -> impl Iterator<Item = Target> {
    Generation::all().map(|generation| generation.representative().into())
}

impl Query {
    pub fn new(text: &str) -> Self {
        let text = text.to_ascii_lowercase();
        let mut words = Vec::new();
        for word in text.split([' ', '\t', '\n', ',', '`', '"', '(', ')', '?']).take(4 * MOST_WORDS) {
            let is_whole = word.starts_with(['-', '!']) || word.starts_with("gfx") || names_any_format(word);
            match compiler::bare(word) {
                // The words of a name that no row has may still find something.
                Some(bare) if compiler::emitted(bare).is_empty() => words.extend(bare.split(['.', '_'])),
                _ if is_whole => words.push(word),
                _ => words.extend(word.split('-')),
            }
        }
        words.retain(|word| !word.trim_start_matches(['-', '!']).is_empty());
        words.truncate(MOST_WORDS);
        let mut query = Self { terms: Vec::new(), places: Set::EMPTY };
        let mut at = 0;
        while let Some(&word) = words.get(at) {
            let generation = Generation::all().find(|&generation| generation_slug(generation) == word);
            let processor = Processor::from_name(word);
            let is_all = word == "all" && at > 0 && words[at - 1] == "on";
            let is_meant = |it: &Processor| Some(*it) == processor || Some(it.generation()) == generation || is_all;
            let named: Set = Processor::all().filter(is_meant).collect();
            let phrases = synonyms().filter_map(|(phrase, meanings)| Some((spells(&words[at..], phrase)?, meanings)));
            let (length, meanings) = phrases.max_by_key(|phrase| phrase.0).unwrap_or((1, ""));
            if named.is_empty() && (length > 1 || !is_filler(word)) {
                let synonyms = meanings.split_whitespace().collect();
                query.terms.push(Term { synonyms, ..Term::new(&words[at..at + length].join(" ")) });
            }
            query.places = query.places | named;
            at += length;
        }
        query
    }
}

fn names_any_format(word: &str) -> bool {
    FORMATS.iter().any(|format| names_format(word, format.name))
}

impl Term {
    fn new(typed: &str) -> Self {
        let bare = typed.trim_start_matches(['-', '!']);
        let property = PROPERTY_NAMES.iter().copied().find(|name| name.eq_ignore_ascii_case(bare));
        // A modifier may come with its value.
        let word =
            Mnemonic::split_suffix(bare.split_once(':').filter(|_| property.is_none()).map_or(bare, |it| it.0)).0;
        let (digits, radix) = word.strip_prefix("0x").map_or((word, 10), |digits| (digits, 16));
        let flag = Layout::LLVM_22.flags().find(|flag| flag.name.eq_ignore_ascii_case(word));
        let named = match compiler::bare(bare) {
            Some(name) => compiler::emitted(name),
            None if Mnemonic::all().any(|mnemonic| mnemonic.text().contains(word)) => Vec::new(),
            None => Vec::from_iter(compiler::of_opcode(word)),
        };
        let is_control = crate::isa::DPP_CTRL_NAMES.0.iter().any(|name| name.text == word);
        let is_keyword =
            crate::operand::cache_policy::WORDS.contains(&word) || ["quad_perm", "swizzle"].contains(&word);
        Self {
            word: word.into(),
            is_negated: typed.starts_with(['-', '!']),
            named: named.into_iter().flat_map(|it| [it].into_iter().chain(it.relatives())).collect(),
            synonyms: vec![],
            number: u16::from_str_radix(digits, radix).ok(),
            tsflag: flag.map_or(0, |flag| 1 << flag.bit),
            property,
            is_modifier: is_control
                || is_keyword
                || SLOTS.iter().any(|slot| slot.has(crate::isa::slot_flag::MODIFIER) && slot.word() == word),
            is_counter: targets().any(|target| counter_names(target).any(|name| name == word)),
        }
    }

    /// Whether it can be something else than a word of a name or a summary.
    pub fn is_exact(&self) -> bool {
        (self.number, self.tsflag, self.property) != (None, 0, None)
            || self.is_modifier
            || self.is_counter
            || self.is_negated
            || !self.named.is_empty()
            || names_any_format(&self.word)
    }

    /// Whether it is the opcode, the format, a flag or a property of a form.
    pub fn holds_for(&self, encoding: Encoding) -> bool {
        let form = encoding.form();
        self.number == Some(encoding.number)
            || form.properties().tsflags & self.tsflag != 0
            || self.property.is_some_and(|wanted| form.properties().names().any(|name| name == wanted))
            || names_format(&self.word, form.format().name)
    }

    /// Whether it is a modifier that a form takes.
    pub fn modifies(&self, encoding: Encoding, target: Target) -> bool {
        self.is_modifier
            && encoding.form().iter().any(|slot| {
                modifiers(slot, target).contains(&&*self.word)
                    || slot.kind == Kind::DppCtrl && controls(slot, target).iter().any(|it| it.0 == self.word)
            })
    }

    /// Whether it is a counter that an operand of a form names.
    pub fn is_awaited_by(&self, encoding: Encoding, target: Target) -> bool {
        let kinds =
            encoding.form().iter().map(|slot| slot.kind).filter(|kind| matches!(kind, Kind::Waitcnt | Kind::Depctr));
        self.is_counter
            && kinds.flat_map(|kind| counters::counters(target, kind)).any(|it| it.name.ends_with(&self.word))
    }
}

fn counter_names(target: Target) -> impl Iterator<Item = &'static str> {
    let dependencies =
        counters::counters(target, Kind::Depctr).flat_map(|it| [it.name, it.name.trim_start_matches("depctr_")]);
    Counted::all(target).map(|it| it.counter).chain(dependencies)
}
