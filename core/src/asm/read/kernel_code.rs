//! `.amd_kernel_code_t`, the 256-byte header that older code objects put before a kernel's code.

use super::Reader;
use super::header::Bits;
use super::statement::Statement;
use super::targets::no_target;
use crate::asm::symbols::Binding;
use crate::isa::{self, Target};
use crate::syntax::{Cursor, DiagnosticKind, Result};
use alloc::{format, vec::Vec};

/// The fields in order, each with its names and its width. `_` is a field that has no name.
const FIELDS: &str = "\
    amd_code_version_major,kernel_code_version_major:32 amd_code_version_minor,kernel_code_version_minor:32 \
    amd_machine_kind,machine_kind:16 amd_machine_version_major,machine_version_major:16 \
    amd_machine_version_minor,machine_version_minor:16 amd_machine_version_stepping,machine_version_stepping:16 \
    kernel_code_entry_byte_offset:64 _:64 kernel_code_prefetch_byte_size:64 _:64 \
    granulated_workitem_vgpr_count,compute_pgm_rsrc1_vgprs:6 granulated_wavefront_sgpr_count,compute_pgm_rsrc1_sgprs:4 \
    priority,compute_pgm_rsrc1_priority:2 float_mode,compute_pgm_rsrc1_float_mode:8 priv,compute_pgm_rsrc1_priv:1 \
    enable_dx10_clamp,compute_pgm_rsrc1_dx10_clamp:1 debug_mode,compute_pgm_rsrc1_debug_mode:1 \
    enable_ieee_mode,compute_pgm_rsrc1_ieee_mode:1 _:5 enable_wgp_mode,compute_pgm_rsrc1_wgp_mode:1 \
    enable_mem_ordered,compute_pgm_rsrc1_mem_ordered:1 enable_fwd_progress,compute_pgm_rsrc1_fwd_progress:1 \
    enable_sgpr_private_segment_wave_byte_offset,compute_pgm_rsrc2_scratch_en:1 \
    user_sgpr_count,compute_pgm_rsrc2_user_sgpr:5 enable_trap_handler,compute_pgm_rsrc2_trap_handler:1 \
    enable_sgpr_workgroup_id_x,compute_pgm_rsrc2_tgid_x_en:1 enable_sgpr_workgroup_id_y,compute_pgm_rsrc2_tgid_y_en:1 \
    enable_sgpr_workgroup_id_z,compute_pgm_rsrc2_tgid_z_en:1 enable_sgpr_workgroup_info,compute_pgm_rsrc2_tg_size_en:1 \
    enable_vgpr_workitem_id,compute_pgm_rsrc2_tidig_comp_cnt:2 enable_exception_msb,compute_pgm_rsrc2_excp_en_msb:2 \
    granulated_lds_size,compute_pgm_rsrc2_lds_size:9 enable_exception,compute_pgm_rsrc2_excp_en:7 _:1 \
    enable_sgpr_private_segment_buffer:1 enable_sgpr_dispatch_ptr:1 enable_sgpr_queue_ptr:1 \
    enable_sgpr_kernarg_segment_ptr:1 enable_sgpr_dispatch_id:1 enable_sgpr_flat_scratch_init:1 \
    enable_sgpr_private_segment_size:1 enable_sgpr_grid_workgroup_count_x:1 enable_sgpr_grid_workgroup_count_y:1 \
    enable_sgpr_grid_workgroup_count_z:1 enable_wavefront_size32:1 _:5 enable_ordered_append_gds:1 \
    private_element_size:2 is_ptr64:1 is_dynamic_callstack:1 is_debug_enabled:1 is_xnack_enabled:1 _:9 \
    workitem_private_segment_byte_size:32 workgroup_group_segment_byte_size:32 gds_segment_byte_size:32 \
    kernarg_segment_byte_size:64 workgroup_fbarrier_count:32 wavefront_sgpr_count:16 workitem_vgpr_count:16 \
    reserved_vgpr_first:16 reserved_vgpr_count:16 reserved_sgpr_first:16 reserved_sgpr_count:16 \
    debug_wavefront_private_segment_offset_sgpr:16 debug_private_segment_buffer_sgpr:16 \
    kernarg_segment_alignment:8 group_segment_alignment:8 private_segment_alignment:8 wavefront_size:8 \
    call_convention:32 _:96 runtime_loader_kernel_symbol:64";

fn field(name: &str) -> Option<Bits> {
    match name {
        "_" => None,
        "compute_pgm_resource_registers" => Some(Bits { low: 48 * 8, width: 64 }),
        // Old kernels set it, and LLVM drops its value.
        "max_scratch_backing_memory_byte_size" => Some(Bits { low: 0, width: 0 }),
        _ => Bits::find(FIELDS, name),
    }
}

fn set(header: &mut [u8], name: &str, value: i64) {
    field(name).into_iter().for_each(|bits| bits.write(header, value));
}

fn defaults(target: Target) -> [u8; 256] {
    let [major, minor, stepping] = target.processor().version().map(i64::from);
    let mut header = [0; 256];
    let values = [
        ("amd_code_version_major", 1),
        ("amd_code_version_minor", 2),
        ("machine_kind", 1),
        ("machine_version_major", major),
        ("machine_version_minor", minor),
        ("machine_version_stepping", stepping),
        ("kernel_code_entry_byte_offset", 256),
        // WGP_MODE, MEM_ORDERED and FWD_PROGRESS, whose sign LLVM spreads over all of COMPUTE_PGM_RSRC2.
        ("compute_pgm_resource_registers", if major >= 10 { -1 << 29 } else { 0 }),
        ("enable_wgp_mode", (major >= 10 && !isa::HAS_CUMODE.has(target)).into()),
        ("enable_wavefront_size32", (!target.is_wave64()).into()),
        ("kernarg_segment_alignment", 4),
        ("group_segment_alignment", 4),
        ("private_segment_alignment", 4),
        ("wavefront_size", 5 + i64::from(target.is_wave64())),
        ("call_convention", -1),
    ];
    values.into_iter().for_each(|(name, value)| set(&mut header, name, value));
    header
}

impl Reader<'_> {
    pub(super) fn kernel_code(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let mut values = Vec::new();
        let mut is_wave64 = None;
        self.block(statement, ".end_amd_kernel_code_t", &mut |reader, line, name| {
            let Some(bits) = field(name) else {
                return line.error(DiagnosticKind::UnknownName, format!("`amd_kernel_code_t` has no field `{name}`"));
            };
            line.cursor.expect(b'=')?;
            let value = match name {
                "wavefront_size" => reader.constant_in(&mut line.cursor, "the wave size's logarithm", 5..7)?,
                _ => reader.constant(&mut line.cursor)?,
            };
            match name {
                "wavefront_size" => is_wave64 = Some(value == 6),
                "enable_wavefront_size32" => is_wave64 = Some(value == 0),
                _ => {}
            }
            values.push((bits, value));
            Ok(())
        })?;
        self.set_wave_size(is_wave64);
        let target = self.target.ok_or_else(|| no_target(&Cursor::new(statement.input.text, statement.start)))?;
        self.check_wave_size(statement, is_wave64)?;
        self.state.has_addends_in_place = true;
        let mut header = defaults(target);
        values.into_iter().for_each(|(bits, value)| bits.write(&mut header, value));
        let symbols = &mut self.state.symbols;
        if let Some(label) = symbols.definitions.last().copied().filter(|it| matches!(it.binding, Binding::Label(_))) {
            symbols[label.symbol].is_kernel = true;
        }
        self.add_data(statement, &header)
    }
}
