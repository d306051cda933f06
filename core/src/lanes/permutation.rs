//! Which lane each lane of an instruction reads.

use super::pattern::{Named, Pattern};
use super::wave_size;
use crate::codec::{Instruction, Operand};
use crate::isa::{HAS_GFX10_INSTS, HAS_GFX11_INSTS, HAS_GFX12_INSTS, Kind, OpName, OpcodeTrait, Target};
use crate::operand::Operands;

/// Where a lane's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// This lane.
    Lane(u32),
    /// No lane: it reads 0.
    Zero,
    /// No lane: it writes nothing, so its destination stays as it was.
    Kept,
    /// The manuals do not say.
    Undefined,
}

/// Gives the 32 bits that one of the [`selectors`](Permutation::selectors) holds in a lane.
pub type Selectors<'a> = &'a dyn Fn(&Operand, u32) -> u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rule {
    Fixed(Pattern),
    /// Two scalars list the lanes of a row. The number is XORed with the result.
    Listed(u32),
    /// A VGPR names a lane of the row. The number is XORed with the result.
    Chosen(u32),
    /// Groups of so many lanes trade places between two registers.
    Swap(u32),
    /// A scalar is the argument, and another the size of a group.
    Grouped(Grouped),
    /// A VGPR, plus this offset, is 4 times the lane to read.
    Gather(u32),
    /// The same names the lane to send to.
    Scatter(u32),
}

/// CDNA 5 15.14.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grouped {
    Broadcast,
    Up,
    Down,
    Xor,
}

impl Grouped {
    pub fn apply(self, lane: u32, argument: u32, size: u32, wave: u32) -> Named {
        if !size.is_power_of_two() || size > wave {
            return Named::Undefined;
        }
        let by = argument.min(size) as i32;
        let named = match self {
            Self::Broadcast => Pattern::broadcast(size, argument).apply(lane),
            Self::Up => Pattern::Shift { size, by: -by }.apply(lane),
            Self::Down => Pattern::Shift { size, by }.apply(lane),
            // A lane may read from an earlier group, though not from a later one.
            Self::Xor if argument < wave && lane ^ argument <= lane | (size - 1) => Named::Lane(lane ^ argument),
            Self::Xor => Named::Outside,
        };
        if named == Named::Outside { Named::Lane(lane) } else { named }
    }
}

/// The rule of each opcode that has one of its own, and what a lane gets whose source is inactive. `None` reads it.
const RULES: [(OpcodeTrait, Rule, Option<Source>); 13] = [
    (OpcodeTrait::PermutesRow, Rule::Listed(0), Some(Source::Kept)),
    (OpcodeTrait::PermutesOtherRow, Rule::Listed(16), Some(Source::Kept)),
    (OpcodeTrait::PermutesRowByLane, Rule::Chosen(0), Some(Source::Kept)),
    (OpcodeTrait::PermutesOtherRowByLane, Rule::Chosen(16), Some(Source::Kept)),
    (OpcodeTrait::ExchangesHalves, Rule::Fixed(Pattern::xor(32)), None),
    (OpcodeTrait::SwapsRows, Rule::Swap(16), None),
    (OpcodeTrait::SwapsHalves, Rule::Swap(32), None),
    (OpcodeTrait::BroadcastsInGroup, Rule::Grouped(Grouped::Broadcast), None),
    (OpcodeTrait::ShiftsUpInGroup, Rule::Grouped(Grouped::Up), None),
    (OpcodeTrait::ShiftsDownInGroup, Rule::Grouped(Grouped::Down), None),
    (OpcodeTrait::XorsInGroup, Rule::Grouped(Grouped::Xor), None),
    (OpcodeTrait::GathersLanes, Rule::Gather(0), Some(Source::Zero)),
    (OpcodeTrait::ScattersLanes, Rule::Scatter(0), Some(Source::Zero)),
];

