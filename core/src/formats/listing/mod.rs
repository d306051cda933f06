//! Writes machine code as assembly that names its target, is valid for `llvm-mc`, and gives the same bytes back.
//!
//! ```
//! use wavebits_core::Target;
//! use wavebits_core::formats::{Object, listing};
//!
//! let image = Object::raw(vec![0xff; 4]).image(Some(Target::new("gfx900", "")?))?;
//! let (text, _) = listing::source(&image, usize::MAX);
//! assert_eq!(text, "; wavebits --mcpu=gfx900\n\t.long 0xffffffff ; unknown\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod labels;
mod memo;
mod text;
mod writer;

pub(crate) use labels::identifier;
pub(crate) use text::{section_directive, write_instruction};

use crate::code::Image;
use alloc::string::String;
use labels::Labels;
use writer::Writer;

/// How a listing shows the bytes of each line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// `// 000000000100: BF810000`, as `llvm-objdump` does.
    Dwords,
    /// `; encoding: [0x00,0x00,0x81,0xbf]`, as `llvm-mc` does.
    Bytes,
}

/// Lists `image` with the bytes of each line in a comment. `sink` takes the text in pieces of whole lines, and returns
/// whether to go on.
pub fn write(image: &Image, style: Style, sink: &mut dyn FnMut(&str) -> bool) {
    write_share(image, style, 0, 1, sink);
}

/// Gives `sink` every `shares`th piece of what [`write`] gives, from piece `share`, so that threads can divide the work.
pub fn write_share(image: &Image, style: Style, share: usize, shares: usize, sink: &mut dyn FnMut(&str) -> bool) {
    Writer::new(image, Labels::of_symbols(image), Some(style), sink).share(share, shares).run(image.bytes.len());
}

/// Lists `image` for an editor: every branch has a label, and padding is folded. It stops after about `max_lines`
/// lines, and also returns whether that was all.
pub fn source(image: &Image, max_lines: usize) -> (String, bool) {
    let (labels, end) = Labels::with_branches(image, max_lines);
    let mut text = String::new();
    let mut sink = |piece: &str| {
        text.push_str(piece);
        true
    };
    Writer::new(image, labels, None, &mut sink).run(end);
    (text, end == image.bytes.len())
}
