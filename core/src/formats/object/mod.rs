//! Finds the code objects in a file, and reads them.
//!
//! `container` tells what a file is. Each kind of container has a module that lists its members, and `search` walks
//! through them.

mod archive;
mod bundle;
mod choice;
pub(super) mod code;
mod coff;
mod compressed;
mod container;
mod dwarf;
pub(super) mod elf;
mod extent;
mod host;
mod member;
mod offload;
mod opencl;
mod relocations;
mod search;
mod stream;
mod tar;
mod waves;

pub use choice::Choice;
pub(super) use container::{is_container, refuse_foreign};
pub(crate) use dwarf::LineTables;
pub use dwarf::SourceLine;
pub(super) use search::find_all;

use super::fit::{self, Fit};
use super::{Error, printable};
use crate::code::image::{Image, RegionKind};
use crate::isa::Target;
use alloc::{borrow::Cow, format, string::String, sync::Arc, vec::Vec};
use core::ops::Range;
use elf::Elf;

/// One code object of a file, or a file of raw machine code.
#[derive(Clone, Debug)]
pub struct Object {
    name: String,
    target: Option<Target>,
    format: Format,
    /// Its bytes, or the compressed bundle that holds them.
    span: Span,
    /// Where it lies in the expanded bundle, if it is still compressed.
    entry: Option<Range<u64>>,
    /// The path of the member that holds it, through archives and tar files.
    path: Arc<str>,
    /// Counts from 1 where several objects have its name and path.
    number: Option<usize>,
    /// Objects with the same number are builds of the same code, of which a GPU loads one.
    bundle: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Raw,
    Elf,
    /// An OpenCL binary that has its kernels in `.text`, with no code object around them.
    OpenCl,
}

/// A part of a file, or of an expanded bundle.
#[derive(Clone, Debug)]
struct Span {
    file: Arc<Vec<u8>>,
    range: Range<usize>,
}

impl Span {
    fn new(bytes: Vec<u8>) -> Self {
        Self { range: 0..bytes.len(), file: bytes.into() }
    }

    fn bytes(&self) -> &[u8] {
        &self.file[self.range.clone()]
    }

    /// `range` counts from the span's start, and lies within it.
    fn part(&self, range: Range<usize>) -> Self {
        Self { file: self.file.clone(), range: self.range.start + range.start..self.range.start + range.end }
    }
}

impl Object {
    /// Takes `bytes` as machine code, whatever they look like.
    pub fn raw(bytes: Vec<u8>) -> Self {
        Self::new("raw bytes".into(), None, Format::Raw, Span::new(bytes))
    }

    fn new(name: String, target: Option<Target>, format: Format, span: Span) -> Self {
        Self { name, target, format, span, entry: None, path: Arc::default(), number: None, bundle: 0 }
    }

    /// Its target id, such as `gfx90a:xnack+`. It is safe to print.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What tells it from the file's other objects: `gfx1100`, `gfx1100 #2` or `gfx1100 in libblas.a/gemm.o`. It is
    /// safe to print.
    pub fn title(&self) -> String {
        let number = self.number.map(|number| format!(" #{number}")).unwrap_or_default();
        let joint = if self.path.is_empty() { "" } else { " in " };
        format!("{}{number}{joint}{}", self.name, self.path)
    }

    /// The target that the file names for it.
    pub fn target(&self) -> Option<Target> {
        self.target
    }

    /// Whether it is bare machine code, and not an ELF.
    pub fn is_raw(&self) -> bool {
        self.format == Format::Raw
    }

    /// The code object's own ELF file, or the raw machine code. An entry of a large compressed bundle is expanded at
    /// each call, and damage may show only then.
    pub fn bytes(&self) -> Result<Cow<'_, [u8]>, Error> {
        let Some(entry) = self.entry.clone() else { return Ok(self.span.bytes().into()) };
        let expanded = compressed::Bundle::parse(self.span.bytes())?.code_object(entry, &self.name);
        expanded.map(Cow::Owned).map_err(|error| in_member(&self.path, error))
    }

    /// Reads its code. Where it names no target, `fallback` is used, or else the generation that fits best.
    pub fn image(&self, fallback: Option<Target>) -> Result<Image, Error> {
        let bytes = &*self.bytes()?;
        let target = self.target.or(fallback);
        let read = match self.format {
            Format::Raw => return Ok(raw_image(bytes, target)),
            Format::Elf => code::read,
            Format::OpenCl => opencl::read,
        };
        let unknown = || Error(format!("the code object is for {}, so choose a processor to read it as", self.name));
        let image = Elf::parse(bytes).and_then(|elf| read(&elf, target.ok_or_else(unknown)?));
        image.map_err(|error| in_member(&self.path, error))
    }

    /// How many bytes it has, once expanded.
    fn size(&self) -> u64 {
        self.entry.as_ref().map_or(self.span.range.len() as u64, |entry| entry.end - entry.start)
    }
}

fn raw_image(bytes: &[u8], target: Option<Target>) -> Image {
    let target = target.unwrap_or_else(|| fit::best(&|target| Fit::of(target, bytes).score()));
    let mut image = Image::new(target);
    image.push(0, RegionKind::Code, target, bytes);
    image
}

/// Says which member of an archive an error is about.
fn in_member(path: &str, error: Error) -> Error {
    if path.is_empty() { error } else { Error(format!("{path}: {error}")) }
}

/// `size` bytes at `offset`, if they are all there.
fn slice(bytes: &[u8], offset: u64, size: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..usize::try_from(offset.checked_add(size)?).ok()?)
}

/// The same for a part that the file must have. `name` says which, for the error.
fn part<'a>(bytes: &'a [u8], name: &str, offset: u64, size: u64) -> Result<&'a [u8], Error> {
    slice(bytes, offset, size).ok_or_else(|| cut_off(name, offset, size, bytes.len()))
}

/// The little-endian number of `size` bytes at `offset`.
fn number(bytes: &[u8], offset: u64, size: u64) -> Option<u64> {
    slice(bytes, offset, size).map(|bytes| bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
}

/// The error for a part that does not lie within its file.
fn cut_off(part: &str, offset: u64, size: u64, file_size: usize) -> Error {
    Error(format!(
        "the file is cut off or damaged: {part} should take {size} bytes at offset {offset}, but there are only {file_size} bytes"
    ))
}
