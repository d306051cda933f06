//! Reads a compressed offload bundle: all of it, or only its table or one code object.

use super::stream::{self, Output};
use super::{Error, bundle, container, cut_off, elf, extent, number, slice};
use crate::formats::MAX_FILE_SIZE;
use alloc::{format, vec::Vec};
use core::ops::Range;

/// The most bytes that are kept before the stream has shown that it can give them. zstd's window comes on top.
const MAX_UNPROVEN: u64 = 64 << 20;
/// Room for the table of any real bundle.
const MAX_TABLE: u64 = 64 << 10;

pub(super) fn is_at(bytes: &[u8]) -> bool {
    bytes.starts_with(b"CCOB") && bytes.get(5).is_none_or(|&high| high == 0)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Zlib,
    Zstd,
}

pub(super) struct Bundle<'a> {
    pub expanded_size: u64,
    method: Method,
    /// The first half of the plain bundle's MD5 hash. A tool that works none out leaves 0.
    hash: u64,
    header_size: usize,
    /// Version 1 states no size, so there this runs to the end of the file.
    stream: &'a [u8],
    has_size: bool,
}

impl<'a> Bundle<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let read =
            |at, size| number(bytes, at, size).ok_or_else(|| cut_off("the bundle's header", at, size, bytes.len()));
        let (stated, expanded_size, start) = match read(4, 2)? {
            1 => (None, read(8, 4)?, 20),
            2 => (Some(read(8, 4)?), read(12, 4)?, 24),
            3 => (Some(read(8, 8)?), read(16, 8)?, 32),
            other => {
                return Err(Error(format!("the compressed bundle has version {other}, but only 1 to 3 are known")));
            }
        };
        let method = match read(6, 2)? {
            0 => Method::Zlib,
            1 => Method::Zstd,
            other => {
                let known = "only zlib and zstd are known";
                return Err(Error(format!("the bundle uses compression method {other}, but {known}")));
            }
        };
        let end = stated.unwrap_or(bytes.len() as u64).max(start);
        let stream =
            slice(bytes, start, end - start).ok_or_else(|| cut_off("the compressed bundle", 0, end, bytes.len()))?;
        let hash = read(start - 8, 8)?;
        Ok(Self { expanded_size, method, hash, header_size: start as usize, stream, has_size: stated.is_some() })
    }

    /// How many bytes it takes in the file. This also checks what is cheap to check.
    pub fn size(&self) -> Result<usize, Error> {
        let used = match self.method {
            Method::Zstd => stream::zstd_frame_size(self.stream, self.expanded_size).ok_or_else(|| self.damaged())?,
            Method::Zlib if self.has_size => self.stream.len(),
            Method::Zlib => self.expand(&mut Output::new(0..0), self.expanded_size)?,
        };
        Ok(self.header_size + if self.has_size { self.stream.len() } else { used })
    }

    /// The whole plain bundle.
    pub fn contents(&self) -> Result<Vec<u8>, Error> {
        self.read_checked(0..self.expanded_size).and_then(check_is_bundle)
    }

    /// Enough of the plain bundle to hold its table.
    pub fn head(&self) -> Result<Vec<u8>, Error> {
        self.read(0..self.expanded_size.min(MAX_TABLE)).and_then(check_is_bundle)
    }

    /// The code object in `entry` of the plain bundle. `name` is for errors.
    pub fn code_object(&self, mut entry: Range<u64>, name: &str) -> Result<Vec<u8>, Error> {
        if entry.end - entry.start > MAX_FILE_SIZE as u64 {
            return Err(Error(format!("the entry for {name} is larger than the limit of {} MiB", MAX_FILE_SIZE >> 20)));
        }
        if entry.end - entry.start > MAX_UNPROVEN {
            entry.end = self.measure(entry.clone(), name)?;
        }
        let bytes = if entry.end - entry.start > MAX_UNPROVEN {
            self.read_checked(entry.end..entry.end)?;
            self.read(entry)?
        } else {
            self.read_checked(entry)?
        };
        check_is_code(&bytes, name).map(|()| bytes)
    }

    /// Reads only the headers of the ELF file in `entry`. Returns where it ends.
    fn measure(&self, entry: Range<u64>, name: &str) -> Result<u64, Error> {
        let damaged = || Error(format!("the entry for {name} is damaged: it has no sound table of sections"));
        let size = entry.end - entry.start;
        let header = self.read(entry.start..entry.start + extent::HEADER_SIZE)?;
        check_is_code(&header, name)?;
        let place = extent::section_table(&header).filter(|place| place.end <= size).ok_or_else(damaged)?;
        let table = self.read(entry.start + place.start..entry.start + place.end)?;
        let end = extent::sections_end(&table).max(place.end);
        if end > size || !extent::has_code(&table) {
            return Err(damaged());
        }
        Ok(entry.start + end)
    }

    fn read(&self, range: Range<u64>) -> Result<Vec<u8>, Error> {
        let mut output = Output::new(range.clone());
        self.expand(&mut output, range.end).map(|_| output.kept)
    }

    /// Goes on to the end, since damage up to `range` often gives other bytes with no error. zlib has a checksum there.
    /// clang's zstd streams have none, which leaves the hash.
    fn read_checked(&self, range: Range<u64>) -> Result<Vec<u8>, Error> {
        if self.method == Method::Zstd && self.hash == 0 {
            return self.read(range);
        }
        let mut output = Output::new(range);
        output.hash = (self.method == Method::Zstd).then(md5::Context::new);
        self.expand(&mut output, self.expanded_size)?;
        if output.hash.is_some_and(|hash| !hash.finalize().starts_with(&self.hash.to_le_bytes())) {
            return Err(Error(
                "the compressed bundle is damaged: what it expands to lacks the hash that it states".into(),
            ));
        }
        Ok(output.kept)
    }

    /// Expands the first `end` bytes, and returns how much of the stream was read.
    fn expand(&self, output: &mut Output, end: u64) -> Result<usize, Error> {
        let run = match self.method {
            Method::Zlib => stream::zlib,
            Method::Zstd => stream::zstd,
        };
        // Asking for a byte too many shows that the stream stops where it should.
        let least = end + u64::from(end == self.expanded_size);
        let mut rest = self.stream;
        if run(&mut rest, least, output).is_none() || !(end..=self.expanded_size).contains(&output.size) {
            return Err(self.damaged());
        }
        Ok(self.stream.len() - rest.len())
    }

    fn damaged(&self) -> Error {
        let size = self.expanded_size;
        Error(format!("the compressed bundle is damaged: it does not expand to the {size} bytes that it states"))
    }
}

fn check_is_bundle(bytes: Vec<u8>) -> Result<Vec<u8>, Error> {
    if bundle::is_at(&bytes) { Ok(bytes) } else { Err(Error("the compressed bundle holds no code objects".into())) }
}

fn check_is_code(bytes: &[u8], name: &str) -> Result<(), Error> {
    if elf::is_amdgpu(bytes) {
        return Ok(());
    }
    Err(Error(format!("the entry for {name} is {}", container::foreign(bytes).unwrap_or("not a code object"))))
}
