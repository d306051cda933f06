//! Holds the explorer's download to its budget.

use super::folder;
use super::release::{DEFERRED, EXPLORER};
use anyhow::{Result, ensure};
use std::fs;

/// The most that a first visit may fetch before the page works, gzipped.
pub const BUDGET: usize = 1_200_000;

fn gzipped(name: &str) -> Result<usize> {
    // A gzip file is a deflate stream between a header and a checksum.
    const GZIP_FRAME: usize = 18;
    Ok(miniz_oxide::deflate::compress_to_vec(&fs::read(folder().join(name))?, 9).len() + GZIP_FRAME)
}

/// Each file that a first visit fetches before the page works, and the service worker, with its gzipped size. Browser
/// tests check that the page works with no other, and that none is fetched twice.
pub fn first_visit() -> Result<Vec<(&'static str, usize)>> {
    let names = ["index.html", "sw.js"].iter().chain(EXPLORER);
    names.map(|&name| Ok((name, gzipped(name)?))).collect()
}

/// The gzipped size of the code that follows.
pub fn deferred() -> Result<usize> {
    gzipped(DEFERRED)
}

pub fn check() -> Result<()> {
    let files = first_visit()?;
    let total: usize = files.iter().map(|file| file.1).sum();
    let parts: Vec<_> = files.iter().map(|(name, size)| format!("{name} {:.1}", *size as f64 / 1e3)).collect();
    eprintln!("A first visit fetches {:.1} KB gzipped: {}", total as f64 / 1e3, parts.join(", "));
    eprintln!("Once the page works, it fetches {:.1} KB more: {DEFERRED}", deferred()? as f64 / 1e3);
    ensure!(total <= BUDGET, "the first is over the budget of {} KB", BUDGET / 1000);
    Ok(())
}
