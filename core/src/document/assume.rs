//! What was assumed where the input is ambiguous, and how else it could be read.

use super::{Document, Source, TargetSource, mismatch};
use crate::asm::{assemble, assemble_line};
use crate::code::{ByteOrder, Shape};
use crate::formats::fit::{self, Fit};
use crate::formats::paste::syntax::{is_instruction, split_comment};
use crate::formats::paste::{self, Assembled, Layout, Reader};
use crate::isa::{Processor, Target};
use crate::pace;
use crate::syntax::Level;
use alloc::{format, string::String, vec, vec::Vec};

/// A choice that the input left open.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assumption {
    /// What was chosen, and why that is in doubt.
    pub message: String,
    /// The other readings, each with a few words for a button.
    pub others: Vec<(String, Reading)>,
}

/// A change to the [`Options`](super::Options).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reading {
    /// Another byte order.
    Order(ByteOrder),
    /// Another target.
    Target(Target),
    /// Another shape.
    Shape(Shape),
}

/// The generation and wave size under which most of the first instructions assemble, to the bytes beside them if any.
pub(super) fn guess_from_text(text: &str, source: &str, layout: Layout) -> Target {
    let mut reader = Reader::new(layout);
    let mut samples = Vec::new();
    for (text, source) in text.split('\n').zip(source.split('\n')).take(2000) {
        let statement = split_comment(source).0.trim_ascii();
        reader.read(text);
        if is_instruction(statement) && samples.len() < 64 {
            samples.push((statement, reader.line.bytes.clone()));
        }
    }
    // A kernel's descriptor has fields and modes that only some generations have.
    let descriptor = source.find(".amdhsa_kernel").map_or("", |at| &source[at..]);
    let descriptor: String =
        descriptor.split_inclusive('\n').take(80).take_while(|line| !line.contains(".end_")).collect();
    let faults = |target: Target| match &*descriptor {
        "" => 0,
        block => assemble(format!("{block}\n.end_amdhsa_kernel"), &target.into()).count(Level::Error) as isize,
    };
    // So has a wave dump hardware registers.
    let wave = layout.is_wave_dump().then(|| paste::wave::read(text).into_iter().next()).flatten().unwrap_or_default();
    let lacks = |target: Target| wave.hardware.iter().filter(|(kind, _)| !kind.is_on(target.processor())).count();
    let score = |target| {
        let points = |(statement, listed_bytes): &(&str, Vec<u8>)| {
            let mut bytes = Vec::new();
            assemble_line(target, statement, &mut bytes)
                .map_or(0, |()| 1 + isize::from(bytes.starts_with(listed_bytes)))
        };
        samples.iter().map(points).sum::<isize>() - faults(target) - lacks(target) as isize
    };
    let best = fit::best(&|target| score(target).max(score(target.with_wave64(true))));
    if score(best.with_wave64(true)) > score(best) { best.with_wave64(true) } else { best }
}

fn name(target: Target) -> String {
    let mut name = String::from(target.processor().name());
    let default = Target::from(target.processor());
    if target.is_wave64() != default.is_wave64() {
        name += " wave64";
    }
    if target.is_true16() != default.is_true16() {
        name += if target.is_true16() { " true16" } else { " fake16" };
    }
    name
}

fn names(targets: &[Target]) -> String {
    targets.iter().map(|&target| name(target)).collect::<Vec<_>>().join(", ")
}

fn offer(targets: &[Target]) -> Vec<(String, Reading)> {
    targets.iter().map(|&target| (name(target), Reading::Target(target))).collect()
}

impl Document {
    /// What was assumed in reading the text.
    pub fn assumptions(&self) -> Vec<Assumption> {
        [self.assumed_order(), self.other_target().or_else(|| self.assumed_target())].into_iter().flatten().collect()
    }

