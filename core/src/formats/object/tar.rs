//! Lists a tar file: ustar, pax, GNU or the first format, which has no magic number.

use super::member::{Members, Role, c_string};
use super::{Error, part};
use alloc::{format, vec::Vec};
use core::ops::Range;

const BLOCK: usize = 512;

// The fields of a header.
const NAME: Range<usize> = 0..100;
const SIZE: Range<usize> = 124..136;
const CHECKSUM: Range<usize> = 148..156;
const TYPE: usize = 156;
const MAGIC: Range<usize> = 257..263;
const PREFIX: Range<usize> = 345..500;

type Header = [u8; BLOCK];

pub(super) fn is_at(bytes: &[u8]) -> bool {
    bytes.first_chunk().is_some_and(is_sound)
}

/// Whether it has the magic number, as a damaged tar file still does. Any other file may have those bytes as its data.
pub(super) fn has_magic(bytes: &[u8]) -> bool {
    let magic = bytes.get(MAGIC.start..).unwrap_or_default();
    magic.starts_with(b"ustar\x0000") || magic.starts_with(b"ustar  \0")
}

pub(super) fn members(bytes: &[u8]) -> Result<Members<'_>, Error> {
    let mut members = Members::new(bytes);
    let mut at = 0;
    let mut has_ended = false;
    let mut long_name = None;
    while at < bytes.len() {
        let block = bytes[at..].first_chunk();
        // Blocks of zeros end a tar file, but another may follow.
        if block == Some(&[0; BLOCK]) {
            has_ended = true;
            at += BLOCK;
            continue;
        }
        let Some((header, size)) = block.filter(|block| is_sound(block)).and_then(|it| Some((it, octal(&it[SIZE])?)))
        else {
            if has_ended {
                break;
            }
            return Err(Error(format!("the tar file is cut off or damaged: it has no sound header at offset {at}")));
        };
        has_ended = false;
        at += BLOCK;
        let extension = || part(bytes, "an extended tar header", at as u64, size);
        match header[TYPE] {
            // Links, devices and folders have no data, whatever size they state.
            b'1'..=b'6' => {
                long_name = None;
                continue;
            }
            b'L' => long_name = Some(c_string(extension()?)),
            b'K' | b'g' => _ = extension()?,
            b'x' if pax_value(extension()?, b"GNU.sparse.").is_some() => return Err(sparse()),
            b'x' => long_name = pax_value(extension()?, b"path="),
            b'S' => return Err(sparse()),
            _ => {
                let name = long_name.take().map_or_else(|| name_of(header), Vec::from);
                members.add(Role::File, name.strip_prefix(b"./").unwrap_or(&name), at as u64, size)?;
            }
        }
        at += (size as usize).next_multiple_of(BLOCK);
    }
    Ok(members.ending_at(at as u64))
}

fn sparse() -> Error {
    Error("the tar file has a sparse member: unpack it first".into())
}

/// Whether the checksum holds. It counts its own field as blanks. No text has a NUL where a header ends.
fn is_sound(header: &Header) -> bool {
    let sum = |bytes: &[u8]| bytes.iter().map(|&byte| u64::from(byte)).sum::<u64>();
    let is_sum = |stated| stated == sum(header) - sum(&header[CHECKSUM]) + sum(&[b' '; 8]);
    header[BLOCK - 1] == 0 && octal(&header[CHECKSUM]).is_some_and(is_sum)
}

fn octal(field: &[u8]) -> Option<u64> {
    u64::from_str_radix(str::from_utf8(c_string(field).trim_ascii()).ok()?, 8).ok()
}

fn name_of(header: &Header) -> Vec<u8> {
    let name = c_string(&header[NAME]);
    // GNU's header has other fields in place of the prefix.
    let prefix = if header[MAGIC] == *b"ustar\0" { c_string(&header[PREFIX]) } else { &[] };
    if prefix.is_empty() { name.into() } else { [prefix, b"/", name].concat() }
}

/// What follows `key` in the first record that starts with it. A record is a line: its length, a blank, and `key=value`.
fn pax_value<'a>(records: &'a [u8], key: &[u8]) -> Option<&'a [u8]> {
    records.split(|&byte| byte == b'\n').find_map(|line| line.splitn(2, |&byte| byte == b' ').nth(1)?.strip_prefix(key))
}
