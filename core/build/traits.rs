//! Turns the rows of `traits.txt` into flags.

use crate::output::{Output, variant};
use crate::rows::{Set, matches};
use crate::table;

/// Declares the traits of `subject`, which is `opcode` or `format`, and returns those that each of `names` has.
pub fn assign(out: &mut Output, subject: &str, names: &[&str]) -> Vec<Set> {
    let mut rows = table("traits.txt");
    rows.retain(|row| row[0] == subject);
    let mut sets = vec![Set::default(); names.len()];
    let mut variants = String::new();
    for (number, row) in rows.iter().enumerate() {
        variants += &format!("#[doc = {:?}] {},\n", row[3..].join(" "), variant(&row[1]));
        for pattern in row[2].split(',') {
            let excluded = pattern.strip_prefix('!');
            let mut has_effect = false;
            for (_, set) in names.iter().zip(&mut sets).filter(|(name, _)| matches(excluded.unwrap_or(pattern), name)) {
                has_effect |= if excluded.is_some() { set.remove(&number) } else { set.insert(number) };
            }
            assert!(has_effect, "traits.txt: `{pattern}` of `{}` matches no {subject} that it would change", row[1]);
        }
    }
    let name = variant(subject);
    out.line(format!("#[derive(Clone, Copy)] pub enum {name}Trait {{ {variants} }}"));
    out.line(format!("pub type {name}Traits = BitSet<{}>;", rows.len().div_ceil(64)));
    sets
}