    fn assumed_order(&self) -> Option<Assumption> {
        let words = |order| if order == ByteOrder::Memory { "bytes in memory order" } else { "little-endian numbers" };
        let order = self.layout.rows.order;
        self.layout.order_is_assumed.then(|| Assumption {
            message: format!("the groups of hex digits were read as {}", words(order)),
            others: vec![(words(order.other()).into(), Reading::Order(order.other()))],
        })
    }

    fn other_target(&self) -> Option<Assumption> {
        let others = self.elsewhere.get_or_init(|| self.targets_that_assemble());
        let what = if self.is_tried_whole() { "it assembles" } else { "the first lines that fail assemble" };
        let message = format!("the source has errors on {}, but {what} on {}", name(self.target()), names(others));
        (!others.is_empty()).then(|| Assumption { message, others: offer(others) })
    }

    fn assumed_target(&self) -> Option<Assumption> {
        let target = self.target();
        if self.word_kind().is_some() {
            return None;
        }
        if self.mismatched_lines().next().is_some() && !self.fitting().is_empty() {
            let message = format!("the listing does not fit {}, but it fits {}", name(target), names(self.fitting()));
            return Some(Assumption { message, others: offer(self.fitting()) });
        }
        let is_guess = self.target_source() == TargetSource::Guess && self.item_count() > 0;

        let is_hex = self.program().is_none() && self.shape() != Shape::Listing;
        let own = if is_hex { Fit::of(target, self.bytes()) } else { Fit::default() };
        let mut others = Vec::new();
        if is_hex && (is_guess || (own.bad > 0 && self.target_source() == TargetSource::Options)) {
            let fits = |other: &Target| {
                let fit = Fit::of(*other, self.bytes());
                if is_guess { fit.score() >= own.score() } else { 4 * fit.bad < own.bad }
            };
            others.extend(fit::generations().filter(|other| other.processor() != target.processor()).filter(fits));
        }
        let message = match (is_guess, others.is_empty()) {
            (true, true) => format!("the input names no target, and was read as {}, which fits best", name(target)),
            (true, false) => format!(
                "the input names no target, and was read as {}; {} would fit as well",
                name(target),
                names(&others)
            ),
            (false, false) => {
                let counts = format!("{} of the first {} instructions", own.bad, own.total);
                format!("on {}, {counts} are unknown or illegal; {} would fit better", name(target), names(&others))
            }
            (false, true) => return None,
        };
        Some(Assumption { message, others: offer(&others) })
    }

    /// The targets on which a listing's text and bytes agree, one for each generation.
    fn fitting(&self) -> &[Target] {
        let find = |paste: &paste::Paste| {
            let mismatched: Vec<usize> = self.mismatched_lines().take(16).collect();
            let mut all = mismatch::fitting(&self.text, &self.lines, self.layout, paste, &mismatched);
            all.retain(|other| (other.processor(), other.mode()) != (self.target().processor(), self.target().mode()));
            let has = |processor: Processor| all.iter().find(|target| target.processor() == processor).copied();
            let pick = |usual: Target| {
                let generation = usual.processor().generation();
                let own = Some(self.target().processor()).filter(|own| own.generation() == generation);
                own.and_then(has).or_else(|| has(usual.processor())).or_else(|| generation.processors().find_map(has))
            };
            fit::generations().filter_map(pick).collect()
        };
        self.fitting.get_or_init(|| match &self.source {
            Source::Machine(machine) => find(&machine.paste),
            Source::Assembly(_) => {
                find(&pace::finish(paste::collect(&self.text, self.layout, self.target(), 0, None, Assembled::nothing)))
            }
        })
    }

    fn mismatched_lines(&self) -> impl Iterator<Item = usize> {
        self.mismatches().iter().filter(|it| mismatch::is_disagreement(it)).map(|mismatch| mismatch.line)
    }

    pub(super) fn mismatch_help(&self) -> String {
        match self.fitting() {
            [] => "they agree on no target, so the listing seems to have been edited".into(),
            targets => format!("they agree on {}", names(targets)),
        }
    }
}
