//! What the fuzz targets share.

use wavebits_core::code::Image;
use wavebits_core::document::{Document, Options};
use wavebits_core::formats::listing;
use wavebits_core::{Processor, Target, asm};

/// Inputs that make more bytes than this are only read, since looking at all of their output would slow the search.
pub const MOST_BYTES: usize = 1 << 14;

/// Splits an input into the target that its first byte picks, and text.
pub fn target_and_text(data: &[u8]) -> Option<(Target, &str)> {
    let (&choice, text) = data.split_first()?;
    let processor = Processor::all().nth(usize::from(choice & 63) % Processor::all().count())?;
    let target = Target::from(processor).with_wave64(choice & 64 != 0).with_true16(choice & 128 != 0);
    Some((target, str::from_utf8(text).ok()?))
}

/// The listing of `image` assembles back to its bytes.
pub fn check_listing(image: Image) {
    let (source, _) = listing::source(&image, usize::MAX);
    let again = asm::assemble(&*source, &Default::default());
    assert!(!again.has_errors(), "{:?} in\n{source}", again.diagnostics().next());
    let document = Document::from_image(image);
    // A program gives only the bytes of `.text`, which comes first unless the listing names it.
    if !source.contains("\n\t.section ") {
        assert!(document.bytes() == again.text(), "other bytes from\n{source}");
    } else if !source.contains("\n\t.text\n") {
        assert!(document.bytes().starts_with(again.text()), "other bytes from\n{source}");
    }
}

/// Asks a document for what the page shows of it.
pub fn look_at(document: &Document) {
    for problem in document.problems() {
        assert!(document.line(problem.line).get(problem.span.clone()).is_some(), "{problem:?}");
    }
    std::hint::black_box((
        document.assumptions(),
        document.symbols(),
        document.items().filter_map(|item| item.destination()).count(),
    ));
    for item in document.items().take(4) {
        assert!(document.items_on(item.line()).contains(&item.index()));
        std::hint::black_box(document.explain(item.index()));
    }
}

/// The options of the page, whose picker says `target`.
pub fn page_options(target: Target) -> Options {
    let mut options = Options::default();
    options.default_target = Some(target);
    options
}
