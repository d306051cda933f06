//! Composes words from the parts of a name. The rows are in `core/tables/glossary.txt` and `summaries.txt`, which
//! explains their patterns. Names are ASCII.

use super::{PHRASE_SETS, PHRASES, Processor};
use alloc::{string::String, vec::Vec};

/// A [`phrase`], with a capital and a full stop.
pub(crate) fn sentence(section: usize, name: &str, processor: Processor) -> Option<String> {
    let mut text = phrase(section, name, Some(processor))?;
    text.get_mut(..1)?.make_ascii_uppercase();
    Some(text + ".")
}

/// The words of the first row of `section` that matches all of `name`. With no `processor`, rows that are only for
/// some are skipped.
pub(crate) fn phrase(section: usize, name: &str, processor: Option<Processor>) -> Option<String> {
    let mut parts = Vec::new();
    let mut rows = PHRASES[section].chars();
    while let Some(length) = rows.next() {
        let (row, rest) = rows.as_str().split_at(length as usize);
        rows = rest.chars();
        let starts_differently = row.as_bytes()[0].is_ascii_alphanumeric() && row.bytes().next() != name.bytes().next();
        if starts_differently || !matches(&[row], name, processor, &mut parts) {
            continue;
        }
        let words = row.split_once('\t')?.1;
        let is_in =
            |set: &str| set.parse().is_ok_and(|set: usize| processor.is_some_and(|it| PHRASE_SETS[set].has(it)));
        match words.split_once('@') {
            Some((set, _)) if !is_in(set) => parts.clear(),
            limited => return fill(limited.map_or(words, |(_, words)| words), &parts),
        }
    }
    None
}

/// Whether `name` matches the pieces of `pattern`, one after another, up to a tab. If so, the words for its parts are
/// pushed, last first.
fn matches(pattern: &[&str], name: &str, processor: Option<Processor>, parts: &mut Vec<String>) -> bool {
    let [piece, later @ ..] = pattern else { return false };
    let same = piece.bytes().zip(name.bytes()).take_while(|(wanted, found)| wanted == found).count();
    let piece = &piece[same..];
    let name = &name[same..];
    let then = later.first().copied().unwrap_or_default();
    match piece.as_bytes() {
        [] => matches(later, name, processor, parts),
        [b'\t', ..] => name.is_empty(),
        [b'(', ..] => piece[1..].split_once(')').is_some_and(|(choices, rest)| {
            choices.split('|').any(|choice| matches(&[choice, rest], name, processor, parts))
        }),
        [b'#', ..] => {
            let (digits, rest) = name.split_at(name.bytes().take_while(u8::is_ascii_digit).count());
            let holds = !digits.is_empty() && matches(&[&piece[1..], then], rest, processor, parts);
            parts.extend(holds.then(|| digits.into()));
            holds
        }
        [b'*', ..] => (0..=name.len()).any(|length| matches(&[&piece[1..], then], &name[length..], processor, parts)),
        // What follows is tried first, as it fails sooner than a whole section does.
        [b'<', section, ..] => (0..=name.len()).any(|length| {
            let known = parts.len();
            if matches(&[&piece[2..], then], &name[length..], processor, parts)
                && let Some(words) = phrase(usize::from(section - b'='), &name[..length], processor)
            {
                parts.push(words);
                return true;
            }
            parts.truncate(known);
            false
        }),
        _ => false,
    }
}

/// Puts `parts`, which are last first, in place of `{1}` and the like.
fn fill(words: &str, parts: &[String]) -> Option<String> {
    let mut pieces = words.split('{');
    let mut text = String::from(pieces.next()?);
    for piece in pieces {
        append(&mut text, parts.iter().nth_back(usize::from(piece.as_bytes()[0] - b'1'))?);
        append(&mut text, &piece[2..]);
    }
    Some(text)
}

fn append(text: &mut String, words: &str) {
    let article = text.trim_ascii_end();
    let has_vowel = words.trim_ascii_start().starts_with(['a', 'e', 'i', 'o', 'u', '8', 'F']);
    if has_vowel && (article == "a" || article.ends_with(" a")) {
        text.insert(article.len(), 'n');
    }
    text.push_str(words);
}
