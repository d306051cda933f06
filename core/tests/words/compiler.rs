//! LLVM builds buffer descriptors from a base, a stride and a size, so it is a source for where those lie.

use crate::{explain_all, meaning, options};
use std::process::Command;
use wavebits_core::Generation;
use wavebits_core::document::Document;

#[test]
#[cfg_attr(not(feature = "llvm-tests"), ignore = "runs LLVM 22: add --features llvm-tests")]
fn the_descriptors_that_llc_builds_read_back() {
    for mcpu in Generation::all().map(|generation| generation.representative().name()) {
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/words/buffers.ll");
        let arguments = ["-mtriple=amdgcn-amd-amdpal", &format!("-mcpu={mcpu}"), source, "-o", "-"];
        let output = Command::new("llc-22").args(arguments).output().expect("llc-22 is installed");
        let document = Document::new(String::from_utf8(output.stdout).unwrap(), options(mcpu));
        let fields = ["BASE_ADDRESS", "STRIDE", "NUM_RECORDS"];
        let stores = explain_all(&document, "buffer_store");
        let known = Vec::from_iter(stores.iter().map(|store| fields.map(|name| meaning(&store.words[0], name))));
        // On gfx1250 the size starts in the pointer's upper dword, which `llc` does not mask.
        let size = (mcpu != "gfx1250").then_some("0x1000");
        let expected = [[Some("0x1316b7e5800"), Some("48"), Some("0x7fffffff")], [None, Some("16"), size]];
        assert_eq!(known, expected, "{mcpu}");
    }
}
