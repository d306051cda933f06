//! The rows that bear on one instruction, and their words, for the reference.

use super::body::Touch;
use super::classify;
use super::counter::Counter;
use super::cure::Cure;
use super::table::{ACCESSES, CLASS_NAMES, Classes, Filter, HAZARDS, Holds, Side, class, file, role, term};
use super::table::{Access, Hazard as Row};
use crate::analysis::step::Steps;
use crate::codec::Instruction;
use crate::isa::{HAS_GFX940_INSTS, OpName, Target, language, slot_flag, takes};
use crate::spelling::either;
use crate::syntax::Level;
use alloc::{format, string::String, vec::Vec};

/// A counter of accesses in flight.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Counted {
    /// Such as `vmcnt`.
    pub counter: &'static str,
    /// The highest count that a wait can name.
    pub max: u8,
    /// The instruction that waits until the counter is 0.
    pub wait: String,
    /// What must not happen before that wait, and whether a higher count can do, in sentences.
    pub text: String,
}

/// A pair of instructions that the hardware does not keep apart.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Hazard {
    /// Its name in findings.
    pub rule: &'static str,
    /// The level of those findings.
    pub level: Level,
    /// The pair and what it needs, in sentences.
    pub text: String,
    /// The manual's section, or `LLVM`.
    pub source: &'static str,
    /// Whether the instruction meets it only as one of its whole unit, as any vector ALU instruction would.
    pub is_general: bool,
}

const UNITS: Classes = class::ANY | class::SALU | class::VALU | class::SMEM | class::VMEM | class::DS | class::EXP;

/// The classes and the touches that an instruction has, or could have with other operands.
fn possible(instruction: &Instruction) -> (Classes, Vec<Touch>) {
    let mut touches = Vec::new();
    let mut classes = classify::op(&Steps::of(*instruction), 0, &mut touches).classes;
    let Some(operands) = instruction.unpack() else { return (classes, touches) };
    let files = |is_result: bool| {
        let rows = [(takes::AGPR, file::A), (takes::SGPR, file::S), (takes::VCC, file::VCC), (takes::EXEC, file::EXEC)];
        let slots = operands.form().iter().filter(|slot| slot.kind == crate::isa::Kind::Register);
        let taken = slots.filter(|slot| slot.has(slot_flag::RESULT) == is_result).fold(0, |all, slot| all | slot.takes);
        rows.into_iter().chain([(takes::M0, file::M0)]).filter(|row| taken & row.0 != 0).fold(0, |all, row| all | row.1)
    };
    for touch in touches.iter_mut().filter(|touch| touch.has(role::SOURCE | role::RESULT)) {
        touch.file |= files(touch.has(role::RESULT));
        if touch.has(role::RESULT) {
            touch.roles |= role::MASKED | role::REREAD;
        } else if classes & class::VALU != 0 && touch.file & file::S != 0 {
            touch.roles |= role::ZERO;
        }
    }
    if classes & (class::SETREG | class::GETREG) != 0 {
        classes |= class::MODE | class::VSKIP | class::TRAPSTS | class::STATUS | class::EXCP_FLAG;
    }
    if files(true) & file::EXEC != 0 {
        classes |= class::WRITES_EXEC;
    }
    if operands.form().iter().any(|slot| slot.name == OpName::Gds && slot.allows(1)) {
        classes |= class::GDS;
    }
    if classes & class::BUFFER != 0 && classify::has_wide_data(&touches) {
        classes |= class::WIDE_STORE;
    }
    if HAS_GFX940_INSTS.has(operands.target) && operands.get(OpName::DstSel).is_some() {
        classes |= class::DST_SEL;
    }
    (classes, touches)
}

impl Counted {
    fn new(target: Target, counter: Counter, text: String) -> Self {
        Self { counter: counter.name(target), max: counter.max(target), wait: counter.wait(target, 0), text }
    }

    /// The counters of a target, with no `text`.
    pub(crate) fn all(target: Target) -> impl Iterator<Item = Self> {
        let is_used = move |counter: &Counter| {
            *counter == Counter::Exp && !crate::isa::HAS_GFX1250_INSTS.has(target)
                || ACCESSES.iter().any(|row| row.counter == *counter && row.processors.has(target))
        };
        Counter::all().filter(is_used).map(move |counter| Self::new(target, counter, String::new()))
    }

