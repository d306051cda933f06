//! The fields of the 64-byte kernel descriptor.

mod settings;

pub(crate) use settings::Settings;

use super::bits::Bits;
use crate::isa::{self, Processor};
use alloc::{format, string::String};
use object::elf::{self, SymbolVisibility};

pub(crate) const SIZE: usize = 64;
pub(crate) const ALIGNMENT: u64 = 64;
/// What a kernel's name gets to become that of its descriptor.
pub(crate) const SUFFIX: &str = ".kd";
/// The offset of the 64-bit distance from the descriptor to the kernel's code.
pub(crate) const ENTRY: usize = 16;
pub(crate) const ENTRY_ALIGNMENT: u64 = 256;
/// How far into its code a kernel starts where the firmware has preloaded its arguments.
pub(crate) const PRELOAD_PROLOGUE: usize = 256;

pub(crate) struct Field {
    /// AMD's name. It is empty for a setting that only goes into other fields.
    pub name: &'static str,
    /// Its setting, without `.amdhsa_`. It is empty if no directive sets it alone.
    pub setting: &'static str,
    pub bits: Bits,
    is_on: fn(Processor) -> bool,
    pub purpose: &'static str,
}

type On = fn(Processor) -> bool;

const ALL: On = |_| true;
const FROM_GFX7: On = |it| it.version()[0] >= 7;
const FROM_GFX8: On = |it| it.version()[0] >= 8;
const FROM_GFX9: On = |it| it.version()[0] >= 9;
const FROM_GFX10: On = |it| it.version()[0] >= 10;
const FROM_GFX11: On = |it| it.version()[0] >= 11;
const FROM_GFX12: On = |it| it.version()[0] >= 12;
const TO_GFX11: On = |it| !FROM_GFX12(it);
const GFX10_AND_11: On = |it| FROM_GFX10(it) && TO_GFX11(it);
const GFX11: On = |it| FROM_GFX11(it) && TO_GFX11(it);
const GFX120: On = |it| FROM_GFX12(it) && !GFX125(it);
const GFX125: On = |it| isa::HAS_GFX1250_INSTS.has(it);
const TO_GFX120: On = |it| !GFX125(it);
const HAS_WGP: On = Processor::has_both_wave_sizes;
const HAS_AGPR_OFFSET: On = |it| isa::HAS_GFX90A_INSTS.has(it);
const PRELOADS: On = |it| HAS_AGPR_OFFSET(it) || GFX125(it);
const OWN_SCRATCH: On = |it| isa::HAS_ARCHITECTED_FLAT_SCRATCH.has(it);
const SGPR_SCRATCH: On = |it| !OWN_SCRATCH(it);

const RSRC3: usize = 44 * 8;
const RSRC1: usize = 48 * 8;
const RSRC2: usize = 52 * 8;
const PROPERTIES: usize = 56 * 8;

const VGPR_BLOCKS: Bits = Bits { low: RSRC1, width: 6 };
const SGPR_BLOCKS: Bits = Bits { low: RSRC1 + 6, width: 4 };
const ACCUM_BLOCKS: Bits = Bits { low: RSRC3, width: 6 };
const WAVE32: Bits = Bits { low: PROPERTIES + 10, width: 1 };
const PRELOAD_LENGTH: Bits = Bits { low: PROPERTIES + 16, width: 7 };

const fn at(low: usize, width: usize) -> Bits {
    Bits { low, width }
}

const fn row(bits: Bits, is_on: On, name: &'static str, setting: &'static str, purpose: &'static str) -> Field {
    Field { name, setting, bits, is_on, purpose }
}

/// A setting of up to `width` bits, from which a field of the dword at bit `dword` is worked out.
const fn input(dword: usize, width: usize, is_on: On, setting: &'static str) -> Field {
    row(at(dword, width), is_on, "", setting, "")
}

