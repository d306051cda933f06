//! Sentences that a name alone would get wrong. Each case gives the section of AMD's manual that has the fact.

use super::{assert_says, explain, field, notes, target};
use wavebits_core::Level;

/// Splits the lines of a table into their `N` columns.
fn cases<const N: usize>(table: &'static str) -> impl Iterator<Item = [&'static str; N]> {
    table.lines().skip(1).map(|case| {
        let columns: Vec<_> = case.split('|').map(str::trim).collect();
        columns.try_into().unwrap_or_else(|_| panic!("`{case}` does not have {N} columns"))
    })
}

/// Processor | input | field | words of its detail | section.
const FIELDS: &str = "
gfx1200 | s_waitcnt lgkmcnt(0) | SIMM16 | is ignored | 16.5
gfx1200 | s_wait_loadcnt 0x41 | SIMM16 | down to 1 | 16.5
gfx1200 | s_wait_kmcnt 0x20 | SIMM16 | waits for all scalar | 16.5
gfx1030 | s_waitcnt_expcnt null, 9 | SIMM16 | down to 1 | 12.5
gfx900  | s_waitcnt vmcnt(0) | VMCNT | all vector memory accesses | 4.4
gfx1030 | s_waitcnt vmcnt(0) | VMCNT | all vector loads | 4.4
gfx1100 | s_waitcnt expcnt(0) | EXPCNT | parameter loads | 5.6
gfx950  | s_waitcnt expcnt(0) | EXPCNT | unused | 4.4
gfx700  | s_nop 9 | SIMM16 | 2 in all | CLRX
gfx900  | s_nop 9 | SIMM16 | 10 in all | 12.5
gfx1100 | s_nop 17 | SIMM16 | 2 in all | 16.5
gfx1200 | s_nop 17 | SIMM16 | 18 in all | 5.2
gfx1100 | s_sleep 0x8001 | SIMM16 | about 64 cycles | 16.5
gfx1030 | s_clause 0x407 | SIMM16 | 8 instructions together, with a break after every 4 | 12.5
gfx900  | v_mov_b32 v0, v1 row_bcast:15 | DPP_CTRL | lane 15 of each row of 16 to all of the next row | 13.3.9
gfx900  | v_mov_b32 v0, v1 row_bcast:31 | DPP_CTRL | lanes 32 to 63 | 13.3.9
gfx900  | v_mov_b32 v0, v1 wave_ror:1 | DPP_CTRL | whole wave right | 13.3.9
gfx1200 | v_mov_b32 v0, v1 row_xmask:3 | DPP_CTRL | xor 3 | LLVM
gfx1200 | v_mov_b32 v0, v1 row_mirror bound_ctrl:1 | BC | inactive without FI | 7.9.1
gfx900  | global_load_dword v0, v[2:3], off glc | GLC | a load misses | 8.1.10
gfx900  | global_store_dword v[0:1], v2, off glc | GLC | leaves no line | 8.1.10
gfx1100 | global_store_b32 v[0:1], v2, off glc | GLC | every store reaches the whole device | 4.1.1
gfx900  | s_store_dword s0, s[2:3], 0 glc | GLC | writes through | 7.1
gfx942  | s_load_dword s0, s[2:3], 0 glc | GLC | L1 and L2 | 9.1.10.1
gfx1030 | global_store_dword v[0:1], v2, off dlc | DLC | L2 cache is bypassed | 8.1.10
gfx1030 | global_atomic_add v[0:1], v2, off dlc | DLC | L2 cache is bypassed | 8.1.10
gfx900  | global_load_dword v0, v[2:3], off slc | SLC | misses the L2 cache | 8.1.2
gfx90a  | global_load_dword v0, v[2:3], off slc | SLC | streams | 9.1.2
gfx900  | global_load_dword v0, v[2:3], off | NV | non-volatile | 9.1
gfx1200 | global_load_b32 v0, v[2:3], off | SCOPE | compute unit | 4.1.1
gfx1250 | global_load_b32 v0, v[2:3], off | SCOPE | workgroup processor | 4.1.1
gfx900  | ds_bpermute_b32 v0, v1, v2 | ADDR | lane to read, times 4 | 12.13
gfx900  | ds_permute_b32 v0, v1, v2 | ADDR | lane to write, times 4 | 12.13
gfx900  | ds_swizzle_b32 v0, v1 | ADDR | no address | CLRX
gfx1100 | ds_ordered_count v0, v1 gds | ADDR | amount to add | 16.15
gfx900  | ds_add_src2_u32 v1 offset:2 | OFFSET0 | in dwords | 12.13
gfx900  | s_scratch_load_dword s0, s[2:3], s4 | OFFSET | units of 64 bytes | 7.2.1
gfx900  | s_scratch_load_dword s0, s[2:3], 4 | OFFSET | bytes added | 7.2.1
gfx1250 | global_load_async_to_lds_b32 v1, v[2:3], off | VDST | address in LDS | 10.8.1
gfx1250 | v_add_max_i32 v0, v1, v2, v3 clamp | CM | negative result into 0 | 15.14
gfx1250 | v_pk_min3_i16 v0, v1, v2, v3 clamp | CM | negative result into 0 | 7.7
gfx1250 | v_cvt_pk_fp8_f32 v0, v1, v2 clamp | CM | E5M3 | 7.6.3
gfx900  | v_cvt_i32_f32 v0, v1 clamp | CLMP | inexact | 12.8
gfx1100 | v_dot2_f32_f16 v0, v1, v2, v3 clamp | CLMP | ignored | 7.2.3.1
gfx900  | v_add_f32 v0, v1, v2 mul:2 | OMOD | IEEE mode | 6.2.2
gfx803  | v_add_f32 v0, v1, v2 mul:2 | OMOD | output denormals | CLRX
gfx1250 | v_wmma_f32_16x16x64_fp8_bf8 v[32:39], v[0:7], v[8:15], v[64:71] | OPSEL | if set, hints | 7.12
gfx90a  | flat_store_dword v[0:1], v2 | LDS | no form | 10.1
gfx1010 | global_store_dword v[0:1], v2, off | LDS | no form | 9.1
gfx900  | buffer_load_dwordx2 v[0:1], off, s[0:3], 0 | LDS | no form | 8.1.9
gfx900  | buffer_load_dword v0, off, s[0:3], 0 | LDS | if set, the data goes | 8.1.9
gfx90a  | ds_add_u32 v0, v1 | GDS | only global wave sync | 2.2.2
gfx900  | buffer_wbinvl1 | OFFEN | no form | LLVM
gfx1030 | s_atc_probe 7, s[0:1], 0 | GLC | no form | 12.6
gfx1030 | s_waitcnt_vscnt s0, 0 | SIMM16 | SDST + 0 | 12.2
gfx1030 | s_waitcnt_vscnt null, 0 | SIMM16 | waits for all | 12.2
gfx942  | v_mfma_f64_4x4x4_4b_f64 a[0:1], v[0:1], v[2:3], 0 cbsz:1 | CBSZ | ignored | 7.1.5.3";

