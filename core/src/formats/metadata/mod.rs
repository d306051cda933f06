//! The metadata of a code object, which is MessagePack in a note and YAML in a source.

mod kernels;
mod msgpack;
mod print;
mod quick;
mod schema;
mod yaml;

pub use kernels::Argument;
pub(crate) use kernels::{KernelMetadata, kernels};
pub(super) use msgpack::decode;

use crate::code::linkage::{Metadata, write_note};
use alloc::{borrow::Cow, string::String, vec::Vec};

pub(super) const OWNER: &str = "AMDGPU";
pub(super) const NT_AMDGPU_METADATA: u32 = 32;

/// Real metadata has about six levels.
const MAX_DEPTH: usize = 64;

/// A value. LLVM sorts the keys of a map in the order of these variants.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Node<'a> {
    Negative(i64),
    Unsigned(u64),
    Nil,
    Bool(bool),
    /// The bits of an `f64`.
    Float(u64),
    String(Cow<'a, str>),
    Array(Vec<Self>),
    Map(Vec<(Self, Self)>),
}

impl Node<'_> {
    /// The pairs of a map. Anything else has none.
    pub fn pairs(&self) -> &[(Self, Self)] {
        if let Self::Map(pairs) = self { pairs } else { &[] }
    }

    /// The elements of an array. Anything else has none.
    pub fn elements(&self) -> &[Self] {
        if let Self::Array(elements) = self { elements } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.pairs().iter().find(|pair| pair.0.text() == Some(key)).map(|pair| &pair.1)
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub fn number(&self) -> Option<u64> {
        if let Self::Unsigned(number) = *self { Some(number) } else { None }
    }
}

fn parse(metadata: &Metadata) -> Result<Node<'_>, (usize, String)> {
    let quick = (!metadata.is_pal).then(|| quick::parse(&metadata.yaml)).flatten();
    quick.map_or_else(|| yaml::parse(&metadata.yaml, metadata.is_pal), Ok)
}

/// Appends the note for a block of YAML. An error comes after its line of the block, counted from 1, or after 0.
pub(super) fn append_note(metadata: &Metadata, out: &mut Vec<u8>) -> Result<(), (usize, String)> {
    let root = parse(metadata)?;
    if !metadata.is_pal {
        schema::check(&root).map_err(|message| (0, message))?;
    }
    write_note(OWNER, NT_AMDGPU_METADATA, &msgpack::encode(&root), out);
    Ok(())
}

/// The YAML for the contents of a note, and whether an assembler takes it and gives the same bytes back.
pub(super) fn to_yaml(bytes: &[u8], is_pal: bool) -> Option<(String, bool)> {
    let root = decode(bytes)?;
    let (text, is_exact) = print::print(&root);
    Some((text, is_exact && msgpack::encode(&root) == bytes && (is_pal || schema::check(&root).is_ok())))
}
