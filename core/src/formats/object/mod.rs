//! Finds the code objects in a file: an ELF, a clang offload bundle, or a host program that carries bundles.

mod bundle;
mod choice;
mod code;
mod compressed;
pub(crate) mod descriptor;
mod elf;

pub use choice::Choice;

use super::fit::{self, Fit};
use super::{Error, printable};
use crate::code::image::{Image, RegionKind};
use crate::isa::Target;
use alloc::{borrow::Cow, format, string::String, sync::Arc, vec, vec::Vec};
use core::ops::Range;
use elf::Elf;

/// One code object of a file, or a file of raw machine code.
#[derive(Clone, Debug)]
pub struct Object {
    name: String,
    target: Option<Target>,
    is_raw: bool,
    file: Arc<Vec<u8>>,
    range: Range<usize>,
}

impl Object {
    /// Takes `bytes` as machine code, whatever they look like.
    pub fn raw(bytes: Vec<u8>) -> Self {
        Self { name: "raw bytes".into(), target: None, is_raw: true, range: 0..bytes.len(), file: bytes.into() }
    }

    /// What tells it from the file's other objects: its target id, such as `gfx90a:xnack+`. It is safe to print.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The target that the file names for it.
    pub fn target(&self) -> Option<Target> {
        self.target
    }

    /// Whether it is bare machine code, and not an ELF.
    pub fn is_raw(&self) -> bool {
        self.is_raw
    }

    /// The code object's own ELF file, or the raw machine code.
    pub fn bytes(&self) -> Result<Cow<'_, [u8]>, Error> {
        Ok(Cow::Borrowed(&self.file[self.range.clone()]))
    }

    /// Reads its code. Where it names no target, `fallback` is used, or else the generation that fits best.
    pub fn image(&self, fallback: Option<Target>) -> Result<Image, Error> {
        let bytes = &*self.bytes()?;
        let target = self.target.or(fallback);
        if !self.is_raw {
            let unknown =
                || Error(format!("the code object is for {}, so choose a processor to read it as", self.name));
            return code::read(&Elf::parse(bytes)?, target.ok_or_else(unknown)?);
        }
        let target = target.unwrap_or_else(|| fit::best(&|target| Fit::of(target, bytes).score()));
        let mut image = Image::new(target);
        image.push(0, RegionKind::Code, target, bytes);
        Ok(image)
    }

    /// The ELF in `range` of `file`. `id` is the target id of its entry in a bundle, which may add settings.
    fn elf(file: &Arc<Vec<u8>>, range: Range<usize>, id: Option<&str>) -> Result<Self, Error> {
        let (name, target) = code::identify(&Elf::parse(&file[range.clone()])?)?;
        let name = id.filter(|id| id.starts_with(&name)).map_or(name.clone(), |id| printable(id).into());
        Ok(Self { name, target, is_raw: false, file: file.clone(), range })
    }
}

pub(super) fn is_container(bytes: &[u8]) -> bool {
    let is_windows_program = || {
        let header = number(bytes, 0x3c, 4).and_then(|offset| slice(bytes, offset, 4));
        bytes.starts_with(b"MZ") && header == Some(b"PE\0\0")
    };
    elf::is_elf(bytes) || bundle::is_bundle(bytes) || is_windows_program()
}

pub(super) fn unpack(bytes: Vec<u8>) -> Result<Vec<Object>, Error> {
    let file = Arc::new(bytes);
    let mut range = 0..file.len();
    if elf::is_elf(&file) {
        let elf = Elf::parse(&file)?;
        if elf::is_amdgpu(&file) {
            return Ok(vec![Object::elf(&file, range, None)?]);
        }
        let Some(section) = elf.sections.iter().position(|&(name, _)| name == b".hip_fatbin") else {
            let machine = elf.machine_name();
            return Err(Error(format!(
                "this is an ELF file for {machine} with no .hip_fatbin section, so it has no AMD GPU code"
            )));
        };
        range = elf.range(section);
    }
    bundle::unpack(&file, range)
}

/// Refuses the kinds of file that people open by mistake, and says what each is.
pub(super) fn refuse_foreign(bytes: &[u8]) -> Result<(), Error> {
    const KINDS: [(&[u8], &str); 15] = [
        (b"BC\xc0\xde", "LLVM bitcode: compile it first"),
        (b"\x03\x02\x23\x07", "SPIR-V: compile it first"),
        (b"DXBC", "a DirectX shader: compile it first"),
        (b"\x10\xff\x10\xad", "an LLVM offload binary: extract its images with llvm-offload-binary"),
        (b"\x50\xed\x55\xba", "a CUDA fat binary"),
        (b"!<arch>\n", "an archive: extract its members first"),
        (b"PK\x03\x04", "a zip archive: unpack it first"),
        (b"\x1f\x8b\x08", "compressed with gzip: unpack it first"),
        (b"\xfd7zXZ\0", "compressed with xz: unpack it first"),
        (b"\x28\xb5\x2f\xfd", "compressed with zstd: unpack it first"),
        (b"\xcf\xfa\xed\xfe", "a Mach-O program"),
        (b"\x89PNG", "a PNG picture"),
        (b"%PDF-", "a PDF document"),
        (b"\xff\xfe\0\0", "text in UTF-32: save it as UTF-8"),
        (b"\0\0\xfe\xff", "text in UTF-32: save it as UTF-8"),
    ];
    let kind = KINDS.iter().find(|kind| bytes.starts_with(kind.0));
    kind.map_or(Ok(()), |kind| Err(Error(format!("the file is not AMD GPU machine code, but {}", kind.1))))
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
