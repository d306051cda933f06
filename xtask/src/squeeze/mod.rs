//! Packs the wasm for the explorer's page, a third smaller than gzip can. `www/src/unsqueeze.js` undoes it.
//!
//! The wasm is sorted into streams of bytes that are alike, and LZMA packs each. The file is `MAGIC`, the wasm's length
//! and the offset of its first function, and then for each stream its length, its packed length, LZMA's `lc` and the
//! packed bytes. Numbers take four bytes, low first. The streams are those of [`tables`], and then those of [`code`].

mod code;
mod tables;

use anyhow::Result;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use std::io::Write;

const MAGIC: &[u8; 4] = b"wbz1";

fn number(number: usize) -> Result<[u8; 4]> {
    Ok(u32::try_from(number)?.to_le_bytes())
}

/// `lc` is how many bits of the byte before are the context of a literal.
fn lzma(stream: &[u8], lc: u32) -> Result<Vec<u8>> {
    // The decoder has `lp` and `pb` built in.
    let options = LzmaOptions { lc, lp: 0, pb: 0, dict_size: 1 << 22, nice_len: 273, ..LzmaOptions::with_preset(9) };
    let mut packer = LzmaWriter::new_no_header(Vec::new(), &options, false)?;
    packer.write_all(stream)?;
    Ok(packer.finish()?)
}

pub fn squeeze(wasm: &[u8]) -> Result<Vec<u8>> {
    let functions = code::find(wasm)?;
    let mut streams = tables::streams(&[&wasm[..functions.start], &wasm[functions.end..]].concat()).to_vec();
    streams.extend(code::streams(&wasm[functions.clone()])?);

    let mut file = [*MAGIC, number(wasm.len())?, number(functions.start)?].concat();
    for stream in &streams {
        let mut best = (0, lzma(stream, 0)?);
        for lc in [3, 4] {
            best = std::cmp::min_by_key(best, (lc, lzma(stream, lc)?), |packed| packed.1.len());
        }
        file.extend([number(stream.len())?, number(best.1.len())?, best.0.to_le_bytes()].concat());
        file.extend(best.1);
    }
    Ok(file)
}
