//! What changed about an instruction from one generation to the next, and what does its work where it is gone.

use super::operand::{modifiers, quoted};
use super::summary;
use crate::isa::{self, Generation, Mnemonic, Opcode, Processor, Target, language};
use crate::machine::{code_of, is_access};
use crate::spelling::all_of;
use alloc::{format, string::String, vec::Vec};

/// What is different in one generation from the one that it descends from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Change {
    /// The generation's name.
    pub generation: &'static str,
    /// In sentences.
    pub text: String,
}

/// The generation that `generation` descends from. RDNA comes from GCN 5, and not from the CDNA between them.
fn parent(generation: Generation) -> Option<Generation> {
    let is_aside = |it: Generation| isa::HAS_MAI_INSTS.has(it.representative());
    Generation::all().filter(|&earlier| earlier < generation && (is_aside(generation) || !is_aside(earlier))).last()
}

/// What people would compare between two generations.
struct Traits {
    processor: Processor,
    name: &'static str,
    summary: String,
    /// The statements of its pseudocode. One that does not run has none.
    code: Vec<&'static str>,
    formats: Vec<&'static str>,
    modifiers: Vec<&'static str>,
}

impl Traits {
    fn new(opcode: Opcode, processor: Processor) -> Self {
        let mut formats = Vec::new();
        let mut words = Vec::new();
        for form in opcode.encodings().map(|encoding| encoding.form()) {
            formats.extend((!formats.contains(&form.format().name)).then_some(form.format().name));
            for word in form.iter().flat_map(|slot| modifiers(slot, Target::from(processor))) {
                words.extend((!words.contains(&word)).then_some(word));
            }
        }
        Self {
            processor,
            name: opcode.name(),
            summary: summary::plain(opcode.name(), processor).unwrap_or_default(),
            code: code_of(opcode, processor),
            formats,
            modifiers: words,
        }
    }

    fn changes_since(&self, old: &Self) -> Vec<String> {
        let mut sentences = Vec::new();
        sentences.extend((self.name != old.name).then(|| format!("It is now `{}`.", self.name)));
        // RDNA 3 put types into the names of memory instructions, which gives the same access other words.
        let is_only_renamed =
            self.name != old.name && self.code == old.code && self.code.iter().any(|it| is_access(it));
        let new_code = Vec::from_iter(self.code.iter().copied().filter(|line| !old.code.contains(line)));
        if self.summary != old.summary && !is_only_renamed {
            sentences.push(format!("Its summary differs: {}", self.summary));
        } else if !old.code.is_empty() && !new_code.is_empty() {
            sentences.push(format!("Its pseudocode now has `{}`.", new_code.join("; ")));
        }
        let only = |one: &[&str], other: &[&str], mark: &str| {
            all_of(&Vec::from_iter(one.iter().filter(|it| !other.contains(it)).map(|it| format!("{mark}{it}{mark}"))))
        };
        let lists = [
            ("New formats", only(&self.formats, &old.formats, "")),
            ("Formats gone", only(&old.formats, &self.formats, "")),
            ("New modifiers", only(&self.modifiers, &old.modifiers, "`")),
            ("Modifiers gone", only(&old.modifiers, &self.modifiers, "`")),
        ];
        sentences.extend(lists.iter().filter(|list| !list.1.is_empty()).map(|(what, list)| format!("{what}: {list}.")));
        sentences
    }
}

/// `on` gives the instruction in a generation.
pub(super) fn changes(on: &dyn Fn(Generation) -> Option<(Opcode, Processor)>) -> Vec<Change> {
    let all =
        Vec::from_iter(Generation::all().map(|it| (it, on(it).map(|(opcode, place)| Traits::new(opcode, place)))));
    let mut changes = Vec::new();
    for (generation, new) in &all {
        let Some((parent, old)) = all.iter().find(|it| Some(it.0) == parent(*generation)) else { continue };
        let mut sentences = match (old, new) {
            (Some(old), Some(new)) => new.changes_since(old),
            (Some(old), None) => {
                let instead = successor(generation.representative(), old.name).map(|words| format!("Use {words}"));
                ["It is gone.".into()].into_iter().chain(instead).collect()
            }
            (None, Some(new)) => {
                let usual = generation.representative();
                let lack = (new.processor != usual).then(|| format!("{} lacks it.", usual.name()));
                [arrival(new.name, parent.representative(), usual)].into_iter().chain(lack).collect()
            }
            (None, None) => continue,
        };
        if !sentences.is_empty() && all.iter().any(|it| *parent < it.0 && it.0 < *generation) {
            sentences.insert(0, format!("Since {}:", parent.name()));
        }
        changes.extend(
            (!sentences.is_empty()).then(|| Change { generation: generation.name(), text: sentences.join(" ") }),
        );
    }
    changes
}

/// The sentence for an instruction that the processor `old` lacks under the name asked for, and `new` has as `name`.
fn arrival(name: &str, old: Processor, new: Processor) -> String {
    let own_name = |name: &str, processor| Some(Mnemonic::find(name)?.on(processor)?.name());
    if own_name(name, old) == Some(name) && summary::plain(name, old) == summary::plain(name, new) {
        return format!("The name is back, as another for `{name}`.");
    }
    let mut replaced = Vec::new();
    for (pattern, words) in language::rows("successor") {
        let first = words.split('`').nth(1).unwrap_or_default();
        let Some(part) = wildcard(first, name) else { continue };
        let fits = |other: &&str| wildcard(pattern, other).is_some_and(|own| own == part || !first.contains('*'));
        let is_gone = |other: &&str| own_name(other, old) == Some(other) && own_name(other, new).is_none();
        replaced.extend(super::mnemonics().filter(fits).filter(is_gone).map(|other| format!("`{other}`")));
    }
    replaced.dedup();
    let instead = if replaced.is_empty() { String::new() } else { format!(", in place of {}", all_of(&replaced)) };
    format!("It is new, as `{name}`{instead}.")
}

/// What the `*` of `pattern` stands for in `name`. A second `*` must be its last character, and stands for anything.
fn wildcard<'a>(pattern: &str, name: &'a str) -> Option<&'a str> {
    let Some((before, after)) = pattern.split_once('*') else { return (pattern == name).then_some("") };
    let rest = name.strip_prefix(before)?;
    match after.strip_suffix('*') {
        Some(middle) => Some(rest.split_once(middle)?.0),
        None => rest.strip_suffix(after),
    }
}

/// What does the work of `name` on a processor that lacks it: another name, or else other instructions. The words go after
/// "Use".
///
/// ```
/// use wavebits_core::{Processor, reference::successor};
///
/// let gfx1100 = Processor::from_name("gfx1100").unwrap();
/// assert_eq!(successor(gfx1100, "v_mac_f32").unwrap(), "`v_fmac_f32`, which rounds once where this rounds twice.");
/// ```
pub fn successor(processor: Processor, name: &str) -> Option<String> {
    let mnemonic = Mnemonic::from_typed(name).filter(|it| it.on(processor).is_none())?;
    let names = crate::explain::across::relatives(mnemonic);
    let from_row = |(pattern, words): (&str, &str)| {
        let words = words.replace('*', names.iter().find_map(|name| wildcard(pattern, name.text()))?);
        let first = words.split('`').nth(1)?;
        Some(words.replacen(first, Mnemonic::find(first)?.on(processor)?.name(), 1))
    };
    let renamed = || names.iter().find_map(|other| other.on(processor)).map(|opcode| quoted([opcode.name()]) + ".");
    language::rows("successor").find_map(from_row).or_else(renamed)
}
