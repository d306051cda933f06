//! Varies one item of a sample, and watches what LLVM does.

use super::descriptor::Descriptor;
use super::oracle::{Code, Oracle};
use super::rows::Format;
use super::sample::{self, Sample};
use super::text::{Item, keyword, split};

/// Errors about operands in combination. An operand that draws one is fine by itself.
const JOINT_ERRORS: &[&str] =
    &["constant bus", "unique literal", "VGPR banks", "dst register", "overlap", "size does not match", "conflicts"];

pub struct Probe<'a> {
    pub oracle: &'a mut Oracle,
    pub sample: &'a Sample,
    pub descriptor: &'a Descriptor,
    pub format: &'a Format,
    pub mnemonic: String,
    /// Every item that the opcode can have, with all modifiers switched on.
    pub items: Vec<Item>,
    /// The `MCInst` operands behind each item. A fixed word has none.
    pub owners: Vec<Vec<usize>>,
    /// Each item as the sample has it. It is empty if the sample leaves it out.
    pub texts: Vec<String>,
}

impl<'a> Probe<'a> {
    pub fn new(oracle: &'a mut Oracle, sample: &'a Sample, format: &'a Format) -> Self {
        let descriptor = &sample.descriptor;
        let mut items_of = |operands: &[String]| {
            oracle.print(descriptor.opcode, operands).map(|code| split(&code.text).1).unwrap_or_default()
        };
        // The default of `op_sel_hi` depends on the opcode, and only another value shows it.
        let settings = ["15", "7"].map(|modifiers| switched(sample, Some(modifiers)));
        let on = settings.iter().max_by_key(|operands| items_of(operands).len()).unwrap_or(&settings[0]);
        let items = items_of(on);
        let off = switched(sample, None);
        let mut owners = vec![Vec::new(); items.len()];
        for (index, operand) in descriptor.operands.iter().enumerate() {
            let mut first_change = |from: &[String]| {
                let before = items_of(from);
                let after = items_of(&sample::with(descriptor, from, index, &off[index]));
                (0..before.len()).find(|&at| after.get(at) != Some(&before[at]))
            };
            let item = match operand.name {
                name if operand.tied_to.is_some() || name.ends_with("_modifiers") || name == "en" => None,
                // It also changes which registers are printed.
                "compr" => items.iter().position(|item| item.text == "compr"),
                _ => first_change(if operand.is_register() { &sample.operands } else { on }),
            };
            if let Some(item) = item {
                owners[item].push(index);
            }
        }
        let (mnemonic, present) = split(&sample.code.text);
        let mut present = present.into_iter().peekable();
        let mut text_of = |item: &Item, owners: &Vec<usize>| {
            let is_optional =
                is_modifier(&item.text) && !owners.iter().any(|&at| descriptor.operands[at].is_register());
            let found = present.next_if(|next| !is_optional || keyword(&next.text) == keyword(&item.text));
            found.map(|item| item.text).unwrap_or_default()
        };
        let texts = items.iter().zip(&owners).map(|(item, owners)| text_of(item, owners)).collect();
        assert!(present.next().is_none(), "`{}` does not fit {items:?}", sample.code.text);
        Self { oracle, sample, descriptor, format, mnemonic: mnemonic.into(), items, owners, texts }
    }

    /// The sample's text, with some items replaced.
    pub fn text(&self, changes: &[(usize, &str)]) -> String {
        let mut text = self.mnemonic.clone();
        for (index, item) in self.items.iter().enumerate() {
            let new = changes.iter().find(|change| change.0 == index).map_or(&self.texts[index][..], |change| change.1);
            if !new.is_empty() {
                text += if item.after_comma && text.contains(' ') { ", " } else { " " };
                text += new;
            }
        }
        text
    }

    /// For each of `texts` in the place of `item`: `None` if it is refused, else the bits that it changes, if known.
    pub fn try_all(&mut self, item: usize, texts: &[String]) -> Vec<Option<u128>> {
        let requests: Vec<_> = texts.iter().map(|text| format!("asm {}", self.text(&[(item, text)]))).collect();
        let opcode_fields = self.format.fields.iter().filter(|field| field.is_opcode());
        let identity = opcode_fields.fold(self.format.pattern().0, |mask, field| mask | field.mask());
        let verdict = |reply: &String| match Code::assembled(reply) {
            Ok(code) => {
                // Text with no register half can go to the fake16 twin of a true16 opcode, which encodes it alike.
                let changed = code.bits ^ self.sample.code.bits;
                let is_twin = self.descriptor.name.contains("_t16_") && changed & identity == 0;
                (code.opcode == self.sample.code.opcode || is_twin).then_some(changed)
            }
            // LLVM reports what VOPD3 cannot encode as a fault of the VOPD that it would have been.
            Err(error) if self.descriptor.is_vopd3() && error.contains("must be even") => None,
            Err(error) => JOINT_ERRORS.iter().any(|joint| error.contains(joint)).then_some(0),
        };
        self.oracle.ask_all(requests).iter().map(verdict).collect()
    }

    pub fn try_one(&mut self, item: usize, text: &str) -> Option<u128> {
        self.try_all(item, &[text.into()])[0]
    }

    /// Encodes and prints the sample with one operand changed, past the assembler's checks.
    pub fn print(&mut self, operand: usize, value: impl ToString) -> Code {
        let operands = sample::with(self.descriptor, &self.sample.operands, operand, value);
        self.oracle.print(self.descriptor.opcode, &operands).unwrap_or_default()
    }

    /// What `text`, a variation of the sample, has for `item`.
    pub fn item_in(&self, text: &str, item: usize) -> String {
        let items = split(text).1;
        let wanted = &self.items[item].text;
        let is_register = self.owners[item].iter().any(|&at| self.descriptor.operands[at].is_register());
        let found = match is_modifier(wanted) && !is_register {
            true => items.iter().rfind(|other| keyword(&other.text) == keyword(wanted)),
            false => items.get(item),
        };
        found.map(|item| item.text.clone()).unwrap_or_default()
    }
}

/// Whether an item that is no register goes by a keyword, not by its place.
pub fn is_modifier(item: &str) -> bool {
    let word = keyword(item);
    let positional = ["attr", "mrt", "p10", "p20", "UC_"].iter().any(|start| word.starts_with(start));
    word.starts_with(char::is_alphabetic) && !word.contains('(') && !positional
}

/// The sample's operands with every item on show, or without `modifiers`, with another value for each.
fn switched(sample: &Sample, modifiers: Option<&str>) -> Vec<String> {
    let mut operands = sample.operands.clone();
    for (index, operand) in sample.descriptor.operands.iter().enumerate() {
        let (on, off) = match operand.name {
            _ if operand.tied_to.is_some() => continue,
            _ if operand.is_register() => {
                (operands[index].clone(), sample::register(sample::file(operand), 4, operand))
            }
            "en" => continue,
            name if name.ends_with("_modifiers") => (modifiers.unwrap_or("0").into(), "0".into()),
            "cpol" | "format" => ("3".into(), "2".into()),
            "fi" if operands[index] != "0" => ("234".into(), "233".into()),
            // Some processors lack both spellings of that DPP control.
            "dpp_ctrl" if operands[index] == "337" => ("337".into(), "338".into()),
            _ => ("1".into(), "0".into()),
        };
        operands = sample::with(&sample.descriptor, &operands, index, if modifiers.is_some() { on } else { off });
    }
    operands
}
