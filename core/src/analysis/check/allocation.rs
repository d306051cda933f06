//! Holds a kernel's code and its metadata to its descriptor.

use super::body::Body;
use super::table::{class, file, role};
use super::{Finding, FindingKind};
use crate::code::descriptor;
use crate::codec::{OperandValue, Register, RegisterFile, RegisterRange};
use crate::isa::{self, OpName, Processor};
use crate::syntax::Level;
use alloc::{format, vec::Vec};

struct Kernel<'a> {
    body: &'a Body<'a>,
    processor: Processor,
    /// Of the descriptor.
    offset: usize,
    descriptor: &'a [u8],
}

pub(super) fn check(body: &Body, findings: &mut Vec<Finding>) {
    let Some((offset, descriptor)) = &body.function.descriptor else { return };
    let kernel = Kernel { body, processor: body.function.target.processor(), offset: *offset, descriptor };
    kernel.check_registers(findings);
    findings.extend(kernel.check_lds());
    kernel.check_metadata(findings);
}

impl Kernel<'_> {
    fn setting(&self, name: &str) -> i64 {
        descriptor::setting(self.processor, self.descriptor, name)
    }

    /// gfx9 gives SGPRs out in sixteens, though a descriptor counts eights.
    fn granted_sgprs(&self) -> Option<i64> {
        let granule = if isa::HAS_GFX9_INSTS.has(self.processor) { 16 } else { 8 };
        descriptor::sgprs(self.processor, self.descriptor).map(|count| (count + granule - 1) / granule * granule)
    }

    /// Reports the first use of the highest register of each file, since one change mends all.
    fn check_registers(&self, findings: &mut Vec<Finding>) {
        let body = self.body;
        let all = descriptor::vgprs(self.processor, self.descriptor);
        let accum_offset = descriptor::accum_offset(self.processor, self.descriptor);
        // The wave can ask for more as it runs.
        let grows = body.classes & class::ALLOC != 0;
        let vgprs = accum_offset.unwrap_or(all + 8 * self.setting("shared_vgpr_count"));
        let sgprs = descriptor::sgprs(self.processor, self.descriptor);
        let limits = [
            (
                RegisterFile::Vgpr,
                "VGPRs",
                (!grows).then_some(vgprs),
                if accum_offset.is_some() { "accum_offset" } else { "next_free_vgpr" },
            ),
            (RegisterFile::Agpr, "AGPRs", Some((all - accum_offset.unwrap_or(0)).max(0)), "next_free_vgpr"),
            (RegisterFile::Sgpr, "SGPRs", sgprs, "next_free_sgpr"),
        ];
        for (file, name, limit, setting) in limits {
            let Some(first) = limit.and_then(|limit| Register::new(file, limit as u32)) else { continue };
            let beyond = RegisterRange::new(first, u32::MAX);
            let outside = (0..body.ops.len()).flat_map(|step| {
                let touches = body.touches(step).iter().filter(move |touch| touch.registers.overlaps(beyond));
                touches
                    .filter(|touch| !touch.has(role::BASE))
                    .filter_map(move |touch| Some((touch.registers.iter().next_back()?, step)))
            });
            let Some((register, step)) = outside.rev().max_by_key(|&(register, _)| register) else { continue };
            let needed = i64::from(register.number()) + 1;
            let (value, level) = match file {
                RegisterFile::Agpr => (needed + accum_offset.unwrap_or(0), Level::Error),
                // Authors reach AGPRs this way on purpose.
                RegisterFile::Vgpr if accum_offset.is_some() => {
                    ((needed + 3) & !3, if needed > all { Level::Error } else { Level::Info })
                }
                RegisterFile::Sgpr if Some(needed) <= self.granted_sgprs() => (needed, Level::Warning),
                _ => (needed, Level::Error),
            };
            let message = format!(
                "`{}` uses {register}, and the descriptor gives the kernel {} {name}: it needs `.amdhsa_{setting} {value}`",
                body.mnemonic(step),
                first.number()
            );
            let finding = Finding::new(FindingKind::Register, level, body.offset(step), message);
            let alias = || format!("as it stands, {register} is a{}", register.number() - first.number());
            let help = (level == Level::Info).then(alias);
            findings.push(Finding { rule: "allocation", other: Some(self.offset), help, ..finding });
        }
    }

    /// Reports the access that reaches furthest, of those whose address was set to a constant in their own block.
    fn check_lds(&self) -> Option<Finding> {
        let body = self.body;
        let arguments = body.function.metadata.iter().flat_map(|metadata| &metadata.arguments);
        if arguments
            .clone()
            .any(|argument| matches!(&*argument.kind, "dynamic_shared_pointer" | "hidden_dynamic_lds_size"))
        {
            return None;
        }
        let size = self.setting("group_segment_fixed_size") as u64;
        let is_access = |step: &usize| body.is(*step, class::DS) && !body.is(*step, class::GDS | class::NO_LDS);
        let ends = (0..body.ops.len()).filter(is_access).filter_map(|step| Some((lds_end(body, step)?, step)));
        let (end, step) = ends.rev().max_by_key(|&(end, _)| end).filter(|&(end, _)| end > size)?;
        let message =
            format!("`{}` needs {end} bytes of LDS, and the descriptor gives the kernel {size}", body.mnemonic(step));
        Some(Finding {
            rule: "allocation",
            other: Some(self.offset),
            help: Some("raise `.amdhsa_group_segment_fixed_size`, unless the dispatch adds LDS".into()),
            ..Finding::new(FindingKind::Lds, Level::Warning, body.offset(step), message)
        })
    }

    fn check_metadata(&self, findings: &mut Vec<Finding>) {
        let Some(metadata) = &self.body.function.metadata else { return };
        let lanes = if descriptor::is_wave64(self.descriptor) { 64 } else { 32 };
        let vgprs = descriptor::vgprs(self.processor, self.descriptor);
        let lds = self.setting("group_segment_fixed_size");
        let scratch = self.setting("private_segment_fixed_size");
        let arguments_end =
            metadata.arguments.iter().map(|argument| argument.offset.saturating_add(argument.size)).max();
        // A descriptor may leave the size of the arguments at 0, and rounds registers up.
        let kernarg = Some(self.setting("kernarg_size")).filter(|&size| size > 0);
        let rows = [
            (".wavefront_size", metadata.wave_size, Some(lanes), true, Level::Error),
            (".group_segment_fixed_size", metadata.lds, Some(lds), true, Level::Warning),
            (".private_segment_fixed_size", metadata.scratch, Some(scratch), true, Level::Warning),
            (".kernarg_segment_size", metadata.kernarg_size, kernarg, true, Level::Warning),
            (
                "the end of `.args`",
                arguments_end.filter(|_| metadata.kernarg_size == kernarg.map(|size| size as u64)),
                kernarg,
                false,
                Level::Warning,
            ),
            (".vgpr_count", metadata.vgprs, Some(vgprs), false, Level::Warning),
            (".sgpr_count", metadata.sgprs, self.granted_sgprs(), false, Level::Warning),
        ];
        for (key, stated, own, is_exact, level) in rows {
            let Some((stated, own)) = stated.zip(own) else { continue };
            if stated > own as u64 || is_exact && stated != own as u64 {
                let name = crate::formats::printable(&self.body.function.name);
                let message =
                    format!("the metadata of `{name:.256}` has {stated} for {key}, and its descriptor has {own}");
                findings.push(Finding {
                    rule: "mismatch",
                    ..Finding::new(FindingKind::Metadata, level, self.offset, message)
                });
            }
        }
    }
}

