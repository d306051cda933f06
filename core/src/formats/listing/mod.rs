//! Writes machine code as assembly that names its target, is valid for `llvm-mc`, and gives the same bytes back. Every
//! address in it is a label, so that lines can be inserted and deleted.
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
//!
//! `scan` walks the code once. `plan` then works out every line that is more than the text of its bytes, with the help
//! of `labels`, `directives`, `references`, `keep`, `descriptors` and `notes`.
//! `writer` puts the other lines between those.

mod descriptors;
mod directives;
mod keep;
mod labels;
mod memo;
mod notes;
mod plan;
mod references;
mod scan;
mod text;
mod writer;

pub(crate) use labels::identifier;
pub(crate) use text::{section_directive, write_instruction};

use crate::code::Image;
use crate::pace;
use alloc::string::String;
use plan::Plan;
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

/// A listing with the bytes of each line in a comment, in pieces that threads can divide.
pub struct Listing<'a>(Plan<'a>);

impl<'a> Listing<'a> {
    /// Finds the labels of `image`.
    pub fn new(image: &'a Image, style: Style) -> Self {
        Self(pace::finish(Plan::new(image, Some(style), usize::MAX)))
    }

    /// How many pieces there are.
    pub fn piece_count(&self) -> usize {
        self.0.scan.pieces.len()
    }

    /// Gives `sink` every `shares`th piece, from piece `share`. It takes whole lines, and returns whether to go on.
    pub fn write_share(&self, share: usize, shares: usize, sink: &mut dyn FnMut(&str) -> bool) {
        let mut writer = Writer::new(&self.0);
        _ = (share..self.piece_count()).step_by(shares.max(1)).all(|piece| sink(writer.piece(piece)));
    }
}

/// Gives `sink` all the pieces of a [`Listing`].
pub fn write(image: &Image, style: Style, sink: &mut dyn FnMut(&str) -> bool) {
    Listing::new(image, style).write_share(0, 1, sink);
}

/// Lists `image` for an editor, which shows the bytes itself. Padding is folded. It stops after about `max_lines`
/// lines, and also returns whether that was all.
pub fn source(image: &Image, max_lines: usize) -> (String, bool) {
    pace::finish(source_paced(image, max_lines))
}

/// As [`source`], [in slices](pace).
pub async fn source_paced(image: &Image, max_lines: usize) -> (String, bool) {
    let plan = Plan::new(image, None, max_lines).await;
    let mut writer = Writer::new(&plan);
    let mut text = String::new();
    for piece in 0..plan.scan.pieces.len() {
        pace::pause().await;
        text += writer.piece(piece);
    }
    (text, !plan.is_cut)
}
