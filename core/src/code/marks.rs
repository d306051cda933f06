//! The comments by which a listing says what its directives and labels stand for.

use super::ItemKind;

/// Starts the line that gives the address of the first byte.
pub(crate) const BASE: &str = "; base address ";
/// Follows the label of a kernel.
pub(crate) const KERNEL: &str = " ; kernel";
/// Follows a directive that stands for a run of padding.
pub(crate) const PADDING: &str = " ; padding: ";
/// Follows a directive that stands for a line of hex.
pub(crate) const MACHINE_CODE: &str = " ; machine code";

/// Whether the comment after a data directive says that its bytes are an instruction.
pub(crate) fn marks_code(comment: &str) -> bool {
    let word = comment.strip_prefix("; ").and_then(|rest| rest.split([':', '/', ';', '\n']).next()).unwrap_or_default();
    matches!(word.trim_ascii(), "noncanonical" | "illegal" | "unknown" | "truncated" | "machine code")
}

/// What the bytes of a data directive are, by the text that follows it.
pub(crate) fn kind_of_data(after: &str) -> ItemKind {
    match after.trim_start_matches([' ', '\t']) {
        comment if marks_code(comment) => ItemKind::Code,
        comment if comment.starts_with(PADDING.trim_ascii()) => ItemKind::Padding,
        _ => ItemKind::Data,
    }
}

/// Whether the text that follows a label's name says that a kernel starts there.
pub(crate) fn marks_kernel(after: &str) -> bool {
    let rest = after.trim_start_matches([':', ' ', '\t']).strip_prefix(KERNEL.trim_ascii());
    // A remark may start with the same word.
    rest.is_some_and(|rest| {
        matches!(rest.trim_start_matches([' ', '\t']).bytes().next(), None | Some(b'\n' | b'\r' | b';'))
    })
}
