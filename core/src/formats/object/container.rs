//! Tells the kinds of file apart by their first bytes.

use super::{Error, archive, bundle, coff, compressed, elf, offload, tar};
use alloc::format;

/// A kind of file that is a code object, or may hold some.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Container {
    Elf,
    Coff,
    Bundle,
    CompressedBundle,
    OffloadBinary,
    Archive,
    Tar,
}

impl Container {
    /// What a file is.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        // A tar file starts with a name, which may look like any magic number.
        let kind = tar::is_at(bytes).then_some(Self::Tar).or_else(|| Self::by_magic(bytes));
        let kind = kind.or_else(|| coff::is_at(bytes).then_some(Self::Coff));
        kind.or_else(|| tar::has_magic(bytes).then_some(Self::Tar))
    }

    /// The first container in `bytes`, after its offset. Padding or other data may come before it.
    pub fn find(bytes: &[u8]) -> Option<(usize, Self)> {
        let first = Self::of(bytes).map(|kind| (0, kind));
        first.or_else(|| (1..bytes.len()).find_map(|at| Some((at, Self::by_magic(&bytes[at..])?))))
    }

    fn by_magic(bytes: &[u8]) -> Option<Self> {
        match bytes.first()? {
            0x7f if elf::is_elf(bytes) => Some(Self::Elf),
            b'_' if bundle::is_at(bytes) => Some(Self::Bundle),
            b'C' if compressed::is_at(bytes) => Some(Self::CompressedBundle),
            0x10 if offload::is_at(bytes) => Some(Self::OffloadBinary),
            b'!' | b'<' if archive::is_at(bytes) => Some(Self::Archive),
            _ => None,
        }
    }
}

pub(crate) fn is_container(bytes: &[u8]) -> bool {
    Container::of(bytes).is_some()
}

const BITCODE: &str = "LLVM bitcode: compile it first";
pub(super) const SPIR_V: &str = "SPIR-V: compile it first";

/// The kinds of file that people open by mistake, by their first bytes.
const FOREIGN: [(&[u8], &str); 23] = [
    (b"BC\xc0\xde", BITCODE),
    (b"\xde\xc0\x17\x0b", BITCODE),
    (b"\x03\x02\x23\x07", SPIR_V),
    (b"\x07\x23\x02\x03", SPIR_V),
    (b"DXBC", "a DirectX shader: compile it first"),
    (b"\x50\xed\x55\xba", "a CUDA fat binary"),
    (b"!<thin>\n", "a thin archive, which only names its members: open those"),
    (b"\0\0\xff\xff\0\0\x64\x86", "a Windows import stub"),
    (b"\0\0\xff\xff\x01\0\x64\x86", "an object for MSVC's link-time code generation"),
    (b"PK\x03\x04", "a zip archive: unpack it first"),
    (b"7z\xbc\xaf\x27\x1c", "a 7z archive: unpack it first"),
    (b"\xed\xab\xee\xdb", "an RPM package: unpack it first"),
    (b"\x1f\x8b\x08", "compressed with gzip: unpack it first"),
    (b"BZh91AY&SY", "compressed with bzip2: unpack it first"),
    (b"\xfd7zXZ\0", "compressed with xz: unpack it first"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd: unpack it first"),
    (b"\x04\x22\x4d\x18", "compressed with LZ4: unpack it first"),
    (b"\xcf\xfa\xed\xfe", "a Mach-O program"),
    (b"\xca\xfe\xba\xbe\0", "a Mach-O program or a Java class"),
    (b"\x89PNG", "a PNG picture"),
    (b"%PDF-", "a PDF document"),
    (b"\xff\xfe\0\0", "text in UTF-32: save it as UTF-8"),
    (b"\0\0\xfe\xff", "text in UTF-32: save it as UTF-8"),
];

/// What a file is, if it is known to be neither machine code nor a container that can be read.
pub(super) fn foreign(bytes: &[u8]) -> Option<&'static str> {
    FOREIGN.iter().find(|(magic, _)| bytes.starts_with(magic)).map(|&(_, what)| what)
}

/// Whether a file has yet to be compiled to machine code.
pub(super) fn is_intermediate(bytes: &[u8]) -> bool {
    matches!(foreign(bytes), Some(BITCODE | SPIR_V))
}

pub(crate) fn refuse_foreign(bytes: &[u8]) -> Result<(), Error> {
    foreign(bytes).map_or(Ok(()), |what| Err(Error(format!("the file is not AMD GPU machine code, but {what}"))))
}