#[test]
fn a_field_means_what_its_generation_and_its_instruction_make_of_it() {
    for [name, input, part, words, _] in cases(FIELDS) {
        assert_says(&field(&explain(name, input), part).detail, words);
    }
}

/// Processor | input | words of its summary | section.
const SUMMARIES: &str = "
gfx1200 | s_waitcnt lgkmcnt(0) | Ignores its operand | 16.5
gfx1030 | v_movreld_b32 v0, s1 | 32 bits to a VGPR | 12.8
gfx1200 | s_movreld_b64 s[0:1], 1 | 64 bits to SGPRs | 16.3
gfx900  | ds_bpermute_b32 v0, v1, v2 | times 4 | 12.13
gfx900  | ds_dec_u32 v0, v1 | zero or above the limit | 12.13
gfx1200 | global_atomic_dec_u64 v[0:1], v[2:3], off | zero or above the limit | 16.20.3
gfx908  | global_atomic_add_f32 v[0:1], v2, off | cannot return | 9.1.10
gfx90a  | global_atomic_add_f32 v[0:1], v2, off | can return | 9.1.10
gfx1250 | v_add_max_u32 v0, v1, v2, v3 | with saturation | 15.14
gfx950  | v_lshl_add_u64 v[0:1], v[2:3], 1, v[4:5] | 0 to 4 | 12.11
gfx900  | v_mov_b32 v0, v1 quad_perm:[0,0,0,0] | from the lane that DPP picks | 13.3.9
gfx1030 | v_mov_b32 v0, v1 dpp8:[0,0,0,0,0,0,0,0] | from the lane that DPP picks | 13.3.10
gfx1200 | v_subrev_nc_u32 v0, v1, v2 row_mirror | takes `src1` | LLVM
gfx803  | v_subbrev_u32 v0, vcc, v1, v2, vcc row_mirror | takes `src1` | LLVM
gfx1030 | v_lshlrev_b32 v0, v1, v2 dpp8:[0,0,0,0,0,0,0,0] | takes `src1` | LLVM
gfx1100 | v_lshlrev_b32 v0, v1, v2 row_mirror | takes `src0` | LLVM
gfx900  | v_subrev_f32 v0, v1, v2 row_mirror | takes `src0` | LLVM
gfx900  | v_mov_b32 v0, v1 src0_sel:BYTE_0 | SDWA selects | 13.3.7
gfx900  | buffer_load_dword off, s[0:3], 0 lds | straight into LDS | 8.1.2
gfx1030 | global_load_dword v[0:1], off lds | straight into LDS | 13.8.1
gfx900  | ds_add_u32 v0, v1 gds | GDS in place of LDS | 13.5.1";

