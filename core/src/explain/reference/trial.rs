//! An entry's pseudocode, and a run of its example with plain values.

use super::{Entry, Form};
use crate::analysis;
use crate::asm;
use crate::code::WordKind;
use crate::codec::{Operand, Register, RegisterFile, RegisterRange};
use crate::isa::{self, OpName, OpcodeTrait, Processor, WordField, tsflag};
use crate::lanes::{Multiplication, Permutation, Selection};
use crate::machine::{Debugger, Dispatch, Effect, Format, Goal, Input, Meaning, Preset, Setup, operand_names};
use alloc::{format, string::String, string::ToString, vec::Vec};

/// The buffer that an example's address points to. Each dword holds its own number.
const BUFFER: &str = "u32[1024]:index";
/// Where in it the address points, and how many bytes a descriptor allows from there.
const START: u64 = 64;
const BUFFER_BYTES: u64 = 4096 - START;
/// Values for the first sources, and then for a result that is read too.
const FLOATS: [&str; 4] = ["1.5", "2.25", "-0.5", "4"];
/// The same as f16 and as bf16.
const HALVES: [[u32; 2]; 4] = [[0x3e00, 0x3fc0], [0x4080, 0x4010], [0xb800, 0xbf00], [0x4400, 0x4080]];
const INTEGERS: [&str; 4] = ["12", "5", "3", "100"];
/// Of the lanes of a register, and of the registers of a result.
const MOST_SHOWN: usize = 4;

/// A run of one example, in one wave.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Trial {
    /// The line that ran.
    pub example: String,
    /// The values that it was given, as `wavebits run --set` takes them.
    pub presets: Vec<String>,
    /// The buffer that its address points to, as `--arg` takes it.
    pub buffer: Option<&'static str>,
    /// What it wrote, such as `v0 = 3.75`, and the memory that it reached.
    pub results: Vec<String>,
    /// A line for a shell that does the same.
    pub command: String,
}

impl Entry {
    /// What it does, as the row that runs. It is `None` if it does not run. The first note names the operands.
    pub fn meaning(&self) -> Option<Meaning> {
        let form = &self.forms[0];
        let mut meaning = Meaning::of(form.encoding.opcode, self.target.processor())?;
        let named = form.named();
        let mut names = Vec::from_iter(named.iter().map(|(name, operand)| format!("{name} is {}", operand.name)));
        for result in ["d", "carry"] {
            if element(&meaning, result).is_none() || named.iter().any(|it| it.0 == result) {
                continue;
            }
            if form.encoding.opcode.has(OpcodeTrait::Atomic) {
                names.push("d is returned only where that is asked for".into());
            } else if meaning.code.len() == 1 {
                names.push("d lies in LDS".into());
            } else {
                leave_out(&mut meaning, result);
            }
        }
        let mut names = names.join(", ");
        if form.encoding.opcode.has(OpcodeTrait::StoresFromLds) {
            names = "a lies in LDS, at the address in vdata".into();
        }
        meaning.notes.splice(..0, (!names.is_empty()).then(|| names + "."));
        let is_packed = Selection::of(&form.instruction).is_some_and(|selection| selection.second.is_some());
        if is_packed && !meaning.types.contains('[') {
            meaning.notes.push("It runs twice: for the low halves of the operands, and for the high ones.".into());
        }
        if Permutation::of(&form.instruction).is_some() && !meaning.code.iter().any(|line| line.contains("lane")) {
            meaning.notes.push("Values come from other lanes, as its figure of lanes shows.".into());
        }
        Some(meaning)
    }

    /// A run of its first example. It is `None` if it does not run, and an error says why it cannot run alone.
    pub fn trial(&self) -> Option<Result<Trial, String>> {
        let form = &self.forms[0];
        Some(form.run(&Meaning::of(form.encoding.opcode, self.target.processor())?))
    }
}

/// Drops a result that the instruction lacks, though others that share its row have it.
fn leave_out(meaning: &mut Meaning, result: &str) {
    meaning.code.retain(|line| line.split([' ', '[']).next() != Some(result));
    let without = |(names, of): (&str, &str)| {
        let names = Vec::from_iter(names.split(", ").filter(|&name| name != result));
        (!names.is_empty()).then(|| format!("{}: {of}", names.join(", ")))
    };
    meaning.types = Vec::from_iter(meaning.types.split("; ").filter_map(|it| without(it.split_once(": ")?))).join("; ");
}

/// The type of the elements of an operand, from a text such as `d, a: f32; b: u8[4]`.
fn element<'a>(meaning: &'a Meaning, name: &str) -> Option<&'a str> {
    let mut groups = meaning.types.split("; ").filter_map(|group| group.split_once(": "));
    groups.find(|group| group.0.split(", ").any(|own| own == name))?.1.split('[').next()
}

/// How to show and type the values of such elements.
fn format_of(element: Option<&str>) -> Format {
    match element {
        Some("u16" | "u24" | "u64") => Format::U32,
        _ => element.and_then(Format::from_name).unwrap_or_default(),
    }
}

