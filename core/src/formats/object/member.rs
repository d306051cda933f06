//! What a container holds.

use super::{Error, cut_off, printable, slice};
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

/// Longer names are cut at their start, since the end of a path or of an id says the most.
const MAX_NAME: usize = 200;

/// A part of a container, which may be a container too.
pub(super) struct Member {
    pub role: Role,
    /// Safe to print.
    pub name: String,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A file in an archive, named by its path.
    File,
    /// A build for one target, named by its id.
    Entry,
    /// A section of a host program, with any number of containers and padding between them.
    Section,
}

/// The members of one container.
pub(super) struct Members<'a> {
    bytes: &'a [u8],
    /// The sum of their sizes.
    total: u64,
    pub list: Vec<Member>,
    /// Where the container ends, and another may start.
    pub end: usize,
}

impl<'a> Members<'a> {
    /// `bytes` start with the container.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, total: 0, list: Vec::new(), end: 0 }
    }

    /// Adds a member, unless it is empty. It must lie within the file.
    pub fn add(&mut self, role: Role, name: &[u8], offset: u64, size: u64) -> Result<(), Error> {
        if size == 0 {
            return Ok(());
        }
        let name = short_name(name);
        if slice(self.bytes, offset, size).is_none() {
            let noun = match role {
                Role::File => "member",
                Role::Entry => "entry",
                Role::Section => "section",
            };
            return Err(cut_off(&format!("the {noun} {name}"), offset, size, self.bytes.len()));
        }
        let range = offset as usize..(offset + size) as usize;
        self.end = self.end.max(range.end);
        self.total += size;
        // Members that share bytes would multiply the work at each level of nesting.
        if self.total > self.end as u64 {
            return Err(Error("the file is damaged: its parts overlap, and add up to more bytes than it has".into()));
        }
        self.list.push(Member { role, name, range });
        Ok(())
    }

    /// Notes that the container lasts at least until `end`.
    pub fn ending_at(mut self, end: u64) -> Self {
        self.end = self.end.max(end.min(self.bytes.len() as u64) as usize);
        self
    }
}

pub(super) fn short_name(name: &[u8]) -> String {
    printable(&String::from_utf8_lossy(&name[name.len().saturating_sub(MAX_NAME)..])).into()
}

/// The target id that ends an entry's id, such as `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+`.
pub(super) fn target_id(id: &str) -> Option<&str> {
    id.find("gfx").map(|at| &id[at..])
}

/// The bytes before the first NUL.
pub(super) fn c_string(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}
