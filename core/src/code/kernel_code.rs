//! `amd_kernel_code_t`, the header that code objects of version 2 and Mesa put before a kernel's code.

use super::bits::Bits;
use crate::isa::{Setting, Target};

pub(crate) const SIZE: usize = 256;

/// The fields in order, each as `name,other_name:width`. `_` is a field that has no name.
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

fn find(name: &str) -> Option<Bits> {
    let mut low = 0;
    FIELDS.split(' ').find_map(|field| {
        let (names, width) = field.split_once(':')?;
        let bits = Bits { low, width: width.parse().ok()? };
        low += bits.width;
        names.split(',').any(|known| known == name).then_some(bits)
    })
}

pub(crate) fn field(name: &str) -> Option<Bits> {
    match name {
        "_" => None,
        "compute_pgm_resource_registers" => Some(Bits { low: 48 * 8, width: 64 }),
        // Old kernels set it, and LLVM drops its value.
        "max_scratch_backing_memory_byte_size" => Some(Bits { low: 0, width: 0 }),
        _ => find(name),
    }
}

fn set(header: &mut [u8], name: &str, value: i64) {
    field(name).into_iter().for_each(|bits| bits.write(header, value));
}

/// What `llvm-mc` gives the fields that a source leaves out.
pub(crate) fn defaults(target: Target) -> [u8; SIZE] {
    let [major, minor, stepping] = target.processor().version().map(i64::from);
    let has_wgp_mode = target.processor().has_both_wave_sizes() && target.setting(Setting::Cumode) != Some(true);
    let mut header = [0; SIZE];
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
        ("enable_wgp_mode", has_wgp_mode.into()),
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

/// The header holds the logarithm of the wave size.
pub(crate) fn is_wave64(header: &[u8]) -> bool {
    field("wavefront_size").is_none_or(|bits| bits.read(header) != 5)
}

/// The kernel descriptor that says the same, if `header` is one of these. The two share their registers' places.
pub(crate) fn as_descriptor(header: &[u8; SIZE]) -> Option<[u8; 64]> {
    let read = |name| field(name).map_or(0, |bits| bits.read(header) as u32);
    let sizes =
        ["workgroup_group_segment_byte_size", "workitem_private_segment_byte_size", "kernarg_segment_byte_size"];
    let mut descriptor = [0; 64];
    descriptor[..12].copy_from_slice(sizes.map(|name| read(name).to_le_bytes()).as_flattened());
    descriptor[48..58].copy_from_slice(&header[48..58]);
    (read("amd_code_version_major") == 1).then_some(descriptor)
}