/// A descriptor for unsigned dwords with no stride, of which every byte is in range.
fn descriptor(processor: Processor, address: u64) -> u128 {
    let value = |field| match field {
        WordField::BaseAddress => address,
        WordField::NumRecords => BUFFER_BYTES,
        WordField::DstSelX | WordField::DataFormat | WordField::NumFormat => 4,
        WordField::Format => 20,
        WordField::OobSelect if !isa::HAS_GFX1250_INSTS.has(processor) => 3,
        _ => 0,
    };
    let bits = |run: &isa::WordRun| (u128::from(value(run.field) >> run.from) & ((1 << run.width) - 1)) << run.lo;
    WordKind::BUFFER.runs(processor).map(bits).sum()
}

/// The parts of `registers` that hold one value each.
fn pieces(registers: RegisterRange, element: Option<&str>) -> impl Iterator<Item = RegisterRange> + use<> {
    let dwords = 1 + u32::from(element.is_some_and(|it| it.ends_with("64")) && registers.len() > 1);
    registers.iter().step_by(dwords as usize).map(move |first| RegisterRange::new(first, dwords))
}

fn is_vector(register: Register) -> bool {
    matches!(register.file(), RegisterFile::Vgpr | RegisterFile::Agpr)
}

impl Form {
    /// The operands that its pseudocode names. For a pair, they are those of its own half.
    fn named(&self) -> Vec<(&'static str, Operand)> {
        let Some(unpacked) = self.instruction.unpack() else { return Vec::new() };
        let is_second = unpacked.second == Some(self.encoding);
        let is_own = |index: u8| unpacked.second.is_none() || is_second == (index >= unpacked.split);
        let own = operand_names(&self.instruction).into_iter().filter(|named| is_own(named.1));
        own.filter_map(|(name, index)| Some((name, self.instruction.operands().find(|it| it.index == index)?)))
            .collect()
    }

    /// The operand that holds the address of global memory, or a descriptor with it.
    fn pointer(&self) -> Option<RegisterRange> {
        let unpacked = self.instruction.unpack()?;
        let find = |name| {
            let operand = self.instruction.operands().find(|it| unpacked.slot(it.index.into()).name == name)?;
            Some(operand.value.registers()).filter(|registers| registers.len() > 1)
        };
        let is_global = self.instruction.tsflags() & (tsflag::DS | tsflag::FLAT_SCRATCH) == 0;
        [OpName::Srsrc, OpName::Sbase, OpName::Saddr, OpName::Vaddr].into_iter().find_map(find).filter(|_| is_global)
    }

    /// Values for the registers that its pseudocode reads. What moves between lanes gets the lanes' numbers.
    fn sources(&self, meaning: &Meaning) -> Vec<String> {
        let is_across_lanes = Permutation::of(&self.instruction).is_some();
        let mut presets = Vec::<(RegisterRange, String)>::new();
        for (name, operand) in self.named() {
            let nth = ["a", "b", "c"].iter().position(|&source| source == name).unwrap_or(3 - usize::from(name == "e"));
            let element = element(meaning, name);
            let value = match format_of(element) {
                _ if element == Some("mask") => "1".into(),
                _ if is_across_lanes && operand.reads.iter().all(is_vector) && nth < 3 => "lane".into(),
                Format::F16 => format!("{:#x}", HALVES[nth][0] * 0x1_0001),
                Format::Bf16 => format!("{:#x}", HALVES[nth][1] * 0x1_0001),
                format @ (Format::F32 | Format::F64) => format!("{}:{}", format.name(), FLOATS[nth]),
                _ => INTEGERS[nth].into(),
            };
            for piece in pieces(operand.reads, element) {
                presets.extend(presets.iter().all(|given| !given.0.overlaps(piece)).then(|| (piece, value.clone())));
            }
        }
        // The pseudocode does not name the scalars that pick lanes. The second may be the size of a group.
        let is_picker = |it: &Register| is_across_lanes && it.file() == RegisterFile::Sgpr;
        for (register, value) in self.instruction.reads().iter().filter(is_picker).zip(["1", "8"]) {
            if presets.iter().all(|given| !given.0.overlaps(register.into())) {
                presets.push((register.into(), value.into()));
            }
        }
        presets.iter().map(|(piece, value)| format!("{piece}={value}")).collect()
    }

    fn start(&self, buffer: Option<&str>, presets: &[String]) -> Result<Dispatch, String> {
        let program = asm::assemble(&*self.example, &self.instruction.target().into());
        let image = program.code();
        let setup = Setup {
            arguments: buffer.into_iter().map(Input::parse).collect::<Result<_, _>>()?,
            presets: presets.iter().map(|text| Preset::parse(text)).collect::<Result<_, _>>()?,
            ..Setup::default()
        };
        let functions = analysis::functions(image);
        Dispatch::new(image, image.bytes.clone(), functions.first().ok_or("there is no code to run")?, setup)
    }

