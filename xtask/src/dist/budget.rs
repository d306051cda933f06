//! Holds the explorer's download to its budget.

use super::{folder, release::EXPLORER};
use anyhow::{Result, ensure};
use std::fs;

/// The most that a first visit may fetch, gzipped.
pub const BUDGET: usize = 1_200_000;

/// Each file that the explorer and its service worker fetch on a first visit, with its gzipped size. A browser test
/// checks that they fetch no other, and none twice.
pub fn first_visit() -> Result<Vec<(&'static str, usize)>> {
    // A gzip file is a deflate stream between a header and a checksum.
    const GZIP_FRAME: usize = 18;
    let gzipped = |bytes: Vec<u8>| miniz_oxide::deflate::compress_to_vec(&bytes, 9).len() + GZIP_FRAME;
    let names = ["index.html", "sw.js"].iter().chain(EXPLORER);
    names.map(|&name| Ok((name, gzipped(fs::read(folder().join(name))?)))).collect()
}

pub fn check() -> Result<()> {
    let files = first_visit()?;
    let total: usize = files.iter().map(|file| file.1).sum();
    let parts: Vec<_> = files.iter().map(|(name, size)| format!("{name} {:.1}", *size as f64 / 1e3)).collect();
    eprintln!("A first visit fetches {:.1} KB gzipped: {}", total as f64 / 1e3, parts.join(", "));
    ensure!(total <= BUDGET, "that is over the budget of {} KB", BUDGET / 1000);
    Ok(())
}
