//! A whole program, with its macros, loops and includes: reports point into it, and an edit equals a fresh reading.

#![no_main]

use std::sync::Arc;
use wavebits_core::asm::assemble;
use wavebits_core::code::{Includes, Options};
use wavebits_fuzz::{MOST_BYTES, target_and_text};

/// Gives the same file for every name.
struct OneFile(String);

impl Includes for OneFile {
    fn read(&self, name: &str, _: &str) -> Result<Option<(String, String)>, String> {
        Ok(Some((name.into(), self.0.clone())))
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((target, text)) = target_and_text(data) else { return };
    let (source, included) = text.split_once('\0').unwrap_or((text, ""));
    let mut options = Options::from(target);
    options.includes = Some(Arc::new(OneFile(included.into())));
    let fresh = assemble(source, &options);
    for diagnostic in fresh.diagnostics() {
        let line = source.split('\n').nth(diagnostic.line).unwrap();
        assert!(line.get(diagnostic.span.clone()).is_some(), "{diagnostic:?}");
        assert!(diagnostic.trace.iter().all(|frame| frame.text.get(frame.span.clone()).is_some()), "{diagnostic:?}");
    }
    // Types the middle character last.
    let Some((at, key)) = source.char_indices().nth(source.len() / 2) else { return };
    if fresh.text().len() <= MOST_BYTES && fresh.diagnostics().len() < 100 {
        let before = &source[..at];
        let (key, after) = source[at..].split_at(key.len_utf8());
        let mut edited = assemble([before, after].concat(), &options);
        if edited.edit(at..at, key) {
            assert_eq!(edited.text(), fresh.text());
            assert!(edited.diagnostics().eq(fresh.diagnostics()));
        }
    }
});
