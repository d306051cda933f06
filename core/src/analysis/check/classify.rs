//! Finds the classes of an instruction, and the roles of its registers.

use super::body::{Op, Touch};
use super::counter::{self, Counter, NO_WAIT};
use super::cure::depctr_classes;
use super::table::{CLASS_SETS, Classes, FLAG_CLASSES, MNEMONIC_CLASSES, class, file, role};
use crate::analysis::step::Steps;
use crate::codec::{Destination, Flow, Instruction, Operand, OperandValue, Register, RegisterFile, RegisterRange};
use crate::isa::{self, Encoding, FieldName, Kind, MatrixRow, OpName, form_flag, property};
use crate::lanes::Multiplication;
use crate::operand::{Operands, hwreg, sendmsg};
use alloc::vec::Vec;

const MEMORY: Classes = class::VMEM | class::DS | class::TENSOR;
const EXPLICIT_READ: u16 = role::READ | role::SOURCE;

// Operand codes.
const SRC_FLAT_SCRATCH_BASE_LO: u16 = 230;
const SRC_FLAT_SCRATCH_BASE_HI: u16 = 231;
const SRC_VCCZ: u16 = 251;
const SRC_EXECZ: u16 = 252;
const SRC_LDS_DIRECT: u16 = 254;

/// Appends the touches of a step, and returns the rest of what is known of it.
pub(super) fn op(steps: &Steps, step: usize, touches: &mut Vec<Touch>) -> Op {
    let instruction = &steps.all[step].instruction;
    let start = touches.len();
    let mut op = Op {
        classes: class::ANY,
        touches: 0..0,
        waits: [NO_WAIT; counter::COUNT],
        states: 1,
        number: 0,
        follows_gap: false,
    };
    if let Some(operands) = instruction.unpack() {
        op.classes = operands.halves().fold(0, |all, half| all | listed_classes(half));
        if op.classes & MEMORY != 0 {
            op.classes &= !class::VALU;
        }
        for operand in instruction.operands() {
            add_operand(&operands, operand, &mut op.classes, touches);
        }
        add_implicit(steps, step, op.classes, start, touches);
        match op.classes {
            classes if classes & class::VALU != 0 => read_vector(instruction, &operands, &mut op),
            classes if classes & class::SALU != 0 => read_scalar(&operands, &mut op, touches),
            _ => read_memory(instruction, &operands, &mut op, &mut touches[start..]),
        }
        op.classes |= flow_classes(steps.all[step].flow) | register_classes(&touches[start..]);
    }
    op.touches = start as u32..touches.len() as u32;
    op
}

fn listed_classes(encoding: Encoding) -> Classes {
    let flags = encoding.form().properties().tsflags;
    let [named, left_out] = CLASS_SETS[usize::from(MNEMONIC_CLASSES[encoding.opcode.mnemonic().number()])];
    FLAG_CLASSES.iter().filter(|row| flags & row.0 != 0).fold(named, |all, row| all | 1 << row.1) & !left_out
}

fn when(condition: bool, classes: Classes) -> Classes {
    if condition { classes } else { 0 }
}

fn touch(registers: RegisterRange, roles: u16) -> Option<Touch> {
    let first = registers.first()?;
    let file = match first {
        Register::VCC_LO | Register::VCC_HI => file::VCC,
        Register::EXEC_LO | Register::EXEC_HI => file::EXEC,
        Register::M0 => file::M0,
        Register::SCC => file::SCC,
        Register::MODE => return None,
        _ => match first.file() {
            RegisterFile::Vgpr => file::V,
            RegisterFile::Agpr => file::A,
            _ => file::S,
        },
    };
    Some(Touch { registers, roles, file, spared: 0 })
}

/// On gfx1250 the scratch base passes through s102 and s103.
fn scratch_base(half: u32, count: u32) -> Option<Touch> {
    touch(RegisterRange::new(Register::new(RegisterFile::Sgpr, 102 + half)?, count), role::BASE)
}