    /// Those that `instruction` adds to.
    pub(crate) fn of(instruction: &Instruction) -> Vec<Self> {
        let target = instruction.target();
        let mut touches = Vec::new();
        let classes = classify::op(&Steps::of(*instruction), 0, &mut touches).classes;
        let has_result = touches.iter().any(|touch| touch.has(role::RESULT));
        let describe = |row: &Access| {
            let held = match row.holds {
                Holds::Result if has_result => "Wait before its result is read or overwritten.",
                Holds::Result => "Wait to know that it is done.",
                Holds::Lds => "Wait before the LDS that it transfers is used.",
                Holds::Data => "Wait before its data is overwritten.",
                Holds::Vgprs => "Wait before its VGPRs, or EXEC, are overwritten.",
                Holds::Sources => "Where accesses can be replayed, wait before its sources are overwritten.",
            };
            let order = match row.queue {
                Some(_) if classes & class::FLAT != 0 && !crate::isa::HAS_GFX12_INSTS.has(target) => {
                    "LLVM counts on it to leave in order with its own kind, but AMD's manuals advise only a count of 0."
                }
                Some(_) => "It leaves the counter in order with its own kind.",
                None => "It may leave the counter out of order, so only a count of 0 is safe.",
            };
            Self::new(target, row.counter, format!("{held} {order}"))
        };
        let mut all = Vec::<Self>::new();
        // Of two rows for one counter, the later is the more special.
        for row in ACCESSES.iter().rev().filter(|row| row.processors.has(target) && row.instructions.takes(classes)) {
            if all.iter().all(|known| known.counter != row.counter.name(target)) {
                all.insert(0, describe(row));
            }
        }
        all
    }
}

impl Hazard {
    fn new(row: &'static Row, is_general: bool) -> Self {
        Self { rule: row.name, level: row.level, text: describe(row), source: row.source, is_general }
    }

    /// Those of a target.
    pub(crate) fn all(target: Target) -> impl Iterator<Item = Self> {
        HAZARDS.iter().filter(move |row| row.processors.has(target)).map(|row| Self::new(row, false))
    }

    /// Those in which any of the `forms` of one instruction can be the first or the second.
    pub(crate) fn of(target: Target, forms: &[Instruction]) -> Vec<Self> {
        let forms = Vec::from_iter(forms.iter().map(possible));
        let own = |row: &'static Row| {
            let is_met = |side: &&Side| {
                let uses = |touch: &Touch| touch.has(side.roles) && touch.file & row.files != 0;
                let fits = |(classes, touches): &(Classes, Vec<Touch>)| {
                    side.instructions.takes(*classes) && (side.roles == 0 || touches.iter().any(uses))
                };
                forms.iter().any(fits)
            };
            let is_general = |side: &Side| {
                let classes = forms.iter().fold(0, |all, form| all | form.0);
                (side.instructions.any & classes | side.instructions.all) & !(UNITS | class::WRITES_EXEC) == 0
            };
            let least = [&row.producer, &row.consumer].into_iter().filter(is_met).map(is_general).min()?;
            Some(Self::new(row, least))
        };
        HAZARDS.iter().filter(|row| row.processors.has(target)).filter_map(own).collect()
    }
}

fn nouns(classes: Classes) -> String {
    let names = CLASS_NAMES.iter().zip(0..).filter(|&(_, bit)| classes >> bit & 1 == 1);
    either(&Vec::from_iter(names.map(|(name, _)| language::words("class", name).expect("each class has words"))))
}

fn instructions(filter: &Filter) -> String {
    let limits = [("only", filter.all), ("not", filter.none)].into_iter().filter(|limit| limit.1 != 0);
    let limits = Vec::from_iter(limits.map(|(word, classes)| format!("{word} {}", nouns(classes)))).join("; ");
    nouns(filter.any) + &if limits.is_empty() { limits } else { format!(" ({limits})") }
}

