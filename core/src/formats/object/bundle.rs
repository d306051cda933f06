//! Finds clang's offload bundles in a file, and the code objects in them.

use super::compressed::{self, Header};
use super::{Error, Object, cut_off, elf, number, part, printable};
use alloc::{format, string::String, sync::Arc, vec::Vec};
use core::ops::Range;

const PLAIN: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";

pub(super) fn is_bundle(bytes: &[u8]) -> bool {
    bytes.starts_with(PLAIN) || compressed::is_at(bytes)
}

#[derive(Default)]
struct Found {
    objects: Vec<Object>,
    /// The id of an entry for a GPU that holds something else, such as bitcode.
    other: Option<String>,
}

/// Where the bundles in `range` of `file` start. Their sizes are checked here, before the first is expanded.
fn find_starts(file: &Arc<Vec<u8>>, range: Range<usize>) -> Result<Vec<usize>, Error> {
    let mut starts = Vec::new();
    let mut at = range.start;
    let mut expanded = 0u64;
    while let Some(start) = (at..range.end).find(|&at| is_bundle(&file[at..range.end])) {
        starts.push(start);
        let size = if file[start..range.end].starts_with(PLAIN) {
            Found::default().add_bundle(file, start..range.end)?
        } else {
            let header = Header::read(&file[start..range.end])?;
            expanded = expanded.saturating_add(header.expanded_size);
            header.least_size
        };
        at = start + size;
    }
    compressed::check_expansion(expanded, file.len()).map(|()| starts)
}

/// The code objects in `range` of `file`. A linked program has one bundle for each translation unit.
pub(super) fn unpack(file: &Arc<Vec<u8>>, range: Range<usize>) -> Result<Vec<Object>, Error> {
    let mut found = Found::default();
    let mut end = range.start;
    for start in find_starts(file, range.clone())? {
        let bytes = &file[start..range.end];
        if start < end {
            // These bytes only look like a bundle: they are part of a compressed one of version 1, which has no size.
        } else if bytes.starts_with(PLAIN) {
            found.add_bundle(file, start..range.end)?;
        } else {
            let (inner, size) = Header::read(bytes)?.expand()?;
            if !inner.starts_with(PLAIN) {
                return Err(Error("the compressed bundle holds no code objects".into()));
            }
            let range = 0..inner.len();
            found.add_bundle(&inner.into(), range)?;
            end = start + size;
        }
    }
    match found.other {
        _ if !found.objects.is_empty() => Ok(found.objects),
        Some(id) => Err(Error(format!("the bundle's entry for {id} is not machine code; it may be bitcode or SPIR-V"))),
        None => Err(Error("the file holds no offload bundle with AMD GPU code".into())),
    }
}

impl Found {
    /// Adds the entries of the uncompressed bundle at the start of `range`, and returns its size.
    fn add_bundle(&mut self, file: &Arc<Vec<u8>>, range: Range<usize>) -> Result<usize, Error> {
        let bytes = &file[range.clone()];
        let read = |at| number(bytes, at, 8).ok_or_else(|| cut_off("the bundle's table", at, 8, bytes.len()));
        let mut at = PLAIN.len() as u64 + 8;
        let mut end = 0;
        let mut total = 0u64;
        for _ in 0..read(PLAIN.len() as u64)? {
            let offset = read(at)?;
            let size = read(at + 8)?;
            let id_size = read(at + 16)?;
            let id = part(bytes, "an entry's name", at + 24, id_size)?;
            let id = String::from_utf8_lossy(id);
            let id = printable(&id);
            let entry = part(bytes, &format!("the entry {id}"), offset, size)?;
            at += 24 + id_size;
            end = end.max(offset + size);
            total += size;
            if total > bytes.len() as u64 {
                return Err(Error(
                    "the bundle is damaged: its entries overlap, and add up to more bytes than it has".into(),
                ));
            }
            let start = range.start + offset as usize;
            if elf::is_amdgpu(entry) {
                self.objects.push(Object::elf(file, start..start + entry.len(), id.find("gfx").map(|at| &id[at..]))?);
            } else if !entry.is_empty() && !id.starts_with("host") {
                self.other = Some(id.into());
            }
        }
        Ok(end.max(at) as usize)
    }
}
