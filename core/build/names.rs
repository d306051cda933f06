//! Gives the names in a table a type, so that the compiler checks each one that code asks for.

use crate::output::{Output, variant};
use std::collections::BTreeSet;

/// The variant for a name, such as `OpSelHi` for `op_sel_hi` and `Src0Sel` for `SRC0_SEL`.
pub fn variant_of(name: &str) -> String {
    if name.contains(char::is_lowercase) { variant(name) } else { variant(&name.to_lowercase()) }
}

/// Declares an enum with a variant for each distinct name, and its method `text`.
pub fn declare<'a>(out: &mut Output, type_name: &str, doc: &str, names: impl Iterator<Item = &'a str>) {
    let names = Vec::from_iter(BTreeSet::from_iter(names));
    let variants = names.iter().map(|name| variant_of(name)).collect::<Vec<_>>().join(", ");
    out.line(format!("#[doc = {doc:?}] #[derive(Clone, Copy, Debug, PartialEq, Eq)]"));
    out.line(format!("pub enum {type_name} {{ {variants} }}"));
    out.line(format!("impl {type_name} {{ #[inline] pub fn text(self) -> &'static str {{"));
    out.line(format!("static TEXTS: [&str; {}] = {names:?}; TEXTS[self as usize] }} }}", names.len()));
}
