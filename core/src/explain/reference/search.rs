//! Finds instructions and topics by name, by meaning, by encoding, and by the names that compilers use.

use super::query::{Query, Term, stem, synonyms};
use super::{Topic, counted, newest, successor, summary};
use crate::isa::{Generation, Mnemonic, Opcode, OpcodeTrait, Processor, Set, Target, tsflag};
use crate::sorting::CompactSort;
use crate::spelling::nearest;
use alloc::{format, string::String, vec::Vec};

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

/// All that a query found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// The instructions, best first.
    pub hits: Vec<Hit>,
    /// The topics that have all its words, with those of that very name first.
    pub topics: Vec<Topic>,
    /// If no instruction matches, a query that finds some. The hits are then those of a mended spelling, or else none.
    pub suggestion: Option<String>,
    /// Why no instruction matches, and what to try, in sentences. It may be empty.
    pub remark: String,
}

/// What it costs a match that a term is…
mod cost {
    pub const WHOLE_ALIAS: usize = 4;
    /// …whole words of the name, or the opcode, the format, a flag or a property.
    pub const NAME_PART: usize = 10;
    pub const ALIAS_PART: usize = 16;
    pub const IN_SUMMARY: usize = 20;
    /// …a modifier that it takes, or a counter that it adds to.
    pub const TAKEN: usize = 24;
    pub const IN_NAME: usize = 40;
    pub const STARTS_WORD: usize = 50;
}

/// An opcode on a target, with the words that describe it.
struct Candidate {
    opcode: Opcode,
    target: Target,
    summary: core::cell::OnceCell<String>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether `part` is one or more whole words of `name`.
fn is_part(name: &str, part: &str) -> bool {
    let is_edge = |byte: Option<u8>| byte.is_none_or(|byte| byte == b'_');
    let is_whole =
        |(at, _): (usize, &str)| is_edge(name[..at].bytes().last()) && is_edge(name[at + part.len()..].bytes().next());
    name.match_indices(part).any(is_whole)
}

impl Candidate {
    fn summary(&self) -> &str {
        let plain = || summary::plain(self.opcode.name(), self.target.processor()).unwrap_or_default();
        self.summary.get_or_init(|| plain().to_ascii_lowercase())
    }

    fn aliases(&self) -> impl Iterator<Item = &'static str> {
        self.opcode.mnemonic().aliases().filter(|(_, set)| set.has(self.target)).map(|(alias, _)| alias.text())
    }

    /// The cost of one whole word.
    fn word_cost(&self, word: &str) -> Option<usize> {
        let name = self.opcode.name();
        let is_in_summary =
            || word.len() > 1 && !word.contains('_') && words(self.summary()).any(|own| stem(own) == stem(word));
        match () {
            _ if name == word => Some(0),
            _ if is_part(name, word) => Some(cost::NAME_PART),
            _ if self.aliases().any(|alias| alias == word) => Some(cost::WHOLE_ALIAS),
            _ if self.aliases().any(|alias| is_part(alias, word)) => Some(cost::ALIAS_PART),
            _ => is_in_summary().then_some(cost::IN_SUMMARY),
        }
    }

    /// The cost of a term as words.
    fn text_cost(&self, term: &Term) -> Option<usize> {
        if !term.named.is_empty() {
            return term.named.iter().any(|it| it.on(self.target.processor()) == Some(self.opcode)).then_some(0);
        }
        let worst = |words: &mut dyn Iterator<Item = &str>| {
            words.map(|it| self.word_cost(it)).try_fold(0, |worst, it| Some(it?.max(worst)))
        };
        let meant =
            term.synonyms.iter().zip(1..).filter_map(|(synonym, place)| Some(worst(&mut synonym.split('+'))? + place));
        let word = &*term.word;
        let begun = || match () {
            _ if term.number.is_some() || !term.synonyms.is_empty() => None,
            _ if self.aliases().chain([self.opcode.name()]).any(|name| name.contains(word)) => Some(cost::IN_NAME),
            _ if word.len() < 3 || word.contains('_') || term.is_exact() => None,
            _ => words(self.summary()).any(|own| own.starts_with(word)).then_some(cost::STARTS_WORD),
        };
        // A number in hex, or a word that rules out, is never one of the summary.
        let is_strict = word.starts_with("0x") || term.is_negated && term.synonyms.is_empty() && term.is_exact();
        let own = worst(&mut word.split(' ')).filter(|&cost| !is_strict || cost < cost::IN_SUMMARY);
        meant.chain(own).min().or_else(begun)
    }

