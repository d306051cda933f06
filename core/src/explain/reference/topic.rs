//! The rest of the language: kinds of operand, modifiers, registers, counters, messages, directives and processors.

use super::operand::{accepts, controls, kind, modifiers, quoted};
use super::{Counted, Hazard, encodings};
use crate::code::{WordKind, descriptor};
use crate::isa::{self, Encoding, Kind, Processor, Slot, Target, language, slot_flag, takes};
use crate::operand::constant::FLOATS;
use crate::operand::glossary::phrase_on;
use crate::operand::{counters, sendmsg};
use crate::spelling::all_of;
use crate::syntax::DiagnosticKind;
use alloc::{format, string::String, string::ToString, vec, vec::Vec};

/// A sort of [`Topic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "`title` says it")]
#[non_exhaustive]
pub enum Group {
    Operands,
    Modifiers,
    Registers,
    Constants,
    Counters,
    Hazards,
    HardwareRegisters,
    Messages,
    Directives,
    Processors,
}

/// Names a [`Topic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Link {
    /// Its group.
    pub group: Group,
    /// Its name within the group.
    pub name: &'static str,
}

/// Something of the language that is no instruction, as one target has it. Code stands between backticks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Topic {
    /// Its group and its name.
    pub link: Link,
    /// Other names for it, or for what goes with it.
    pub aliases: Vec<&'static str>,
    /// What it is, in a sentence or a few.
    pub summary: String,
    /// Each is a heading and its text.
    pub facts: Vec<(String, String)>,
    /// The instructions that take it, in alphabetical order.
    pub instructions: Vec<&'static str>,
}

impl Link {
    /// The topic may not exist.
    pub fn new(group: Group, name: &'static str) -> Self {
        Self { group, name }
    }

    /// Its place in a URL, such as `modifiers/clamp` or `directives/p2align`.
    pub fn slug(self) -> String {
        format!("{}/{}", self.group.slug(), self.name.trim_start_matches('.').to_ascii_lowercase())
    }
}

impl Group {
    /// In the order of a table of contents.
    pub const ALL: [Self; 10] = [
        Self::Operands,
        Self::Modifiers,
        Self::Registers,
        Self::Constants,
        Self::Counters,
        Self::Hazards,
        Self::HardwareRegisters,
        Self::Messages,
        Self::Directives,
        Self::Processors,
    ];

    /// The one that helps with a problem of this kind in `statement`.
    pub fn for_problem(kind: DiagnosticKind, statement: &str) -> Option<Self> {
        match kind {
            _ if statement.starts_with('.') => Some(Self::Directives),
            DiagnosticKind::Operands | DiagnosticKind::OutOfRange | DiagnosticKind::Rule => Some(Self::Operands),
            DiagnosticKind::UnknownName => Some(Self::Modifiers),
            DiagnosticKind::ValueChanged => Some(Self::Constants),
            DiagnosticKind::NotOnTarget => Some(Self::Processors),
            _ => None,
        }
    }

    /// Such as `Hardware registers`.
    pub fn title(self) -> &'static str {
        let titles = "Kinds of operand,Modifiers,Special registers,Inline constants,Counters,Hazards,Hardware registers,\
            Messages,Directives,Processors";
        titles.split(',').nth(self as usize).unwrap_or_default()
    }

    /// Its name in a URL.
    pub fn slug(self) -> &'static str {
        let slugs =
            "operands modifiers registers constants counters hazards hardware-registers messages directives processors";
        slugs.split(' ').nth(self as usize).unwrap_or_default()
    }

    /// Those that `target` has. Of the processors, that is its own.
    pub fn topics(self, target: Target) -> Vec<Topic> {
        match self {
            Self::Operands => kinds(target),
            Self::Modifiers => all_modifiers(target),
            Self::Registers => registers(target),
            Self::Constants => constants(target),
            Self::Counters => all_counters(target),
            Self::Hazards => Hazard::all(target).map(hazard).collect(),
            Self::HardwareRegisters => hardware_registers(target),
            Self::Messages => messages(target),
            Self::Directives => language::rows("directive").map(|row| directive(row, target.processor())).collect(),
            Self::Processors => vec![processor(target.processor())],
        }
    }
}

