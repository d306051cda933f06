//! The rule that picks code objects from a file with several targets. It is LLVM's rule for target ids.

use super::{Error, Object};
use crate::code::image::Image;
use crate::formats::MAX_FILE_SIZE;
use crate::isa::{Processor, Target};
use crate::sorting::CompactSort;
use alloc::{format, vec, vec::Vec};

/// The code objects of a file that fit a target id. A program has a bundle for each translation unit, and each gives
/// its best.
#[derive(Clone, Debug)]
pub struct Choice<'a> {
    objects: &'a [Object],
    /// Indices into `objects`, in order. There is at least one.
    chosen: Vec<usize>,
    /// The targets that the id leaves to choose from.
    open: Vec<&'a str>,
}

/// How well a code object fits a target id. Greater is better, and the fields count in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'a> {
    /// It is for the processor itself, and not for a generic one.
    is_exact: bool,
    /// It has the name that was asked for, which tells gfx940 from gfx942.
    is_named: bool,
    /// It has no setting that the id leaves open, so LLVM would take it.
    is_compatible: bool,
    /// How many of the id's settings it has, where it could have had `any`.
    settings: usize,
    /// Settles a tie between compatible objects.
    name: Option<&'a str>,
}

impl<'a> Choice<'a> {
    /// Picks the objects that a GPU with the target id `mcpu` would load. An object with no setting for a feature fits
    /// either, and one with the opposite setting never fits. The processor itself wins over a generic one, and then the
    /// most settings win. An object with a setting that `mcpu` leaves open counts only if the processor has no other.
    ///
    /// Without `mcpu`, or if the file names no target, all of them fit.
    pub fn new(objects: &'a [Object], mcpu: Option<&str>) -> Result<Self, Error> {
        let names_none = objects.iter().all(|object| object.target.is_none());
        let Some(mcpu) = mcpu.filter(|&mcpu| !names_none || objects.iter().any(|object| object.name == mcpu)) else {
            return Ok(Self { objects, chosen: (0..objects.len()).collect(), open: names(objects.iter()) });
        };
        let processor = Target::new(mcpu, "").ok().map(Target::processor);
        let mut ranks: Vec<_> = objects.iter().map(|object| Rank::of(object, mcpu, processor)).collect();
        if ranks.iter().flatten().any(|rank| rank.is_named && rank.is_compatible) {
            ranks.iter_mut().for_each(|rank| *rank = rank.filter(|rank| rank.is_compatible));
        }
        let mut best = vec![None; objects.iter().map(|object| object.bundle + 1).max().unwrap_or(0)];
        for (object, &rank) in objects.iter().zip(&ranks) {
            best[object.bundle] = rank.max(best[object.bundle]);
        }
        let is_best = |&index: &usize| ranks[index].is_some() && ranks[index] == best[objects[index].bundle];
        let chosen: Vec<usize> = (0..objects.len()).filter(is_best).collect();
        if chosen.is_empty() {
            return Err(Error(format!(
                "the file has no code for {mcpu}, only for {}",
                names(objects.iter()).join(", ")
            )));
        }
        let unsure = chosen.iter().filter(|&&index| ranks[index].is_some_and(|rank| !rank.is_compatible));
        let open = names(unsure.map(|&index| &objects[index]));
        Ok(Self { objects, chosen, open })
    }

    /// The index of the first object that fits.
    pub fn first(&self) -> usize {
        self.chosen[0]
    }

    /// Fails if the id leaves several targets to choose from. The message ends in their names.
    pub fn unambiguous(self) -> Result<Self, Error> {
        if self.open.len() <= 1 {
            return Ok(self);
        }
        Err(Error(format!("the file has code for several targets: choose one of {}", self.open.join(", "))))
    }

    /// Keeps only the one at `index` of the objects that fit.
    pub fn only(self, index: usize) -> Result<Self, Error> {
        let Some(&chosen) = self.chosen.get(index) else {
            return Err(Error(format!(
                "there is no code object {}: the file has {} for the target",
                index + 1,
                self.chosen.len()
            )));
        };
        Ok(Self { chosen: vec![chosen], ..self })
    }

    /// The code of all the objects that fit, in order. `fallback` is as for [`Object::image`].
    pub fn image(&self, fallback: Option<Target>) -> Result<Image, Error> {
        if self.objects().map(Object::size).sum::<u64>() > MAX_FILE_SIZE as u64 {
            let limit = MAX_FILE_SIZE >> 20;
            return Err(Error(format!("the code objects for this target are larger than the limit of {limit} MiB")));
        }
        let mut image = self.objects[self.first()].image(fallback)?;
        for object in self.objects().skip(1) {
            image.append(object.image(fallback)?);
        }
        Ok(image)
    }

    /// The objects that fit, in order.
    pub fn objects(&self) -> impl Iterator<Item = &'a Object> {
        self.chosen.iter().map(|&index| &self.objects[index])
    }
}

impl<'a> Rank<'a> {
    /// `None` if the object does not fit. `processor` is that of `mcpu`, if it is known.
    fn of(object: &'a Object, mcpu: &str, processor: Option<Processor>) -> Option<Self> {
        let own = object.target.map(Target::processor);
        let runs = processor.zip(own).is_some_and(|(processor, own)| processor.runs_code_for(own));
        if !runs && object.name != mcpu {
            return None;
        }
        let mut is_compatible = true;
        let mut matched = 0;
        for (feature, is_on) in settings(&object.name) {
            match settings(mcpu).find(|&(asked, _)| asked == feature) {
                Some((_, asked)) if asked != is_on => return None,
                Some(_) => matched += 1,
                None => is_compatible = false,
            }
        }
        Some(Self {
            is_exact: own == processor,
            // `mcpu` may have a triple before the processor.
            is_named: without_settings(mcpu).to_ascii_lowercase().ends_with(without_settings(&object.name)),
            is_compatible,
            settings: matched,
            name: is_compatible.then_some(&object.name),
        })
    }
}

fn without_settings(id: &str) -> &str {
    id.split(':').next().unwrap_or_default().trim()
}

/// Each feature that a target id sets, and whether it is on.
fn settings(id: &str) -> impl Iterator<Item = (&str, bool)> {
    id.trim().split(':').skip(1).map(|setting| (setting.trim_end_matches(['+', '-']), setting.ends_with('+')))
}

fn names<'a>(objects: impl Iterator<Item = &'a Object>) -> Vec<&'a str> {
    let mut names = Vec::from_iter(objects.map(Object::name));
    names.compact_sort();
    names.dedup();
    names
}
