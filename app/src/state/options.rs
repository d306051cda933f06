//! The options with which the explorer reads a text.

use crate::examples::EXAMPLES;
use wavebits_core::Target;
use wavebits_core::document::Options;

/// The target when nothing names one.
pub fn usual_target() -> Option<Target> {
    EXAMPLES[0].target()
}

pub fn options_for(target: Option<Target>) -> Options {
    let mut options = Options::default();
    options.default_target = target;
    // A target overrides the text's only when the user picks it, or compares with it.
    options.is_porting = true;
    options
}

pub fn without_overrides(mut options: Options) -> Options {
    options.target = None;
    options.shape = None;
    options.read_as = None;
    options.order = None;
    options.array = None;
    options
}

/// Reads an address in hex, with or without `0x`.
pub fn parse_address(text: &str) -> Option<u64> {
    u64::from_str_radix(&text.trim().to_ascii_lowercase().trim_start_matches("0x").replace('_', ""), 16).ok()
}
