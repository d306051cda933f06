//! Builds bundles, and opens files.

use wavebits_core::formats::{self, Contents, Object};

pub const LINKED: &[u8] = include_bytes!("../objects/waves.hsaco");

/// The error of [`objects`] for a file that is taken for text.
pub const TEXT: &str = "text";

pub fn objects(file: &[u8]) -> Result<Vec<Object>, String> {
    match formats::open(file.to_vec()).map_err(|error| error.to_string())? {
        Contents::Objects(objects) => Ok(objects),
        Contents::Text(_) => Err(TEXT.into()),
    }
}

/// The start of a bundle, from each entry's id, offset and size.
pub fn table(entries: &[(&str, usize, usize)]) -> Vec<u8> {
    let mut bytes = [&b"__CLANG_OFFLOAD_BUNDLE__"[..], &(entries.len() as u64).to_le_bytes()].concat();
    for &(id, offset, size) in entries {
        bytes.extend([offset, size, id.len()].map(|number| (number as u64).to_le_bytes()).as_flattened());
        bytes.extend(id.bytes());
    }
    bytes
}

pub fn bundle(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let start = 32 + entries.iter().map(|(id, _)| 24 + id.len()).sum::<usize>();
    let mut rows = Vec::new();
    let mut contents = Vec::new();
    for &(id, bytes) in entries {
        rows.push((id, start + contents.len(), bytes.len()));
        contents.extend(bytes);
    }
    [table(&rows), contents].concat()
}

/// A compressed bundle of version 3. `method` is 0 for zlib and 1 for zstd.
pub fn compressed(method: u8, stream: &[u8], expanded_size: usize) -> Vec<u8> {
    let numbers = [32 + stream.len(), expanded_size, 0].map(|number| (number as u64).to_le_bytes());
    [b"CCOB", &[3, 0, method, 0][..], numbers.as_flattened(), stream].concat()
}

pub fn zlib_bundle(plain: &[u8]) -> Vec<u8> {
    compressed(0, &miniz_oxide::deflate::compress_to_vec_zlib(plain, 1), plain.len())
}