    /// How far it is from being the usual instruction of its kind: a short one for 32 bits in each lane.
    fn oddness(&self) -> usize {
        let name = self.opcode.name();
        let is_scalar = self.opcode.encodings().any(|it| it.form().properties().tsflags & tsflag::SALU != 0);
        let has_other_width =
            ["16", "64", "8", "x2", "x3", "x4", "96", "short", "byte"].iter().any(|width| name.contains(width));
        2 * name.split('_').count() + name.len() / 6 + usize::from(is_scalar) + 2 * usize::from(has_other_width)
            - 2 * usize::from(self.opcode.has(OpcodeTrait::Common))
    }

    /// Its cost and its hit, if all terms hold.
    fn rank(&self, terms: &[Term]) -> Option<(usize, Hit)> {
        let target = self.target;
        let forms = self.opcode.encodings_on(target);
        let those = |holds: &dyn Fn(crate::isa::Encoding) -> bool| {
            forms.clone().zip(0..64).fold(0u64, |set, (form, bit)| set | u64::from(holds(form)) << bit)
        };
        let mut total = 0;
        // A bit for each form that matches every term so far.
        let mut matching = u64::MAX;
        for term in terms {
            let holding = those(&|form| term.holds_for(form) || term.is_awaited_by(form, target));
            let taking = those(&|form| {
                term.modifies(form, target)
                    || term.is_counter && counted(target, form).iter().any(|it| it.counter == term.word)
            });
            let costs = [(holding, cost::NAME_PART), (taking, cost::TAKEN)].into_iter().filter(|it| it.0 != 0);
            let as_text = self.text_cost(term);
            let least = costs.map(|it| it.1).chain(as_text).min();
            if term.is_negated != least.is_none() {
                return None;
            }
            if holding != 0 || taking != 0 && as_text.is_none() {
                matching &= holding | taking;
            }
            total += least.unwrap_or(0);
        }
        let first = { forms }.nth(matching.trailing_zeros() as usize)?;
        let hit =
            Hit { mnemonic: self.opcode.name(), format: first.form().format().name, opcode: first.number, target };
        Some((
            if total == 0 && terms.iter().all(|term| term.named.is_empty()) { 0 } else { total + self.oddness() },
            hit,
        ))
    }
}

fn find(target: Target, places: Set, terms: &[Term]) -> Vec<Hit> {
    let mut ranked = Vec::new();
    for mnemonic in Mnemonic::all() {
        let place = |opcode: Opcode| {
            let set = opcode.processors() & places;
            let place = if set.has(target) { target } else { newest(Some(set).filter(|set| !set.is_empty())?)?.into() };
            Some(Candidate { opcode, target: opcode.nearest_mode(place)?, summary: Default::default() })
        };
        let mut candidates = Vec::from_iter(mnemonic.opcodes().filter_map(place));
        candidates.compact_sort_by_key(|it| (it.target.processor() == target.processor(), it.target.processor()));
        ranked.extend(candidates.iter().rev().find_map(|candidate| candidate.rank(terms)));
    }
    ranked.compact_sort_by_key(|(cost, _)| *cost);
    ranked.into_iter().map(|(_, hit)| hit).collect()
}

/// The instructions for which every word of `query` holds. The plainest match comes first, and with no words they are in
/// alphabetical order.
///
/// A word can be part of a name or an alias, an ordinary word for what the instruction does, an opcode such as `0x1cb`, a
/// format, a modifier, a counter, a TSFlag, an LLVM property, opcode or intrinsic, or one of clang's builtins. `-word` asks
/// for the opposite. A processor, a generation such as `rdna3`, or `on all` searches there and not on `target`.
pub fn search(target: Target, query: &str) -> Vec<Hit> {
    let Query { terms, places } = Query::new(query);
    find(target, if places.is_empty() { target.processor().into() } else { places }, &terms)
}

/// As [`search`], with the topics too, and with help where no instruction matches.
pub fn look_up(target: Target, query: &str) -> Found {
    look_up_in(target.processor().into(), target, query)
}

/// As [`look_up`], with each instruction and each topic on the newest generation that has it.
pub fn look_up_anywhere(query: &str) -> Found {
    let targets = Vec::from_iter(Generation::all().map(|it| Target::from(it.representative())));
    let mut found = look_up_in(Processor::all().collect(), targets[targets.len() - 1], query);
    if found.topics.iter().all(|topic| !topic.is_called(query.trim())) && Mnemonic::from_typed(query.trim()).is_none() {
        let is_name = |topic: &Topic| topic.is_called(query.trim());
        let older = targets.iter().rev().filter(|_| !query.trim().contains(' ') && !query.trim().is_empty());
        found.topics.splice(0..0, older.skip(1).find_map(|&target| Topic::all(target).into_iter().find(is_name)));
    }
    found
}

