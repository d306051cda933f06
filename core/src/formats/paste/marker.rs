//! Finds the instruction at which a wave stands, as a debugger or a person marked it.

use super::annotated::without_mark;
use super::find;
use super::wrapping::plain_characters;

/// The first line whose instruction is marked, by an arrow or a star beside it or by Mesa's caret below it.
pub(crate) fn line(text: &str) -> Option<usize> {
    let mut previous = None;
    for (number, text) in text.split('\n').enumerate() {
        if text.contains(['>', '<', '*', '^']) {
            let text = plain_characters(text);
            let trimmed = text.trim_start_matches(['>', ' ', '\t']);
            if trimmed.starts_with("^ SE") {
                return previous;
            }
            let is_marked = |start: usize| {
                let before = &text[..start];
                let has_star =
                    without_mark(trimmed).len() < trimmed.len() && before.contains(|c: char| c.is_ascii_digit());
                has_star
                    || before.contains("=>")
                    || before.contains("* pgm")
                    || find::before_comment(&text[start..]).contains("<=")
            };
            if find::start(&text).is_some_and(is_marked) {
                return Some(number);
            }
        }
        previous = Some(number);
    }
    None
}