/// The bits are those of LLVM's `AMDHSAKernelDescriptor.h`, in order, and the purposes those of its `AMDGPUUsage`.
#[rustfmt::skip]
static FIELDS: &[Field] = &[
    row(at(0, 32), ALL, "GROUP_SEGMENT_FIXED_SIZE", "group_segment_fixed_size", "bytes of LDS for each work-group, before any that a dispatch adds"),
    row(at(32, 32), ALL, "PRIVATE_SEGMENT_FIXED_SIZE", "private_segment_fixed_size", "fixed bytes of scratch for each work-item. Up to code object version 4 that includes a guess at any dynamic stack"),
    row(at(64, 32), ALL, "KERNARG_SIZE", "kernarg_size", "bytes of kernel arguments, or 0 for not stated"),
    row(at(ENTRY * 8, 32), ALL, "KERNEL_CODE_ENTRY_BYTE_OFFSET", "", "the low half of the signed distance from the descriptor to the code"),
    row(at(ENTRY * 8 + 32, 32), ALL, "KERNEL_CODE_ENTRY_BYTE_OFFSET_HI", "", "the high half of that distance"),
    row(ACCUM_BLOCKS, HAS_AGPR_OFFSET, "ACCUM_OFFSET", "", "where the AGPRs start in the register file, in fours, less 1"),
    row(at(RSRC3, 4), GFX10_AND_11, "SHARED_VGPR_COUNT", "shared_vgpr_count", "VGPRs that the halves of a wave64 share, in eights"),
    row(at(RSRC3 + 4, 6), GFX11, "INST_PREF_SIZE", "inst_pref_size", "code to prefetch before the wave starts, in units of 128 bytes"),
    row(at(RSRC3 + 4, 8), FROM_GFX12, "INST_PREF_SIZE", "inst_pref_size", "code to prefetch before the wave starts, in units of 128 bytes"),
    row(at(RSRC3 + 10, 1), GFX11, "TRAP_ON_START", "", MUST_BE_0),
    row(at(RSRC3 + 11, 1), GFX11, "TRAP_ON_END", "", MUST_BE_0),
    row(at(RSRC3 + 13, 1), FROM_GFX12, "GLG_EN", "", "if set, turns on the group launch guarantee"),
    row(at(RSRC3 + 14, 3), GFX125, "NAMED_BAR_CNT", "named_barrier_count", "named barriers for each work-group, in fours"),
    row(at(RSRC3 + 16, 1), HAS_AGPR_OFFSET, "TG_SPLIT", "tg_split", "if set, lets the waves of a work-group run on different compute units"),
    row(at(RSRC3 + 17, 1), GFX125, "ENABLE_DYNAMIC_VGPR", "", "if set, lets a wave change how many VGPRs it has"),
    row(at(RSRC3 + 18, 3), GFX125, "TCP_SPLIT", "", "how memory is split between LDS and the vector cache"),
    row(at(RSRC3 + 21, 1), GFX125, "ENABLE_DIDT_THROTTLE", "", "if set, turns on DIDT throttling"),
    row(at(RSRC3 + 31, 1), FROM_GFX11, "IMAGE_OP", "", "if set, the kernel has image instructions. It must be 0 outside a graphics pipeline"),
    row(VGPR_BLOCKS, ALL, "GRANULATED_WORKITEM_VGPR_COUNT", "", "blocks of VGPRs for each work-item, less 1"),
    row(SGPR_BLOCKS, ALL, "GRANULATED_WAVEFRONT_SGPR_COUNT", "", "blocks of 8 SGPRs for each wave, less 1. gfx9 allocates them in pairs, and from gfx10 it must be 0"),
    row(at(RSRC1 + 10, 2), ALL, "PRIORITY", "", MUST_BE_0),
    row(at(RSRC1 + 12, 2), ALL, "FLOAT_ROUND_MODE_32", "float_round_mode_32", "f32 rounds 0 to nearest even, 1 up, 2 down, 3 towards zero"),
    row(at(RSRC1 + 14, 2), ALL, "FLOAT_ROUND_MODE_16_64", "float_round_mode_16_64", "f16 and f64 round 0 to nearest even, 1 up, 2 down, 3 towards zero"),
    row(at(RSRC1 + 16, 2), ALL, "FLOAT_DENORM_MODE_32", "float_denorm_mode_32", "f32 denormals: 0 flushes all, 1 results, 2 sources, 3 none"),
    row(at(RSRC1 + 18, 2), ALL, "FLOAT_DENORM_MODE_16_64", "float_denorm_mode_16_64", "f16 and f64 denormals: 0 flushes all, 1 results, 2 sources, 3 none"),
    row(at(RSRC1 + 20, 1), ALL, "PRIV", "", MUST_BE_0),
    row(at(RSRC1 + 21, 1), TO_GFX11, "ENABLE_DX10_CLAMP", "dx10_clamp", "if set, clamping turns a NaN into 0"),
    row(at(RSRC1 + 21, 1), FROM_GFX12, "WG_RR_EN", "round_robin_scheduling", "if set, waves take turns with the others of their SIMD, and not by age"),
    row(at(RSRC1 + 22, 1), ALL, "DEBUG_MODE", "", MUST_BE_0),
    row(at(RSRC1 + 23, 1), TO_GFX11, "ENABLE_IEEE_MODE", "ieee_mode", "if set, signalling NaNs are quieted and passed on as IEEE 754 asks"),
    row(at(RSRC1 + 23, 1), FROM_GFX12, "DISABLE_PERF", "", MUST_BE_0),
    row(at(RSRC1 + 24, 1), ALL, "BULKY", "", MUST_BE_0),
    row(at(RSRC1 + 25, 1), ALL, "CDBG_USER", "", MUST_BE_0),
    row(at(RSRC1 + 26, 1), FROM_GFX9, "FP16_OVFL", "fp16_overflow", "if set, an f16 result that overflows becomes the largest number, unless a source was infinite or it divided by 0"),
    row(at(RSRC1 + 27, 1), GFX125, "FLAT_SCRATCH_IS_NV", "", "if set, flat accesses to scratch count as non-volatile"),
    row(at(RSRC1 + 29, 1), HAS_WGP, "WGP_MODE", "workgroup_processor_mode", "if set, a work-group runs on a WGP, and not on one CU"),
    row(at(RSRC1 + 30, 1), FROM_GFX10, "MEM_ORDERED", "memory_ordered", "if set, loads, samples and returning atomics report that they are done in order with each other"),
    row(at(RSRC1 + 31, 1), FROM_GFX10, "FWD_PROGRESS", "forward_progress", "if set, every wave makes some progress, where otherwise the oldest goes first"),
    row(at(RSRC2, 1), OWN_SCRATCH, "ENABLE_PRIVATE_SEGMENT", "enable_private_segment", "if set, the wave gets scratch"),
    row(at(RSRC2, 1), SGPR_SCRATCH, "ENABLE_PRIVATE_SEGMENT", "system_sgpr_private_segment_wavefront_offset", "if set, an SGPR gets the offset of the wave's scratch"),
    row(at(RSRC2 + 1, 5), TO_GFX120, "USER_SGPR_COUNT", "user_sgpr_count", "how many user SGPRs are set up"),
    row(at(RSRC2 + 1, 6), GFX125, "USER_SGPR_COUNT", "user_sgpr_count", "how many user SGPRs are set up"),
    row(at(RSRC2 + 6, 1), TO_GFX11, "ENABLE_TRAP_HANDLER", "", MUST_BE_0),
    row(at(RSRC2 + 6, 1), GFX120, "ENABLE_DYNAMIC_VGPR", "", "if set, lets a wave change how many VGPRs it has"),
    row(at(RSRC2 + 7, 1), ALL, "ENABLE_SGPR_WORKGROUP_ID_X", "system_sgpr_workgroup_id_x", "if set, the wave gets its work-group's id in x"),
    row(at(RSRC2 + 8, 1), ALL, "ENABLE_SGPR_WORKGROUP_ID_Y", "system_sgpr_workgroup_id_y", "if set, the wave gets its work-group's id in y"),
    row(at(RSRC2 + 9, 1), ALL, "ENABLE_SGPR_WORKGROUP_ID_Z", "system_sgpr_workgroup_id_z", "if set, the wave gets its work-group's id in z"),
    row(at(RSRC2 + 10, 1), ALL, "ENABLE_SGPR_WORKGROUP_INFO", "system_sgpr_workgroup_info", "if set, an SGPR gets facts about the work-group"),
    row(at(RSRC2 + 11, 2), ALL, "ENABLE_VGPR_WORKITEM_ID", "system_vgpr_workitem_id", "the work-item's ids that it gets: 0 x, 1 x and y, 2 all three"),
    row(at(RSRC2 + 13, 1), ALL, "ENABLE_EXCEPTION_ADDRESS_WATCH", "", MUST_BE_0),
    row(at(RSRC2 + 14, 1), ALL, "ENABLE_EXCEPTION_MEMORY", "", MUST_BE_0),
    row(at(RSRC2 + 15, 9), ALL, "GRANULATED_LDS_SIZE", "", "it must be 0 here, since the size comes from the dispatch packet"),
    row(at(RSRC2 + 24, 1), ALL, "ENABLE_EXCEPTION_IEEE_754_FP_INVALID_OPERATION", "exception_fp_ieee_invalid_op", "if set, an invalid operation raises an exception"),
    row(at(RSRC2 + 25, 1), ALL, "ENABLE_EXCEPTION_FP_DENORMAL_SOURCE", "exception_fp_denorm_src", "if set, a denormal source raises an exception"),
    row(at(RSRC2 + 26, 1), ALL, "ENABLE_EXCEPTION_IEEE_754_FP_DIVISION_BY_ZERO", "exception_fp_ieee_div_zero", "if set, a float division by zero raises an exception"),
    row(at(RSRC2 + 27, 1), ALL, "ENABLE_EXCEPTION_IEEE_754_FP_OVERFLOW", "exception_fp_ieee_overflow", "if set, an overflow raises an exception"),
    row(at(RSRC2 + 28, 1), ALL, "ENABLE_EXCEPTION_IEEE_754_FP_UNDERFLOW", "exception_fp_ieee_underflow", "if set, an underflow raises an exception"),
    row(at(RSRC2 + 29, 1), ALL, "ENABLE_EXCEPTION_IEEE_754_FP_INEXACT", "exception_fp_ieee_inexact", "if set, an inexact result raises an exception"),
    row(at(RSRC2 + 30, 1), ALL, "ENABLE_EXCEPTION_INT_DIVIDE_BY_ZERO", "exception_int_div_zero", "if set, a division by zero in `v_rcp_iflag_f32` raises an exception"),
    row(at(PROPERTIES, 1), SGPR_SCRATCH, "ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER", "user_sgpr_private_segment_buffer", "if set, 4 user SGPRs get a buffer descriptor for scratch"),
    row(at(PROPERTIES + 1, 1), ALL, "ENABLE_SGPR_DISPATCH_PTR", "user_sgpr_dispatch_ptr", "if set, 2 user SGPRs get the address of the dispatch packet"),
    row(at(PROPERTIES + 2, 1), ALL, "ENABLE_SGPR_QUEUE_PTR", "user_sgpr_queue_ptr", "if set, 2 user SGPRs get the address of the queue"),
    row(at(PROPERTIES + 3, 1), ALL, "ENABLE_SGPR_KERNARG_SEGMENT_PTR", "user_sgpr_kernarg_segment_ptr", "if set, 2 user SGPRs get the address of the kernel's arguments"),
    row(at(PROPERTIES + 4, 1), ALL, "ENABLE_SGPR_DISPATCH_ID", "user_sgpr_dispatch_id", "if set, 2 user SGPRs get the id of the dispatch"),
    row(at(PROPERTIES + 5, 1), SGPR_SCRATCH, "ENABLE_SGPR_FLAT_SCRATCH_INIT", "user_sgpr_flat_scratch_init", "if set, 2 user SGPRs get what FLAT_SCRATCH is set up from"),
    row(at(PROPERTIES + 6, 1), ALL, "ENABLE_SGPR_PRIVATE_SEGMENT_SIZE", "user_sgpr_private_segment_size", "if set, a user SGPR gets the bytes of scratch for each work-item"),
    row(WAVE32, FROM_GFX10, "ENABLE_WAVEFRONT_SIZE32", "wavefront_size32", "if set, a wave has 32 lanes, and not 64"),
    row(at(PROPERTIES + 11, 1), ALL, "USES_DYNAMIC_STACK", "uses_dynamic_stack", "if set, the stack has no fixed size. It is set only from code object version 5"),
    row(PRELOAD_LENGTH, PRELOADS, "KERNARG_PRELOAD_SPEC_LENGTH", "user_sgpr_kernarg_preload_length", "dwords of arguments that are loaded into user SGPRs"),
    row(at(PROPERTIES + 23, 9), PRELOADS, "KERNARG_PRELOAD_SPEC_OFFSET", "user_sgpr_kernarg_preload_offset", "the first dword of arguments to load"),
    input(RSRC1, 32, ALL, "next_free_vgpr"),
    input(RSRC1, 32, ALL, "next_free_sgpr"),
    input(RSRC3, 32, HAS_AGPR_OFFSET, "accum_offset"),
    input(RSRC1, 1, ALL, "reserve_vcc"),
    input(RSRC1, 1, |it| FROM_GFX7(it) && SGPR_SCRATCH(it), "reserve_flat_scratch"),
    input(RSRC1, 1, FROM_GFX8, "reserve_xnack_mask"),
];