/// The address after the last byte that an LDS access touches, if that is a constant.
fn lds_end(body: &Body, step: usize) -> Option<u64> {
    const REACH: usize = 32;
    let touches = body.touches(step);
    let address = touches
        .iter()
        .find(|touch| touch.has(role::SOURCE) && touch.file == file::V && !body.is(step, class::ADDTID))?;
    let writes =
        |earlier: &usize| body.touches(*earlier).iter().any(|touch| touch.has(role::WRITE) && touch.overlaps(*address));
    let setter = (0..step).rev().take(REACH).find(writes).filter(|&setter| body.is(setter, class::V_MOV))?;
    let base = match body.instruction(setter).operands().nth(1)?.value {
        OperandValue::Inline(bits) | OperandValue::Literal(bits)
            if body.graph.block_of(setter) == body.graph.block_of(step) =>
        {
            bits as u32
        }
        _ => return None,
    };
    let operands = body.instruction(step).unpack()?;
    let data = touches.iter().filter(|touch| touch.file & (file::V | file::A) != 0 && *touch != address);
    let bytes = 4 * data.map(|touch| touch.registers.len()).min().unwrap_or(1);
    let (offset, bytes) = match operands.get(OpName::Offset0).zip(operands.get(OpName::Offset1)) {
        Some((first, second)) => {
            let element = if body.is(step, class::STORE) && !body.is(step, class::LOAD) {
                bytes
            } else {
                touches[0].registers.len() * 2
            };
            (first.max(second) * element * if body.is(step, class::STRIDE64) { 64 } else { 1 }, element)
        }
        // Bytes and halves take a whole VGPR, so of one VGPR only the first byte is sure.
        None => (operands.get(OpName::Offset)?, if bytes == 4 { 1 } else { bytes }),
    };
    // An address past 2 GiB is a way to turn an access off.
    let start = i32::try_from(base.wrapping_add(offset)).ok()?;
    Some(start as u64 + u64::from(bytes))
}
