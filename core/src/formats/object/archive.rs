//! Lists an `ar` archive: a static library of GNU, BSD, AIX or Windows.

use super::Error;
use super::member::{Members, Role};
use alloc::format;
use object::archive::{AIX_BIG_MAGIC, MAGIC};
use object::read::archive::ArchiveFile;

/// Any number of members may share one name, and each is read in full.
const MAX_PATH: usize = 4096;

pub(super) fn is_at(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC) || bytes.starts_with(&AIX_BIG_MAGIC)
}

pub(super) fn members(bytes: &[u8]) -> Result<Members<'_>, Error> {
    let damaged = |cause: object::Error| Error(format!("the archive is cut off or damaged: {cause}"));
    let mut members = Members::new(bytes);
    for member in ArchiveFile::parse(bytes).map_err(damaged)?.members() {
        let member = member.map_err(damaged)?;
        if member.name().len() > MAX_PATH {
            return Err(Error(format!("the archive is damaged: a member's name is longer than {MAX_PATH} bytes")));
        }
        let (offset, size) = member.file_range();
        members.add(Role::File, member.name(), offset, size)?;
    }
    Ok(members.ending_at(bytes.len() as u64))
}