fn sentence(mut phrase: String) -> String {
    phrase.get_mut(..1).map(str::make_ascii_uppercase);
    phrase + "."
}

impl Topic {
    fn new(group: Group, name: &'static str, summary: impl Into<String>) -> Self {
        let link = Link::new(group, name);
        Self { link, aliases: Vec::new(), summary: summary.into(), facts: Vec::new(), instructions: Vec::new() }
    }

    /// An empty text adds nothing.
    fn with(mut self, heading: &str, text: impl ToString) -> Self {
        self.facts.extend(Some((heading.into(), text.to_string())).filter(|fact| !fact.1.is_empty()));
        self
    }

    /// Every topic of `target`, and then the other processors.
    pub fn all(target: Target) -> Vec<Self> {
        let others = Processor::all().filter(|&other| other != target.processor()).map(processor);
        Group::ALL.into_iter().flat_map(|group| group.topics(target)).chain(others).collect()
    }

    /// The topic with this [slug](Link::slug), on `target` or else on the newest generation that has it.
    pub fn at(target: Target, slug: &str) -> Option<(Self, Target)> {
        let (folder, name) = slug.split_once('/')?;
        let group = Group::ALL.into_iter().find(|group| group.slug() == folder)?;
        let mut others = Vec::from_iter(isa::Generation::all().map(|it| Target::from(it.representative())));
        others.extend(Processor::from_name(name).map(Target::from));
        let find = |target| Some((group.topics(target).into_iter().find(|it| it.link.slug() == slug)?, target));
        find(target).or_else(|| others.into_iter().rev().find_map(find))
    }

    /// Whether `word` is its name or one of its aliases, in any letter case.
    pub fn is_called(&self, word: &str) -> bool {
        self.aliases.iter().chain([&self.link.name]).any(|name| name.eq_ignore_ascii_case(word))
    }

    fn add_user(&mut self, encoding: Encoding) {
        let name = encoding.opcode.name();
        self.instructions.extend((self.instructions.last() != Some(&name)).then_some(name));
    }
}

/// Each slot of each form of `target`, by mnemonic.
fn slots(target: Target) -> impl Iterator<Item = (Encoding, &'static Slot)> {
    encodings(target).into_iter().flat_map(|encoding| encoding.form().iter().map(move |slot| (encoding, slot)))
}

fn kinds(target: Target) -> Vec<Topic> {
    let mut topics =
        Vec::from_iter(language::rows("kind").map(|(name, words)| Topic::new(Group::Operands, name, words)));
    let mut is_taken = vec![false; topics.len()];
    for (encoding, slot) in slots(target).filter(|(_, slot)| !slot.has(slot_flag::MODIFIER)) {
        let is_register = slot.kind == Kind::Register;
        let also =
            [(takes::AGPR, "agpr"), (takes::SGPR, "ttmp")].map(|it| (is_register && slot.takes(it.0)).then_some(it.1));
        for name in also.into_iter().flatten().chain([kind(slot)]) {
            let place = topics.iter().position(|topic| topic.link.name == name).expect("each kind has words");
            is_taken[place] = true;
            // Nearly every instruction has registers.
            if !is_register
                && !matches!(
                    slot.kind,
                    Kind::Vcc | Kind::ExportSource | Kind::ImageData | Kind::ImageAddress | Kind::Constant
                )
            {
                topics[place].add_user(encoding);
            }
        }
    }
    let row = target.processor().row();
    let last_vgpr = if isa::HAS_1024_ADDRESSABLE_VGPRS.has(target) {
        "`v255`, and after `s_set_vgpr_msb` 1,024 in all"
    } else {
        "`v255`"
    };
    let ranges = [
        ("vgpr", format!("`v0` to {last_vgpr}")),
        ("agpr", "`a0` to `a255`".into()),
        ("sgpr", format!("`s0` to `s{}`", row.sgprs - 1)),
        ("ttmp", format!("`ttmp0` to `ttmp{}`", row.ttmps - 1)),
    ];
    let range = |topic: Topic| match ranges.iter().find(|range| range.0 == topic.link.name) {
        Some((_, names)) => topic.with("Names", names),
        None => topic,
    };
    topics.into_iter().zip(is_taken).filter(|it| it.1).map(|it| range(it.0)).collect()
}

