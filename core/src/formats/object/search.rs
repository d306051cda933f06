//! Walks through nested containers, and collects their code objects.

use super::container::{self, Container};
use super::elf::{self, Elf};
use super::member::{Members, Role, short_name, target_id};
use super::{Error, Format, Object, Span, in_member};
use super::{archive, bundle, code, coff, compressed, extent, host, offload, opencl, tar};
use crate::isa::Target;
use alloc::{format, string::String, sync::Arc, vec::Vec};
use hashbrown::HashMap;

/// How many containers may lie around a code object. A tar file of libraries of objects with compressed bundles has five.
const MAX_DEPTH: usize = 8;
const MAX_OBJECTS: usize = 100_000;
/// A file's bundles may expand to this many bytes, plus `MAX_RATIO` times its size. That bounds the time to read them.
const EXPANSION_ALLOWANCE: u64 = 128 << 20;
const MAX_RATIO: u64 = 256;
/// Compressed bundles are expanded at once until they add up to this. Of the rest, only the tables are read.
const MAX_EXPANDED_AT_ONCE: u64 = 16 << 20;

const NO_SECTIONS: &str = "with no .hip_fatbin or .llvm.offloading data";

/// The code objects in a container: at least one, in the order of the file.
pub(crate) fn find_all(bytes: Vec<u8>) -> Result<Vec<Object>, Error> {
    let mut search = Search { file_size: bytes.len() as u64, ..Search::default() };
    search.file(&Span::new(bytes), &Place::default()).map_err(|error| in_member(&search.failed_path, error))?;
    if search.objects.is_empty() {
        let reason = search.reason.map_or("nothing in it is a code object".into(), |(_, reason)| reason);
        return Err(Error(format!("the file has no AMD GPU machine code, since {reason}")));
    }
    number_namesakes(&mut search.objects);
    Ok(search.objects)
}

/// Where the search is.
#[derive(Clone, Default)]
struct Place {
    /// Through archives and tar files.
    path: Arc<str>,
    /// Of the entry, if this is in one.
    id: Option<String>,
    bundle: usize,
    depth: usize,
}

/// How much a part that was passed over says about a file with no machine code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Other,
    Entry,
    Intermediate,
}

#[derive(Default)]
struct Search {
    file_size: u64,
    objects: Vec<Object>,
    bundles: usize,
    /// What the compressed bundles so far state that they expand to.
    expansion: u64,
    expanded_at_once: u64,
    /// Why there may be no objects.
    reason: Option<(Weight, String)>,
    /// The innermost member that an error came from.
    failed_path: Arc<str>,
}

impl Search {
    /// Searches a file or an entry, if it starts as a container does.
    fn file(&mut self, span: &Span, place: &Place) -> Result<(), Error> {
        let bytes = span.bytes();
        if container::is_container(bytes) {
            return self.series(span, place);
        }
        let weight = if container::is_intermediate(bytes) { Weight::Intermediate } else { Weight::Other };
        if let Some(what) = container::foreign(bytes).or(place.id.as_ref().map(|_| "not a code object")) {
            self.pass_over(place, weight, what);
        }
        Ok(())
    }

    /// Searches containers that follow one another, as a linker or `cat` leaves them.
    fn series(&mut self, span: &Span, place: &Place) -> Result<(), Error> {
        let bytes = span.bytes();
        let mut at = 0;
        while let Some((gap, kind)) = Container::find(&bytes[at..]) {
            if place.depth > MAX_DEPTH {
                return Err(Error(format!("containers are nested deeper than the limit of {MAX_DEPTH}")));
            }
            at += gap;
            at += self.container(kind, &span.part(at..bytes.len()), place)?;
        }
        Ok(())
    }

