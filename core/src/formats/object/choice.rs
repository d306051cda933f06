//! The rule that picks code objects from a file with several targets.

use super::{Error, Object};
use crate::code::image::Image;
use crate::isa::Target;
use alloc::{collections::BTreeSet, format, string::String, vec::Vec};

/// The code objects of a file that fit a target id. A program has one for each target in each translation unit.
#[derive(Clone, Debug)]
pub struct Choice<'a> {
    objects: &'a [Object],
    /// Indices into `objects`, in order. There is at least one.
    chosen: Vec<usize>,
}

impl<'a> Choice<'a> {
    /// Picks the objects with the target id `mcpu`, or else those for its processor with all its settings, or else
    /// those for its processor. Without `mcpu`, or if the file names no target, all of them fit.
    pub fn new(objects: &'a [Object], mcpu: Option<&str>) -> Result<Self, Error> {
        let takes_all = mcpu.is_none() || objects.iter().all(|object| object.target.is_none());
        let mcpu = mcpu.unwrap_or_default();
        let processor = Target::new(mcpu, "").ok().map(Target::processor);
        let has_processor = |object: &Object| object.target.is_some_and(|own| Some(own.processor()) == processor);
        let has_settings = |object: &Object| mcpu.split(':').skip(1).all(|setting| object.name.contains(setting));
        let rules: [&dyn Fn(&Object) -> bool; 3] = [
            &|object| takes_all || object.name == mcpu,
            &|object| has_processor(object) && has_settings(object),
            &has_processor,
        ];
        for fits in rules {
            let chosen: Vec<usize> = (0..objects.len()).filter(|&index| fits(&objects[index])).collect();
            if !chosen.is_empty() {
                return Ok(Self { objects, chosen });
            }
        }
        Err(Error(format!("the file has no code for {mcpu}, only for {}", names(objects.iter()))))
    }

    /// The index of the first object that fits.
    pub fn first(&self) -> usize {
        self.chosen[0]
    }

    /// Fails if objects for different targets fit. The message ends in their names.
    pub fn unambiguous(self) -> Result<Self, Error> {
        if self.objects().all(|object| object.name == self.objects[self.first()].name) {
            return Ok(self);
        }
        Err(Error(format!("the file has code for several targets: choose one of {}", names(self.objects()))))
    }

    /// The code of all the objects that fit, in order. `fallback` is as for [`Object::image`].
    pub fn image(&self, fallback: Option<Target>) -> Result<Image, Error> {
        let mut image = self.objects[self.first()].image(fallback)?;
        for object in self.objects().skip(1) {
            image.append(object.image(fallback)?);
        }
        Ok(image)
    }

    fn objects(&self) -> impl Iterator<Item = &Object> {
        self.chosen.iter().map(|&index| &self.objects[index])
    }
}

/// Each name once, with commas between.
fn names<'a>(objects: impl Iterator<Item = &'a Object>) -> String {
    Vec::from_iter(objects.map(Object::name).collect::<BTreeSet<_>>()).join(", ")
}
