//! One statement: an error points into it, and the bytes that it gives are listed as text that gives them again.

#![no_main]

use wavebits_core::asm::assemble_line;
use wavebits_core::formats::Object;
use wavebits_fuzz::{check_listing, target_and_text};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((target, line)) = target_and_text(data) else { return };
    let mut bytes = Vec::new();
    match assemble_line(target, line, &mut bytes) {
        Ok(()) if (1..=64).contains(&bytes.len()) => check_listing(Object::raw(bytes).image(Some(target)).unwrap()),
        Ok(()) => {}
        Err(error) => {
            let at_fault = line.split('\n').nth(error.line).and_then(|line| line.get(error.span.clone()));
            assert!(at_fault.is_some() && !error.message.is_empty(), "{error:?}");
        }
    }
});