/// How an instruction moves one operand between lanes: by DPP, `ds_swizzle_b32`, `v_permlane*` or `ds_*permute*`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Permutation {
    /// The operand that is read from other lanes.
    pub data: Operand,
    /// The first result.
    pub result: Operand,
    /// The operands whose values choose the lanes.
    pub selectors: [Option<Operand>; 2],
    /// The size of the wave.
    pub lanes: u32,
    /// The lanes that DPP's `row_mask` and `bank_mask` let write.
    pub enabled: u64,
    /// What a lane gets whose source lies outside its row or its wave.
    pub outside: Source,
    /// What a lane gets whose source is inactive. `None` means that it reads that lane all the same.
    pub inactive: Option<Source>,
    rule: Rule,
    /// How many lanes `ds_permute_b32` and `ds_bpermute_b32` reach.
    reach: u32,
}

/// gfx10 and gfx11 run a wave64's `ds_permute_b32` and `ds_bpermute_b32` as two of 32 lanes (RDNA 3 and 4 12.5.2).
pub(super) fn reach(target: Target) -> u32 {
    if HAS_GFX10_INSTS.has(target) && !HAS_GFX12_INSTS.has(target) { 32 } else { wave_size(target) }
}

/// The lanes that a row mask and a bank mask both enable.
pub(super) fn enabled(rows: u32, banks: u32) -> u64 {
    let spread = |mask: u32, width: u32| (0..4).map(|bit| u64::from(mask >> bit & 1) << (bit * width)).sum::<u64>();
    spread(rows, 16) * spread(banks, 4) * 0xf
}

fn rule_of(operands: &Operands) -> Option<(Rule, Option<Source>)> {
    let value = |kind| operands.find_kind(kind).map(|index| operands.values[index]);
    if let Some(control) = value(Kind::DppCtrl) {
        Some((Rule::Fixed(Pattern::dpp(operands.target, control)), Some(Source::Kept)))
    } else if let Some(entries) = value(Kind::Dpp8) {
        Some((Rule::Fixed(Pattern::List { size: 8, entries: entries.into(), xor: 0 }), Some(Source::Zero)))
    } else if let Some(offset) = value(Kind::Swizzle) {
        Some((Rule::Fixed(Pattern::swizzle(operands.target, offset)), Some(Source::Zero)))
    } else {
        RULES.iter().find(|row| operands.has(row.0)).map(|row| (row.1, row.2))
    }
}

impl Permutation {
    /// `None` if each lane keeps to itself.
    pub fn of(instruction: &Instruction) -> Option<Self> {
        let operands = instruction.unpack()?;
        let (mut rule, mut inactive) = rule_of(&operands)?;
        let operand = |name| instruction.operands().nth(operands.index_of(name)?);
        let lanes = wave_size(operands.target);
        let mut fetches = operands.has(OpcodeTrait::FetchesInactive);
        let mut zeroes = operands.get(OpName::BoundCtrl) == Some(1);
        if let Some(index) = operands.index_of(OpName::Fi) {
            // DPP8 has its FI in the code of SRC0, which the slot counts from its bias.
            fetches |= operands.values[index] != u32::from(operands.slot(index).default);
        }
        let mut selectors = [operand(OpName::Src1), operand(OpName::Src2)];
        match &mut rule {
            Rule::Listed(_) | Rule::Chosen(_) => {
                let op_sel = operands.get(OpName::OpSel).unwrap_or(0);
                fetches = op_sel & 1 != 0;
                zeroes = op_sel & 2 != 0;
            }
            Rule::Gather(offset) | Rule::Scatter(offset) => {
                *offset = operands.get(OpName::Offset).unwrap_or(0);
                selectors = [operand(OpName::Addr), None];
            }
            // CDNA 4's manual leaves EXEC out of the swaps.
            Rule::Swap(_) if !HAS_GFX12_INSTS.has(operands.target) => inactive = Some(Source::Undefined),
            Rule::Fixed(_) => selectors = [None; 2],
            Rule::Swap(_) | Rule::Grouped(_) => {}
        }
        let moves_second = operands.has(OpcodeTrait::SubtractsReversed)
            || operands.has(OpcodeTrait::ShiftsReversed) && !HAS_GFX11_INSTS.has(operands.target);
        let source = if moves_second { OpName::Src1 } else { OpName::Src0 };
        let mask = |name| operands.get(name).unwrap_or(15);
        Some(Self {
            data: [source, OpName::Data0, OpName::Addr].into_iter().find_map(operand)?,
            result: instruction.operands().next()?,
            selectors,
            lanes,
            enabled: enabled(mask(OpName::RowMask), mask(OpName::BankMask)) & u64::MAX >> (64 - lanes),
            outside: if zeroes { Source::Zero } else { Source::Kept },
            inactive: inactive
                .filter(|_| !fetches)
                .map(|it| if zeroes && it == Source::Kept { Source::Zero } else { it }),
            rule,
            reach: reach(operands.target),
        })
    }

