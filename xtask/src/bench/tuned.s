; A GEMM and an attention kernel for gfx942, in the manner of hand-tuned libraries: registers are symbols, and macros
; unroll the loops. It is only timed, so it need not compute anything of use.

.set sDescA, 8
.set sDescB, 12
.set sDescD, 16
.set sStride, 20
.set sScale, 22
.set sCount, 24
.set sTemp, 26
.set sMask, 28
.set sLds, 30
.set vOffset, 2
.set vLds, 6
.set vTemp, 8
.set vMax, 12
.set vSum, 14
.set vTileA, 16
.set vTileB, 32
.set vScore, 48
.set vOut, 80
.set aTile, 64
.set aAcc, 0
.set LDS_ROW, 264

.macro wait vm, lgkm
  .if \vm < 0
    s_waitcnt lgkmcnt(\lgkm)
  .else
    s_waitcnt vmcnt(\vm) lgkmcnt(\lgkm)
  .endif
.endm

.macro advance desc, step
    s_add_u32 s[\desc], s[\desc], s[\step]
    s_addc_u32 s[\desc+1], s[\desc+1], 0
.endm

.macro load_to_lds desc, row
    s_add_u32 m0, \row*LDS_ROW, s[sLds]
    buffer_load_dword v[vOffset+(\row&3)], s[\desc:\desc+3], 0 offen offset:\row*256 lds
.endm

.macro mfma type, acc, a, b
  .ifc \type, fp8
    v_mfma_f32_16x16x32_fp8_fp8 a[\acc:\acc+3], a[\a:\a+1], v[\b:\b+1], a[\acc:\acc+3]
  .else
    v_mfma_f32_16x16x16_\type a[\acc:\acc+3], a[\a:\a+1], v[\b:\b+1], a[\acc:\acc+3]
  .endif
.endm

.macro multiply type, half
  .set i, 0
  .rept 16
    mfma \type, aAcc+4*i, aTile+2*(i%4), vTileB+2*(i/4)
    .if i % 4 == 0
      ds_read_b128 a[aTile+8+i:aTile+8+i+3], v[vLds] offset:\half*8*LDS_ROW+16*i
    .elseif i % 4 == 1
      load_to_lds sDescA, i
    .elseif i % 8 == 2
      buffer_load_dwordx4 v[vTileA+i-2:vTileA+i+1], v[vOffset+1], s[sDescB:sDescB+3], s[sStride] offen offset:64*i nt
    .elseif i % 8 == 3
      ds_read2st64_b64 v[vTileB+i-3:vTileB+i], v[vLds+1] offset0:i offset1:i+8
    .endif
    .set i, i+1
  .endr
    advance sDescA, sStride
.endm

.macro reduce op, reg
  .irp control, "quad_perm:[1,0,3,2]", "quad_perm:[2,3,0,1]", row_shr:4, row_ror:8
    s_nop 1
    v_\op\()_f32_dpp v[\reg], v[\reg], v[\reg] \control row_mask:0xf bank_mask:0xf bound_ctrl:1
  .endr
.endm

.macro softmax first
    v_max3_f32 v[vMax], v[\first], v[\first+1], v[vMax]
    v_max3_f32 v[vMax], |v[\first+2]|, |v[\first+3]|, v[vMax]
  .irp k, 0, 1, 2, 3
    v_mul_f32_dpp v[\first+\k], v[vTemp], v[\first+\k] row_newbcast:\k row_mask:0xf bank_mask:0xf
    v_fma_f32 v[\first+\k], v[\first+\k], s[sScale], -v[vMax]
    v_exp_f32 v[\first+\k], v[\first+\k]
  .endr
    v_pk_add_f32 v[vSum:vSum+1], v[\first:\first+1], v[vSum:vSum+1]
    v_pk_mul_f32 v[\first+2:\first+3], v[vTemp:vTemp+1], v[\first+2:\first+3] op_sel:[1,0] op_sel_hi:[0,1]
    v_cvt_pk_fp8_f32 v[vTemp+2], v[\first], v[\first+1]
    v_cvt_pk_fp8_f32 v[vTemp+2], v[\first+2], v[\first+3] op_sel:[0,0,1]
    ds_write_b32 v[vLds], v[vTemp+2] offset:(\first-vScore)*LDS_ROW
    v_mfma_f32_32x32x8_bf16 a[aAcc+16:aAcc+31], v[vTileA:vTileA+1], v[\first:\first+1], a[aAcc+16:aAcc+31] cbsz:1 abid:1
.endm

.macro store_bf16 tile
  .irp k, 0, 1
    v_accvgpr_read_b32 v[vOut+\k], a[aAcc+2*\tile+\k]
    v_mul_f32 v[vOut+\k], 0x3fb8aa3b, v[vOut+\k]
    v_cmp_u_f32_e64 s[sMask:sMask+1], v[vOut+\k], v[vOut+\k]
    v_bfe_u32 v[vTemp], v[vOut+\k], 16, 1
    v_add3_u32 v[vTemp], v[vOut+\k], v[vTemp], s[sTemp]
    v_cndmask_b32_e64 v[vOut+\k], v[vTemp], v[vTemp+1], s[sMask:sMask+1]
  .endr
    v_perm_b32 v[vOut], v[vOut+1], v[vOut], s[sTemp+1]
    v_cvt_f32_f16_sdwa v[vOut+2], v[vTileA+\tile] dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
    buffer_store_dword v[vOut], v[vOffset+2], s[sDescD:sDescD+3], 0 offen offset:4*\tile sc0 sc1
.endm

.macro kernel name, type, is_attention
\name:
    s_load_dwordx4 s[sDescA:sDescA+3], s[0:1], 0x0
    s_load_dwordx4 s[sDescB:sDescB+3], s[0:1], 0x10
    s_mov_b32 s[sTemp+1], 0x7060302
    s_mul_i32 s[sLds], s[sStride], 0x420
    v_lshrrev_b32 v[vLds], 4, v0
    v_readfirstlane_b32 s[sCount], v[vLds]
  .set i, 0
  .rept 8
    v_accvgpr_write_b32 a[aAcc+i], 0
    .set i, i+1
  .endr
.LBB_\name:
  .irp half, 0, 1
    wait 8-4*\half, 0
    s_barrier
    multiply \type, \half
    .if \is_attention
      softmax vScore+8*\half
      softmax vScore+8*\half+4
      reduce max, vMax
    .endif
    wait -1, 4
  .endr
    s_sub_u32 s[sCount], s[sCount], 1
    s_cbranch_scc0 .LBB_\name
  .irp tile, 0, 1
    store_bf16 \tile
  .endr
    s_endpgm
.endm
