//! Lists an LLVM offload binary, in which OpenMP and clang's new driver wrap each image.

use super::member::{Members, Role, c_string};
use super::{Error, cut_off, number, part};
use alloc::format;

const HEADER_SIZE: u64 = 32;
const ENTRY_SIZE: u64 = 40;
/// An entry has a handful of strings, and any number of entries could share a long list.
const MAX_STRINGS: u64 = 32;
const MAX_STRING_SIZE: usize = 128;

pub(super) fn is_at(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x10\xff\x10\xad")
}

pub(super) fn members(file: &[u8]) -> Result<Members<'_>, Error> {
    let header = part(file, "the offload binary's header", 0, HEADER_SIZE)?;
    let size = field(header, 8)?.max(HEADER_SIZE);
    // Version 1 has one entry. Version 2 counts them, and adds the size of the value to each string.
    let (count, string_size) = match number(header, 4, 4).unwrap_or(0) {
        1 => (1, 16),
        2 => (field(header, 24)?, 24),
        other => return Err(Error(format!("the offload binary has version {other}, but only 1 and 2 are known"))),
    };
    let bytes = part(file, "the offload binary", 0, size)?;
    let entries = part(bytes, "the offload binary's table", field(header, 16)?, count.saturating_mul(ENTRY_SIZE))?;
    let mut members = Members::new(bytes);
    for entry in entries.chunks(ENTRY_SIZE as usize) {
        let strings_size = field(entry, 16)?.min(MAX_STRINGS) * string_size;
        let strings = part(bytes, "the offload binary's strings", field(entry, 8)?, strings_size)?;
        let value = |key: &[u8]| {
            let pair = strings.chunks(string_size as usize).find(|pair| string(bytes, pair, 0) == Some(key))?;
            string(bytes, pair, 8).filter(|value| !value.is_empty())
        };
        let id = value(b"arch").or_else(|| value(b"triple")).unwrap_or(b"no target");
        members.add(Role::Entry, id, field(entry, 24)?, field(entry, 32)?)?;
    }
    Ok(members.ending_at(size))
}

fn field(record: &[u8], at: u64) -> Result<u64, Error> {
    number(record, at, 8).ok_or_else(|| cut_off("a field of the offload binary", at, 8, record.len()))
}

/// The string whose offset is at `at` in `pair`.
fn string<'a>(bytes: &'a [u8], pair: &[u8], at: u64) -> Option<&'a [u8]> {
    let rest = bytes.get(usize::try_from(number(pair, at, 8)?).ok()?..)?;
    Some(c_string(&rest[..rest.len().min(MAX_STRING_SIZE)]))
}
