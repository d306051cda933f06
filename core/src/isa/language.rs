//! The rows of `core/tables/language.txt`.

use super::LANGUAGE_ROWS;

/// The names and the words of each row of a group.
pub(crate) fn rows(group: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = LANGUAGE_ROWS.iter().find(|(name, _)| *name == group).map_or("", |(_, rows)| rows);
    rows.lines().filter_map(|row| row.split_once("  "))
}

/// The words of the row that has this name alone.
pub(crate) fn words(group: &str, name: &str) -> Option<&'static str> {
    rows(group).find(|row| row.0 == name).map(|row| row.1)
}
