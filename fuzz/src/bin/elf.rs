//! Any file: an ELF, a bundle or raw bytes. What opens has a listing that assembles back, and whose
//! code objects open in turn.

#![no_main]

use wavebits_core::Target;
use wavebits_core::document::Document;
use wavebits_core::formats::{Contents, open};
use wavebits_fuzz::{MOST_BYTES, analyze, check_listing};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(Contents::Objects(objects)) = open(data.to_vec()) else { return };
    for object in objects.iter().take(4) {
        let Ok(image) = object.image(Target::new("gfx1100", "").ok()) else { continue };
        let document = Document::from_image(image.clone());
        if document.totals().bytes <= MOST_BYTES {
            std::hint::black_box((
                document.symbols(),
                document.items().filter_map(|item| item.destination()).count(),
                document.explain(0),
            ));
            analyze(&document, &[object]);
            check_listing(image);
        }
    }
});
