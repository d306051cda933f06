//! Packs the wasm for the explorer's page, a good deal smaller than gzip can. `www/src/unsqueeze.js` undoes it.
//!
//! The opcode tables are arrays whose rows differ little from the row before. So each block is first replaced by its
//! differences from the bytes one row earlier, and LZMA packs the result.
//!
//! The file is the wasm's length in four bytes, then a raw LZMA stream of each block's row length, and the blocks.

use anyhow::Result;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use miniz_oxide::deflate::compress_to_vec;
use std::io::Write;

const BLOCK: usize = 2048;
const LONGEST_ROW: usize = 48;

/// The block at `start`, less the bytes `row` before. A row of 0 leaves it as it is.
fn differences(wasm: &[u8], start: usize, row: usize) -> Vec<u8> {
    let earlier = |at: usize| if row == 0 { 0 } else { wasm[at - row] };
    (start..wasm.len().min(start + BLOCK)).map(|at| wasm[at].wrapping_sub(earlier(at))).collect()
}

/// The row length that packs the block at `start` best.
fn best_row(wasm: &[u8], start: usize) -> usize {
    // Differences hide what a block shares with others, so they must win by a margin.
    let cost =
        |&row: &usize| compress_to_vec(&differences(wasm, start, row), 3).len() * if row == 0 { 100 } else { 115 };
    (0..=LONGEST_ROW.min(start)).min_by_key(cost).unwrap_or(0)
}

pub fn squeeze(wasm: &[u8]) -> Result<Vec<u8>> {
    let rows: Vec<u8> = (0..wasm.len()).step_by(BLOCK).map(|start| best_row(wasm, start) as u8).collect();
    // The decoder has these three built in.
    let options = LzmaOptions { lc: 3, lp: 0, pb: 0, dict_size: 1 << 23, nice_len: 273, ..LzmaOptions::with_preset(9) };
    let mut packer = LzmaWriter::new_no_header(u32::try_from(wasm.len())?.to_le_bytes().to_vec(), &options, false)?;
    packer.write_all(&rows)?;
    for (index, &row) in rows.iter().enumerate() {
        packer.write_all(&differences(wasm, index * BLOCK, row.into()))?;
    }
    Ok(packer.finish()?)
}
