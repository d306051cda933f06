//! What a field's value means, and the parts of packed immediates.

use super::{assert_says, explain, field};

/// Processor | input | field or part | value | meaning | words of the detail.
const CASES: &str = "
gfx900  | v_add_f32 v0, v1, v2 | SRC0 | 257 | v1 | first source
gfx900  | v_add_f32 v0, v1, v2 | OP | 1 | v_add_f32 | selects the instruction
gfx900  | v_add_f32 v0, vcc_hi, v2 | SRC0 | 107 | vcc_hi | condition code
gfx900  | v_add_f32 v0, -4.0, v2 | SRC0 | 247 | -4.0 | inline constant
gfx900  | v_add_f32 v0, v1, v2 mul:4 | OMOD | 2 | × 4 | multiplies the result by 4
gfx900  | v_fma_f32 v0, -v1, v2, -v3 | NEG | 5 | src0, src2 | negates src0 and src2
gfx900  | v_mov_b32 v0, v1 row_shl:1 | DPP_CTRL | 257 | row_shl:1 | row of 16 lanes left by 1
gfx900  | v_mov_b32 v0, v1 quad_perm:[3,2,1,0] | LANE1 | 2 | 2 | reads lane 2
gfx1030 | v_mov_b32 v0, v1 dpp8:[7,6,5,4,3,2,1,0] | LANE_SEL2 | 5 | 5 | lane 2 of each 8 reads lane 5
gfx900  | v_mov_b32 v0, v1 src0_sel:WORD_1 | SRC0_SEL | 5 | WORD_1 | bits 31:16
gfx900  | s_load_dword s0, s[4:5], 0 | SBASE | 2 | s[4:5] | divided by 2
gfx900  | buffer_load_dword v0, v1, s[8:11], 0 offen | SRSRC | 2 | s[8:11] | divided by 4
gfx900  | buffer_load_dword v0, v1, s[8:11], 0 offen | OFFEN | 1 | on | offset into the buffer
gfx900  | global_load_dword v0, v[2:3], off offset:-8 | OFFSET | 8184 | -8 | added to the address
gfx900  | global_load_dword v0, v[2:3], off | SADDR | 127 | off | no register
gfx900  | global_atomic_add v0, v[2:3], v4, off glc | GLC | 1 | on | returns the old value
gfx1200 | global_load_b32 v0, v[2:3], off th:TH_LOAD_NT_RT | TH | 4 | NT_RT | in near caches
gfx1200 | global_load_b32 v0, v[2:3], off scope:SCOPE_DEV | SCOPE | 2 | DEV | whole GPU
gfx900  | tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_DATA_FORMAT_16_16] | DFMT | 5 | 16_16 | 16 + 16 bits
gfx1100 | tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_FMT_32_FLOAT] | FORMAT | 22 | 32_FLOAT | as floats
gfx1100 | s_waitcnt 0xc07f | VMCNT | 48 | 48 | down to 48
gfx1100 | s_waitcnt 0xc07f | LGKMCNT | 7 | 7 | down to 7
gfx1100 | s_waitcnt 0xc07f | EXPCNT | 7 | 7 | no wait
gfx900  | s_waitcnt 0xc07f | LGKMCNT | 0 | 0 | waits for all LDS
gfx900  | s_waitcnt vmcnt(33) | VMCNT | 2 | 33 | down to 33
gfx1200 | s_wait_loadcnt_dscnt 0x302 | LOADCNT | 3 | 3 | vector loads
gfx1100 | s_waitcnt_depctr 0x0fff | VA_VDST | 0 | 0 | write a vector register
gfx1100 | s_waitcnt_depctr 0x0fff | RESERVED | 3 | 3 |
gfx900  | s_getreg_b32 s0, 0x1a04 | ID | 4 | HW_REG_HW_ID | register
gfx1200 | s_getreg_b32 s0, 0x1a04 | ID | 4 | HW_REG_WAVE_STATE_PRIV | register
gfx900  | s_getreg_b32 s0, 0x1a04 | OFFSET | 8 | 8 | lowest bit
gfx900  | s_getreg_b32 s0, 0x1a04 | SIZE | 3 | 4 | stored as 3
gfx900  | s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1) | STREAM | 1 | 1 | stream
gfx1100 | s_sendmsg sendmsg(MSG_DEALLOC_VGPRS) | MSG | 3 | MSG_DEALLOC_VGPRS | message
gfx1100 | s_delay_alu instid1(TRANS32_DEP_2) | INSTID1 | 6 | TRANS32_DEP_2 | from 2 back
gfx900  | ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,2) | XOR | 2 | 2 | reads lane
gfx900  | s_movk_i32 s0, 0xfffe | SIMM16 | 65534 | -2 | sign-extended
gfx1030 | image_load v0, [v4, v9], s[0:7] dmask:1 dim:2D | ADDR1 | 9 | v9 | coordinates
gfx1030 | image_load v0, [v4, v9], s[0:7] dmask:1 dim:2D | ADDR2 | 0 | unused | no operand of this instruction
gfx900  | exp mrt0 v1, v1, v2, v2 compr | VSRC1 | 2 | v2 | source
gfx1100 | v_dual_mov_b32 v0, v1 :: v_dual_add_f32 v5, v2, v3 | VDSTY | 2 | v5 | opposite
gfx1100 | v_dual_mov_b32 v0, v1 :: v_dual_add_f32 v5, v2, v3 | OPY | 4 | v_dual_add_f32 | second half
gfx900  | s_cmpk_eq_i32 s3, 1 | SDST | 3 | s3 | a source
gfx900  | s_setreg_b32 hwreg(1), s3 | SDST | 3 | s3 | a source
gfx600  | s_load_dword s0, s[0:1], 4 | OFFSET | 4 | 0x4 | dwords added
gfx803  | s_load_dword s0, s[0:1], 4 | OFFSET | 4 | 0x4 | bytes added
gfx1200 | s_prefetch_data s[0:1], 0, s5, 3 | SOFFSET | 5 | s5 | length
gfx1200 | s_sleep 0x8000 | SIMM16 | 32768 | 0x8000 | until it is woken
gfx900  | ds_read2_b64 v[0:3], v4 offset1:2 | OFFSET1 | 2 | 2 | second offset, in elements
gfx900  | ds_read2st64_b32 v[0:1], v4 offset1:2 | OFFSET1 | 2 | 2 | steps of 64
gfx900  | buffer_load_dword v0, v1, s[8:11], 0 idxen | VADDR | 1 | v1 | index
gfx900  | buffer_load_dword v0, off, s[8:11], 0 | VADDR | 0 | off | no register
gfx900  | global_load_dword v0, v2, s[0:1] | ADDR | 2 | v2 | offset from SADDR
gfx942  | global_atomic_add v[2:3], v4, off sc1 | SC1 | 1 | on | from the device to the system
gfx1030 | global_load_dword v0, v[2:3], off dlc | DLC | 1 | on | L1 cache
gfx1100 | global_load_b32 v0, v[2:3], off dlc | DLC | 1 | on | last-level cache
gfx1030 | image_load v0, [v4, v9], s[0:7] dmask:1 dim:2D | NSA | 1 | 1 | how many dwords
gfx900  | image_gather4 v[0:3], v4, s[0:7], s[8:11] dmask:2 | DMASK | 2 | 0x2 | one channel
gfx900  | v_cmp_eq_f32 s[0:1], v1, v2 clamp | CLMP | 1 | on | signal
gfx1030 | v_permlane16_b32 v0, v1, s0, s1 op_sel:[1,0] | OPSEL | 1 | [1,0] | FI
gfx1100 | v_dot4_i32_iu8 v0, v1, v2, v3 neg_lo:[1,0,0] | NEG | 1 | [1,0,0] | signed
gfx1200 | v_dot4_f32_fp8_bf8 v0, v0, v1, v2 neg_hi:[0,0,1] | NEG_HI | 4 | [0,0,1] | absolute value
gfx906  | v_fma_mix_f32 v0, v1, v2, v3 op_sel_hi:[1,0,0] | OPSEL_HI | 1 | [1,0,0] | 16 bits wide
gfx942  | v_smfmac_f32_16x16x32_f16 v[0:3], v[4:5], v[6:9], v10 abid:1 | ABID | 1 | 1 | sparse";

#[test]
fn values_have_their_meanings() {
    for case in CASES.lines().skip(1) {
        let [name, input, part, value, meaning, detail] = case.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("`{case}` lacks a column")
        };
        let explanation = explain(name, input);
        let field = field(&explanation, part);
        assert_eq!((field.value.to_string().as_str(), field.meaning.as_str()), (value, meaning), "{case}");
        assert_says(&field.detail, detail);
    }
}

#[test]
fn an_operand_owns_its_code_its_modifiers_and_its_literal() {
    let explanation = explain("gfx1100", "v_fma_f32 v0, v1, neg(0x1234), v3");
    let operand = explanation.tokens.iter().find(|token| token.text == "neg(0x1234)").unwrap().operand.unwrap();
    let owned = explanation.fields.iter().filter(|field| field.operands.contains(&operand));
    assert_eq!(owned.map(|field| field.name).collect::<Vec<_>>(), ["ABS", "SRC1", "NEG", "LITERAL"]);
}
