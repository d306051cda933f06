; y = a * x + y, in four workgroups of 64.
; Step to a load to see its cache lines. Continue
; runs every wave, and Memory then shows y.
; Under Launch, ask for a fifth workgroup.
saxpy:
  s_load_b128 s[4:7], s[0:1], 0
  s_load_b32 s3, s[0:1], 16
  v_lshl_add_u32 v0, s2, 6, v0
  v_lshlrev_b32 v0, 2, v0
  s_waitcnt lgkmcnt(0)
  global_load_b32 v1, v0, s[4:5]
  global_load_b32 v2, v0, s[6:7]
  s_waitcnt vmcnt(0)
  v_fmac_f32 v2, s3, v1
  global_store_b32 v0, v2, s[6:7]
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel saxpy
  .amdhsa_next_free_vgpr 3
  .amdhsa_next_free_sgpr 8
  .amdhsa_kernarg_size 20
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_wavefront_size32 1
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: saxpy
    .symbol: saxpy.kd
    .args:
      - { .name: x, .offset: 0, .size: 8, .value_kind: global_buffer }
      - { .name: "y", .offset: 8, .size: 8, .value_kind: global_buffer }
      - { .name: a, .offset: 16, .size: 4, .value_kind: by_value }
    .kernarg_segment_size: 20
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .max_flat_workgroup_size: 64
    .reqd_workgroup_size: [64, 1, 1]
    .wavefront_size: 32
    .sgpr_count: 8
    .vgpr_count: 3
.end_amdgpu_metadata
