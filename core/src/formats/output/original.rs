//! Carries over from a code object what its listing does not hold, as long as no edit has moved anything.

use super::{FileType, Output, write_elf};
use crate::asm::assemble_without_items;
use crate::code::image::RegionKind;
use crate::code::linkage::Original;
use crate::code::{Image, Options};
use crate::formats::object::{code, elf::Elf};
use crate::formats::{Contents, listing, open, printable};
use crate::spelling::all_of;
use alloc::{format, string::String, vec::Vec};
use object::LittleEndian as LE;
use object::read::elf::SectionHeader;

/// How far an instruction is searched for, to see whether it has moved.
const REACH: usize = 256;

/// `fresh` is the file that `image` gives by itself.
pub(super) fn carry_over(image: &Image, fresh: Vec<u8>, file_type: FileType, options: &Options) -> Output {
    let Some(original) = &image.linkage.original else { return Output { bytes: fresh, warnings: Vec::new() } };
    let found = find(original, options);
    if let Some(bytes) = found.as_ref().and_then(|bytes| patch(bytes, image, &fresh, file_type)) {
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

/// The bytes of the code object, which its file may hold among others.
fn find(original: &Original, options: &Options) -> Option<Vec<u8>> {
    let file = options.includes.as_ref()?.read_object(&original.file, &options.name)?;
    let Contents::Objects(objects) = open(file).ok()? else { return None };
    let mut all = objects.iter().filter(|object| !object.is_raw()).filter_map(|object| object.bytes().ok());
    all.find(|bytes| crc32fast::hash(bytes) == original.checksum).map(Into::into)
}

/// Writes the unedited listing too. If that file differs from `fresh` only in the contents of sections that the
/// original has as well, then those changes are all that the edits did.
fn patch(original: &[u8], image: &Image, fresh: &[u8], file_type: FileType) -> Option<Vec<u8>> {
    let elf = Elf::parse(original).ok().filter(|elf| elf.is_relocatable() == (file_type == FileType::Relocatable))?;
    let listed = code::read(&elf, code::identify(&elf).ok()?.1.unwrap_or(image.target())).ok()?;
    if listed.size() != image.size() || !listed.linkage.omitted.is_empty() && has_moved(&listed, image) {
        return None;
    }
    let unedited = assemble_without_items(listing::source(&listed, usize::MAX).0, &Options::default());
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
struct Counterparts<'a>(alloc::collections::BTreeMap<&'a [u8], Vec<usize>>);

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

/// Whether an instruction is now a little before or after its place, as when one line is inserted and another deleted.
/// The code of both images has the same size.
fn has_moved(old: &Image, new: &Image) -> bool {
    let code = (0..old.regions.len()).filter(|&region| old.regions[region].kind == RegionKind::Code);
    code.flat_map(|region| old.walk(region)).any(|(extent, _)| {
        let own = &old.bytes[extent.clone()];
        let is_at = |image: &Image, start: usize| image.bytes.get(start..).is_some_and(|rest| rest.starts_with(own));
        let mut near = (extent.start.saturating_sub(REACH)..extent.start + REACH).step_by(4);
        !is_at(new, extent.start) && near.any(|start| is_at(new, start) && !is_at(old, start))
    })
}