/// `usual` are the processors to search unless the query names some.
fn look_up_in(usual: Set, target: Target, query: &str) -> Found {
    let Query { terms, places } = Query::new(query);
    let here = if places.is_empty() { usual } else { places };
    let mut found =
        Found { hits: find(target, here, &terms), topics: topics(target, query, &terms), ..Found::default() };
    if !found.hits.is_empty() || terms.is_empty() || found.topics.first().is_some_and(|it| it.is_called(query.trim())) {
        return found;
    }
    let all = Processor::all().collect();
    if let Some(first) = find(target, all, &terms).first() {
        let having: Set = Mnemonic::find(first.mnemonic).into_iter().map(Mnemonic::processors).collect();
        let instead = successor(target.processor(), first.mnemonic).filter(|_| places.is_empty());
        let instead = instead.map(|words| format!(" On {}, use {words}", target.processor().name()));
        found.remark =
            format!("Nothing matches here. `{}` exists on {having}.{}", first.mnemonic, instead.unwrap_or_default());
        found.suggestion = Some(format!("{} on all", query.trim()));
    } else if !found.topics.is_empty() {
        return found;
    } else if let Some(mended) = respelled(target, query, &terms) {
        found.hits = find(target, here, &Query::new(&mended).terms);
        found.remark = format!("Nothing matches. Did you mean `{mended}`?");
        found.suggestion = Some(mended);
    } else if let Some(shorter) = shortened(target, here, terms) {
        found.remark = format!("Nothing matches every word. Try `{shorter}`.");
        found.suggestion = Some(shorter);
    }
    found
}

/// `query` with each word that nothing has replaced by the nearest that something has.
fn respelled(target: Target, query: &str, terms: &[Term]) -> Option<String> {
    let processor = target.processor();
    let summaries: String =
        Mnemonic::all().filter_map(|it| summary::plain(it.on(processor)?.name(), processor)).collect();
    let summaries = summaries.to_ascii_lowercase();
    let names = || Mnemonic::all().map(Mnemonic::text);
    let mut known = Vec::from_iter(words(&summaries));
    known.splice(
        0..0,
        synonyms().flat_map(|row| row.0.split(' ')).chain(names().flat_map(words)).map(|word| word as &str),
    );
    let mut mended = query.trim().to_ascii_lowercase();
    let mut has_changed = false;
    for term in terms.iter().filter(|term| !term.is_exact() && term.synonyms.is_empty()) {
        if names().any(|name| name.contains(&term.word)) || known.iter().any(|word| stem(word) == stem(&term.word)) {
            continue;
        }
        let own = Mnemonic::all().filter(|it| it.on(processor).is_some()).map(|it| it.text() as &str);
        let near = [nearest(&term.word, own.chain(known.iter().copied())), nearest(&term.word, names())].concat();
        mended = mended.replace(&term.word, near.first()?);
        has_changed = true;
    }
    has_changed.then_some(mended)
}

/// The query less one ordinary word, the last that is in the way.
fn shortened(target: Target, places: Set, mut terms: Vec<Term>) -> Option<String> {
    (0..terms.len()).rev().filter(|_| (2..=8).contains(&terms.len())).collect::<Vec<_>>().into_iter().find_map(
        |index| {
            let dropped = terms.remove(index);
            let finds = !dropped.is_exact() && !find(target, places, &terms).is_empty();
            let shown = |term: &Term| [if term.is_negated { "-" } else { "" }, &term.word].concat();
            let shorter = finds.then(|| Vec::from_iter(terms.iter().map(shown)).join(" "));
            terms.insert(index, dropped);
            shorter
        },
    )
}

fn topics(target: Target, query: &str, terms: &[Term]) -> Vec<Topic> {
    let typed = query.trim();
    let name = typed.split_once(':').map_or(typed, |modifier| modifier.0);
    let is_named = |topic: &Topic| {
        topic.is_called(name)
            || topic.link.slug() == name
            || topic.facts.iter().any(|fact| fact.0.trim_matches('`') == name)
    };
    let is_product = |topic: &Topic| {
        let processor = Processor::from_name(topic.link.name);
        typed.len() > 3
            && typed.contains(|c: char| c.is_ascii_alphabetic())
            && processor.is_some_and(|it| it.is_known_as(typed))
    };
    let has_words = |topic: &Topic| {
        let text = format!("{} {} {}", topic.link.name, topic.link.group.title(), topic.summary).to_ascii_lowercase();
        let has =
            |term: &Term| !term.is_negated && words(&term.word).all(|it| words(&text).any(|own| stem(own) == stem(it)));
        !terms.is_empty()
            && topic.link.group != super::Group::Hazards
            && terms.iter().all(|term| has(term) && words(&term.word).next().is_some())
    };
    if typed.is_empty() {
        return Vec::new();
    }
    let mut topics = Topic::all(target);
    topics.retain(|topic| is_named(topic) || is_product(topic) || has_words(topic));
    topics.compact_sort_by_key(|topic| !is_named(topic));
    topics
}
