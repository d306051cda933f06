//! `core` counts bytes of UTF-8, and the editor counts units of UTF-16.

/// The editor's column for a byte of `line`.
pub fn column(line: &str, byte: usize) -> usize {
    match line.get(..byte.min(line.len())) {
        Some(before) if before.is_ascii() => before.len(),
        _ => line.char_indices().take_while(|&(at, _)| at < byte).map(|(_, c)| c.len_utf16()).sum(),
    }
}

/// The byte of `line` at the editor's `column`.
pub fn byte(line: &str, column: usize) -> usize {
    let mut passed = 0;
    for (at, character) in line.char_indices() {
        if passed >= column {
            return at;
        }
        passed += character.len_utf16();
    }
    line.len()
}

#[test]
fn converts_both_ways_past_wide_characters() {
    let line = "é😀x";
    assert_eq!([0, 2, 6, 7, 99].map(|at| column(line, at)), [0, 1, 3, 4, 4]);
    assert_eq!([0, 1, 3, 4, 99].map(|at| byte(line, at)), [0, 2, 6, 7, 7]);
}
