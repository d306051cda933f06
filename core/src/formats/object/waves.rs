//! Finds the wave size of each function. The bytes of an instruction do not say it, so it has to come from around them.

use super::elf::{Elf, Named};
use super::slice;
use crate::code::linkage::NT_AMD_PAL_METADATA;
use crate::code::symbol::STT_AMDGPU_HSA_KERNEL;
use crate::code::{descriptor, kernel_code};
use crate::codec::{Instruction, Register, RegisterRange, Status};
use crate::formats::metadata::{self, Node};
use crate::isa::Target;
use alloc::{format, vec::Vec};
use hashbrown::HashMap;
use object::LittleEndian as LE;
use object::elf::Sym64;

/// Each hardware stage that can run wave32, with the register and the bit that choose it.
const WAVE32_BITS: [(&str, u64, u32); 5] =
    [("cs", 0x2e00, 15), ("ps", 0xa1b6, 15), ("hs", 0xa2d5, 21), ("gs", 0xa2d5, 22), ("vs", 0xa2d5, 23)];

/// How many instructions of a function are searched for a sign of its wave size.
const SAMPLE: usize = 4096;

/// Whether each kernel or shader is wave64, by its name.
pub(super) type Kernels = HashMap<Vec<u8>, bool>;

/// What descriptors and PAL's metadata say.
pub(super) fn stated(elf: &Elf<'_>, symbols: &[Named<'_, Sym64<LE>>]) -> Kernels {
    let mut kernels = Kernels::new();
    for &(name, symbol) in symbols {
        let (section, offset) = elf.place(symbol);
        let header = |size: usize| slice(elf.contents(section), offset, size as u64);
        if let Some((kernel, bytes)) = name.strip_suffix(descriptor::SUFFIX.as_bytes()).zip(header(descriptor::SIZE)) {
            kernels.entry(kernel.into()).or_insert(descriptor::is_wave64(bytes));
        } else if let Some(bytes) = header(kernel_code::SIZE).filter(|_| symbol.st_type() == STT_AMDGPU_HSA_KERNEL) {
            kernels.entry(name.into()).or_insert(kernel_code::is_wave64(bytes));
        }
    }
    if kernels.is_empty() {
        for note in elf.notes() {
            match note.n_type(LE).0 {
                NT_AMD_PAL_METADATA => add_stages(&Node::Nil, Some(&pairs_of(note.desc())), &mut kernels),
                metadata::NT_AMDGPU_METADATA => add_pipelines(&metadata::decode(note.desc()), &mut kernels),
                _ => {}
            }
        }
    }
    kernels
}

fn pairs_of(bytes: &[u8]) -> Node<'static> {
    let words = bytes.as_chunks().0.iter().map(|&word| Node::Unsigned(u32::from_le_bytes(word).into()));
    Node::Map(words.clone().step_by(2).zip(words.skip(1).step_by(2)).collect())
}

fn add_pipelines(root: &Option<Node>, kernels: &mut Kernels) {
    for pipeline in root.iter().filter_map(|root| root.get("amdpal.pipelines")).flat_map(Node::elements) {
        add_stages(pipeline.get(".hardware_stages").unwrap_or(&Node::Nil), pipeline.get(".registers"), kernels);
    }
}

/// From version 3 on, each stage states its wave size. Before that, the registers do.
fn add_stages(stages: &Node, registers: Option<&Node>, kernels: &mut Kernels) {
    for (name, register, bit) in WAVE32_BITS {
        let stage = stages.get(&format!(".{name}"));
        let by_register = registers.filter(|all| !all.pairs().is_empty()).map(|all| {
            let value = all.pairs().iter().find(|pair| pair.0.number() == Some(register));
            value.and_then(|pair| pair.1.number()).unwrap_or(0) >> bit & 1 == 0
        });
        let size = stage.and_then(|stage| stage.get(".wavefront_size")?.number());
        let Some(is_wave64) = size.map(|size| size == 64).or(by_register) else { continue };
        let named = [".entry_point_symbol", ".entry_point"].into_iter().find_map(|key| stage?.get(key)?.text());
        kernels.insert(named.map_or_else(|| format!("_amdgpu_{name}_main"), Into::into).into_bytes(), is_wave64);
    }
}

/// What the code of a function shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    IsWave64(bool),
    /// It reads differently in the two sizes, and either could be right.
    Open,
    /// It reads the same in both.
    Neither,
}

/// Scalar instructions give it away, by treating a lane mask as one register or as two.
pub(super) fn sign(target: Target, mut bytes: &[u8]) -> Sign {
    let mut sign = Sign::Neither;
    // The last mask that a vector instruction named, in wave64.
    let mut mask = None;
    for _ in 0..SAMPLE {
        if bytes.is_empty() || !target.processor().has_both_wave_sizes() {
            break;
        }
        let [narrow, wide] = [false, true].map(|is_wave64| Instruction::decode(target.with_wave64(is_wave64), bytes));
        bytes = &bytes[narrow.bytes().len()..];
        let named = |it: &Instruction| Vec::from_iter(it.operands().map(|operand| operand.value.registers()));
        let [as_wave32, as_wave64] = [named(&narrow), named(&wide)];
        let writes = wide.writes();
        let is_scalar_logic = writes.contains(Register::SCC);
        let names =
            |range: Option<RegisterRange>| is_scalar_logic && range.is_some_and(|it| as_wave32[1..].contains(&it));
        if as_wave32 != as_wave64 || narrow.second_opcode().is_some() {
            if narrow.status() == Status::Ok && wide.status() != Status::Ok {
                return Sign::IsWave64(false);
            }
            mask = as_wave64.iter().zip(&as_wave32).find(|(wide, narrow)| wide != narrow).map(|(&wide, _)| wide);
            sign = if sign == Sign::Neither { Sign::Open } else { sign };
        } else if as_wave32.is_empty() {
            continue;
        } else if as_wave32.iter().any(|range| range.iter().any(|it| it == Register::EXEC_HI))
            || is_scalar_logic && writes.contains(Register::EXEC_HI)
            || names(mask)
        {
            return Sign::IsWave64(true);
        } else if writes.contains(Register::EXEC_LO) && !writes.contains(Register::EXEC_HI)
            || as_wave32.contains(&Register::EXEC_LO.into())
            || names(mask.map(|mask| mask.part(0, 1)))
        {
            // Wave64 code may use the halves of EXEC one after the other, so the search goes on.
            sign = Sign::IsWave64(false);
        } else {
            mask = mask.filter(|&mask| !writes.overlaps(mask));
        }
    }
    sign
}
