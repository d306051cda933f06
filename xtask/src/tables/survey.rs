//! Finds every instruction of one generation, and the processors and modes that have it.

use super::descriptor::Descriptor;
use super::form::{self, Context, Encoding};
use super::oracle::{Code, Oracle};
use super::processors::Processor;
use super::rows::Format;
use super::sample::{self, Sample};
use super::text::split_suffix;
use std::collections::{BTreeMap, HashMap};

/// A mode is a number: 1 for wave64, plus 2 for true16.
pub fn features(processor: &Processor, mode: usize) -> String {
    let wave = ["+wavefrontsize32", "+wavefrontsize64"][mode & 1];
    let true16 = ["-real-true16", "+real-true16"][mode >> 1];
    if processor.modes().len() == 1 { String::new() } else { format!("{wave},{true16}") }
}

/// The sets of modes in which a processor assembles and disassembles a form.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Modes {
    pub assembles: u8,
    pub decodes: u8,
}

pub struct Found {
    pub encoding: Encoding,
    /// By the processor's number.
    pub modes: BTreeMap<usize, Modes>,
    /// Text that gives it, and a mode in which it does.
    pub example: (Code, usize),
}

#[derive(Default)]
struct Family {
    /// By wave size.
    members: [Vec<Descriptor>; 2],
    /// The first sample found, with its processor and mode.
    first: Option<(Sample, usize, usize)>,
    modes: BTreeMap<usize, Modes>,
}

/// `processors` has the representative first.
pub fn survey(oracle: &mut Oracle, processors: &[&Processor], all: &[Descriptor], formats: &[Format]) -> Vec<Found> {
    let leader = processors[0];
    let is_wanted = |descriptor: &&Descriptor| {
        let pairs_with_move = descriptor.name.starts_with("V_DUAL_MOV_B32") || descriptor.name.contains("_X_MOV_B32");
        // The assembler turns a branch into this only once it knows the offset.
        let is_twin = descriptor.name.contains("_pad_s_nop");
        descriptor.may_belong_to(leader.version[0]) && !is_twin && (!descriptor.is_dual() || pairs_with_move)
    };
    let opcodes: Vec<usize> = all.iter().filter(is_wanted).map(|descriptor| descriptor.opcode).collect();
    let mut families: BTreeMap<String, Family> = BTreeMap::new();
    for wave in leader.modes().into_iter().filter(|&mode| mode < 2) {
        oracle.choose(&leader.name, &features(leader, wave));
        let replies = oracle.ask_all(opcodes.iter().map(|opcode| format!("opcode {opcode}")));
        for descriptor in opcodes.iter().zip(replies).filter_map(|(&opcode, reply)| Descriptor::parse(opcode, &reply)) {
            families.entry(descriptor.family()).or_default().members[wave].push(descriptor);
        }
    }
    for mode in leader.modes() {
        find_in_mode(oracle, processors, mode, &mut families);
    }

    let formats: Vec<&Format> = formats.iter().filter(|format| format.processors.contains(&leader.number)).collect();
    let by_name: HashMap<&str, &Descriptor> = all.iter().map(|descriptor| (&descriptor.name[..], descriptor)).collect();
    let mut found = Vec::new();
    for family in families.values() {
        let Some((sample, processor, mode)) = &family.first else { continue };
        oracle.choose(&processors[*processor].name, &features(processors[*processor], *mode));
        let context = Context {
            formats: &formats,
            other_wave: family.members[1 - (mode & 1)].iter().find(|other| other.opcode == sample.descriptor.opcode),
            family: &family.members[mode & 1],
            properties: properties(&sample.descriptor, &by_name),
            has_wide_bus: leader.version[0] >= 10,
        };
        for encoding in form::encodings(oracle, sample, &context) {
            found.push(Found { encoding, modes: family.modes.clone(), example: (sample.code.clone(), *mode) });
        }
    }
    found
}