const MUST_BE_0: &str = "it must be 0 here";

/// How many user SGPRs each setting takes.
pub(crate) const USER_SGPRS: [(&str, i64); 8] = [
    ("user_sgpr_private_segment_buffer", 4),
    ("user_sgpr_dispatch_ptr", 2),
    ("user_sgpr_queue_ptr", 2),
    ("user_sgpr_kernarg_segment_ptr", 2),
    ("user_sgpr_dispatch_id", 2),
    ("user_sgpr_flat_scratch_init", 2),
    ("user_sgpr_private_segment_size", 1),
    ("user_sgpr_kernarg_preload_length", 1),
];

/// The fields that hold bits on `processor`, in order.
pub(crate) fn fields(processor: Processor) -> impl Iterator<Item = &'static Field> {
    FIELDS.iter().filter(move |field| !field.name.is_empty() && (field.is_on)(processor))
}

/// Tells nearly all settings apart, which mostly start alike.
const fn hash(name: &str) -> usize {
    match *name.as_bytes() {
        [first, .., last] => (name.len() * 37 + first as usize * 5 + last as usize) % 256,
        _ => 0,
    }
}

/// For each hash, the first field whose setting has it. A library has many thousands of descriptors to look up.
static FIRST_FIELDS: [u8; 256] = {
    let mut first = [FIELDS.len() as u8; 256];
    let mut index = FIELDS.len();
    while index > 0 {
        index -= 1;
        first[hash(FIELDS[index].setting)] = index as u8;
    }
    first
};

