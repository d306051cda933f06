//! Finds things by a number or a name. One type serves every look-up, since each kind of map adds to the download.

use alloc::vec::Vec;

/// Keys, each with the position of its thing in some list. They are sorted by key, and then by position.
#[derive(Clone, Default)]
pub(crate) struct Index(Vec<(u64, usize)>);

impl Index {
    /// Indexes `keys` by their positions.
    pub fn new(keys: &mut dyn Iterator<Item = u64>) -> Self {
        let mut entries = Vec::new();
        for key in keys {
            entries.push((key, entries.len()));
        }
        entries.sort_unstable();
        Self(entries)
    }

    /// The positions with this key, lowest first.
    pub fn find(&self, key: u64) -> impl Iterator<Item = usize> {
        let later = &self.0[self.0.partition_point(|entry| entry.0 < key)..];
        later.iter().take_while(move |entry| entry.0 == key).map(|entry| entry.1)
    }
}

/// The key for a name (FNV-1a). Two names may share one, so compare what [`Index::find`] gives.
pub(crate) fn name_key(name: &[u8]) -> u64 {
    name.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