    /// Where `lane` gets its value of [`data`](Self::data) from, while the lanes of `exec` are active.
    pub fn source(&self, lane: u32, exec: u64, values: Selectors) -> Source {
        let selector = |index: usize, lane| self.selectors[index].as_ref().map_or(0, |operand| values(operand, lane));
        let addressed =
            |lane: u32, offset: u32| lane - lane % self.reach + selector(0, lane).wrapping_add(offset) / 4 % self.reach;
        let named = match self.rule {
            _ if lane >= self.lanes || exec & self.enabled & 1 << lane == 0 => return Source::Kept,
            Rule::Fixed(pattern) => pattern.apply(lane),
            Rule::Listed(xor) => {
                let entries = u64::from(selector(1, lane)) << 32 | u64::from(selector(0, lane));
                Pattern::List { size: 16, entries, xor }.apply(lane)
            }
            Rule::Chosen(xor) => Named::Lane((lane & !15 | selector(0, lane) & 15) ^ xor),
            Rule::Swap(size) if lane & size == 0 => return Source::Kept,
            Rule::Swap(size) => Named::Lane(lane ^ size),
            Rule::Grouped(grouped) => grouped.apply(lane, selector(0, lane), selector(1, lane), self.lanes),
            Rule::Gather(offset) => Named::Lane(addressed(lane, offset)),
            Rule::Scatter(offset) => {
                let sends = |&from: &u32| exec >> from & 1 == 1 && addressed(from, offset) == lane;
                return (0..self.lanes).rfind(sends).map_or(Source::Zero, Source::Lane);
            }
        };
        self.read(named, exec)
    }

    /// Whether it writes [`data`](Self::data) too, as `v_permlane16_swap_b32` does.
    pub fn is_swap(&self) -> bool {
        matches!(self.rule, Rule::Swap(_))
    }

    /// For a swap: the lane of the old [`result`](Self::result) that `lane` of [`data`](Self::data) gets.
    pub fn swapped(&self, lane: u32, exec: u64) -> Source {
        match self.rule {
            Rule::Swap(size) if lane < self.lanes && lane & size == 0 && exec >> lane & 1 == 1 => {
                self.read(Named::Lane(lane ^ size), exec)
            }
            _ => Source::Kept,
        }
    }

    fn read(&self, named: Named, exec: u64) -> Source {
        match named {
            // `v_permlane64_b32` does nothing in wave32.
            Named::Lane(from) if from >= self.lanes => Source::Kept,
            Named::Lane(from) => self.inactive.filter(|_| exec >> from & 1 == 0).unwrap_or(Source::Lane(from)),
            Named::Outside => self.outside,
            Named::Undefined => Source::Undefined,
        }
    }

    /// Whether each lane names the lane that it sends to. Of several senders the highest is taken, though the manuals
    /// promise none.
    pub fn is_scatter(&self) -> bool {
        matches!(self.rule, Rule::Scatter(_))
    }

    /// A value for selector `index` in `lane` that shows what the instruction does.
    pub(crate) fn example(&self, index: usize, lane: u32) -> u32 {
        match self.rule {
            Rule::Listed(_) => [0x8765_4321, 0x0fed_cba9][index],
            Rule::Grouped(_) => [2, 8][index],
            Rule::Gather(_) | Rule::Scatter(_) => 4 * (lane + 1),
            _ => lane + 1,
        }
    }
}
