//! Reads a pattern of lanes as a user writes it.

use crate::lanes::pattern::{Named, Pattern};
use alloc::{format, string::String, vec::Vec};
use core::fmt;

/// Why a text is no pattern of lanes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternError(String);

impl fmt::Display for PatternError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for PatternError {}

const FORMS: &str = "a pattern is `xor N`, `up N`, `down N`, `rotate up N`, `rotate down N`, `broadcast N` or `reverse`, \
                     perhaps followed by `in SIZE`, or a list such as `1 0 3 2`";

/// For each lane of the wave, the lane that it must read. `None` takes any value.
pub(super) struct Wanted(pub Vec<Option<u32>>);

fn number(word: &str, what: &str, limit: u32) -> Result<u32, PatternError> {
    let value = word.strip_prefix("0x").map_or_else(|| word.parse(), |digits| u32::from_str_radix(digits, 16));
    let value = value.ok().filter(|&value| value < limit);
    value.ok_or_else(|| PatternError(format!("{what} must be a number from 0 to {}, and `{word}` is not", limit - 1)))
}

impl Wanted {
    pub fn parse(text: &str, wave: u32) -> Result<Self, PatternError> {
        const LONGEST: usize = 1000;
        if text.len() > LONGEST {
            return Err(PatternError(format!("a pattern has at most {LONGEST} characters")));
        }
        let text = text.to_ascii_lowercase();
        let is_gap = |letter: char| letter.is_whitespace() || ",:[](){}".contains(letter);
        let words: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
        if words.first().is_some_and(|word| !word.starts_with(char::is_alphabetic)) {
            return Self::list(&words, wave);
        }
        let (words, size) = match &words[..] {
            [words @ .., "in", size] => (words, number(size, "the size of a group", wave + 1)?),
            words => (words, wave),
        };
        if !size.is_power_of_two() {
            return Err(PatternError(format!("the size of a group must be a power of two, and {size} is not")));
        }
        let distance = |word| number(word, "the distance", size).map(|by| by as i32);
        let pattern = match *words {
            ["xor", mask] => Pattern::xor(number(mask, "the mask", size)?),
            ["reverse"] => Pattern::xor(size - 1),
            ["broadcast", lane] => Pattern::broadcast(size, number(lane, "the lane", size)?),
            ["up", by] | ["shift", "up" | "right", by] => Pattern::Shift { size, by: -distance(by)? },
            ["down", by] | ["shift", "down" | "left", by] => Pattern::Shift { size, by: distance(by)? },
            ["rotate", "up" | "right", by] => Pattern::rotate(size, -distance(by)?),
            ["rotate", "down" | "left", by] => Pattern::rotate(size, distance(by)?),
            _ => return Err(PatternError(FORMS.into())),
        };
        let source = |lane| if let Named::Lane(from) = pattern.apply(lane) { Some(from) } else { None };
        Ok(Self((0..wave).map(source).collect()))
    }

    /// A list that is shorter than the wave holds for each group of its length.
    fn list(words: &[&str], wave: u32) -> Result<Self, PatternError> {
        let size = words.len() as u32;
        if !size.is_power_of_two() || size > wave {
            return Err(PatternError(format!(
                "a list needs a power of two of lanes, up to {wave}, and this has {size}"
            )));
        }
        let mut sources = Vec::new();
        for lane in 0..wave {
            let word = words[(lane % size) as usize];
            let entry = if word == "_" { None } else { Some(number(word, "a lane of this list", size)?) };
            sources.push(entry.map(|entry| lane - lane % size + entry));
        }
        Ok(Self(sources))
    }

    /// Each lane that matters, with its source.
    pub fn pairs(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        (0..).zip(&self.0).filter_map(|(lane, from)| Some((lane, (*from)?)))
    }

    /// The lanes that `named` gives a wrong source.
    pub fn misses(&self, named: &dyn Fn(u32) -> Named) -> u64 {
        self.pairs().filter(|&(lane, from)| named(lane) != Named::Lane(from)).map(|(lane, _)| 1 << lane).sum()
    }

    pub fn fits(&self, pattern: Pattern) -> bool {
        self.pairs().all(|(lane, from)| pattern.apply(lane) == Named::Lane(from))
    }

    /// The entries of the `Pattern::List` that fits, if one does.
    pub fn entries(&self, size: u32, xor: u32) -> Option<u64> {
        let entry = |place: u32| self.pairs().find(|pair| pair.0 % size == place).map_or(place, |pair| pair.1 % size);
        let entries = (0..size).map(|place| u64::from(entry(place)) << (place * size.ilog2())).sum();
        self.fits(Pattern::List { size, entries, xor }).then_some(entries)
    }

    /// The AND, OR and XOR of the `Pattern::Masks` that fits, if one does. No bit is in two of OR, XOR and !AND.
    pub fn masks(&self) -> Option<[u32; 3]> {
        let mut masks = [0; 3];
        for bit in (0..6).map(|bit| 1 << bit) {
            let choices = [[bit, 0, 0], [bit, 0, bit], [0, 0, 0], [0, bit, 0]];
            let fits =
                |[and, or, xor]: &[u32; 3]| self.pairs().all(|(lane, from)| (lane & and | or) ^ xor == from & bit);
            let choice = choices.into_iter().find(fits)?;
            masks = [0, 1, 2].map(|index| masks[index] | choice[index]);
        }
        Some(masks)
    }
}
