//! A phrase for each name that an explanation uses. They are one text, which packs far better than an array.

use core::cmp::Ordering;

const TEXT: &str = include_str!("glossary.txt");

/// The name in upper case and its phrase. Both are empty if it has none.
pub(crate) fn entry(name: &str) -> (&'static str, &'static str) {
    let mut rest = TEXT;
    while !rest.is_empty() {
        let start = rest.as_bytes()[..rest.len() / 2].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let (line, after) = rest[start..].split_once('\n').unwrap_or_default();
        let (key, phrase) = line.split_once(' ').unwrap_or_default();
        match key.bytes().cmp(name.bytes().map(|byte| byte.to_ascii_uppercase())) {
            Ordering::Equal => return (key, phrase),
            Ordering::Less => rest = after,
            Ordering::Greater => rest = &rest[..start],
        }
    }
    ("", "")
}

pub(crate) fn phrase(name: &str) -> &'static str {
    entry(name).1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_line_in_any_letter_case() {
        for line in TEXT.lines().filter(|line| !line.starts_with('#')) {
            let expected = line.split_once(' ').unwrap();
            assert_eq!(entry(&expected.0.to_ascii_lowercase()), expected, "the lines must be sorted");
        }
        assert_eq!(entry("no_such_name"), ("", ""));
    }
}
