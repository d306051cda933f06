//! Writes the diagrams as one SVG picture.

use crate::{Failure, Result};
use std::io::Write;
use wavebits_core::document::Document;
use wavebits_core::explain::diagram::Svg;

/// More would be taller than viewers can draw.
const MAX_DIAGRAMS: usize = 1000;

pub fn write_document(document: &Document, out: &mut dyn Write) -> Result {
    // A picture with instructions missing would look complete.
    if document.totals().errors > 0 {
        return Ok(());
    }
    if document.item_count() == 0 {
        return Err(Failure::Input("the input has no instruction to draw".into()));
    }
    let mut svg = Svg::default();
    let pieces =
        document.items().flat_map(|item| document.explain_pieces(item.index()).map(move |piece| (item, piece)));
    for (count, (item, explanation)) in pieces.enumerate() {
        if count == MAX_DIAGRAMS {
            return Err(Failure::Input(format!(
                "the input is over the limit of {MAX_DIAGRAMS} diagrams in one picture"
            )));
        }
        let target = item.target();
        svg.add_instruction(&explanation, format!("{} {}", target.processor().name(), target.mattr()).trim_end());
    }
    Ok(out.write_all(svg.finish().as_bytes())?)
}