    /// Searches the container that `span` starts with, and returns its size, which is never zero.
    fn container(&mut self, kind: Container, span: &Span, place: &Place) -> Result<usize, Error> {
        let bytes = span.bytes();
        let members = match kind {
            Container::Elf => return self.elf(span, place),
            Container::CompressedBundle => return self.compressed(span, place),
            Container::Coff => coff::members(bytes)?,
            Container::Bundle => bundle::members(bytes)?,
            Container::OffloadBinary => offload::members(bytes)?,
            Container::Archive => archive::members(bytes)?,
            Container::Tar => tar::members(bytes)?,
        };
        if kind == Container::Coff && members.list.is_empty() {
            self.pass_over(place, Weight::Other, &format!("a Windows file {NO_SECTIONS}"));
        }
        // Each target has an offload binary to itself, so it is the file around them that makes them a bundle.
        let is_bundle = matches!(kind, Container::Bundle | Container::Coff);
        let bundle = if is_bundle { self.new_bundle() } else { place.bundle };
        self.members(members, span, &Place { bundle, ..place.clone() })
    }

    fn members(&mut self, members: Members<'_>, span: &Span, outer: &Place) -> Result<usize, Error> {
        for member in members.list {
            let span = span.part(member.range);
            let mut place = Place { depth: outer.depth + 1, ..outer.clone() };
            match member.role {
                Role::Section => self.series(&span, &place)?,
                Role::Entry if member.name.starts_with("host") => {}
                Role::Entry => self.file(&span, &Place { id: Some(member.name), ..place })?,
                Role::File => {
                    let joint = if outer.path.is_empty() { "" } else { "/" };
                    place.path = short_name(format!("{}{joint}{}", outer.path, member.name).as_bytes()).into();
                    let result = self.file(&span, &place);
                    if result.is_err() && self.failed_path.is_empty() {
                        self.failed_path = place.path;
                    }
                    result?;
                }
            }
        }
        Ok(members.end)
    }

    fn elf(&mut self, span: &Span, place: &Place) -> Result<usize, Error> {
        let mut size = extent::size(span.bytes());
        // Bytes that only trail the last file count as its own, so that saving it keeps them.
        if Container::find(&span.bytes()[size..]).is_none() {
            size = span.range.len();
        }
        let span = span.part(0..size);
        let bytes = span.bytes();
        if elf::is_amdgpu(bytes) {
            let (name, target) = code::identify(&Elf::parse(bytes)?)?;
            let id = place.id.as_deref().and_then(target_id).filter(|id| says_as_much(id, &name, target));
            self.add(Object::new(id.map_or(name, String::from), target, Format::Elf, span), place)?;
        } else if opencl::is_at(bytes) {
            self.opencl(&span, place)?;
        } else if size as u64 >= extent::HEADER_SIZE && extent::section_table(bytes).is_none() {
            self.pass_over(place, Weight::Other, "an ELF file that is 32-bit, big-endian or without sections");
        } else {
            let elf = Elf::parse(bytes)?;
            let members = host::members(&elf, bytes)?;
            if members.list.is_empty() {
                self.pass_over(place, Weight::Other, &format!("an ELF file for {} {NO_SECTIONS}", elf.machine_name()));
            }
            let bundle = self.new_bundle();
            self.members(members, &span, &Place { bundle, ..place.clone() })?;
        }
        Ok(size)
    }

    fn opencl(&mut self, span: &Span, place: &Place) -> Result<(), Error> {
        let binary = opencl::parse(span.bytes())?;
        if !binary.has_code {
            self.pass_over(place, Weight::Intermediate, "an OpenCL binary with no compiled kernels");
            return Ok(());
        }
        let name = binary.processor.map_or("an unknown processor", |processor| processor.name());
        let (format, span) = match binary.code_object {
            Some(range) => (Format::Elf, span.part(range)),
            None => (Format::OpenCl, span.clone()),
        };
        self.add(Object::new(name.into(), binary.processor.map(Target::from), format, span), place)
    }

    fn compressed(&mut self, span: &Span, place: &Place) -> Result<usize, Error> {
        let bundle = compressed::Bundle::parse(span.bytes())?;
        self.count_expansion(bundle.expanded_size)?;
        if self.expanded_at_once + bundle.expanded_size > MAX_EXPANDED_AT_ONCE {
            return self.list_compressed(&bundle, span, place);
        }
        self.expanded_at_once += bundle.expanded_size;
        let size = bundle.size()?;
        self.series(&Span::new(bundle.contents()?), &Place { depth: place.depth + 1, ..place.clone() }).map(|()| size)
    }