/// What a side does with `register`.
fn action(roles: u16, register: &str) -> String {
    let rows = [
        (role::READ | role::SOURCE, "reads", ""),
        (role::FACTOR, "reads", ", other than as an addend"),
        (role::ADDEND, "reads", " as its addend"),
        (role::FIRST, "reads", " as its first source"),
        (role::SECOND, "reads", " as its second source"),
        (role::DATA, "reads", " as its data"),
        (role::MASK, "reads", " as a lane mask"),
        (role::ZERO, "reads", " through VCCZ or EXECZ"),
        (role::BASE, "reads", " through the scratch base"),
        (role::OLD, "keeps lanes of", " under DPP"),
        (role::WRITE | role::RESULT, "writes", ""),
        (role::MASKED, "writes", " that a vector instruction has read as a lane mask"),
        (role::REREAD, "writes", " whose pair a vector instruction has read"),
    ];
    let mut register = register;
    let own = rows.into_iter().filter(|row| roles & row.0 != 0);
    either(&Vec::from_iter(
        own.map(|(_, verb, how)| format!("{verb} {}{how}", core::mem::replace(&mut register, "it"))),
    ))
}

fn need(row: &Row) -> String {
    let distance = |distance: &super::table::Distance| {
        let unit = match distance.unit.map(|bit| 1 << bit) {
            None => "wait state",
            Some(class::VALU) => "vector ALU instruction",
            Some(class::TRANS) => "transcendental",
            Some(_) => "write of an SGPR",
        };
        let plural = unit.replacen(" of ", "s of ", 1) + if unit.contains(" of ") { "" } else { "s" };
        match (distance.adds_passes, distance.amount) {
            (false, 1) => format!("1 {unit}"),
            (false, amount) => format!("{amount} {plural}"),
            (true, 0) => format!("as many {plural} as the first has passes"),
            (true, more @ 1..) => format!("{more} more {plural} than the first has passes"),
            (true, fewer) => format!("{} fewer {plural} than the first has passes", -fewer),
        }
    };
    match row.cure {
        Cure::Priority => return "`s_setprio 0`, a wait for the exports and two `s_nop`".into(),
        Cure::Lgkmcnt | Cure::VmVsrc if row.until.is_empty() => return nouns(row.cure.classes() & !BY_THE_WAY),
        _ => {}
    }
    let ways = row.distances.iter().map(distance).chain(row.until.iter().map(instructions));
    Vec::from_iter(ways).join(", or ")
}

/// The classes that a cure has only because it is a wait.
const BY_THE_WAY: Classes = class::ANY | class::SALU | class::SOPP | class::WAIT;

fn describe(row: &Row) -> String {
    let files = [
        (file::V, "a VGPR"),
        (file::A, "an AGPR"),
        (file::S, "an SGPR"),
        (file::VCC, "VCC"),
        (file::EXEC, "EXEC"),
        (file::M0, "M0"),
    ];
    let register = either(&Vec::from_iter(files.into_iter().filter(|file| row.files & file.0 != 0).map(|file| file.1)));
    let side = |side: &Side, register: &str| match side.roles {
        0 => instructions(&side.instructions),
        roles => format!("{} that {}", instructions(&side.instructions), action(roles, register)),
    };
    let first = side(&row.producer, &register);
    let second = side(&row.consumer, if row.producer.roles == 0 { &register } else { "it" });
    let terms = [
        (term::EXACT, "the two name the very same registers"),
        (term::INEXACT, "the registers overlap without being the very same"),
        (term::SAME, "the two have one opcode"),
        (term::OTHER, "the two have different opcodes"),
        (term::HWREG, "the two name one hardware register"),
        (term::COUNTED, "`wait_vdst` is above the number of vector ALU instructions between them"),
        (term::STRADDLES, "the second's VGPRs were written just before the first and just after it"),
        (term::OWN, "that instruction also reads the register"),
        (term::WAVE64, "the wave has 64 lanes"),
        (term::XNACK, "XNACK is on"),
        (term::CALLEE, "the function follows LLVM's calling convention"),
    ];
    let conditions = terms.into_iter().filter(|term| row.has(term.0)).map(|term| String::from(term.1));
    let across = row.across.iter().map(|filter| format!("{} lies between them", instructions(filter)));
    let conditions = Vec::from_iter(conditions.chain(across)).join(" and ");
    let only = if conditions.is_empty() { conditions } else { format!(" This holds only if {conditions}.") };
    format!("First: {first}. Then: {second}. Between them: {}.{only}", need(row))
}