fn add_operand(operands: &Operands, operand: Operand, classes: &mut Classes, touches: &mut Vec<Touch>) {
    let index = usize::from(operand.index);
    let slot = operands.slot(index);
    let spared = match operand.value {
        OperandValue::Half { is_high, .. } => 2 - u8::from(is_high),
        OperandValue::Code(SRC_VCCZ | SRC_EXECZ) => {
            return touches.extend(touch(operand.reads, role::READ | role::ZERO));
        }
        OperandValue::Code(SRC_FLAT_SCRATCH_BASE_LO) => {
            return touches.extend(scratch_base(0, slot.dwords(operands.target)));
        }
        OperandValue::Code(SRC_FLAT_SCRATCH_BASE_HI) => return touches.extend(scratch_base(1, 1)),
        OperandValue::Code(SRC_LDS_DIRECT) => return *classes |= class::LDS_DIRECT,
        OperandValue::Registers(_) => 0,
        _ => return,
    };
    let is = |wanted: Classes| *classes & wanted != 0;
    let form = operands.second.filter(|_| index >= operands.split.into()).unwrap_or(operands.first).form();
    let is_first = index == 0 || index == usize::from(operands.split);
    let accumulates = form.has(form_flag::TIED_FIRST) && is(class::DOT | class::MFMA | class::WMMA);
    let is_result = !operand.writes.is_empty();
    let is_tied = form.has(if is_first { form_flag::TIED_FIRST } else { form_flag::TIED_SECOND });
    let roles = match slot.name {
        _ if is_result && is(MEMORY) && !operands.has(isa::OpcodeTrait::Atomic) => 0,
        _ if is_result && accumulates => EXPLICIT_READ | role::ADDEND,
        _ if is_result && !is_tied => 0,
        OpName::Src2 | OpName::Vcc | OpName::Vsrc2X | OpName::Vsrc2Y if is_mask(operand.reads, *classes) => {
            role::READ | role::MASK
        }
        OpName::Src2 if !accumulates && is(class::DOT | class::MFMA | class::WMMA) => EXPLICIT_READ | role::ADDEND,
        OpName::Src0 => EXPLICIT_READ | role::FACTOR | role::FIRST,
        OpName::Src1 => EXPLICIT_READ | role::FACTOR | role::SECOND,
        OpName::Vdata | OpName::Vdst if is(MEMORY) => EXPLICIT_READ | role::DATA,
        _ => EXPLICIT_READ | role::FACTOR,
    };
    // A source that is only the rest of a result is no use of its value.
    let read = touch(operand.reads, roles).filter(|_| roles != 0);
    let old = if is(class::DPP) && index == 0 && !operand.reads.is_empty() { role::OLD } else { 0 };
    let written = touch(operand.writes, role::WRITE | role::RESULT | old);
    touches.extend(read.into_iter().chain(written).map(|touch| Touch { spared, ..touch }));
}

fn is_mask(registers: RegisterRange, classes: Classes) -> bool {
    classes & (class::SELECT | class::CARRY) != 0 && registers.first().is_some_and(|it| it.file() != RegisterFile::Vgpr)
}

/// Adds the registers that no operand names. The touches of the operands begin at `start`.
fn add_implicit(steps: &Steps, step: usize, classes: Classes, start: usize, touches: &mut Vec<Touch>) {
    let named = start..touches.len();
    for (ranges, roles) in [(steps.reads(step), role::READ), (steps.writes(step), role::WRITE)] {
        for implicit in ranges.iter().filter_map(|&range| touch(range, roles)).filter(|touch| touch.file >= file::VCC) {
            let is_named = |other: &Touch| other.registers == implicit.registers && other.has(roles);
            if !touches[named.clone()].iter().any(is_named) {
                let is_mask = implicit.file == file::VCC && roles == role::READ && classes & class::VALU != 0;
                touches.push(Touch { roles: if is_mask { roles | role::MASK } else { roles }, ..implicit });
            }
        }
    }
}

fn register_classes(touches: &[Touch]) -> Classes {
    let any = |roles, files| touches.iter().any(|touch| touch.has(roles) && touch.file & files != 0);
    when(any(role::READ, file::S), class::READS_SGPR)
        | when(any(role::READ, file::VCC), class::READS_VCC)
        | when(any(role::WRITE, file::S | file::VCC), class::WRITES_SGPR)
        | when(any(role::WRITE, file::EXEC), class::WRITES_EXEC)
}

fn flow_classes(flow: Flow) -> Classes {
    match flow {
        Flow::Branch { target: Destination::Offset(_), .. } => class::BRANCH,
        Flow::Branch { .. } | Flow::Call(_) | Flow::Return => class::JUMP,
        _ => 0,
    }
}

fn read_vector(instruction: &Instruction, operands: &Operands, op: &mut Op) {
    const DWORD: u32 = 6;
    let classes = op.classes;
    if isa::HAS_GFX940_INSTS.has(operands.target) && classes & class::MFMA == 0 {
        let is_packed = operands.get(OpName::OpSelHi);
        let field = operands.get(OpName::OpSel).filter(|_| is_packed.is_none()).and_then(|_| {
            let field = operands.form().format().fields().iter().find(|field| field.name == FieldName::Opsel)?;
            Some(operands.bits.get(field.lo, field.width))
        });
        let result_bits = if classes & class::BYTE_SEL != 0 { 0b1100 } else { 0b1000 };
        let moves_bits = field.is_some_and(|op_sel| op_sel & result_bits != 0)
            || operands.get(OpName::DstSel).is_some_and(|part| part != DWORD);
        op.classes |=
            when(moves_bits, class::DST_SEL) | when(is_packed.is_some_and(|bits| bits & 1 == 1), class::PACKED);
    }
    if classes & (class::MFMA | class::WMMA) != 0 {
        // LLVM also pads what the manual lacks, and so what has no figure of cycles to show.
        let listed = || Some(MatrixRow::of(operands.first.opcode, operands.target.processor())?.cycles.into());
        let cycles = Multiplication::of(instruction).and_then(|product| product.cycles).or_else(listed).unwrap_or(0);
        op.number = (cycles / 4) as u8;
        op.classes |= when(classes & class::WMMA != 0 && cycles >= 16, class::SLOW_WMMA);
    }
    if operands.get(OpName::WaitExp).is_some() {
        op.waits = counter::waits(operands, classes);
    }
}