fn find_in_mode(oracle: &mut Oracle, processors: &[&Processor], mode: usize, families: &mut BTreeMap<String, Family>) {
    /// A family's sample. Until it has one: some text for it, and the last answer to that.
    struct Lead {
        sample: Option<Sample>,
        text: String,
        last_reply: String,
    }
    oracle.choose(&processors[0].name, &features(processors[0], mode));
    let mut leads: Vec<(&mut Family, Lead)> = Vec::new();
    for family in families.values_mut() {
        let first = &family.members[mode & 1][0];
        let printed = sample::candidates(first).first().and_then(|operands| oracle.print(first.opcode, operands));
        if let Some(Code { text, .. }) = printed {
            leads.push((family, Lead { sample: None, text, last_reply: String::new() }));
        }
    }
    for (index, processor) in processors.iter().enumerate() {
        oracle.choose(&processor.name, &features(processor, mode));
        let replies = oracle.ask_all(leads.iter().map(|(_, lead)| format!("asm {}", lead.text)));
        let mut present = Vec::new();
        for ((family, lead), reply) in leads.iter_mut().zip(replies) {
            let has_it = match &lead.sample {
                Some(sample) => Code::assembled(&reply).is_ok_and(|code| code.opcode == sample.code.opcode),
                None if reply == lead.last_reply => false,
                None => {
                    lead.sample = search(oracle, &family.members[mode & 1]);
                    lead.last_reply = reply;
                    lead.sample.is_some()
                }
            };
            if let Some(sample) = lead.sample.as_ref().filter(|_| has_it) {
                lead.text = sample.code.text.clone();
                family.first.get_or_insert_with(|| (sample.clone(), index, mode));
                present.push((family.modes.entry(processor.number).or_default(), sample));
            }
        }
        let replies = oracle.ask_all(present.iter().map(|(_, sample)| format!("dis {}", sample.code.hex())));
        for ((modes, sample), reply) in present.into_iter().zip(replies) {
            // Another mnemonic or other operands mean that the disassembler prefers another opcode for these bytes.
            let decoded = reply.splitn(4, '\t').nth(3);
            // It picks an image's widths anew, so there only the mnemonic and a lack of data count.
            let outline = |text: &str| match text.split_once(' ') {
                Some((mnemonic, rest)) if text.starts_with("image_") => {
                    format!("{mnemonic} {}", rest.starts_with("off"))
                }
                Some((mnemonic, rest)) => format!("{} {rest}", split_suffix(mnemonic).0),
                None => split_suffix(text).0.into(),
            };
            let decodes = decoded.is_none_or(|text| outline(text) == outline(&sample.code.text));
            modes.assembles |= u8::from(!sample.is_decode_only) << mode;
            modes.decodes |= u8::from(decodes) << mode;
        }
    }
}

fn search(oracle: &mut Oracle, members: &[Descriptor]) -> Option<Sample> {
    let mut plain: Vec<_> =
        members.iter().filter(|member| !member.is_image() || !member.name.contains("_nsa")).collect();
    plain.sort_by_key(|member| member.address_shape().iter().sum::<u32>());
    plain.into_iter().take(16).find_map(|member| sample::search(oracle, member))
}

/// Real opcodes carry wrong properties, so they come from the pseudo instruction. DPP8 opcodes and those for one
/// wave size have none, and borrow that of their nearest relative.
pub fn properties<'a>(descriptor: &'a Descriptor, by_name: &HashMap<&str, &'a Descriptor>) -> &'a str {
    let name = descriptor.name.replace("dpp8", "dpp").replace("_w32_", "_").replace("_w64_", "_");
    let relatives = [name.clone(), name.replace("_e64_dpp", "_e64").replace("_dpp", "_e32").replace("_sdwa", "_e32")];
    let borrowed = || relatives.iter().find_map(|name| by_name.get(&name[..])?.pseudo_properties());
    descriptor.pseudo_properties().or_else(borrowed).unwrap_or(descriptor.own_properties())
}