/// The field of the setting `name`. The error says whether another processor has it.
pub(crate) fn find(processor: Processor, name: &str) -> Result<&'static Field, bool> {
    let candidates = &FIELDS[FIRST_FIELDS[hash(name)].into()..];
    let named = || candidates.iter().filter(|field| field.setting == name && !name.is_empty());
    named().find(|field| (field.is_on)(processor)).ok_or_else(|| named().next().is_some())
}

/// The name of the dword at `offset`, if its fields have one together.
pub(crate) fn dword_name(offset: usize) -> Option<&'static str> {
    let names = [
        (RSRC3, "COMPUTE_PGM_RSRC3"),
        (RSRC1, "COMPUTE_PGM_RSRC1"),
        (RSRC2, "COMPUTE_PGM_RSRC2"),
        (PROPERTIES, "KERNEL_CODE_PROPERTIES and KERNARG_PRELOAD_SPEC"),
    ];
    names.into_iter().find(|&(low, _)| low == 8 * offset).map(|(_, name)| name)
}

/// What `.amdhsa_kernel` makes of its kernel's visibility. The distance to the code is fixed, so no other file may take
/// the kernel's place.
pub(crate) fn kernel_visibility(declared: SymbolVisibility) -> SymbolVisibility {
    if declared == elf::STV_DEFAULT { elf::STV_PROTECTED } else { declared }
}

