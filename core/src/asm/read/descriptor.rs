//! `.amdhsa_kernel`, which gives a kernel's 64-byte descriptor and so its wave size.

use super::Reader;
use super::header::Bits;
use super::statement::Statement;
use super::targets::no_target;
use crate::isa::{self, Target};
use crate::syntax::{Cursor, DiagnosticKind, Evaluator, Result, Value, extra_sgprs};
use alloc::{format, vec::Vec};

/// The fields in order, each with its width, named as after `.amdhsa_`. `_` is a field that has no name.
const FIELDS: &str = "\
    group_segment_fixed_size:32 private_segment_fixed_size:32 kernarg_size:32 _:256 \
    shared_vgpr_count:4 inst_pref_size:8 _:2 named_barrier_count:3 _:15 \
    _:12 float_round_mode_32:2 float_round_mode_16_64:2 float_denorm_mode_32:2 float_denorm_mode_16_64:2 _:1 \
    dx10_clamp,round_robin_scheduling:1 _:1 ieee_mode:1 _:2 fp16_overflow:1 _:2 workgroup_processor_mode:1 \
    memory_ordered:1 forward_progress:1 \
    enable_private_segment,system_sgpr_private_segment_wavefront_offset:1 user_sgpr_count:6 \
    system_sgpr_workgroup_id_x:1 system_sgpr_workgroup_id_y:1 system_sgpr_workgroup_id_z:1 \
    system_sgpr_workgroup_info:1 system_vgpr_workitem_id:2 _:11 exception_fp_ieee_invalid_op:1 \
    exception_fp_denorm_src:1 exception_fp_ieee_div_zero:1 exception_fp_ieee_overflow:1 exception_fp_ieee_underflow:1 \
    exception_fp_ieee_inexact:1 exception_int_div_zero:1 _:1 \
    user_sgpr_private_segment_buffer:1 user_sgpr_dispatch_ptr:1 user_sgpr_queue_ptr:1 user_sgpr_kernarg_segment_ptr:1 \
    user_sgpr_dispatch_id:1 user_sgpr_flat_scratch_init:1 user_sgpr_private_segment_size:1 _:3 wavefront_size32:1 \
    uses_dynamic_stack:1 uses_cu_stores:1 _:3 user_sgpr_kernarg_preload_length:7 user_sgpr_kernarg_preload_offset:9";

/// Settings that other fields are worked out from, or that share their bits with another generation's.
const INPUTS: [&str; 7] = [
    "next_free_vgpr",
    "next_free_sgpr",
    "accum_offset",
    "tg_split",
    "reserve_vcc",
    "reserve_flat_scratch",
    "reserve_xnack_mask",
];

/// How many user SGPRs each setting takes.
const USER_SGPRS: [(&str, i64); 8] = [
    ("user_sgpr_private_segment_buffer", 4),
    ("user_sgpr_dispatch_ptr", 2),
    ("user_sgpr_queue_ptr", 2),
    ("user_sgpr_kernarg_segment_ptr", 2),
    ("user_sgpr_dispatch_id", 2),
    ("user_sgpr_flat_scratch_init", 2),
    ("user_sgpr_private_segment_size", 1),
    ("user_sgpr_kernarg_preload_length", 1),
];

const RSRC3: usize = 44 * 8;
const RSRC1: usize = 48 * 8;

