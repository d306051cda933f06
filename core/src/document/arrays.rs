//! The arrays of a header, each with the target that it seems to be for.

use super::Document;
use crate::code::Shape;
use crate::formats::fit::{self, Fit};
use crate::formats::paste;
use crate::isa::{Processor, Target};
use alloc::{format, string::String, vec::Vec};

/// Generations may differ in only a few instructions of a whole trap handler.
const SAMPLE: usize = 4096;

/// An array that [`Options::array`](super::Options::array) can pick.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Array {
    /// Its name in the text.
    pub name: String,
    /// In bytes.
    pub size: usize,
    /// The target that fits its name and its bytes best.
    pub target: Target,
}

impl Document {
    /// Every named array of the text, whether it was read or not. It takes time, so ask only when the user does.
    pub fn arrays(&self) -> Vec<Array> {
        let all = if self.shape() == Shape::Array { paste::arrays(&self.text, self.layout) } else { Vec::new() };
        all.into_iter().map(|(name, bytes)| Array { target: suggest(&name, &bytes), size: bytes.len(), name }).collect()
    }
}

/// The best fit among the processors that the name points to, unless another fits much better.
pub(super) fn suggest(name: &str, bytes: &[u8]) -> Target {
    let rate = |target| (Fit::of_first(SAMPLE, target, bytes), target);
    let best = fit::generations().map(rate).max_by_key(|(fit, _)| fit.score()).expect("there are generations");
    // Of equals the oldest wins, since `gfx9` or `gfx10` was named before the later ones came.
    let named =
        named_by(name).into_iter().rev().map(|processor| rate(processor.into())).max_by_key(|(fit, _)| fit.score());
    named.filter(|(fit, _)| fit.bad <= best.0.bad + fit.total / 20).unwrap_or(best).1
}

/// The processors that a name such as `trap_gfx9_4_3_hex` or `trap_aldebaran_hex` may mean.
fn named_by(name: &str) -> Vec<Processor> {
    let name = name.to_ascii_lowercase();
    let is_product = |processor: &Processor| {
        processor
            .products()
            .any(|product| name.split('_').any(|word| product.replace(' ', "").eq_ignore_ascii_case(word)))
    };
    let Some((_, rest)) = name.split_once("gfx") else { return Processor::all().filter(is_product).collect() };
    let parts = rest.split('_').take_while(|part| part.starts_with(|c: char| c.is_ascii_digit()));
    let version: String = parts.flat_map(str::chars).filter(char::is_ascii_hexdigit).take(4).collect();
    if let Some(processor) = Processor::from_name(&format!("gfx{version}")) {
        return Vec::from([processor]);
    }
    let starting = |length: usize| {
        let processors = fit::generations().map(Target::processor);
        Vec::from_iter(processors.filter(|processor| processor.name()[3..].starts_with(&version[..length])))
    };
    (1..=version.len()).rev().map(starting).find(|all| !all.is_empty()).unwrap_or_default()
}