pub(crate) fn is_wave64(descriptor: &[u8]) -> bool {
    WAVE32.read(descriptor) == 0
}

/// How many SGPRs a descriptor asks for, VCC and the like among them. From gfx10 on, every wave gets all.
pub(crate) fn sgprs(processor: Processor, descriptor: &[u8]) -> Option<i64> {
    (!FROM_GFX10(processor)).then(|| 8 * SGPR_BLOCKS.read(descriptor) + 8)
}

/// Where the AGPRs start among the VGPRs, on a processor that has one file for both.
pub(crate) fn accum_offset(processor: Processor, descriptor: &[u8]) -> Option<i64> {
    HAS_AGPR_OFFSET(processor).then(|| 4 * ACCUM_BLOCKS.read(descriptor) + 4)
}

/// The value of a setting that has a field of its own. It is 0 where the processor lacks it.
pub(crate) fn setting(processor: Processor, descriptor: &[u8], name: &str) -> i64 {
    find(processor, name).map_or(0, |field| field.bits.read(descriptor))
}

/// Whether the firmware may skip the first [`PRELOAD_PROLOGUE`] bytes of the kernel.
pub(crate) fn has_prologue(processor: Processor, descriptor: &[u8]) -> bool {
    HAS_AGPR_OFFSET(processor) && PRELOAD_LENGTH.read(descriptor) != 0
}

