//! Pasted text, in the shape that is detected and in one that is forced.

#![no_main]

use wavebits_core::code::Shape;
use wavebits_core::document::Document;
use wavebits_core::formats::read_hex;
use wavebits_fuzz::{MOST_BYTES, analyze, look_at, page_options, target_and_text};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((target, text)) = target_and_text(data) else { return };
    if let Ok(bytes) = read_hex(text, None) {
        assert!(bytes.len() <= 8 * text.len());
    }
    for shape in [None, Shape::all().nth(usize::from(data[0]) % Shape::all().count())] {
        let mut options = page_options(target);
        options.shape = shape;
        let document = Document::new(text, options);
        if document.totals().bytes <= MOST_BYTES {
            look_at(&document);
            analyze(&document, &[]);
        }
    }
});
