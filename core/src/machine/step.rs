//! One instruction, made ready to run under one MODE.

use super::Refusal;
use super::binding::{Binding, Finish, Home};
use super::builder::Builder;
use super::compile::{Compiler, MEM, Needs};
use super::control::Control;
use super::mode::Mode;
use super::operands::Unpacked;
use super::product::{Cells, Product};
use super::row::{Remark, Row};
use super::shuffle::Shuffle;
use super::stop::Warning;
use super::transfer::{Transfer, second_piece};
use super::types::Type;
use super::wave;
use crate::codec::{Flow, Instruction, Operand, OperandValue, Status};
use crate::isa::{HAS_GFX1250_INSTS, OpName, OpcodeTrait, tsflag};
use crate::lanes::{Operation, Selection, wave_size};
use alloc::{boxed::Box, format, vec::Vec};
use wavebits_alu::Program;

#[derive(Default)]
pub(super) struct Step {
    pub size: u64,
    /// Whether no code follows it.
    pub is_last: bool,
    pub program: Program,
    /// How many lanes it runs in, which is 1 for a scalar instruction.
    pub lanes: usize,
    pub ignores_exec: bool,
    /// How many rows of vectors it reaches.
    pub rows: usize,
    pub shuffle: Option<Box<Shuffle>>,
    pub transfer: Option<Box<Transfer>>,
    pub product: Option<Box<Product>>,
    pub controls: Vec<Control>,
    pub warnings: Vec<Warning>,
    pub is_branch: bool,
    pub is_call: bool,
}

