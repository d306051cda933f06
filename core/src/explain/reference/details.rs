//! The parts of an entry that take longer to work out, and so are asked for one by one.

use super::history::{self, Change};
use super::operand::{self, Operand};
use super::{Counted, Entry, Form, Hazard, Link, compiler, example, member};
use crate::codec::Instruction;
use crate::explain::lanes::Lanes;
use crate::isa::{Bits, Mnemonic, Opcode, REMARK_PHRASES, form_flag, phrases, property};
use crate::operand::Operands;
use alloc::{format, string::String, string::ToString, vec::Vec};

/// An operand or a modifier, over all the forms of an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OperandRow {
    /// As in the signatures.
    pub name: &'static str,
    /// Whether it is a modifier.
    pub is_modifier: bool,
    /// What it is for.
    pub purpose: String,
    /// What it can be, in a line for each set of formats that agree. One that holds for every form names no format.
    pub accepts: Vec<String>,
    /// The topic that says more.
    pub topic: Link,
}

impl Link {
    /// The topics for the modifiers that an instruction is written with, and for its operands that have a syntax of their own.
    pub fn within(instruction: &Instruction) -> Vec<Self> {
        let Some(operands) = instruction.unpack() else { return Vec::new() };
        let text = instruction.to_string();
        let is_written =
            |name| text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').skip(1).any(|word| word == name);
        let is_shown = |own: &Operand| {
            if own.is_modifier { is_written(own.topic.name) } else { text.contains('(') && own.dwords == 0 }
        };
        let mut links = Vec::from_iter(operand::all(&operands).into_iter().filter(is_shown).map(|own| own.topic));
        links.dedup();
        links
    }
}

impl Form {
    /// Its example.
    pub fn instruction(&self) -> &Instruction {
        &self.instruction
    }

    /// Its operands and then its modifiers, in the order they are written. For a pair, they are those of its own half.
    pub fn operands(&self) -> Vec<Operand> {
        let mut operands = Operands::new(self.instruction.target(), self.encoding);
        self.encoding.form().slots().iter().for_each(|&slot| operands.push(slot, 0));
        let mut all = operand::all(&operands);
        if self.instruction.properties().contains(property::WRITES_FIRST) {
            all[0].is_result = true;
        }
        all
    }

    /// A mask and a value, over the instruction as a little-endian number. Bits that have that value under the mask are of
    /// this form, unless they also fit a form with more bits in its mask. The mask covers what selects the format, the opcode
    /// and the form, and leaves out unused fields.
    pub fn pattern(&self) -> [u128; 2] {
        let form = self.encoding.form();
        let format = form.format();
        let number = |bits: &Bits| (0..4).fold(0, |all, word| all | u128::from(bits.word(word)) << (32 * word));
        let mut opcode = Bits::default();
        format.write_op(&mut opcode, form.has(form_flag::Y).into(), format.most_op(form.has(form_flag::Y).into()));
        let fixed = format.selecting_bits() & !number(&Bits::from_words(form.pattern().free));
        let mask = fixed | number(&opcode);
        [mask, number(self.instruction.bits()) & mask]
    }
}

impl Entry {
    fn opcode(&self) -> Opcode {
        self.forms[0].encoding.opcode
    }

    /// The operands of all its forms, and then their modifiers.
    pub fn operands(&self) -> Vec<OperandRow> {
        /// What an operand accepts, and the formats where it does.
        type Variant = (String, Vec<&'static str>);
        let mut rows = Vec::<(Operand, Vec<Variant>)>::new();
        for form in &self.forms {
            for own in form.operands() {
                let is_same = |row: &(Operand, _)| (row.0.name, &row.0.purpose) == (own.name, &own.purpose);
                let place = rows.iter().position(is_same).unwrap_or_else(|| {
                    rows.push((own.clone(), Vec::new()));
                    rows.len() - 1
                });
                let variants = &mut rows[place].1;
                match variants.iter_mut().find(|variant| variant.0 == own.accepts) {
                    Some((_, formats)) => formats.extend((!formats.contains(&form.format)).then_some(form.format)),
                    None => variants.push((own.accepts, Vec::from([form.format]))),
                }
            }
        }
        let finish = |(own, variants): (Operand, Vec<Variant>)| {
            let line = |(accepts, formats): Variant| match self.forms.iter().all(|form| formats.contains(&form.format))
            {
                true => accepts,
                false if accepts.is_empty() => format!("in {}", formats.join(", ")),
                false => format!("in {}: {accepts}", formats.join(", ")),
            };
            let accepts = variants.into_iter().map(line).filter(|line| !line.is_empty()).collect();
            OperandRow { name: own.name, is_modifier: own.is_modifier, purpose: own.purpose, accepts, topic: own.topic }
        };
        let (modifiers, mut operands): (Vec<_>, Vec<_>) = rows.into_iter().map(finish).partition(|row| row.is_modifier);
        operands.extend(modifiers);
        operands
    }

    /// Its examples. An image atomic has one form whether or not it returns, so it gets another that does.
    fn variants(&self) -> Vec<Instruction> {
        let returning = self.forms.iter().filter_map(|form| example::returning(&form.instruction));
        self.forms.iter().map(|form| form.instruction).chain(returning).collect()
    }

    /// The counters that its forms add to. What holds for only some of them begins with an example.
    pub fn counters(&self) -> Vec<Counted> {
        let variants = Vec::from_iter(self.variants().into_iter().map(|it| (it, Counted::of(&it))));
        let mut all = Vec::new();
        for (place, (instruction, own)) in variants.iter().enumerate() {
            for counted in own.iter().filter(|it| variants[..place].iter().all(|earlier| !earlier.1.contains(it))) {
                let mut shown = counted.clone();
                if variants.iter().any(|other| !other.1.contains(counted)) {
                    shown.text = format!("For the likes of `{instruction}`: {}", counted.text);
                }
                all.push(shown);
            }
        }
        all
    }

    /// Where AMD's manual allows less than LLVM's assembler, whose operands and forms the entry lists.
    pub fn remarks(&self) -> Vec<String> {
        let mut all = Vec::new();
        for own in self.forms.iter().flat_map(Form::operands) {
            let key = [own.name, " ", self.mnemonic].concat();
            let remark = phrases::sentence(REMARK_PHRASES, &key, self.target.processor());
            all.extend(remark.filter(|remark| !all.contains(remark)));
        }
        all
    }

    /// The hazards that it can begin or end, with some operands.
    pub fn hazards(&self) -> Vec<Hazard> {
        Hazard::of(self.target, &self.variants())
    }

    /// What its first example does across lanes or bytes, in the sentences that go with that figure.
    pub fn lanes(&self) -> Vec<String> {
        Lanes::of(&self.forms[0].instruction, &|_| None).map(|lanes| lanes.sentences()).unwrap_or_default()
    }

    /// What changed about it, generation by generation.
    pub fn changes(&self) -> Vec<Change> {
        let mut changes = history::changes(&|generation| {
            let there = self.generations.iter().find(|there| there.generation == generation)?;
            let processor = member(generation, there.processors.iter().copied().collect())?;
            Some((Mnemonic::find(there.mnemonic)?.on(processor)?, processor))
        });
        let own_name = format!("new, as `{}`", self.mnemonic);
        changes.iter_mut().for_each(|change| change.text = change.text.replace(&own_name, "new"));
        changes
    }

    /// The builtins for which clang emits it, and then the intrinsics that they become.
    pub fn compiler_names(&self) -> Vec<String> {
        compiler::names(self.opcode(), self.target.processor())
    }
}
