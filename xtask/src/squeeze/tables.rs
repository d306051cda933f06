//! All but the functions, which is mostly the opcode tables. Those are arrays whose rows differ little from the row
//! before, so each block is replaced by its differences from the bytes one row earlier.

use miniz_oxide::deflate::compress_to_vec;

const BLOCK: usize = 1024;
const LONGEST_ROW: usize = 48;

/// The block at `start`, less the bytes `row` before. A row of 0 leaves it as it is.
fn differences(bytes: &[u8], start: usize, row: usize) -> Vec<u8> {
    let earlier = |at: usize| if row == 0 { 0 } else { bytes[at - row] };
    (start..bytes.len().min(start + BLOCK)).map(|at| bytes[at].wrapping_sub(earlier(at))).collect()
}

/// Each block's row length, and the blocks.
pub fn streams(bytes: &[u8]) -> [Vec<u8>; 2] {
    let (mut rows, mut blocks) = (Vec::new(), Vec::new());
    for start in (0..bytes.len()).step_by(BLOCK) {
        // Blocks share more with their neighbours if they are treated alike, so a change must win by a margin.
        let margin = |row| {
            if row == 0 {
                100
            } else if rows.last() == Some(&(row as u8)) {
                110
            } else {
                125
            }
        };
        let cost = |&row: &usize| compress_to_vec(&differences(bytes, start, row), 3).len() * margin(row);
        let row = (0..=LONGEST_ROW.min(start)).min_by_key(cost).unwrap_or(0);
        rows.push(row as u8);
        blocks.extend(differences(bytes, start, row));
    }
    [rows, blocks]
}
