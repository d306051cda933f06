; A SIMD shares its VGPRs among its waves, so each
; VGPR that a kernel asks for can cost a wave.
; Change 104 to 96 below, and then to 64.
; Then try 32768 bytes of LDS, or another target.
copy:
  s_load_dwordx4 s[4:7], s[0:1], 0
  v_lshlrev_b32 v0, 2, v0
  s_waitcnt lgkmcnt(0)
  global_load_dword v1, v0, s[4:5]
  s_waitcnt vmcnt(0)
  global_store_dword v0, v1, s[6:7]
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel copy
  .amdhsa_next_free_vgpr 104
  .amdhsa_group_segment_fixed_size 8192
  .amdhsa_next_free_sgpr 8
  .amdhsa_accum_offset 4
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel
