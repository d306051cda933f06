//! Expands a compressed offload bundle.

use super::{Error, cut_off, number, slice};
use crate::formats::MAX_FILE_SIZE;
use alloc::{format, vec::Vec};
use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress, inflate_flags};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// A file may expand to this many bytes, plus `MAX_RATIO` times its own size. A false size shows only after expanding,
/// so the limit bounds the memory that a small, damaged file can take.
const EXPANSION_ALLOWANCE: u64 = 128 << 20;
const MAX_RATIO: u64 = 256;

pub(super) fn is_at(bytes: &[u8]) -> bool {
    bytes.starts_with(b"CCOB") && bytes.get(5).is_none_or(|&high| high == 0)
}

/// Checks that the bundles of a file of `file_size` bytes may expand to `expanded`.
pub(super) fn check_expansion(expanded: u64, file_size: usize) -> Result<(), Error> {
    let limit = (EXPANSION_ALLOWANCE + MAX_RATIO * file_size as u64).min(MAX_FILE_SIZE as u64);
    if expanded <= limit {
        return Ok(());
    }
    Err(Error(format!("the bundles expand to {expanded} bytes, past the limit of {} MiB for this file", limit >> 20)))
}

pub(super) struct Header<'a> {
    pub expanded_size: u64,
    /// The size of the bundle. Version 1 does not state it, so there it is that of the header.
    pub least_size: usize,
    method: u64,
    start: usize,
    stream: &'a [u8],
}

impl<'a> Header<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, Error> {
        let read =
            |at, size| number(bytes, at, size).ok_or_else(|| cut_off("the bundle's header", at, size, bytes.len()));
        // The header ends with a hash of eight bytes.
        let (stated, expanded_size, start) = match read(4, 2)? {
            1 => (None, read(8, 4)?, 20),
            2 => (Some(read(8, 4)?), read(12, 4)?, 24),
            3 => (Some(read(8, 8)?), read(16, 8)?, 32),
            other => {
                return Err(Error(format!("the compressed bundle has version {other}, but only 1 to 3 are known")));
            }
        };
        let end = stated.unwrap_or(bytes.len() as u64).max(start);
        let stream =
            slice(bytes, start, end - start).ok_or_else(|| cut_off("the compressed bundle", 0, end, bytes.len()))?;
        let least_size = if stated.is_some() { end } else { start } as usize;
        Ok(Self { expanded_size, least_size, method: read(6, 2)?, start: start as usize, stream })
    }

    /// Returns the contents, and the size of the compressed bundle. Call [`check_expansion`] first.
    pub fn expand(&self) -> Result<(Vec<u8>, usize), Error> {
        let mut rest = self.stream;
        let size = self.expanded_size as usize;
        let contents = match self.method {
            0 => inflate(&mut rest, size),
            1 => unzstd(&mut rest, size),
            other => {
                let known = "only zlib and zstd are known";
                return Err(Error(format!("the bundle uses compression method {other}, but {known}")));
            }
        };
        let damaged = || {
            Error(format!("the compressed bundle is damaged: it does not expand to the {size} bytes that it states"))
        };
        let contents = contents.filter(|contents| contents.len() == size).ok_or_else(damaged)?;
        Ok((contents, self.start + self.stream.len() - rest.len()))
    }
}

/// Grows the output step by step, so that a false size reserves no memory.
fn inflate(stream: &mut &[u8], limit: usize) -> Option<Vec<u8>> {
    let flags = inflate_flags::TINFL_FLAG_PARSE_ZLIB_HEADER | inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
    let mut state = DecompressorOxide::new();
    let mut out = Vec::new();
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
    let mut decoder = FrameDecoder::new();
    let mut out = Vec::new();
    // clang asks for long-distance matching, whose window passes the decoder's default limit.
    decoder.set_max_window_size(limit.max(128 << 20) as u64);
    decoder.reset(&mut *stream).ok()?;
    // The frame may state the size too, and zero means that it does not. A mismatch shows before any work is done.
    if ![0, limit as u64].contains(&decoder.content_size()) {
        return None;
    }
    while !decoder.is_finished() && out.len() <= limit {
        decoder.decode_blocks(&mut *stream, BlockDecodingStrategy::UptoBytes(1 << 20)).ok()?;
        out.extend(decoder.collect().unwrap_or_default());
    }
    Some(out)
}