    /// Adds the entries of a compressed bundle by their ids alone.
    fn list_compressed(&mut self, bundle: &compressed::Bundle<'_>, span: &Span, place: &Place) -> Result<usize, Error> {
        let head = bundle.head()?;
        let entries = bundle::table(&head)?.0;
        if entries.iter().any(|entry| entry.size > 0 && entry.offset.saturating_add(entry.size) > bundle.expanded_size)
        {
            return Err(Error("the compressed bundle is damaged: an entry lies past the size that it states".into()));
        }
        let size = bundle.size()?;
        let first = self.objects.len();
        let mut place = Place { bundle: self.new_bundle(), ..place.clone() };
        for entry in entries.iter().filter(|entry| entry.size > 0 && !entry.id.starts_with(b"host")) {
            let id = short_name(entry.id);
            let Some(name) = target_id(&id).map(String::from) else {
                let what = if id.contains("spirv") { container::SPIR_V } else { "for no AMD GPU" };
                place.id = Some(id);
                self.pass_over(&place, Weight::Entry, what);
                continue;
            };
            let range = entry.offset..entry.offset + entry.size;
            // Each entry is expanded from the bundle's start, so a second one for a target is more work.
            if self.objects[first..].iter().any(|object| object.name == name) {
                self.count_expansion(range.end)?;
            }
            let target = Target::new(name.split(':').next().unwrap_or_default(), "").ok();
            let object = Object::new(name, target, Format::Elf, span.part(0..size));
            self.add(Object { entry: Some(range), ..object }, &place)?;
        }
        Ok(size)
    }

    fn count_expansion(&mut self, size: u64) -> Result<(), Error> {
        self.expansion = self.expansion.saturating_add(size);
        let limit = EXPANSION_ALLOWANCE + MAX_RATIO * self.file_size;
        if self.expansion <= limit {
            return Ok(());
        }
        let total = self.expansion;
        Err(Error(format!("the bundles expand to {total} bytes, past the limit of {} MiB for this file", limit >> 20)))
    }

    fn new_bundle(&mut self) -> usize {
        self.bundles += 1;
        self.bundles
    }

    fn add(&mut self, object: Object, place: &Place) -> Result<(), Error> {
        if self.objects.len() == MAX_OBJECTS {
            return Err(Error(format!("the file has more code objects than the limit of {MAX_OBJECTS}")));
        }
        self.objects.push(Object { path: place.path.clone(), bundle: place.bundle, ..object });
        Ok(())
    }

    /// Notes that the part at `place` has no machine code, since it is `what`.
    fn pass_over(&mut self, place: &Place, weight: Weight, what: &str) {
        let weight = if place.id.is_some() { weight.max(Weight::Entry) } else { weight };
        if self.reason.as_ref().is_some_and(|(other, _)| *other >= weight) {
            return;
        }
        let subject = match (place.id.as_deref().map(|id| target_id(id).unwrap_or(id)), &*place.path) {
            (None, "") => "it".into(),
            (None, path) => path.into(),
            (Some(id), "") => format!("its entry for {id}"),
            (Some(id), path) => format!("the entry for {id} in {path}"),
        };
        self.reason = Some((weight, format!("{subject} is {what}")));
    }
}

/// Whether an entry's target id agrees with what its ELF header says. It may say more: old headers have no settings.
fn says_as_much(id: &str, name: &str, target: Option<Target>) -> bool {
    let processor = Target::new(id.split(':').next().unwrap_or_default(), "").ok().map(Target::processor);
    processor == target.map(Target::processor) && name.split(':').skip(1).all(|setting| id.contains(setting))
}

/// Numbers the objects that have the same name and path, as those of a program's translation units do.
fn number_namesakes(objects: &mut [Object]) {
    let mut last = HashMap::new();
    for index in 0..objects.len() {
        if let Some(before) = last.insert((objects[index].name.clone(), objects[index].path.clone()), index) {
            objects[index].number = Some(*objects[before].number.get_or_insert(1) + 1);
        }
    }
}
