//! The pseudocode that an instruction runs as.

use super::elements::{optional, prose, tag};
use wavebits_core::Instruction;
use wavebits_core::machine::{Meaning, operand_names};
use yew::prelude::*;

/// Draws the letter that stands for an operand.
type Letter<'a> = &'a dyn Fn(u8, &str) -> Html;

fn line(class: &'static str, code: &str, names: &[(&str, u8)], letter: Letter) -> Html {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let words = code.as_bytes().chunk_by(|one, next| is_in_word(one) == is_in_word(next));
    let word = |bytes| {
        let word = str::from_utf8(bytes).unwrap_or_default();
        names.iter().find(|name| name.0 == word).map_or_else(|| word.into(), |name| letter(name.1, word))
    };
    tag("code", class, words.map(word).collect())
}

fn draw(meaning: &Meaning, names: &[(&str, u8)], letter: Letter, with_notes: bool) -> Html {
    let mut code = Vec::from_iter(meaning.code.iter().map(|statement| line("", statement, names, letter)));
    code.extend((!meaning.types.is_empty()).then(|| line("types", &meaning.types, names, letter)));
    let notes = meaning.notes.iter().filter(|_| with_notes).map(|note| tag("li", "", vec![prose(note)]));
    tag("div", "pseudocode", vec![tag("p", "", code), optional("ul", "", notes.collect())])
}

/// `None` if it does not run.
pub fn of_instruction(instruction: &Instruction, letter: Letter, with_notes: bool) -> Option<Html> {
    let names = operand_names(instruction);
    // The second operation of a pair uses the same letters again.
    let repeats = |&at: &usize| names[..at].iter().any(|earlier| earlier.0 == names[at].0);
    let (first, second) = names.split_at((0..names.len()).find(repeats).unwrap_or(names.len()));
    let halves = [(Some(instruction.opcode()?), first), (instruction.second_opcode(), second)];
    let half = |(opcode, names)| {
        Some(draw(&Meaning::of(opcode, instruction.target().processor())?, names, letter, with_notes))
    };
    halves.into_iter().filter_map(|(opcode, names)| Some((opcode?, names))).map(half).collect()
}
