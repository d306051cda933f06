//! The counters of memory accesses, and the instructions that wait for them.

use super::table::{Classes, class};
use crate::codec::Instruction;
use crate::isa::{HAS_GFX12_INSTS, Kind, OpName, OpcodeTrait, Target};
use crate::operand::{Operands, Text, counters};
use alloc::{format, string::String};

/// By their names from gfx12 on. Before that, `Load` is VMcnt, `Store` VScnt and `Ds` LGKMcnt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Counter {
    Load,
    Exp,
    Ds,
    Store,
    Sample,
    Bvh,
    Km,
    X,
    Async,
    Tensor,
}

/// Each counter, its two names, its highest value from gfx12 on, and the class that waits for it alone. The first three
/// are the fields of `s_waitcnt`, in order.
const COUNTERS: [(Counter, [&str; 2], u8, Classes); 10] = [
    (Counter::Load, ["vmcnt", "loadcnt"], 63, class::WAIT_LOAD),
    (Counter::Exp, ["expcnt", "expcnt"], 7, class::WAIT_EXP),
    (Counter::Ds, ["lgkmcnt", "dscnt"], 63, class::WAIT_DS),
    (Counter::Store, ["vscnt", "storecnt"], 63, class::WAIT_STORE),
    (Counter::Sample, ["", "samplecnt"], 63, class::WAIT_SAMPLE),
    (Counter::Bvh, ["", "bvhcnt"], 7, class::WAIT_BVH),
    (Counter::Km, ["", "kmcnt"], 31, class::WAIT_KM),
    (Counter::X, ["", "xcnt"], 63, class::WAIT_X),
    (Counter::Async, ["", "asynccnt"], 63, class::WAIT_ASYNC),
    (Counter::Tensor, ["", "tensorcnt"], 63, class::WAIT_TENSOR),
];

pub(super) const COUNT: usize = COUNTERS.len();

/// For each counter, the count that an instruction waits for.
pub(super) type Waits = [u8; COUNT];
pub(super) const NO_WAIT: u8 = u8::MAX;

impl Counter {
    pub fn all() -> impl Iterator<Item = Self> {
        COUNTERS.iter().map(|row| row.0)
    }

    pub fn name(self, target: Target) -> &'static str {
        COUNTERS[self as usize].1[usize::from(HAS_GFX12_INSTS.has(target))]
    }

    /// A wave stalls before it would count higher.
    pub fn max(self, target: Target) -> u8 {
        self.field(target).map_or(COUNTERS[self as usize].2, |field| field.max() as u8)
    }

    /// Its bits in `s_waitcnt`.
    fn field(self, target: Target) -> Option<counters::Counter> {
        counters::counters(target, Kind::Waitcnt).nth(self as usize).filter(|_| !HAS_GFX12_INSTS.has(target))
    }

    /// The instruction that waits until it is down to `count`.
    pub fn wait(self, target: Target, count: u8) -> String {
        let name = self.name(target);
        match self.field(target) {
            Some(_) => format!("s_waitcnt {name}({count})"),
            None if HAS_GFX12_INSTS.has(target) => format!("s_wait_{name} {count:#x}"),
            None => format!("s_waitcnt_{name} null, {count:#x}"),
        }
    }

    /// `wait` with another count for this counter, if it has a place for that.
    pub fn wait_in(self, wait: &Instruction, classes: Classes, count: u8) -> Option<String> {
        let operands = wait.unpack()?;
        let target = operands.target;
        let mnemonic = wait.mnemonic()?;
        if let Some(index) = operands.find_kind(Kind::Waitcnt) {
            let value = self.field(target)?.write(operands.values[index], count.into());
            return Some(format!(
                "{mnemonic} {}",
                Text::capture(|out| counters::print(out, target, Kind::Waitcnt, value))
            ));
        }
        if let Some(pair) = paired(&operands) {
            let shift = 8 * pair.iter().position(|&counter| counter == self)?;
            let value = operands.get(OpName::Simm16)? & !(0x3f << shift) | u32::from(count) << shift;
            return Some(format!("{mnemonic} {value:#x}"));
        }
        (classes & COUNTERS[self as usize].3 != 0).then(|| self.wait(target, count))
    }
}

/// The counters in the low and the high byte of a wait for two.
fn paired(operands: &Operands) -> Option<[Counter; 2]> {
    let rows = [(OpcodeTrait::WaitsForLoadAndDs, Counter::Load), (OpcodeTrait::WaitsForStoreAndDs, Counter::Store)];
    rows.into_iter().find(|row| operands.has(row.0)).map(|row| [Counter::Ds, row.1])
}

/// What an instruction waits for before it goes on.
pub(super) fn waits(operands: &Operands, classes: Classes) -> Waits {
    let target = operands.target;
    let mut waits = [NO_WAIT; COUNT];
    let mut set = |counter: Counter, count: u32| {
        if count < counter.max(target).into() {
            waits[counter as usize] = count as u8;
        }
    };
    let immediate = operands.values[operands.len().saturating_sub(1)];
    let is_waitcnt = operands.find_kind(Kind::Waitcnt).is_some();
    if classes & class::WAIT_IDLE != 0 || is_waitcnt && HAS_GFX12_INSTS.has(target) {
        Counter::all().for_each(|counter| set(counter, 0));
    } else if is_waitcnt {
        let fields = Counter::all().zip(counters::counters(target, Kind::Waitcnt));
        fields.for_each(|(counter, field)| set(counter, field.read(immediate)));
    } else if let Some([low, high]) = paired(operands) {
        set(low, immediate & 0x3f);
        set(high, immediate >> 8 & 0x3f);
    } else if let Some(row) = COUNTERS.iter().find(|row| classes & row.3 != 0) {
        set(row.0, immediate & u32::from(row.0.max(target)));
    } else if let Some(count) = operands.get(OpName::WaitExp) {
        set(Counter::Exp, count);
    }
    waits
}
