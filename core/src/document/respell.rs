//! Changes a typed statement as little as it can, so that it gives another instruction.
//!
//! Each piece of the new statement has a few spellings, from the one that was typed to the one that LLVM prints. The
//! assembler judges which of them give the bytes.

use crate::codec::{Instruction, Origin, Sink};
use crate::isa::slot_flag;
use crate::operand::{Operands, Role};
use alloc::{format, string::String, vec, vec::Vec};

/// A piece of LLVM's text.
#[derive(Clone, Default, PartialEq)]
struct Piece {
    /// All that stands between it and the piece before.
    lead: String,
    text: String,
}

/// An instruction as LLVM prints it.
#[derive(Default)]
struct Printed {
    mnemonic: String,
    /// By the operand's number. One that is left out is empty.
    operands: Vec<Piece>,
    lead: String,
}

impl Printed {
    fn new(instruction: &Instruction, operands: &Operands, is_upper: bool) -> Self {
        let mut printed = Self { operands: vec![Piece::default(); operands.len()], ..Self::default() };
        instruction.print(&mut printed);
        if is_upper {
            let texts = printed.operands.iter_mut().flat_map(|piece| [&mut piece.lead, &mut piece.text]);
            texts.chain([&mut printed.mnemonic]).for_each(|text| *text = text.to_ascii_uppercase().replace("0X", "0x"));
        }
        printed
    }
}

impl Sink for Printed {
    fn token(&mut self, text: &str, role: Role) {
        match role {
            Role::Mnemonic if self.mnemonic.is_empty() => self.mnemonic = text.into(),
            Role::Operand(index) | Role::Modifier(index) => {
                self.operands[usize::from(index)] = Piece { lead: core::mem::take(&mut self.lead), text: text.into() };
            }
            _ => self.lead += text,
        }
    }
}

/// The spellings of one piece, with what leads to it. The first keeps most, and the last is LLVM's.
struct Spellings {
    all: Vec<String>,
    chosen: usize,
}

impl Spellings {
    fn new(all: Vec<String>, is_changed: bool) -> Self {
        Self { chosen: if is_changed { all.len() - 1 } else { 0 }, all }
    }

    fn use_printed(&mut self) {
        self.chosen = self.all.len() - 1;
    }
}

/// `typed` gives `old`, and `origin` says where its parts stand. Returns a statement for `new` that `fits`.
pub(super) fn respell(
    typed: &str,
    origin: &Origin,
    old: &Instruction,
    new: &Instruction,
    fits: &dyn Fn(&str) -> bool,
) -> Option<String> {
    let mut pieces = spellings(typed, origin, old, new)?;
    let join = |pieces: &[Spellings]| pieces.iter().map(|piece| piece.all[piece.chosen].as_str()).collect::<String>();
    // Without its suffix, the mnemonic may now choose a shorter form.
    if !fits(&join(&pieces)) {
        pieces[0].use_printed();
    }
    if !fits(&join(&pieces)) {
        pieces.iter_mut().for_each(Spellings::use_printed);
        fits(&join(&pieces)).then_some(())?;
    }
    for index in (0..pieces.len()).rev() {
        let known = core::mem::take(&mut pieces[index].chosen);
        while pieces[index].chosen < known && !fits(&join(&pieces)) {
            pieces[index].chosen += 1;
        }
    }
    Some(join(&pieces))
}

fn spellings(typed: &str, origin: &Origin, old: &Instruction, new: &Instruction) -> Option<Vec<Spellings>> {
    let old_operands = old.unpack()?;
    let new_operands = new.unpack()?;
    let is_upper = !typed.replace("0x", "").contains(|c: char| c.is_ascii_lowercase());
    let before = Printed::new(old, &old_operands, is_upper);
    let after = Printed::new(new, &new_operands, is_upper);

    let mut as_typed = vec![None; old_operands.len()];
    let mut end = origin.mnemonic.end;
    for operand in &origin.operands {
        let lead = typed.get(end..operand.span.start)?.into();
        let text = typed.get(operand.span.clone())?.into();
        *as_typed.get_mut(usize::from(operand.operand))? = Some(Piece { lead, text });
        end = operand.span.end;
    }

    let mnemonic = typed.get(origin.mnemonic.clone())?;
    let stem = &after.mnemonic[..new.mnemonic()?.len()];
    let had_suffix = mnemonic.eq_ignore_ascii_case(&before.mnemonic);
    let names = [mnemonic, if had_suffix { &after.mnemonic } else { stem }, &after.mnemonic];
    let mut pieces = vec![Spellings::new(names.map(String::from).into(), before.mnemonic != after.mnemonic)];

    let gone = |pieces: &[Option<Piece>]| {
        Spellings::new(vec![pieces.iter().flatten().map(|piece| comments(&piece.lead)).collect()], true)
    };
    let places = |operands| (0..Operands::len(operands)).filter(move |&index| is_positional(operands, index));
    // An address may move from a register to `off` and back, while the other operands stay where they are.
    let has_same_places =
        old_operands.first.opcode == new_operands.first.opcode && places(&old_operands).eq(places(&new_operands));
    let mut next = 0;
    for (index, printed) in after.operands.iter().enumerate() {
        let in_place = (has_same_places && is_positional(&new_operands, index)).then_some(index);
        let Some(partner) = in_place.or_else(|| partner(&old_operands, next, &new_operands, index)) else {
            pieces.push(of_operand(None, &Piece::default(), printed));
            continue;
        };
        pieces.push(gone(&as_typed[next..partner]));
        pieces.push(of_operand(as_typed[partner].as_ref(), &before.operands[partner], printed));
        next = partner + 1;
    }
    pieces.extend([gone(&as_typed[next..]), Spellings::new(vec![typed[end..].into()], false)]);
    Some(pieces)
}

