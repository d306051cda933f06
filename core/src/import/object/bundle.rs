//! Reads clang's offload bundles, plain and compressed.

use super::{Error, Object, cut_off, elf, number, printable, slice};
use crate::import::MAX_FILE_SIZE;
use alloc::{format, rc::Rc, string::String, vec::Vec};
use core::ops::Range;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

const PLAIN: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED: &[u8] = b"CCOB";

/// A small file may expand to this, and to `MAX_RATIO` bytes more for each of its own. Only expanding shows that a size
/// is false, so the stated size has to be likely.
const EXPANSION_ALLOWANCE: u64 = 128 << 20;
const MAX_RATIO: u64 = 256;

pub(super) fn is_bundle(bytes: &[u8]) -> bool {
    bytes.starts_with(PLAIN) || (bytes.starts_with(COMPRESSED) && bytes.get(5).is_none_or(|&high| high == 0))
}

#[derive(Default)]
struct Found {
    objects: Vec<Object>,
    /// The id of an entry for a GPU that holds something else, such as bitcode.
    other: Option<String>,
    expanded: u64,
}

/// The code objects in `range` of `file`. A linked program has one bundle for each translation unit.
pub(super) fn unpack(file: &Rc<Vec<u8>>, range: Range<usize>) -> Result<Vec<Object>, Error> {
    let (mut found, mut at) = (Found::default(), range.start);
    let limit = (EXPANSION_ALLOWANCE + MAX_RATIO * file.len() as u64).min(MAX_FILE_SIZE as u64);
    while at < range.end {
        let bytes = &file[at..range.end];
        at += if !is_bundle(bytes) {
            1
        } else if bytes.starts_with(PLAIN) {
            found.plain(file, at..range.end)?
        } else {
            let (inner, size) = decompress(bytes, &mut found.expanded, limit)?;
            if !inner.starts_with(PLAIN) {
                return Err(Error("the compressed bundle holds no code objects".into()));
            }
            let range = 0..inner.len();
            found.plain(&inner.into(), range)?;
            size
        };
    }
    match found.other {
        _ if !found.objects.is_empty() => Ok(found.objects),
        Some(id) => Err(Error(format!("the bundle's entry for {id} is not machine code; it may be bitcode or SPIR-V"))),
        None => Err(Error("the file holds no offload bundle with AMD GPU code".into())),
    }
}

impl Found {
    /// Returns the size of the bundle.
    fn plain(&mut self, file: &Rc<Vec<u8>>, range: Range<usize>) -> Result<usize, Error> {
        let bytes = &file[range.clone()];
        let read = |at| number(bytes, at, 8).ok_or_else(|| cut_off("the bundle's table", at, 8, bytes.len()));
        let (mut at, mut end, mut total) = (PLAIN.len() as u64 + 8, 0, 0u64);
        for _ in 0..read(PLAIN.len() as u64)? {
            let (offset, size, id_size) = (read(at)?, read(at + 8)?, read(at + 16)?);
            let id = slice(bytes, at + 24, id_size)
                .ok_or_else(|| cut_off("an entry's name", at + 24, id_size, bytes.len()))?;
            let id = String::from_utf8_lossy(id);
            let id = printable(&id);
            let entry = slice(bytes, offset, size)
                .ok_or_else(|| cut_off(&format!("the entry {id}"), offset, size, bytes.len()))?;
            (at, end, total) = (at + 24 + id_size, end.max(offset + size), total + size);
            if total > bytes.len() as u64 {
                return Err(Error(
                    "the bundle is damaged: its entries overlap, and claim more bytes than it has".into(),
                ));
            }
            let start = range.start + offset as usize;
            if entry.starts_with(elf::MAGIC) && number(entry, 18, 2) == Some(elf::AMDGPU.into()) {
                self.objects.push(Object::elf(file, start..start + entry.len(), id.find("gfx").map(|at| &id[at..]))?);
            } else if !entry.is_empty() && !id.starts_with("host") {
                self.other = Some(id.into());
            }
        }
        Ok(end.max(at) as usize)
    }
}

/// Returns the contents, and the size of the compressed bundle. `expanded` counts towards `limit`.
fn decompress(bytes: &[u8], expanded: &mut u64, limit: u64) -> Result<(Vec<u8>, usize), Error> {
    let read = |at, size| number(bytes, at, size).ok_or_else(|| cut_off("the bundle's header", at, size, bytes.len()));
    // The header ends with a hash of eight bytes. Version 1 does not say where the bundle ends.
    let (total, size, start) = match read(4, 2)? {
        1 => (bytes.len() as u64, read(8, 4)?, 20),
        2 => (read(8, 4)?, read(12, 4)?, 24),
        3 => (read(8, 8)?, read(16, 8)?, 32),
        other => return Err(Error(format!("the compressed bundle has version {other}, but only 1 to 3 are known"))),
    };
    let mut stream = slice(bytes, start, total.saturating_sub(start))
        .ok_or_else(|| cut_off("the compressed bundle", 0, total.max(start), bytes.len()))?;
    *expanded = expanded.saturating_add(size);
    if *expanded > limit {
        let limit = limit >> 20;
        return Err(Error(format!(
            "the bundles expand to {expanded} bytes, past the limit of {limit} MiB for this file"
        )));
    }
    let contents = match read(6, 2)? {
        0 => inflate(&mut stream, size as usize),
        1 => unzstd(&mut stream, size as usize),
        other => {
            return Err(Error(format!("the bundle uses compression method {other}, but only zlib and zstd are known")));
        }
    };
    let damaged =
        || Error(format!("the compressed bundle is damaged: it does not expand to the {size} bytes that it states"));
    let contents = contents.filter(|contents| contents.len() as u64 == size).ok_or_else(damaged)?;
    Ok((contents, total.max(start) as usize - stream.len()))
}

/// The output grows as it comes, so a false size reserves nothing.
fn inflate(stream: &mut &[u8], limit: usize) -> Option<Vec<u8>> {
    use miniz_oxide::inflate::TINFLStatus;
    use miniz_oxide::inflate::core::{DecompressorOxide, decompress, inflate_flags};
    let flags = inflate_flags::TINFL_FLAG_PARSE_ZLIB_HEADER | inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
    let (mut state, mut out) = (DecompressorOxide::new(), Vec::new());
    loop {
        let done = out.len();
        out.resize((2 * done + (1 << 16)).min(limit + 1), 0);
        let (status, read, written) = decompress(&mut state, stream, &mut out, done, flags);
        *stream = &stream[read..];
        out.truncate(done + written);
        match status {
            TINFLStatus::Done => return Some(out),
            TINFLStatus::HasMoreOutput if out.len() <= limit => {}
            _ => return None,
        }
    }
}

fn unzstd(stream: &mut &[u8], limit: usize) -> Option<Vec<u8>> {
    let (mut decoder, mut out) = (FrameDecoder::new(), Vec::new());
    // clang asks for long-distance matching, whose window passes the decoder's default limit.
    decoder.set_max_window_size(limit.max(128 << 20) as u64);
    decoder.reset(&mut *stream).ok()?;
    while !decoder.is_finished() && out.len() <= limit {
        decoder.decode_blocks(&mut *stream, BlockDecodingStrategy::UptoBytes(1 << 20)).ok()?;
        out.extend(decoder.collect().unwrap_or_default());
    }
    Some(out)
}