fn all_modifiers(target: Target) -> Vec<Topic> {
    /// A topic, what it accepts in various forms, and their formats.
    type Gathered = (Topic, Vec<String>, Vec<&'static str>);
    let mut all = Vec::<Gathered>::new();
    let mut known = Vec::<(&Slot, Vec<usize>)>::new();
    for (encoding, slot) in slots(target) {
        // Thousands of forms share a few hundred slots.
        let seen = known.iter().position(|(other, _)| core::ptr::eq(*other, slot)).unwrap_or_else(|| {
            let marks = [(takes::NEG, "neg"), (takes::ABS, "abs"), (takes::SEXT, "sext")].into_iter();
            let marks = marks.filter(|mark| slot.kind == Kind::Register && slot.takes(mark.0));
            let mut named = Vec::from_iter(marks.map(|mark| (mark.1, String::new())));
            named.extend(modifiers(slot, target).into_iter().map(|name| (name, accepts(slot, name, target))));
            named.extend(if slot.kind == Kind::DppCtrl { controls(slot, target) } else { Vec::new() });
            let add = |(name, accepted): (&'static str, String)| {
                let place = all.iter().position(|it| it.0.link.name == name).unwrap_or_else(|| {
                    all.push((modifier(name, slot, target), Vec::new(), Vec::new()));
                    all.len() - 1
                });
                if !accepted.is_empty() && !all[place].1.contains(&accepted) {
                    all[place].1.push(accepted);
                }
                place
            };
            known.push((slot, named.into_iter().map(add).collect()));
            known.len() - 1
        });
        for &place in &known[seen].1 {
            let (topic, _, formats) = &mut all[place];
            let format = encoding.form().format().name;
            topic.add_user(encoding);
            formats.extend((!formats.contains(&format)).then_some(format));
        }
    }
    crate::sorting::CompactSort::compact_sort_by_key(&mut all[..], |it| it.0.link);
    let finish = |(topic, accepted, formats): Gathered| {
        let heading = if accepted.len() > 1 { "Takes, by instruction" } else { "Takes" };
        topic.with(heading, accepted.join("; or ")).with("Formats", formats.join(", "))
    };
    all.into_iter().map(finish).collect()
}

fn modifier(name: &'static str, slot: &Slot, target: Target) -> Topic {
    let processor = target.processor();
    // The glossary knows the controls that move a whole wave with their only argument.
    let usual = || {
        Some(phrase_on(processor, name))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| phrase_on(processor, &format!("{name}1")))
    };
    let limit = if slot.kind == Kind::Omod { phrase_on(processor, "omod_limit") } else { String::new() };
    let summary =
        language::words("modifier", name).map_or_else(|| sentence(usual().replace('#', "N") + &limit), String::from);
    let aliases = if slot.kind == Kind::Omod { vec!["mul", "div"] } else { Vec::new() };
    Topic { aliases, ..Topic::new(Group::Modifiers, name, summary) }
}

fn registers(target: Target) -> Vec<Topic> {
    let mut topics = Vec::<Topic>::new();
    let mut codes = Vec::new();
    for (names, dwords) in [(&isa::REGISTER_PAIR_NAMES, 2), (&isa::REGISTER_NAMES, 1)] {
        for name in names.on(target) {
            if let Some(place) = codes.iter().position(|own: &core::ops::Range<u16>| own.contains(&name.value)) {
                topics[place].aliases.push(name.text);
                continue;
            }
            let words = phrase_on(target.processor(), name.text.trim_end_matches("_lo").trim_end_matches("_hi"));
            let code =
                if dwords == 2 { format!("{} and {}", name.value, name.value + 1) } else { name.value.to_string() };
            topics.push(Topic::new(Group::Registers, name.text, sentence(words)).with("Operand code", code));
            codes.push(name.value..name.value + dwords);
        }
    }
    topics
}