type Bindings = Vec<(&'static str, Option<u32>, Binding)>;

/// Whether its registers depend on M0.
pub(super) fn is_indexed(instruction: &Instruction, mode: Mode) -> bool {
    instruction.is_indexed() || mode.indexes_vgprs() && instruction.tsflags() & tsflag::USES_CONSTANT_BUS != 0
}

impl Step {
    /// `m0` is given if it [`is_indexed`].
    pub fn new(instruction: Instruction, mode: Mode, m0: Option<u32>, cells: &mut Cells) -> Result<Self, Refusal> {
        let unpacked = Unpacked::new(instruction.with_vgpr_msb(mode.vgpr_msb()));
        let unpacked = unpacked.ok_or_else(|| format!("is no whole instruction of {}", mode.processor.name()))?;
        let row_of = |half: crate::isa::Encoding| Row::of(half.opcode, mode.processor).ok_or("does not run here");
        let rows = unpacked.operands.halves().map(row_of).collect::<Result<Vec<_>, _>>()?;
        if instruction.status() == Status::Illegal {
            return Err("is illegal, so no manual says what it does".into());
        }
        let mut step = Self { size: instruction.bytes().len() as u64, lanes: 1, ..Self::default() };
        if !unpacked.is_scalar() {
            if mode.skips_vectors() {
                return Ok(step);
            }
            step.lanes = wave_size(instruction.target()) as usize;
        }
        step.ignores_exec = unpacked.is_scalar() || rows[0].has(Remark::EveryLane);
        step.is_call = matches!(instruction.flow(), Flow::Call(_));
        step.is_branch = instruction.flow() != Flow::Next;
        step.warnings.extend(rows.iter().any(|row| row.has(Remark::Approximate)).then_some(Warning::Approximate));
        step.warnings.extend(surprise(&unpacked, mode, rows[0]));
        step.shuffle = Shuffle::new(&unpacked)?.map(Box::new);

        let mut builder = Builder { program: Program::default(), mode, row: rows[0] };
        let mut needs = Needs::default();
        for (half, &row) in rows.iter().enumerate() {
            builder.row = row;
            let finish = Finish::of(&unpacked, row);
            if finish.clamps && HAS_GFX1250_INSTS.has(mode.processor) && row.types().any(is_byte_float) {
                return Err("converts E5M3, which does not run here".into());
            }
            for (half, mut bindings) in operations(&unpacked, half, row)?.into_iter().enumerate() {
                if let Some(m0) = m0.filter(|_| mode.indexes_vgprs()) {
                    needs.leaves_registers |= !index_vgprs(&mut bindings, m0, &unpacked);
                }
                if let Some(shuffle) = &mut step.shuffle {
                    shuffle.redirect(&mut bindings, &unpacked);
                }
                let compiler = Compiler {
                    builder: &mut builder,
                    needs: &mut needs,
                    unpacked: &unpacked,
                    bindings,
                    finish,
                    half,
                    m0,
                    known: Vec::new(),
                };
                compiler.run()?;
            }
        }
        if needs.reads_memory || needs.writes_memory {
            step.transfer = Some(Transfer::new(&unpacked, rows[0], &needs)?.into());
        }
        if needs.controls.contains(&Control::MultiplyMatrices) {
            let product = Product::new(&unpacked, mode, rows[0], cells)?;
            step.warnings.extend(product.is_approximate().then_some(Warning::Approximate));
            step.product = Some(product.into());
        }
        let named = unpacked.all.iter().flat_map(|operand| operand.value.registers().iter().next_back());
        step.rows =
            named.filter(|&last| wave::is_vector(last)).fold(needs.rows, |rows, last| rows.max(wave::index(last) + 1));
        step.warnings.extend(needs.leaves_registers.then_some(Warning::OutsideRegisters));
        step.controls = needs.controls;
        step.program = builder.program;
        step.program.prune();
        Ok(step)
    }
}

fn is_byte_float(of: Type) -> bool {
    matches!(of, Type::Float(format) if format.width() == 8)
}

/// The bindings of one half of a pair: once, or for packed math twice.
fn operations(unpacked: &Unpacked, half: usize, row: Row) -> Result<Vec<Bindings>, Refusal> {
    let named = unpacked.named(half);
    let is_dot = unpacked.operands.has(OpcodeTrait::DotProduct);
    let accumulates = !named.iter().any(|it| it.0 == "c");
    if is_dot && accumulates && named.iter().any(|(_, operand)| operand.neg || operand.abs) {
        return Err("has a `neg` or an `abs`, which do not run here on two halves".into());
    }
    let Some(selection) = Selection::of(&unpacked.instruction) else {
        let names_half = named.iter().any(|(_, operand)| matches!(operand.value, OperandValue::Half { .. }));
        let is_understood =
            names_half || unpacked.permutation.is_some() || unpacked.operands.has(OpcodeTrait::MultipliesMatrices);
        if unpacked.number(OpName::OpSel) != 0 && !is_understood {
            return Err("has an `op_sel` whose meaning is not known here".into());
        }
        let mut bindings = Bindings::new();
        for (name, operand) in &named {
            bindings.push((name, None, unpacked.bind(operand)?));
        }
        if unpacked.is_for_memory() {
            // What has no register to go to or to come from is in LDS.
            let source = if row.has(Remark::SecondSource) { second_piece(row) } else { wave::LDS_DATA };
            bindings.retain(|_| !unpacked.operands.has(OpcodeTrait::StoresFromLds));
            let staged = [(MEM, wave::MEMORY, 16), ("a", source, 4), ("d", wave::LDS_DATA, 4)];
            bindings.extend(staged.map(|(name, index, dwords)| (name, None, Home::rows(index, dwords).into())));
        }
        return Ok([bindings].into());
    };
    let bind = |operation: &Operation, operand: &Operand| {
        let mut parts = operation.sources.iter().chain([&operation.result]).flatten();
        parts.find(|part| part.operand.index == operand.index).map(|part| unpacked.bind_part(part, &selection))
    };
    let mut all = Vec::new();
    for operation in selection.operations().take(if is_dot { 1 } else { 2 }) {
        let mut bindings = Bindings::new();
        for (name, operand) in &named {
            let high = selection.second.filter(|_| is_dot && row.shape(name).count.is_some());
            if let Some(high) = high.and_then(|second| bind(&second, operand)) {
                bindings.push((name, Some(1), high?));
            }
            bindings.push((name, None, bind(operation, operand).unwrap_or_else(|| unpacked.bind(operand))?));
        }
        all.push(bindings);
    }
    Ok(all)
}

/// CDNA 4 6.6: M0 has the index, and a bit for each operand that takes it. Returns whether all stay among the VGPRs.
fn index_vgprs(bindings: &mut Bindings, m0: u32, unpacked: &Unpacked) -> bool {
    let mut fits = true;
    for (name, _, binding) in bindings {
        let bit = ["a", "b", "c", "d"].iter().position(|known| known == name);
        if bit.is_some_and(|bit| m0 >> (12 + bit) & 1 == 1)
            && matches!(binding.home, Home::Registers { is_vector: true, .. })
        {
            fits &= binding.displace(m0 & 0xff, unpacked.operands.target);
        }
    }
    fits
}

/// What a user may not expect of an instruction's modifiers.
fn surprise(unpacked: &Unpacked, mode: Mode, row: Row) -> Option<Warning> {
    let ignores_omod = matches!(row.shape("d").element, Type::Float(format) if !mode.allows_omod(format));
    match unpacked.permutation {
        Some(permutation) if unpacked.slot(&permutation.data).name == OpName::Src1 => Some(Warning::MovesSecondSource),
        _ => (ignores_omod && unpacked.number(OpName::Omod) != 0).then_some(Warning::IgnoresOmod),
    }
}
