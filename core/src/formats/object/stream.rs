//! Runs zlib or zstd over a stream, and keeps only a part of what comes out.

use super::number;
use alloc::{boxed::Box, vec, vec::Vec};
use core::ops::Range;
use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::{DecompressorOxide, TINFL_LZ_DICT_SIZE, decompress, inflate_flags};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use ruzstd::io::{self, Write};

/// The most output that a zstd stream may refer back to, all of which the decoder holds. clang asks for this much.
const MAX_WINDOW: u64 = 128 << 20;
const MAX_BLOCK: u64 = 128 << 10;

/// Counts the output, and keeps the bytes in a range of it.
pub(super) struct Output {
    wanted: Range<u64>,
    pub kept: Vec<u8>,
    /// How many bytes have come out.
    pub size: u64,
    /// Of all of them.
    pub hash: Option<md5::Context>,
}

impl Output {
    pub fn new(wanted: Range<u64>) -> Self {
        Self { wanted, kept: Vec::new(), size: 0, hash: None }
    }

    fn push(&mut self, bytes: &[u8]) {
        let within = |offset: u64| offset.saturating_sub(self.size).min(bytes.len() as u64) as usize;
        let wanted = &bytes[within(self.wanted.start)..within(self.wanted.end)];
        if self.kept.is_empty() && !wanted.is_empty() {
            self.kept.reserve_exact((self.wanted.end - self.wanted.start) as usize);
        }
        self.kept.extend_from_slice(wanted);
        self.hash.iter_mut().for_each(|hash| hash.consume(bytes));
        self.size += bytes.len() as u64;
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, io::Error> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), io::Error> {
        Ok(())
    }
}

/// Expands `stream` until it ends or has given `least` bytes, and leaves the rest in it. `None` if it is damaged.
pub(super) fn zlib(stream: &mut &[u8], least: u64, output: &mut Output) -> Option<()> {
    let mut state = Box::<DecompressorOxide>::default();
    let mut window = vec![0; TINFL_LZ_DICT_SIZE];
    while output.size < least {
        let flags = inflate_flags::TINFL_FLAG_PARSE_ZLIB_HEADER;
        let (status, read, written) = decompress(&mut state, stream, &mut window, 0, flags);
        *stream = &stream[read..];
        output.push(&window[..written]);
        match status {
            TINFLStatus::Done => break,
            TINFLStatus::HasMoreOutput => {}
            _ => return None,
        }
    }
    Some(())
}

/// The same for zstd.
pub(super) fn zstd(stream: &mut &[u8], least: u64, output: &mut Output) -> Option<()> {
    // An empty last block, and a checksum in case the frame has one.
    const END: &[u8] = &[1, 0, 0, 0, 0, 0, 0];
    let (mut decoder, window) = open_frame(stream)?;
    let mut step = least.min(window) as usize;
    while !decoder.decode_blocks(&mut *stream, BlockDecodingStrategy::UptoBytes(step)).ok()? {
        decoder.collect_to_writer(&mut *output).ok()?;
        // The decoder holds a window's worth back until the frame ends, so it is ended early.
        if output.size + window >= least {
            decoder.decode_blocks(END, BlockDecodingStrategy::All).ok()?;
            break;
        }
        // More than a block beyond the window would double the decoder's buffer.
        step = 1;
    }
    decoder.collect_to_writer(output).ok().map(drop)
}

/// Reads a frame's header. Returns a decoder for its blocks, and the size of its window (RFC 8878, 3.1.1.1).
fn open_frame(stream: &mut &[u8]) -> Option<(FrameDecoder, u64)> {
    let &[_, _, _, _, flags, window] = stream.first_chunk()?;
    let mut decoder = FrameDecoder::new();
    decoder.set_max_window_size(MAX_WINDOW);
    decoder.reset(stream).ok()?;
    let is_single_segment = flags & 0x20 != 0;
    let window = if is_single_segment { decoder.content_size() } else { u64::from(8 + window % 8) << (7 + window / 8) };
    Some((decoder, window))
}

/// The size of the zstd frame that `stream` starts with, if its blocks are all there and can expand to `expanded_size`
/// bytes. Only their headers are read, so most damage shows at once.
pub(super) fn zstd_frame_size(stream: &[u8], expanded_size: u64) -> Option<usize> {
    let mut blocks = stream;
    // Zero means that the frame states no size.
    let stated = open_frame(&mut blocks)?.0.content_size();
    let mut least = 0;
    let mut most = 0;
    loop {
        let header = number(blocks, 0, 3)?;
        let size = header >> 3;
        // A block is raw, one repeated byte, or compressed.
        let (stored, expanded) = match header >> 1 & 3 {
            0 => (size, size..size),
            1 => (1, size..size),
            2 => (size, 0..MAX_BLOCK),
            _ => return None,
        };
        blocks = blocks.get(3 + stored as usize..)?;
        least += expanded.start;
        most += expanded.end;
        if header & 1 == 1 {
            break;
        }
    }
    let checksum_size = if stream[4] & 4 != 0 { 4 } else { 0 };
    let rest = blocks.get(checksum_size..)?;
    let fits = [0, expanded_size].contains(&stated) && (least..=most).contains(&expanded_size);
    fits.then_some(stream.len() - rest.len())
}