fn constants(target: Target) -> Vec<Topic> {
    let summary = "The integers from −16 to 64 have operand codes of their own, and so need no literal. A float operand reads \
        the integer's bits.";
    let integers = Topic::new(Group::Constants, "integers", summary)
        .with("Operand codes", "128 to 192 for 0 to 64, and 193 to 208 for −1 to −16");
    let count = FLOATS.len() - usize::from(!isa::HAS_INV_2PI_INLINE_IMM.has(target));
    let float = |(&(text, [half, _, single, double]), code): (&(&'static str, [u64; 4]), usize)| {
        let what = if code == 248 { "1 / 2π" } else { text };
        let summary = format!("The float {what} has an operand code of its own, and so needs no literal.");
        let half = if isa::HAS_16_BIT_INSTS.has(target) { format!("`{half:#06x}`") } else { String::new() };
        let topic = Topic::new(Group::Constants, text, summary).with("Operand code", code).with("As f16", half);
        topic.with("As f32", format!("`{single:#010x}`")).with("As f64", format!("`{double:#018x}`"))
    };
    [integers].into_iter().chain(FLOATS[..count].iter().zip(240..).map(float)).collect()
}

fn all_counters(target: Target) -> Vec<Topic> {
    let counts = |name: &str| format!("Counts {}.", phrase_on(target.processor(), name));
    let of_accesses = Counted::all(target).map(|it| {
        let topic = Topic::new(Group::Counters, it.counter, counts(it.counter));
        topic.with("Highest count", it.max).with("To wait for all", quoted([it.wait]))
    });
    let mut topics = Vec::from_iter(of_accesses);
    let mut last = None;
    for encoding in encodings(target).into_iter().filter(|it| last.replace(it.opcode) != Some(it.opcode)) {
        for counted in super::counted(target, encoding) {
            topics.iter_mut().filter(|it| it.link.name == counted.counter).for_each(|it| it.add_user(encoding));
        }
    }
    let of_dependencies = counters::counters(target, Kind::Depctr).map(|counter| {
        let name = counter.name.trim_start_matches("depctr_");
        let topic = Topic { aliases: vec![counter.name], ..Topic::new(Group::Counters, name, counts(name)) };
        topic.with("Highest count", counter.max()).with("To wait for all", format!("The operand `{}(0)`", counter.name))
    });
    topics.extend(of_dependencies.filter(|_| isa::HAS_GFX10_INSTS.has(target)));
    topics
}

fn hazard(hazard: Hazard) -> Topic {
    let level = ["A note", "A warning", "An error"][hazard.level as usize];
    Topic::new(Group::Hazards, hazard.rule, hazard.text).with("In `check`", level).with("Source", hazard.source)
}

fn hardware_registers(target: Target) -> Vec<Topic> {
    let processor = target.processor();
    let describe = |name: &isa::Name| {
        let kind = WordKind::from_name(name.text)?;
        let is_same = |other: &&isa::Name| other.value == name.value;
        let aliases = isa::HWREG_NAMES.on(target).filter(is_same).map(|other| other.text).collect();
        let topic = Topic { aliases, ..Topic::new(Group::HardwareRegisters, kind.name(), kind.summary()) };
        let topic = topic.with("Operand", format!("`hwreg({})`, which is number {}", name.text, name.value));
        Some(kind.runs(processor).fold(topic, |topic, run| {
            let hi = run.lo + run.width - 1;
            let bits = if hi == run.lo { format!("[{hi}]") } else { format!("[{hi}:{}]", run.lo) };
            let purpose = Some(run.purpose.text()).filter(|it| !it.is_empty()).unwrap_or("no manual describes it");
            let start = if run.width == 1 && run.values == isa::Values::Plain && !run.purpose.text().is_empty() {
                "if set, "
            } else {
                ""
            };
            topic.with(&format!("`{}{bits}`", run.name.text()), sentence([start, purpose].concat()))
        }))
    };
    let mut topics = Vec::from_iter(isa::HWREG_NAMES.on(target).filter(|name| !name.is_alias).filter_map(describe));
    crate::sorting::CompactSort::compact_sort_by_key(&mut topics[..], |it| it.link);
    topics
}

fn messages(target: Target) -> Vec<Topic> {
    let describe = |name: &isa::Name| {
        let words = language::words("message", name.text).expect("each message has words");
        let operations = sendmsg::operations(target, name.value.into()).into_iter().flat_map(|names| names.on(target));
        let topic = Topic::new(Group::Messages, name.text, words).with("Number", name.value);
        topic.with("Operations", quoted(operations.filter(|it| !it.is_alias).map(|it| it.text)))
    };
    isa::MESSAGE_NAMES.on(target).filter(|name| !name.is_alias).map(describe).collect()
}

fn directive((names, words): (&'static str, &'static str), processor: Processor) -> Topic {
    let mut names = names.split(',');
    let name = names.next().unwrap_or_default();
    let topic = Topic { aliases: names.collect(), ..Topic::new(Group::Directives, name, words) };
    let settings = descriptor::fields(processor).filter(|field| name == ".amdhsa_kernel" && !field.setting.is_empty());
    settings
        .fold(topic, |topic, field| topic.with(&format!("`.amdhsa_{}`", field.setting), sentence(field.purpose.into())))
}

fn processor(processor: Processor) -> Topic {
    let isa::Limits { waves, vgprs, vgpr_block, lds, lds_block, .. } = processor.limits();
    let generation = processor.generation().name();
    let runners = Processor::all().filter(|&other| other != processor && other.runs_code_for(processor));
    let summary = match processor.is_generic() {
        true => {
            format!("A generic processor. Its code runs on {}.", all_of(&Vec::from_iter(runners.map(Processor::name))))
        }
        false => format!("A processor of {generation}."),
    };
    let target = Target::from(processor);
    let lanes = match (processor.has_both_wave_sizes(), target.is_wave64()) {
        (true, _) => "32, or 64 with `+wavefrontsize64`",
        (false, true) => "64",
        (false, false) => "32",
    };
    let kind = if processor.has_both_wave_sizes() { " in wave32, and half as many in wave64" } else { "" };
    let agprs = match (isa::HAS_MAI_INSTS.has(processor), isa::HAS_GFX90A_INSTS.has(processor)) {
        (true, true) => ". The AGPRs come out of these",
        (true, false) => ". There are as many AGPRs besides",
        _ => "",
    };
    let settings = isa::Setting::OF_ID.into_iter().filter(|setting| setting.is_on_offer(processor));
    let generics = Processor::all().filter(|&other| other != processor && processor.runs_code_for(other));
    Topic { aliases: processor.names().skip(1).collect(), ..Topic::new(Group::Processors, processor.name(), summary) }
        .with("Products", Vec::from_iter(processor.products()).join(", "))
        .with("Lanes in a wave", lanes)
        .with("Waves on a SIMD", format!("At most {waves}"))
        .with("VGPRs on a SIMD", format!("{vgprs} in blocks of {vgpr_block}{kind}{agprs}"))
        .with("SGPRs that code can name", processor.row().sgprs)
        .with("LDS on a compute unit", format!("{} KiB, in blocks of {lds_block} bytes", lds >> 10))
        .with("Settings in its target id", all_of(&Vec::from_iter(settings.map(|it| format!("`{}`", it.name())))))
        .with("Generic processor", quoted(generics.map(Processor::name)))
        .with("`EF_AMDGPU_MACH`", format!("`{:#x}`", processor.row().elf_machine))
}