    /// Values for the registers of its address.
    fn addresses(&self) -> Result<Vec<String>, String> {
        let target = self.instruction.target();
        let mut presets = Vec::new();
        if let Some(pointer) = self.pointer() {
            let dispatch = self.start(Some(BUFFER), &[])?;
            let address = dispatch.buffers().find(|it| it.argument.is_some()).map_or(0, |it| it.address) + START;
            let bits = if pointer.len() > 2 { descriptor(target.processor(), address) } else { address.into() };
            // The argument puts the buffer's address in the first SGPRs, which may be other operands.
            let others = self.instruction.reads().iter().filter(|&it| !is_vector(it) && !pointer.overlaps(it.into()));
            presets.extend(
                others.filter(|it| it.file() == RegisterFile::Sgpr && it.number() < 2).map(|it| format!("{it}=0")),
            );
            let pairs = pieces(pointer, Some("u64")).zip([bits as u64, (bits >> 64) as u64]);
            presets.extend(pairs.map(|(pair, bits)| format!("{pair}={bits:#x}")));
        }
        // `v0` starts as the lane's number, which is no aligned offset.
        let lane_numbers = Register::new(RegisterFile::Vgpr, 0).filter(|&v0| {
            self.instruction.reads().contains(v0) && self.pointer().is_none_or(|it| !it.overlaps(v0.into()))
        });
        let is_named = |v0: &Register| self.named().iter().any(|(_, operand)| operand.reads.overlaps((*v0).into()));
        presets.extend(lane_numbers.filter(|v0| !is_named(v0)).map(|v0| format!("{v0}=0")));
        let is_lds = self.instruction.tsflags() & tsflag::DS != 0;
        presets.extend((is_lds && !isa::HAS_GFX9_INSTS.has(target)).then(|| "m0=0x1000".into()));
        Ok(presets)
    }

    fn run(&self, meaning: &Meaning) -> Result<Trial, String> {
        let buffer = self.pointer().map(|_| BUFFER);
        let presets = [self.addresses()?, self.sources(meaning)].concat();
        let mut debugger = Debugger::new(self.start(buffer, &presets)?, 0, 0)?;
        debugger.go(Goal::Step(1));
        while !debugger.work(1) {}
        let effect =
            debugger.last().ok_or_else(|| debugger.stop().map(|stop| stop.message.clone()).unwrap_or_default())?;
        let target = self.instruction.target();
        let mut command = format!("echo '{}' | wavebits run --mcpu {}", self.example, target.processor().name());
        command.extend(Some(target.mattr()).filter(|it| !it.is_empty()).map(|mattr| format!(" --mattr={mattr}")));
        command.extend(buffer.map(|spec| format!(" --arg '{spec}'")));
        command.extend(presets.iter().map(|preset| format!(" --set '{preset}'")));
        Ok(Trial { example: self.example.clone(), results: self.results(effect, meaning), presets, buffer, command })
    }

    fn results(&self, effect: &Effect, meaning: &Meaning) -> Vec<String> {
        let named = self.named();
        let mut results = Vec::new();
        // A matrix has no plain values, so its result says nothing.
        let mut changes = if Multiplication::of(&self.instruction).is_some() { &[] } else { &effect.changes[..] };
        while let [first, ..] = changes {
            let owner = named.iter().find(|(_, operand)| operand.writes.overlaps(first.register.into()));
            let element = owner.and_then(|(name, _)| element(meaning, name));
            let is_wide = element.is_some_and(|it| it.ends_with("64")) && changes.len() > 1;
            let (own, rest) = changes.split_at(1 + usize::from(is_wide));
            let show = |lane: usize| {
                let bits = own.iter().rev().fold(0, |bits, change| bits << 32 | u64::from(change.after[lane]));
                match (format_of(element), element) {
                    (_, Some("i64")) => (bits as i64).to_string(),
                    (_, Some("i16")) if bits >> 16 == 0 => (bits as i16).to_string(),
                    (Format::U32, _) => bits.to_string(),
                    (Format::Hex, _) if bits < 10 => bits.to_string(),
                    (Format::Hex, _) => format!("{bits:#x}"),
                    (format @ (Format::F16 | Format::Bf16), _) => format!("[{}]", format.show(bits)),
                    (format, _) => format.show(bits),
                }
            };
            let values = Vec::from_iter((0..first.after.len()).map(show));
            let registers = RegisterRange::new(first.register, own.len() as u32);
            results.push(match values.iter().all(|value| *value == values[0]) {
                true => format!("{registers} = {}", values[0]),
                false => format!("{registers} = {}, … by lane", values[..MOST_SHOWN].join(", ")),
            });
            changes = rest;
        }
        if results.len() > MOST_SHOWN + 1 {
            results.splice(MOST_SHOWN.., ["…".into()]);
        }
        let touch = effect.access.as_ref().and_then(|access| access.touches.first());
        results.extend(touch.map(|it| {
            let article = if it.size == 8 { "an" } else { "a" };
            format!("{article} {}-byte {} access at {:#x}", it.size, it.space.name(), it.address)
        }));
        results
    }
}