fn encode(target: Target, settings: &[(&str, i64)]) -> [u8; 64] {
    let processor = target.processor();
    let major = processor.version()[0];
    let get = |name: &str| settings.iter().find(|setting| setting.0 == name).map(|setting| setting.1);
    let defaults = [
        ("float_denorm_mode_16_64", 3),
        ("dx10_clamp", (major < 12).into()),
        ("ieee_mode", (major < 12).into()),
        ("workgroup_processor_mode", (major >= 10 && !isa::HAS_CUMODE.has(target)).into()),
        ("memory_ordered", (major >= 10).into()),
        ("forward_progress", (major >= 10).into()),
        ("system_sgpr_workgroup_id_x", 1),
        ("wavefront_size32", (!target.is_wave64()).into()),
        ("user_sgpr_count", USER_SGPRS.iter().map(|&(name, count)| count * get(name).unwrap_or(0)).sum()),
    ];
    let mut header = [0; 64];
    for &(name, value) in defaults.iter().chain(settings) {
        Bits::find(FIELDS, name).into_iter().for_each(|bits| bits.write(&mut header, value));
    }
    let blocks = |count: i64, granule: i64| (count.max(1) - 1) / granule;
    let is_wave32 = get("wavefront_size32").map_or(!target.is_wave64(), |value| value != 0);
    let granule = match () {
        () if isa::HAS_1024_ADDRESSABLE_VGPRS.has(target) => 16,
        () if is_wave32 || isa::HAS_GFX90A_INSTS.has(target) => 8,
        () => 4,
    };
    Bits { low: RSRC1, width: 6 }.write(&mut header, blocks(get("next_free_vgpr").unwrap_or(0), granule));
    if major < 10 {
        let reserves = |name, default: bool| get(name).map_or(default, |value| value != 0);
        let xnack = reserves("reserve_xnack_mask", isa::HAS_XNACK_SUPPORT.has(target));
        let extra =
            extra_sgprs(processor, reserves("reserve_vcc", true), reserves("reserve_flat_scratch", true), xnack);
        let sgprs = if isa::HAS_SGPR_INIT_BUG.has(target) { 96 } else { get("next_free_sgpr").unwrap_or(0) + extra };
        Bits { low: RSRC1 + 6, width: 4 }.write(&mut header, blocks(sgprs, 8));
    }
    if isa::HAS_GFX90A_INSTS.has(target) {
        Bits { low: RSRC3, width: 6 }.write(&mut header, blocks(get("accum_offset").unwrap_or(0), 4));
        Bits { low: RSRC3 + 16, width: 1 }.write(&mut header, get("tg_split").unwrap_or(0));
    }
    header
}

impl Reader<'_> {
    pub(super) fn descriptor(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let kernel = statement.symbol_name();
        let mut settings = Vec::<(&str, i64)>::new();
        let is_in_code = self.is_in_code();
        let used_register_count = self.scratch.used_register_count;
        self.block(statement, ".end_amdhsa_kernel", &mut |reader, line, directive| {
            let name = directive.strip_prefix(".amdhsa_").filter(|&name| name != "_").unwrap_or_default();
            let Some(width) = Bits::find(FIELDS, name).map(|bits| bits.width).or(INPUTS.contains(&name).then_some(16))
            else {
                return line.error(DiagnosticKind::UnknownName, format!("a kernel descriptor has no `{directive}`"));
            };
            if settings.iter().any(|setting| setting.0 == name) {
                return line.error(DiagnosticKind::Syntax, format!("`{directive}` is given twice"));
            }
            // Elsewhere the bytes are not written, so the compiler's forward references can stay open.
            let mut ahead = line.cursor;
            let is_open = matches!(reader.scope().expression(&mut ahead)?, Value::Deferred(_));
            if is_open && !is_in_code && name != "wavefront_size32" {
                line.cursor = ahead;
                settings.push((name, 0));
            } else {
                settings.push((name, reader.constant_in(&mut line.cursor, "the value", 0..1 << width)?));
            }
            reader.scratch.nodes.clear();
            Ok(())
        })?;
        self.scratch.used_register_count &= is_in_code || used_register_count;
        let symbol = self.intern(statement, kernel?)?;
        let is_wave64 = settings.iter().find(|setting| setting.0 == "wavefront_size32").map(|setting| setting.1 == 0);
        self.check_wave_size(statement, is_wave64)?;
        self.state.symbols[symbol].is_kernel = true;
        self.state.symbols[symbol].is_wave64 = is_wave64;
        let target = self.target.ok_or_else(|| no_target(&Cursor::new(statement.input.text, statement.start)))?;
        self.add_data(statement, &if is_in_code { encode(target, &settings) } else { [0; 64] })
    }
}
