//! Finds instructions by any mix of name, opcode, format, flag and property.

use super::{generation_slug, newest, summary};
use crate::explain::tsflags::Layout;
use crate::isa::{Encoding, FORMATS, Generation, Mnemonic, Opcode, PROPERTY_NAMES, Processor, Set, Target};
use alloc::{string::String, vec::Vec};

/// Words that make a query read well, and ask for nothing.
const FILLERS: [&str; 8] = ["has", "with", "on", "in", "is", "opcode", "flag", "property"];

/// An instruction that a query found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// Its own name.
    pub mnemonic: &'static str,
    /// The encoding of its first form that matches.
    pub format: &'static str,
    /// The opcode of that form.
    pub opcode: u16,
    /// Where it was found. The mode is another than was asked for, if it needs that.
    pub target: Target,
}

/// A word of a query, and each thing that it can stand for.
struct Term<'a> {
    word: &'a str,
    is_negated: bool,
    number: Option<u16>,
    tsflag: u64,
    property: Option<&'static str>,
}

/// Whether `word` names the format, or a part of it such as the `DPP16` of `VOP2+DPP16`.
fn names_format(word: &str, format: &str) -> bool {
    format.split('+').chain([format]).any(|part| part.eq_ignore_ascii_case(word))
}

impl<'a> Term<'a> {
    fn new(typed: &'a str) -> Self {
        let word = Mnemonic::split_suffix(typed.trim_start_matches(['-', '!'])).0;
        let (digits, radix) = word.strip_prefix("0x").map_or((word, 10), |digits| (digits, 16));
        let flag = Layout::LLVM_22.flags().find(|flag| flag.name.eq_ignore_ascii_case(word));
        Self {
            word,
            is_negated: typed.starts_with(['-', '!']),
            number: u16::from_str_radix(digits, radix).ok(),
            tsflag: flag.map_or(0, |flag| 1 << flag.bit),
            property: PROPERTY_NAMES.iter().copied().find(|name| name.eq_ignore_ascii_case(word)),
        }
    }

    /// Whether it can only be a word of a summary.
    fn is_prose(&self) -> bool {
        (self.number, self.tsflag, self.property) == (None, 0, None)
            && !FORMATS.iter().any(|format| names_format(self.word, format.name))
            && !Mnemonic::all().any(|mnemonic| mnemonic.text().contains(self.word))
    }

    fn holds_for(&self, encoding: Encoding) -> bool {
        let form = encoding.form();
        self.number == Some(encoding.number)
            || form.properties().tsflags & self.tsflag != 0
            || self.property.is_some_and(|wanted| form.properties().names().any(|name| name == wanted))
            || names_format(self.word, form.format().name)
    }

    /// 0 if it is the name, 1 if it is whole words of it, and 2 if it is only in it.
    fn rank_in(&self, name: &str) -> Option<usize> {
        let (before, after) = name.split_once(self.word).filter(|_| self.number.is_none())?;
        let is_whole = (before.is_empty() || before.ends_with('_')) && (after.is_empty() || after.starts_with('_'));
        Some(usize::from(name != self.word) + usize::from(!is_whole))
    }
}

/// The instructions for which every word of `query` holds, the closest names first, then in alphabetical order.
///
/// A word can be part of a name or an alias, an opcode such as `0x1cb` or `459`, a format, a TSFlag, an LLVM property,
/// or else a word of a summary. `-word` asks for the opposite. A processor, a generation such as `rdna3`, or `on all`
/// searches there and not on `target`.
pub fn search(target: Target, query: &str) -> Vec<Hit> {
    let query = query.to_ascii_lowercase();
    let mut terms = Vec::new();
    let mut places = Set::EMPTY;
    let mut last = "";
    for word in query.split([' ', '\t', ',', '`', '"']).filter(|word| !word.trim_start_matches(['-', '!']).is_empty()) {
        let generation = Generation::all().find(|&generation| generation_slug(generation) == word);
        let processor = Processor::from_name(word);
        let is_meant = |it: &Processor| {
            Some(*it) == processor || Some(it.generation()) == generation || (last, word) == ("on", "all")
        };
        let named: Set = Processor::all().filter(is_meant).collect();
        if named.is_empty() && !FILLERS.contains(&word) {
            terms.push(Term::new(word));
        }
        places = places | named;
        last = word;
    }
    if places.is_empty() {
        places = target.processor().into();
    }
    let reads_summaries = terms.iter().any(Term::is_prose);
    let mut ranks: [Vec<Hit>; 4] = Default::default();
    for mnemonic in Mnemonic::all() {
        let mut best: Option<(usize, Hit)> = None;
        for opcode in mnemonic.opcodes() {
            let set = opcode.processors() & places;
            if set.is_empty() {
                continue;
            }
            let place = if set.has(target) { Some(target) } else { newest(set).map(Target::from) };
            let found = place.and_then(|place| rank(opcode, opcode.nearest_mode(place)?, &terms, reads_summaries));
            let merit =
                |it: &Option<(usize, Hit)>| it.map(|(_, hit)| (hit.target == target, hit.target.processor().number()));
            if merit(&found) > merit(&best) {
                best = found;
            }
        }
        if let Some((rank, hit)) = best {
            ranks[rank].push(hit);
        }
    }
    ranks.concat()
}

/// The rank of `opcode`, which is that of its worst term, if all hold.
fn rank(opcode: Opcode, target: Target, terms: &[Term], reads_summaries: bool) -> Option<(usize, Hit)> {
    let mnemonic = opcode.mnemonic();
    let forms = opcode.encodings_on(target);
    let prose = if reads_summaries { summary(target.processor(), mnemonic.text()) } else { None };
    let prose: String = prose.unwrap_or_default().to_ascii_lowercase();
    let mut worst = 0;
    // A bit for each form that matches every term so far.
    let mut matching = u64::MAX;
    for term in terms {
        let holding = forms.clone().zip(0..64).fold(0, |set, (form, bit)| set | u64::from(term.holds_for(form)) << bit);
        let mut rank = term.rank_in(mnemonic.text());
        if rank.is_none() && holding == 0 {
            let aliases = mnemonic.aliases().filter(|(_, set)| set.has(target));
            rank = aliases.filter_map(|(alias, _)| term.rank_in(alias.text())).min().map(|rank| rank + 1);
            rank = rank.or(prose.contains(term.word).then_some(3));
        }
        if term.is_negated != (rank.is_none() && holding == 0) {
            return None;
        }
        if holding != 0 {
            matching &= holding;
            rank = Some(rank.unwrap_or(1).min(1));
        }
        worst = worst.max(rank.unwrap_or(0));
    }
    let first = { forms }.nth(matching.trailing_zeros() as usize)?;
    Some((worst, Hit { mnemonic: mnemonic.text(), format: first.form().format().name, opcode: first.number, target }))
}
