//! Carries over from a code object what its listing does not hold, as long as no edit has moved anything.

use super::{FileType, Output, write_elf};
use crate::asm::assemble_without_items;
use crate::code::image::RegionKind;
use crate::code::{Image, Options};
use crate::formats::checksum::crc32;
use crate::formats::object::elf::Elf;
use crate::formats::{Contents, listing, open, printable};
use crate::spelling::all_of;
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;
use hashbrown::{HashMap, HashSet};
use object::LittleEndian as LE;
use object::read::elf::SectionHeader;

/// The code object that a listing was made from.
pub(super) struct Original {
    bytes: Vec<u8>,
    image: Image,
}

impl Original {
    /// Its file may hold it among others.
    pub fn find(listing: &Image, options: &Options) -> Option<Self> {
        let wanted = listing.linkage.original.as_ref()?;
        let file = options.includes.as_ref()?.read_object(&wanted.file, &options.name)?;
        let Contents::Objects(objects) = open(file).ok()? else { return None };
        objects.iter().filter(|object| !object.is_raw()).find_map(|object| {
            let bytes = object.bytes().ok().filter(|bytes| crc32(bytes) == wanted.checksum)?;
            Some(Self { bytes: bytes.into(), image: object.image(Some(listing.target())).ok()? })
        })
    }

    /// Whether an instruction has left its place for another, as when one line is inserted and another deleted.
    pub fn has_moved(&self, new: &Image) -> bool {
        let old = &self.image;
        let code = (0..old.regions.len()).filter(|&region| old.regions[region].kind == RegionKind::Code);
        let is_changed = |extent: &Range<usize>| old.bytes.get(extent.clone()) != new.bytes.get(extent.clone());
        let extents = code.flat_map(|region| old.walk(region)).map(|(extent, _)| extent);
        let gone: HashSet<&[u8]> = extents.filter(is_changed).map(|extent| &old.bytes[extent]).collect();
        let places = (0..new.size()).step_by(4).flat_map(|start| [4, 8, 12].map(|size| start..start + size));
        old.size() != new.size()
            || places.filter(is_changed).any(|it| new.bytes.get(it).is_some_and(|it| gone.contains(it)))
    }
}

/// `fresh` is the file that `image` gives by itself.
pub(super) fn carry_over(image: &Image, found: Option<Original>, fresh: Vec<u8>, file_type: FileType) -> Output {
    let Some(original) = &image.linkage.original else { return Output { bytes: fresh, warnings: Vec::new() } };
    if let Some(bytes) = found.as_ref().and_then(|found| patch(found, image, &fresh, file_type)) {
        return Output { bytes, warnings: Vec::new() };
    }
    let cause = match (found, &*original.file) {
        (Some(_), _) => "the addresses that they describe have changed".into(),
        (None, "") => "the listing does not hold them, and its code object was not given".into(),
        (None, file) => format!("the listing does not hold them, and `{file}` was not found as it was listed"),
    };
    let omitted = &image.linkage.omitted;
    let warning = (!omitted.is_empty()).then(|| format!("{} are left out, since {cause}", sections(omitted)));
    Output { bytes: fresh, warnings: warning.iter().map(|warning| printable(warning).into()).collect() }
}

fn sections(names: &[String]) -> String {
    format!("the sections {}", all_of(names))
}

/// Writes the unedited listing too. If that file differs from `fresh` only in the contents of sections that the
/// original has as well, then those changes are all that the edits did.
fn patch(found: &Original, image: &Image, fresh: &[u8], file_type: FileType) -> Option<Vec<u8>> {
    let Original { bytes: original, image: listed } = found;
    let elf = Elf::parse(original).ok().filter(|elf| elf.is_relocatable() == (file_type == FileType::Relocatable))?;
    if listed.size() != image.size() || !listed.linkage.omitted.is_empty() && found.has_moved(image) {
        return None;
    }
    let unedited = assemble_without_items(listing::source(listed, usize::MAX).0, &Options::default());
    let unedited = write_elf(unedited.code(), file_type).ok().filter(|bytes| bytes.len() == fresh.len())?;
    let before = Elf::parse(&unedited).ok()?;
    let mut patched = original.to_vec();
    let mut compared = 0;
    let mut counterparts = Counterparts::new(&elf);
    for (index, (name, header)) in before.sections.iter().enumerate() {
        let range = before.range(index);
        let counterpart = counterparts.next(name);
        if unedited[range.clone()] == fresh[range.clone()] {
            continue;
        }
        let is_listed = crate::code::section::KIND_NAMES.iter().any(|row| row.1 == header.sh_type(LE));
        let own = counterpart.filter(|&own| is_listed && elf.contents(own) == &unedited[range.clone()])?;
        (unedited.get(compared..range.start)? == &fresh[compared..range.start]).then_some(())?;
        patched[elf.range(own)].copy_from_slice(&fresh[range.clone()]);
        compared = range.end;
    }
    (unedited[compared..] == fresh[compared..]).then_some(patched)
}

/// The sections of a file by name, the last first. Several may have one name.
struct Counterparts<'a>(HashMap<&'a [u8], Vec<usize>>);

impl<'a> Counterparts<'a> {
    fn new(elf: &Elf<'a>) -> Self {
        let mut all = Self(Default::default());
        elf.sections
            .iter()
            .enumerate()
            .rev()
            .for_each(|(index, &(name, _))| all.0.entry(name).or_default().push(index));
        all
    }

    fn next(&mut self, name: &[u8]) -> Option<usize> {
        self.0.get_mut(name)?.pop()
    }
}
