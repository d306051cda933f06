//! All about one instruction.

use super::example::example;
use super::{member, newest, summary};
use crate::codec::Instruction;
use crate::codec::encode::signature::signature;
use crate::explain::tsflags::Layout;
use crate::isa::{Encoding, Generation, Mnemonic, OpName, Opcode, Processor, Target};
use alloc::{string::String, string::ToString, vec::Vec};

/// An instruction, as one target has it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// Its own name, without a suffix.
    pub mnemonic: &'static str,
    /// Where its examples assemble: the target asked for, or else the nearest mode that has the instruction.
    pub target: Target,
    /// What it does, in one line.
    pub summary: String,
    /// The other names that the target takes for it.
    pub aliases: Vec<&'static str>,
    /// The TSFlags that any of its forms has.
    pub flags: Vec<&'static str>,
    /// The LLVM properties that any of its forms has, and its implicit operands, such as `def:SCC`.
    pub properties: Vec<&'static str>,
    /// In the order that the assembler tries them.
    pub forms: Vec<Form>,
    /// The generations that have it, under this name or another.
    pub generations: Vec<Presence>,
}

/// One way to write and encode an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Form {
    /// Such as `v_add_f32_e32 vdst, src0, src1`.
    pub signature: String,
    /// The encoding, such as `VOP2+DPP16`.
    pub format: &'static str,
    /// The value of its opcode field.
    pub opcode: u16,
    /// The size of the example in bytes.
    pub size: usize,
    /// A line that assembles to this form.
    pub example: String,
    /// The bytes of the example.
    pub bytes: Vec<u8>,
    pub(super) encoding: Encoding,
    pub(super) instruction: Instruction,
}

/// An instruction in one generation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Presence {
    /// The generation.
    pub generation: Generation,
    /// Those of its processors that have the instruction.
    pub processors: Vec<Processor>,
    /// Whether that is all of them.
    pub is_whole: bool,
    /// The instruction's name there.
    pub mnemonic: &'static str,
    /// The encoding of its first form.
    pub format: &'static str,
    /// The opcode of its first form.
    pub opcode: u16,
}

/// Every name that some processor prints for an instruction, in alphabetical order.
pub fn mnemonics() -> impl Iterator<Item = &'static str> {
    Mnemonic::all().filter(|mnemonic| mnemonic.opcodes().next().is_some()).map(Mnemonic::text)
}

/// A target to show `name` on: of the last generation that prints it, or else that takes it as an alias.
pub fn home(name: &str) -> Option<Target> {
    let mnemonic = Mnemonic::from_typed(name)?;
    let own = mnemonic.opcodes().map(Opcode::processors).collect();
    newest(own).or_else(|| newest(mnemonic.processors())).map(Target::from)
}

impl Entry {
    /// The entry for `name`, which may be an alias or have a suffix. `None` if the processor lacks it.
    pub fn new(target: Target, name: &str) -> Option<Self> {
        let opcode = Mnemonic::from_typed(name)?.on(target.processor())?;
        let target = opcode.nearest_mode(target)?;
        let mnemonic = opcode.mnemonic();
        let mut entry = Self {
            mnemonic: mnemonic.text(),
            target,
            summary: summary(target.processor(), mnemonic.text()).unwrap_or_default(),
            aliases: mnemonic.aliases().filter(|(_, set)| set.has(target)).map(|(alias, _)| alias.text()).collect(),
            flags: Vec::new(),
            properties: Vec::new(),
            forms: Vec::new(),
            generations: generations(mnemonic, target),
        };
        let mut tsflags = 0;
        for encoding in opcode.encodings_on(target) {
            let form = encoding.form();
            tsflags |= form.properties().tsflags;
            for name in form.properties().names() {
                if !entry.properties.contains(&name) {
                    entry.properties.push(name);
                }
            }
            entry.forms.extend(example(target, encoding).map(|instruction| Form {
                signature: signature(encoding, target),
                format: form.format().name,
                opcode: encoding.number,
                size: instruction.bytes().len(),
                example: instruction.to_string(),
                bytes: instruction.bytes().to_vec(),
                encoding,
                instruction,
            }));
        }
        entry.flags.extend(Layout::LLVM_22.decode(tsflags).iter().map(|flag| flag.name));
        (!entry.forms.is_empty()).then_some(entry)
    }
}

/// The opcode of `mnemonic` on `processor`, or that of a name which `target` takes for it, as an older one.
fn counterpart(mnemonic: Mnemonic, target: Target, processor: Processor) -> Option<Opcode> {
    let mut aliases = mnemonic.aliases().filter(|(_, set)| set.has(target));
    // Names such as `v_add_i32` have stood both for a sum with a carry and for one without.
    let is_akin = |other: &Opcode| Some(has_carry(*other)) == mnemonic.on(target.processor()).map(has_carry);
    let own = mnemonic.on(processor);
    own.filter(is_akin)
        .or_else(|| aliases.find_map(|(alias, _)| alias.on(processor).filter(is_akin)))
        .or(own.filter(|opcode| opcode.mnemonic() == mnemonic))
}

fn has_carry(opcode: Opcode) -> bool {
    opcode.encodings().any(|it| it.form().iter().skip(1).any(|slot| slot.name == OpName::Sdst))
}

fn generations(mnemonic: Mnemonic, target: Target) -> Vec<Presence> {
    let mut found = Vec::new();
    for generation in Generation::all() {
        let has_it = |&processor: &Processor| counterpart(mnemonic, target, processor).is_some();
        let processors: Vec<_> = generation.processors().filter(has_it).collect();
        let set = processors.iter().copied().collect();
        let opcode = member(generation, set).and_then(|processor| counterpart(mnemonic, target, processor));
        found.extend(opcode.and_then(|opcode| opcode.encodings().next()).map(|first| Presence {
            generation,
            is_whole: processors.len() == generation.processors().count(),
            processors,
            mnemonic: first.opcode.name(),
            format: first.form().format().name,
            opcode: first.number,
        }));
    }
    found
}
