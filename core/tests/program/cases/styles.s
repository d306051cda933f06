### a generated GEMM kernel: gfx90a
/******************************************/
/* Begin Kernel                           */
/******************************************/
.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
.text
.protected gemm
.globl gemm
.p2align 8
.type gemm,@function
.section .rodata,#alloc
.p2align 6
.amdhsa_kernel gemm
  .amdhsa_accum_offset 64 // where the accumulators start
  .amdhsa_next_free_vgpr 128 // vgprs
  .amdhsa_next_free_sgpr 40
.end_amdhsa_kernel
.text
gemm:
.macro _add dst:req, carry:req, a:req, b:req, dpp=
   v_add_co_u32 \dst, \carry, \a, \b \dpp
.endm
.macro _load dst address base offset mode immediate x y
    buffer_load_dword \dst \address \base \offset \mode \immediate \x \y
.endm
.macro ADDRESS vgprOut:req vgprIn:req
    v_mul_lo_u32 v[\vgprOut+0] s[sgprStride] v[\vgprIn] // no commas
    _add v[\vgprOut+0], vcc, 0x8, v[\vgprOut+0]
.endm
.set vgprA, 4
.set sgprStride, 20
.set sgprSrd, 8
.set Limit, 0xffffffff
ADDRESS vgprA+1,  2 // comment
_load v[vgprA+0], v[vgprA+1], s[sgprSrd:sgprSrd+3], 0, offen offset:16,  glc slc // load
_load v[vgprA+0], v[vgprA+1], s[sgprSrd:sgprSrd+3], s[sgprStride], offen offset:0 /* load */
s_mov_b32 s[sgprSrd+2], Limit
.set sgprStride, UNDEF
.set sgprStride, 21
s_getpc_b64 s[2:3]
s_add_i32 s4, label_End, 0x4                       // a long branch
s_cbranch_scc0 label_End
.align 16
label_End:  /// the end
v_mfma_f32_32x32x2f32 acc[0:15], v[vgprA+0+0], v[vgprA+1], acc[0:15]
s_endpgm
#= 050085d2 14040200 880a0a32 105052e0 05040280 001050e0 05040214 c1008abe 001c82be ff840481 08000000 000084bf
#= 0080c4d3 040b0204 000081bf

### a convolution written with macros: gfx906
.macro default symbol, value
  .ifnotdef \symbol
    \symbol = \value
  .endif
.endm
.macro check condition
  .if !\condition
    .error "\condition is false"
    .end
  .endif
.endm
.macro .TAKE name, count=1
  .set \name, .FREE
  .FREE = .FREE + \count
.endm
.macro .load base, count
  .if ((left - \count) >= 0) && left > 0
    s_load_dwordx\count s[\base+done:\base+done+\count-1], s[0:1], 0 + done * 4
    left = left - \count
    done = done + \count
  .endif
.endm
default width, 6
default width, 7
check (width % 2 == 0 && width < 8)
.FREE = 4
.TAKE weights, width * 2
.TAKE last
left = width
done = 0
.irp n, 8, 4, 2
  .load weights, \n
.endr
k = 0
.rept (width / 2)
  v_mac_f32 v[k + 1], s[weights + k], v0
  v_mov_b32 v[k], v[last] row_shr:1 bound_ctrl:0
k = k + 1
.endr
.altmacro
.macro META count, kernel
.amdgpu_metadata
---
amdhsa.version: [ 1, 0 ]
amdhsa.kernels:
  - .name: \kernel
    .symbol: \kernel\().kd
    .language: "OpenCL C"
    .sgpr_count: \count
    .vgpr_count: 4
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .max_flat_workgroup_size: 64
    .wavefront_size: 64
    .args:
    - { .size: 8, .offset: 0, .value_kind: global_buffer, .type_name: 'float*', .address_space: global }
...
.end_amdgpu_metadata
.endm // META
META %.amdgcn.next_free_sgpr, <conv>
#= 00010ac0 00000000 000206c0 10000000 0400022c fa02007e 101109ff 0500042c fa02027e 101109ff 0600062c fa02047e
#= 101109ff

### a trap handler: gfx1030
.set ID_SHIFT , 16
.set ID_BFE   , (ID_SHIFT | (8 << 16))
entry:
  s_bfe_u32      ttmp2, ttmp1, ID_BFE
  s_cbranch_scc0 .not_a_trap
.if .amdgcn.gfx_generation_number == 10 && .amdgcn.gfx_generation_minor < 3
  s_nop 0x7
.elseif (.amdgcn.gfx_generation_number >= 10)
  s_andn2_b32    ttmp11, ttmp11, (0xFFFF << 7)
.endif
  s_getpc_b64    [ttmp0, ttmp1]
  s_add_u32      ttmp0, ttmp0, .parked - .
.not_a_trap:
  s_branch       .parked
.parked:
  s_rfe_b64      [ttmp0, ttmp1]
#= 6dffee93 10000800 050084bf 77ff778a 80ff7f00 001fecbe 6cff6c80 0c000000 000082bf 6c2280be