/// The old operand, from `next` on, that the new one at `index` stands in place of.
fn partner(old: &Operands, next: usize, new: &Operands, index: usize) -> Option<usize> {
    let name = |operands: &Operands, index: usize| {
        (index >= operands.split.into(), operands.slot(index).name, operands.slot(index).kind)
    };
    let same_name = (next..old.len()).find(|&other| name(old, other) == name(new, index));
    // A positional operand may change its name, as `vaddr` does to `off`.
    let is_spare = || (index..new.len()).all(|later| name(new, later) != name(old, next));
    same_name.or_else(|| (is_positional(old, next) && is_positional(new, index) && is_spare()).then_some(next))
}

fn is_positional(operands: &Operands, index: usize) -> bool {
    index < operands.len() && !operands.slot(index).has(slot_flag::MODIFIER)
}

fn of_operand(typed: Option<&Piece>, old: &Piece, new: &Piece) -> Spellings {
    let Some(typed) = typed else {
        return Spellings::new(vec![String::new(), [&*new.lead, &new.text].concat()], old != new);
    };
    let whole = [&*typed.lead, &typed.text].concat();
    if new.text.is_empty() {
        return Spellings::new(vec![whole, comments(&typed.lead)], old != new);
    }
    // What leads to it may hold more than punctuation, such as the old syntax of a buffer's format.
    let mut leads = vec![comments(&typed.lead) + &new.lead];
    if old.lead == new.lead || old.text.is_empty() {
        leads.insert(0, typed.lead.clone());
    }
    let mut texts = vec![typed.text.clone()];
    if old.text != new.text {
        texts.extend(with_other_signs(&typed.text, &old.text, &new.text));
        texts.extend([',', ' '].into_iter().filter_map(|between| with_other_parts(between, typed, old, new)));
    }
    texts.push(new.text.clone());
    let chosen = if old.text == new.text { 0 } else { (texts.len() - 1) * leads.len() };
    let all = texts.iter().flat_map(|text| leads.iter().map(move |lead| format!("{lead}{text}"))).collect();
    Spellings { all, chosen }
}

/// The `/* */` comments in `text`, each after a blank.
pub(super) fn comments(text: &str) -> String {
    let pieces = text.split_inclusive("*/").filter(|piece| piece.ends_with("*/"));
    pieces.filter_map(|piece| Some(format!(" {}", &piece[piece.find("/*")?..]))).collect()
}

/// Keeps `v[ACC]` where only its `neg`, `abs`, `sext` or half has changed.
fn with_other_signs(typed: &str, old: &str, new: &str) -> Option<String> {
    fn bare(text: &str) -> &str {
        let called = |name| text.strip_prefix(name)?.strip_suffix(')');
        let inner = ["neg(", "abs(", "sext("].into_iter().find_map(called);
        let inner = inner.or(text.strip_suffix(".l")).or(text.strip_suffix(".h"));
        inner.or(text.strip_prefix('-')).or_else(|| text.strip_prefix('|')?.strip_suffix('|')).map_or(text, bare)
    }
    (bare(old) == bare(new)).then(|| new.replacen(bare(new), bare(typed), 1))
}

/// Keeps the other parts of an operand such as `hwreg(ID, 4, 2)` or `vmcnt(N) lgkmcnt(0)`.
fn with_other_parts(between: char, typed: &Piece, old: &Piece, new: &Piece) -> Option<String> {
    let [typed, old, new] = [typed, old, new].map(|piece| piece.text.split_inclusive(between).collect::<Vec<_>>());
    let part = |index: usize| if old[index] == new[index] { typed[index] } else { new[index] };
    (typed.len() > 1 && typed.len() == old.len() && old.len() == new.len()).then(|| (0..new.len()).map(part).collect())
}