/// What a field that counts in blocks comes to, such as `48 VGPRs`.
pub(crate) fn amount(processor: Processor, descriptor: &[u8], field: &Field) -> Option<String> {
    let value = field.bits.read(descriptor);
    match field.bits {
        VGPR_BLOCKS => Some(format!("{} VGPRs", vgprs(processor, descriptor))),
        SGPR_BLOCKS => Some(format!("{} SGPRs", sgprs(processor, descriptor)?)),
        ACCUM_BLOCKS => Some(format!("from v{}", accum_offset(processor, descriptor)?)),
        WAVE32 => Some(if value == 0 { "wave64" } else { "wave32" }.into()),
        _ => None,
    }
}

/// How many VGPRs a descriptor asks for.
pub(crate) fn vgprs(processor: Processor, descriptor: &[u8]) -> i64 {
    (VGPR_BLOCKS.read(descriptor) + 1) * vgpr_granule(processor, is_wave64(descriptor))
}

/// The most that a descriptor can ask for and a wave can name, with the AGPRs where they share the file.
pub(crate) fn most_vgprs(processor: Processor) -> u32 {
    if isa::HAS_1024_ADDRESSABLE_VGPRS.has(processor) { 1024 } else { 256 << u32::from(HAS_AGPR_OFFSET(processor)) }
}

pub(crate) fn vgpr_granule(processor: Processor, is_wave64: bool) -> i64 {
    match () {
        () if isa::HAS_1024_ADDRESSABLE_VGPRS.has(processor) => 16,
        () if (FROM_GFX10(processor) && !is_wave64) || HAS_AGPR_OFFSET(processor) => 8,
        () => 4,
    }
}
