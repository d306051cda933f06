; One kernel of each wave size, a function, and a table among the code.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
.text
.macro kernel name, wave32
.rodata
.p2align 6
.amdhsa_kernel \name
  .amdhsa_next_free_vgpr 2
  .amdhsa_next_free_sgpr 2
  .amdhsa_group_segment_fixed_size 128
  .amdhsa_wavefront_size32 \wave32
.end_amdhsa_kernel
.text
.p2align 8
.protected \name
.globl \name
.type \name,@function
\name:
.endm

kernel narrow, 1
  .long 0x7c940300 ; v_cmp_eq_u32_e32 v0, v1
  s_cbranch_vccz .Lskip
  s_nop 1
.Lskip:
  s_endpgm
kernel wide, 0
  .long 0x7c940300
  s_branch "odd name"
"odd name":
  s_endpgm
.type table,@object
table:
  .long 0xbf810000, 2
.size table, 8