#[test]
fn a_summary_follows_the_generation_and_the_modifiers() {
    for [name, input, words, _] in cases(SUMMARIES) {
        assert_says(&explain(name, input).summary, words);
    }
    for input in ["ds_add_u32 v0, v1", "ds_gws_init v0 gds", "buffer_store_lds_dword s[0:3], 0 lds"] {
        assert!(!explain("gfx900", input).summary.contains(". "), "{input}");
    }
}

/// Processor | input | how its first constant is read | its value | words of its reason | section.
const CONSTANTS: &str = "
gfx1100 | v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], 1.0 | f32 | 1.0 | code 242 | 16.10
gfx1100 | v_wmma_f16_16x16x16_f16 v[0:7], v[8:15], v[16:23], 1.0 | f16 | 1.0 | code 242 | 7.5.1
gfx1100 | v_wmma_i32_16x16x16_iu8 v[0:7], v[8:11], v[16:19], 1 | 32-bit integer | 1 | code 129 | 16.10
gfx942  | v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], 1.0 | f32 | 1.0 | code 242 | 12.10
gfx1200 | s_cmp_eq_f16 s0, 1.0 | f16 | 1.0 | code 242 | 4.1
gfx1200 | s_ceil_f16 s0, 0x3e00 | f16 | 1.5 | no inline | 16.3
gfx1200 | s_cmp_eq_f32 s0, 1.5 | f32 | 1.5 | no inline | 16.4
gfx1100 | v_fma_mix_f32 v0, 0x1234, v1, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0] | f16 in the high half | 0.0 | high half | 7.5
gfx1100 | v_dot2_f32_f16 v0, 1.0, v1, v2 | packed f16 | low 1.0, high 0.0 | do not confirm | 7.5.1
gfx1100 | v_pk_add_u16 v0, 1.0, v1 | packed 16-bit integers | low 0, high 16256 | do not confirm | 4.1
gfx90a  | v_cndmask_b32 v0, 32, v1, vcc | 32-bit integer | 32 | code 160 | 12.7
gfx1100 | v_ldexp_f16_e64 v0.l, v1.l, 2 | 16-bit integer | 2 | code 130 | 16.7
gfx900  | v_add_u32 v0, 52, v1 src0_sel:BYTE_1 | 32-bit integer | 52 | selects a part | 13.3.7
gfx1010 | v_ldexp_f16_e64 v0, v1, 1.0 | 16-bit integer | 15360 | code 242 | 12.7
gfx900  | s_ashr_i64 s[0:1], 0xffffffff, s2 | 64-bit integer, sign-extended | -1 (0xffffffffffffffff) | `-1` | 6.2.1";

