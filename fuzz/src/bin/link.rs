//! The fragment of a link: any text can be read, and any text survives being put into one.

#![no_main]

// The module stands alone, and the rest of the app would only slow the build.
#[path = "../../../app/src/link.rs"]
mod link;

use link::Link;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let read = Link::parse(text);
    assert!(read.problems.len() <= 4);
    for source in [text, read.get("src").unwrap_or_default()] {
        let again = Link::parse(&Link::default().with("src", source).to_string());
        let with_file = Link::parse(&Link::default().with("file", source).with("filesrc", source).to_string());
        assert!(source.is_empty() || with_file.files().eq([(source, source)]));
        assert_eq!((again.get("src").unwrap_or_default(), &again.problems[..]), (source, &[][..]));
    }
});
