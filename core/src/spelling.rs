//! Finds what a misspelt name was meant to be.

use alloc::{format, string::String, vec::Vec};

/// Up to three of `known` that are closest to `typed`, if any is close. Letter case does not count.
pub(crate) fn nearest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut least = (typed.len() / 3).clamp(1, 3);
    let mut close = Vec::new();
    // An edit adds one character and removes one at most, which rules out most names cheaply.
    let characters = |text: &str| text.bytes().fold(0u64, |set, byte| set | 1 << ((byte | 0x20) & 63));
    let own = characters(typed);
    for name in known {
        let may_be_close =
            name.len().abs_diff(typed.len()) <= least && (characters(name) ^ own).count_ones() as usize <= 2 * least;
        let Some(distance) = may_be_close.then(|| distance(typed, name, least)).flatten() else { continue };
        if distance < least {
            close.clear();
        }
        least = distance;
        close.extend((close.len() < 3 && !close.contains(&name)).then_some(name));
    }
    close
}

/// How many insertions, deletions, changes and swaps of neighbours turn one into the other, if at most `limit` do.
fn distance(one: &str, other: &str, limit: usize) -> Option<usize> {
    const LONGEST: usize = 63;
    let one = one.as_bytes();
    let other = &other.as_bytes()[..other.len().min(LONGEST)];
    let mut rows = [[0; LONGEST + 1], core::array::from_fn(|column| column as u8), [0; LONGEST + 1]];
    let same = |a: usize, b: usize| one[a].eq_ignore_ascii_case(&other[b]);
    for a in 0..one.len() {
        let [before, last, row] = &mut rows;
        row[0] = last[0] + 1;
        for b in 0..other.len() {
            row[b + 1] = (last[b] + u8::from(!same(a, b))).min(last[b + 1] + 1).min(row[b] + 1);
            if a > 0 && b > 0 && same(a, b - 1) && same(a - 1, b) {
                row[b + 1] = row[b + 1].min(before[b - 1] + 1);
            }
        }
        // No later row has a lower least.
        row[..=other.len()].iter().find(|&&edits| usize::from(edits) <= limit)?;
        rows.rotate_left(1);
    }
    Some(rows[1][other.len()].into()).filter(|&edits| edits <= limit)
}

/// `a, b or c`.
pub(crate) fn either<T: AsRef<str>>(items: &[T]) -> String {
    join(items, "or")
}

/// `a, b and c`.
pub(crate) fn all_of<T: AsRef<str>>(items: &[T]) -> String {
    join(items, "and")
}

fn join<T: AsRef<str>>(items: &[T], word: &str) -> String {
    match &items.iter().map(AsRef::as_ref).collect::<Vec<_>>()[..] {
        [most @ .., last] if !most.is_empty() => format!("{} {word} {last}", most.join(", ")),
        few => few.concat(),
    }
}
