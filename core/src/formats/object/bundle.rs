//! Lists a clang offload bundle.

use super::member::{Members, Role};
use super::{Error, cut_off, number, part};
use alloc::{format, vec::Vec};

pub(super) const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";

/// A bundle has an entry for each target, and there are far fewer of those.
const MAX_ENTRIES: u64 = 1024;

/// A row of a bundle's table.
pub(super) struct Entry<'a> {
    /// Such as `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+`.
    pub id: &'a [u8],
    pub offset: u64,
    pub size: u64,
}

pub(super) fn is_at(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// The entries, and the offset after them. `bytes` need hold no more than that.
pub(super) fn table(bytes: &[u8]) -> Result<(Vec<Entry<'_>>, u64), Error> {
    let read = |at| number(bytes, at, 8).ok_or_else(|| cut_off("the bundle's table", at, 8, bytes.len()));
    let count = read(MAGIC.len() as u64)?;
    if count > MAX_ENTRIES {
        return Err(Error(format!(
            "the bundle is damaged: it states {count} entries, past the limit of {MAX_ENTRIES}"
        )));
    }
    let mut at = MAGIC.len() as u64 + 8;
    let mut entries = Vec::new();
    for _ in 0..count {
        let id = part(bytes, "an entry's name", at + 24, read(at + 16)?)?;
        entries.push(Entry { id, offset: read(at)?, size: read(at + 8)? });
        at += 24 + id.len() as u64;
    }
    Ok((entries, at))
}

pub(super) fn members(bytes: &[u8]) -> Result<Members<'_>, Error> {
    let (entries, end) = table(bytes)?;
    let mut members = Members::new(bytes);
    for entry in entries {
        members.add(Role::Entry, entry.id, entry.offset, entry.size)?;
    }
    Ok(members.ending_at(end))
}
