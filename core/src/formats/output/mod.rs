//! Writes a program as a file: raw code, a relocatable object, or a linked code object.

mod dynamic;
mod elf;
mod inputs;
mod layout;
mod linked;
mod merge;
mod original;
pub(crate) mod raw;
mod relocatable;

use crate::code::{Image, Options};
use alloc::{format, string::String, vec, vec::Vec};
use inputs::Inputs;
use original::Original;

/// The kinds of file that a program can be written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileType {
    /// The bytes of the code sections, and nothing else.
    Raw,
    /// An ELF file for a linker.
    Relocatable,
    /// An ELF file that a driver can load.
    Linked,
}

impl FileType {
    /// Every type.
    pub const ALL: [Self; 3] = [Self::Raw, Self::Relocatable, Self::Linked];

    /// The word for options: `raw`, `obj` or `hsaco`.
    pub fn name(self) -> &'static str {
        ["raw", "obj", "hsaco"][self as usize]
    }

    /// Finds a type by its [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|file_type| file_type.name() == name)
    }

    /// The type that a file's name asks for: `.o` is relocatable, `.hsaco` and `.co` are linked, and all else is raw.
    pub fn of_file(name: &str) -> Self {
        match name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).as_deref() {
            Some("o") => Self::Relocatable,
            Some("hsaco" | "co") => Self::Linked,
            _ => Self::Raw,
        }
    }
}

/// A file, and what its user should know.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// Its bytes.
    pub bytes: Vec<u8>,
    /// What it lacks of the source or of the object that was listed, in sentences.
    pub warnings: Vec<String>,
}

/// Why a program cannot be written. A `Document` can tell its line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fault {
    /// The cause.
    pub message: String,
    /// The assembler's piece that is to blame, if one is.
    pub(crate) origin: Option<u32>,
    /// How many lines below that the fault is.
    pub(crate) lines: usize,
}

impl Fault {
    fn at(origin: impl Into<Option<u32>>, message: String) -> Self {
        Self { message, origin: origin.into(), lines: 0 }
    }
}

/// Writes `image`, which was assembled under `options`. If it is the listing of a code object that `options.includes`
/// can find, and no edit has moved anything, the result keeps all other bytes of that object.
pub fn write(image: &Image, file_type: FileType, options: &Options) -> Result<Output, Vec<Fault>> {
    let original =
        (file_type != FileType::Raw || image.linkage.pin.is_some()).then(|| Original::find(image, options)).flatten();
    if let Some((origin, reason)) =
        image.linkage.pin.as_ref().filter(|_| original.as_ref().is_some_and(|it| it.has_moved(image)))
    {
        return Err(vec![Fault::at(
            *origin,
            format!("an edit has moved instructions, but they must stay, since {reason}"),
        )]);
    }
    if file_type == FileType::Raw {
        return raw::write(image, options.base.is_some()).map(|bytes| Output { bytes, warnings: Vec::new() });
    }
    let bytes = write_elf(image, file_type)?;
    let mut output = original::carry_over(image, original, bytes, file_type);
    if image.linkage.lacks_line_tables {
        output.warnings.push("the debug sections are left out, since no line tables or frame tables are made".into());
    }
    Ok(output)
}

fn write_elf(image: &Image, file_type: FileType) -> Result<Vec<u8>, Vec<Fault>> {
    if let Some((origin, reason)) = image.linkage.obstacles.first() {
        return Err(vec![Fault::at(*origin, reason.clone())]);
    }
    let inputs = Inputs::new(image)?;
    if file_type == FileType::Linked { linked::write(inputs) } else { relocatable::write(inputs) }
}