fn read_scalar(operands: &Operands, op: &mut Op, touches: &mut Vec<Touch>) {
    const MSG_DEALLOC_VGPRS: u32 = 3;
    let target = operands.target;
    let of_kind = |kind| operands.find_kind(kind).map(|index| operands.values[index]);
    if op.classes & class::WAIT != 0 {
        op.waits = counter::waits(operands, op.classes);
        let is_zero = |counter: Counter| op.waits[counter as usize] == 0;
        let depctr = of_kind(Kind::Depctr).or((op.classes & class::WAIT_IDLE != 0).then_some(0));
        op.classes |= depctr.map_or(0, depctr_classes)
            | when([Counter::Load, Counter::Exp, Counter::Ds].into_iter().all(is_zero), class::WAITCNT_0)
            | when(is_zero(Counter::Ds), class::LGKMCNT_0)
            | when(is_zero(Counter::Store), class::VSCNT_0);
    } else if op.classes & class::S_NOP != 0 {
        let bits = match target.processor().version()[0] {
            ..=7 => 3,
            8..=11 => 4,
            _ => 7,
        };
        op.states = 1 + (operands.values[0] % (1 << bits)) as u8;
    } else if let Some(value) = of_kind(Kind::Hwreg) {
        const REPLAY_MODE: u32 = 25;
        const VSKIP: u32 = 28;
        let [id, offset, width] = hwreg::split(value);
        let has_bit = |bit| (offset..offset + width).contains(&bit) && op.classes & class::SETREG != 0;
        let bits = when(has_bit(VSKIP), class::VSKIP) | when(has_bit(REPLAY_MODE), class::REPLAY_MODE);
        op.number = id as u8;
        op.classes |= match (id, isa::HAS_GFX12_INSTS.has(target)) {
            (1, _) => class::MODE | bits,
            (2, _) | (4, true) => class::STATUS,
            (3, false) => class::TRAPSTS,
            (17 | 18, true) => class::EXCP_FLAG,
            _ => 0,
        };
        if matches!(id, 20 | 21) && op.classes & class::GETREG != 0 {
            touches.extend(scratch_base(id - 20, 1));
        }
    } else if let Some(value) = of_kind(Kind::Sendmsg).filter(|_| isa::HAS_GFX11_INSTS.has(target)) {
        op.classes |= when(sendmsg::split(target, value)[0] == MSG_DEALLOC_VGPRS, class::DEALLOC);
    }
}

fn read_memory(instruction: &Instruction, operands: &Operands, op: &mut Op, touches: &mut [Touch]) {
    let classes = op.classes;
    let is = |wanted: Classes| classes & wanted != 0;
    let is_on = |name| {
        operands.index_of(name).is_some_and(|at| operands.slot(at).kind == Kind::Token || operands.values[at] == 1)
    };
    let is_image = operands.form().image().is_some();
    for touch in touches.iter_mut() {
        if touch.has(role::RESULT | role::DATA) && is(class::LOW_HALF | class::HIGH_HALF) {
            touch.spared = if is(class::LOW_HALF) { 2 } else { 1 };
        }
    }
    let fills_lds = is(class::FILLS_LDS) || is_on(OpName::Lds) && !is(class::LDS_DMA);
    let loads = touches.iter().any(|touch| touch.has(role::RESULT)) || fills_lds;
    let stores = instruction.properties().contains(property::MAY_STORE) && !fills_lds;
    let offset_register = operands.get(OpName::Soffset).is_some_and(|code| code < 128);
    let is_wide = has_wide_data(touches);
    let target = operands.get(OpName::Tgt).unwrap_or(0);
    op.classes |= when(loads, class::LOAD)
        | when(stores, class::STORE)
        | when(fills_lds, class::FILLS_LDS)
        | when(is_on(OpName::Lds), class::LDS_DMA)
        | when(is_on(OpName::Gds), class::GDS)
        | when(is_wide && (is(class::FLAT_FORMAT) || is(class::BUFFER) && !offset_register), class::WIDE_STORE)
        | when(is_image && instruction.bytes().len() >= 16, class::LONG_NSA)
        | when(
            is(class::BUFFER) && operands.get(OpName::Offset).is_some_and(|offset| offset & 6 != 0),
            class::ODD_OFFSET,
        )
        | when((12..=16).contains(&target), class::POSITION)
        | when(target >= 32, class::PARAMETER);
    if let Some(count) = operands.get(OpName::WaitVdst).or(operands.get(OpName::WaitVaVdst)) {
        op.number = count as u8;
        op.classes |=
            when(count == 0, class::VA_VDST_0) | when(operands.get(OpName::WaitVmVsrc) == Some(0), class::VM_VSRC_0);
    }
}

/// Whether it sends more than 64 bits of data to memory.
pub(super) fn has_wide_data(touches: &[Touch]) -> bool {
    touches.iter().any(|touch| touch.has(role::DATA) && touch.registers.len() > 2)
}
