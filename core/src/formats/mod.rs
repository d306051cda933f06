//! Reads pasted listings and dumps, code objects and bundles, and writes listings and code objects.
//!
//! ```
//! use wavebits_core::formats::{Contents, open};
//!
//! assert!(matches!(open(b"s_endpgm\n".to_vec())?, Contents::Text(_)));
//! let Contents::Objects(objects) = open(vec![0x00, 0x00, 0x81, 0xbf])? else { panic!("not machine code") };
//! assert_eq!(objects[0].image(None)?.size(), 4);
//! # Ok::<(), wavebits_core::formats::Error>(())
//! ```

mod checksum;
pub(crate) mod fit;
pub mod listing;
pub(crate) mod metadata;
pub(crate) mod object;
pub(crate) mod output;
pub(crate) mod paste;
pub(crate) mod text;

pub use object::{Choice, Object};
pub use output::{Fault, FileType, Output, write};
pub use text::{encoding, normalise, printable};

use crate::code::ByteOrder;
use alloc::{format, string::String, vec, vec::Vec};
use core::fmt;

/// The most bytes that a file may have, and that the code objects for one target may expand to.
pub const MAX_FILE_SIZE: usize = 1 << 30;

/// The most bytes that a text may have.
const MAX_TEXT_SIZE: usize = 256 << 20;

/// What a file holds.
#[derive(Clone, Debug)]
pub enum Contents {
    /// The bytes of a text, for the caller to decode. [`encoding`] says how.
    Text(Vec<u8>),
    /// Machine code: at least one code object, or raw bytes.
    Objects(Vec<Object>),
}

/// Finds out what a file is, and opens it.
pub fn open(bytes: Vec<u8>) -> Result<Contents, Error> {
    check_file_size(bytes.len())?;
    if object::is_container(&bytes) {
        return object::find_all(bytes).map(Contents::Objects);
    }
    object::refuse_foreign(&bytes)?;
    if !text::is_text(&bytes)? {
        return Ok(Contents::Objects(vec![Object::raw(bytes)]));
    }
    check_text_size(bytes.len())?;
    Ok(Contents::Text(bytes))
}

/// Refuses a file of so many bytes, if [`open`] would.
pub fn check_file_size(size: usize) -> Result<(), Error> {
    check_size("file", size, MAX_FILE_SIZE)
}

/// The same for a text.
pub fn check_text_size(size: usize) -> Result<(), Error> {
    check_size("text", size, MAX_TEXT_SIZE)
}

fn check_size(what: &str, size: usize, limit: usize) -> Result<(), Error> {
    if size <= limit {
        Ok(())
    } else {
        Err(Error(format!("the {what} is larger than the limit of {} MiB", limit >> 20)))
    }
}

/// Reads one line of hex without a whole [`Document`](crate::document::Document). `order` says how groups of more than
/// two digits read. Without it, a single run of digits is in memory order, and separate groups are numbers.
pub fn read_hex(line: &str, order: Option<ByteOrder>) -> Result<Vec<u8>, Error> {
    paste::read_hex(line, order).map_err(Error)
}

/// A file that cannot be opened. `Display` names the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for Error {}
