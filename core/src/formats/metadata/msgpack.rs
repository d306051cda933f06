//! Metadata as MessagePack.

use super::{MAX_DEPTH, Node};
use alloc::vec::Vec;
use rmp::{Marker, decode as read, encode as write};

/// Each value in its shortest form, as LLVM writes it.
pub(super) fn encode(root: &Node) -> Vec<u8> {
    let mut out = Vec::new();
    append(root, &mut out);
    out
}

// Writing to a `Vec` cannot fail.
fn append(node: &Node, out: &mut Vec<u8>) {
    match node {
        &Node::Negative(value) => _ = write::write_sint(out, value),
        &Node::Unsigned(value) => _ = write::write_uint(out, value),
        Node::Nil => _ = write::write_nil(out),
        &Node::Bool(value) => _ = write::write_bool(out, value),
        // LLVM rounds whatever lies in the range of an `f32`.
        &Node::Float(bits) => match f64::from_bits(bits) {
            value if (f32::MIN_POSITIVE.into()..=f32::MAX.into()).contains(&value.abs()) => {
                _ = write::write_f32(out, value as f32)
            }
            value => _ = write::write_f64(out, value),
        },
        Node::String(text) => _ = write::write_str(out, text),
        Node::Array(elements) => {
            _ = write::write_array_len(out, elements.len() as u32);
            elements.iter().for_each(|element| append(element, out));
        }
        Node::Map(pairs) => {
            _ = write::write_map_len(out, pairs.len() as u32);
            pairs.iter().flat_map(|(key, value)| [key, value]).for_each(|part| append(part, out));
        }
    }
}

/// The value that `bytes` start with, unless it is damaged.
pub(in crate::formats) fn decode(mut bytes: &[u8]) -> Option<Node<'_>> {
    take(&mut bytes, 0)
}

fn take<'a>(bytes: &mut &'a [u8], depth: usize) -> Option<Node<'a>> {
    let inner = Some(depth + 1).filter(|&depth| depth <= MAX_DEPTH)?;
    Some(match Marker::from_u8(*bytes.first()?) {
        Marker::Null => read::read_nil(bytes).map(|()| Node::Nil).ok()?,
        Marker::True | Marker::False => Node::Bool(read::read_bool(bytes).ok()?),
        Marker::F32 => Node::Float(f64::from(read::read_f32(bytes).ok()?).to_bits()),
        Marker::F64 => Node::Float(read::read_f64(bytes).ok()?.to_bits()),
        Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32 => {
            let length = read::read_str_len(bytes).ok()?;
            Node::String(str::from_utf8(bytes.split_off(..length as usize)?).ok()?.into())
        }
        // PAL keeps hashes and blobs of its own in these. As an array they show, but do not give the same bytes.
        Marker::Bin8 | Marker::Bin16 | Marker::Bin32 => {
            let length = read::read_bin_len(bytes).ok()?;
            Node::Array(bytes.split_off(..length as usize)?.iter().map(|&byte| Node::Unsigned(byte.into())).collect())
        }
        Marker::FixArray(_) | Marker::Array16 | Marker::Array32 => {
            Node::Array((0..read::read_array_len(bytes).ok()?).map(|_| take(bytes, inner)).collect::<Option<_>>()?)
        }
        Marker::FixMap(_) | Marker::Map16 | Marker::Map32 => {
            let pairs = (0..read::read_map_len(bytes).ok()?).map(|_| Some((take(bytes, inner)?, take(bytes, inner)?)));
            Node::Map(pairs.collect::<Option<_>>()?)
        }
        _ => {
            let value: i128 = read::read_int(bytes).ok()?;
            u64::try_from(value).map_or(Node::Negative(value as i64), Node::Unsigned)
        }
    })
}
