//! Writes the file of `asm -o`.

use crate::arguments::Arguments;
use crate::{Failure, Result, progress, report};
use std::io::{self, Write};
use std::{fs, path::Path};
use wavebits_core::formats::{Output, printable};

/// Writes `output` to `path`, or to `out` if that is `-`.
pub fn save(arguments: &Arguments, path: &Path, output: &Output, out: &mut dyn Write) -> Result {
    output.warnings.iter().for_each(|warning| report::warning(arguments.colours_messages(), warning));
    progress::begin("writing");
    let bytes = &output.bytes;
    if path.as_os_str() == "-" {
        return Ok(out.write_all(bytes)?);
    }
    replace(path, bytes).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::Output(error),
        _ => Failure::Input(format!("cannot write {}: {error}", printable(&path.display().to_string()))),
    })
}

/// An existing file is replaced only once the new one is whole, so a full disk cannot damage it.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = match fs::metadata(path) {
        Ok(old) if old.is_file() => old,
        // A device or a pipe cannot be replaced, and may lead to the terminal.
        Ok(_) => return progress::aside(|| fs::write(path, bytes)),
        // Half a file would look up to date to `make`.
        Err(_) => return fs::File::create(path)?.write_all(bytes).inspect_err(|_| _ = fs::remove_file(path)),
    };
    // A file that may not be written is not replaced either.
    fs::OpenOptions::new().write(true).open(path)?;
    let path = fs::canonicalize(path)?;
    let new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.as_file().write_all(bytes)?;
    new.as_file().set_permissions(old.permissions())?;
    new.persist(path).map(drop).map_err(|error| error.error)
}
