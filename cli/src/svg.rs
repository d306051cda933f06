//! Writes the diagrams as one SVG picture.

use crate::{Failure, Result};
use std::io::Write;
use wavebits_core::document::Document;
use wavebits_core::explain::diagram::Svg;

/// More would be taller than viewers can draw.
const MAX_DIAGRAMS: usize = 1000;
/// Those of a matrix instruction are as tall as ten diagrams.
const MAX_FIGURES: usize = 100;

pub fn write_document(document: &Document, lanes: bool, out: &mut dyn Write) -> Result {
    // A picture with instructions missing would look complete.
    if document.totals().errors > 0 {
        return Ok(());
    }
    if document.item_count() == 0 {
        return Err(Failure::Input("the input has no instruction to draw".into()));
    }
    let mut svg = Svg::default();
    let mut figures = 0;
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
        if lanes {
            figures += usize::from(explanation.lanes.is_some());
            if figures > MAX_FIGURES {
                let message = format!("the input is over the limit of {MAX_FIGURES} figures of lanes in one picture");
                return Err(Failure::Input(message));
            }
            svg.add_lanes(&explanation);
        }
    }
    Ok(out.write_all(svg.finish().as_bytes())?)
}