#[test]
fn a_constant_is_read_as_the_instruction_reads_it() {
    for [name, input, read_as, value, words, _] in cases(CONSTANTS) {
        let explanation = explain(name, input);
        let constant = explanation.literal.as_ref().or(explanation.inline_constants.first()).unwrap();
        assert_eq!((constant.read_as, constant.value.as_str()), (read_as, value), "{input}");
        assert_says(&constant.reason, words);
    }
}

/// Processor | an input at the limit | one beyond it | words of its warning | section.
const LIMITS: &str = "
gfx700  | s_nop 7 | s_nop 8 | acts as 0x0 | CLRX
gfx803  | s_nop 15 | s_nop 16 | acts as 0x0 | LLVM
gfx1150 | s_nop 15 | s_nop 17 | acts as 0x1 | 16.5
gfx1250 | s_nop 127 | s_nop 128 | acts as 0x0 | 15.5
gfx1200 | s_wait_loadcnt 63 | s_wait_loadcnt 64 | acts as 0x0 | 16.5
gfx1200 | s_wait_kmcnt 31 | s_wait_kmcnt 32 | acts as 0x0 | 16.5
gfx1200 | s_wait_bvhcnt 7 | s_wait_bvhcnt 8 | acts as 0x0 | 16.5
gfx1200 | s_wait_loadcnt_dscnt 0x3f3f | s_wait_loadcnt_dscnt 0x140 | acts as 0x100 | 16.5
gfx1100 | s_waitcnt_vscnt null, 63 | s_waitcnt_vscnt null, 64 | acts as 0x0 | 16.5
gfx900  | s_sleep 127 | s_sleep 128 | acts as 0x0 | 12.5
gfx1030 | s_clause 62 | s_clause 63 | clause of 64 | 12.5
gfx1200 | s_clause 1 | s_clause 0 | clause of 1 | 16.5
gfx900  | s_setprio 3 | s_setprio 4 | acts as 0x0 | 12.5
gfx942  | v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], 0 | v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], 0 cbsz:1 | has 1 | 7.1.5.1
gfx942  | v_mfma_f32_32x32x1_2b_f32 a[0:31], v0, v1, 0 cbsz:1 | v_mfma_f32_32x32x1_2b_f32 a[0:31], v0, v1, 0 cbsz:2 | has 2 | 7.1.5.1
gfx90a  | v_mfma_i32_4x4x4i8 a[0:3], v0, v1, 0 cbsz:4 | v_mfma_i32_4x4x4i8 a[0:3], v0, v1, 0 cbsz:5 | has 16 | 13.3.6.1
gfx942  | v_mfma_f32_16x16x1_4b_f32 a[0:15], v0, v1, 0 cbsz:2 abid:3 | v_mfma_f32_16x16x1_4b_f32 a[0:15], v0, v1, 0 cbsz:1 abid:2 | last is 1 | 7.1.5.1";

#[test]
fn a_value_beyond_what_the_hardware_takes_draws_a_warning() {
    for [name, within, beyond, words, _] in cases(LIMITS) {
        assert_eq!(notes(&explain(name, within)), "", "{within}");
        let explanation = explain(name, beyond);
        assert_says(&notes(&explanation), words);
        assert_eq!(explanation.notes[0].level, Level::Warning);
    }
}

#[test]
fn cbsz_draws_no_warning_where_it_is_no_broadcast() {
    // CDNA 4 7.1.6.2 and 7.5.
    for input in [
        "v_mfma_f32_16x16x128_f8f6f4 v[0:3], v[4:7], v[8:15], 0 cbsz:4",
        "v_smfmac_f32_16x16x32_f16 v[0:3], v[4:5], v[6:9], v10 abid:1",
    ] {
        assert_eq!(notes(&explain("gfx950", input)), "");
    }
}

#[test]
fn s_waitcnt_has_no_counters_on_gfx12() {
    assert!(field(&explain("gfx1200", "s_waitcnt lgkmcnt(0)"), "SIMM16").parts.is_empty());
    let mut explanation = explain("gfx900", "s_waitcnt lgkmcnt(0)");
    explanation.compare_generations(target("gfx900"));
    let rows = explanation.generations.unwrap().text;
    assert_says(&rows.iter().find(|row| row.processor == "gfx1200").unwrap().remark, "everything");
}
