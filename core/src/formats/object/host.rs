//! Picks the sections in which a host object, library or program carries GPU code.

use super::elf::Elf;
use super::member::{Members, Role};
use super::{Error, bundle};

/// Adds a section to `members`, if its name marks it.
pub(super) fn add_section(members: &mut Members<'_>, name: &[u8], offset: u64, size: u64) -> Result<(), Error> {
    // clang's old driver gives each target of an `-fgpu-rdc` object a section, and puts the id in its name.
    if let Some(id) = name.strip_prefix(bundle::MAGIC) {
        return members.add(Role::Entry, id, offset, size);
    }
    // `.hip_fatbin` and `.llvm.offloading`. A Windows program keeps only eight letters of a name.
    if name.starts_with(b".hip_fat") || name.starts_with(b".llvm.of") {
        return members.add(Role::Section, name, offset, size);
    }
    Ok(())
}

pub(super) fn members<'a>(elf: &Elf<'_>, bytes: &'a [u8]) -> Result<Members<'a>, Error> {
    let mut members = Members::new(bytes);
    for (index, &(name, _)) in elf.sections.iter().enumerate() {
        let range = elf.range(index);
        add_section(&mut members, name, range.start as u64, range.len() as u64)?;
    }
    Ok(members)
}
