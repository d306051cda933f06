### a descriptor in .text on gfx700: gfx700
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 41
  .amdhsa_next_free_sgpr 27
  .amdhsa_group_segment_fixed_size 256
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_vgpr_workitem_id 2
  .amdhsa_exception_int_div_zero 1
.end_amdhsa_kernel
#= 00010000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000
#= ca00ac00 84100040 08000000 00000000

### a descriptor in .text on gfx802: gfx802
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 41
  .amdhsa_next_free_sgpr 27
  .amdhsa_group_segment_fixed_size 256
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_vgpr_workitem_id 2
  .amdhsa_exception_int_div_zero 1
.end_amdhsa_kernel
#= 00010000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000
#= ca02ac00 84100040 08000000 00000000

### a descriptor in .text on gfx900: gfx900
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 41
  .amdhsa_next_free_sgpr 27
  .amdhsa_group_segment_fixed_size 256
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_vgpr_workitem_id 2
  .amdhsa_exception_int_div_zero 1
.end_amdhsa_kernel
#= 00010000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000
#= 0a01ac00 84100040 08000000 00000000

### a descriptor in .text on gfx942: gfx942
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 41
  .amdhsa_next_free_sgpr 27
  .amdhsa_group_segment_fixed_size 256
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_vgpr_workitem_id 2
  .amdhsa_exception_int_div_zero 1
  .amdhsa_accum_offset 20
  .amdhsa_tg_split 1
  .amdhsa_user_sgpr_kernarg_preload_length 3
.end_amdhsa_kernel
#= 00010000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 04000100
#= 0501ac00 8a100040 08000300 00000000

### a descriptor in .text on gfx1010: gfx1010
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 41
  .amdhsa_next_free_sgpr 27
  .amdhsa_group_segment_fixed_size 256
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_vgpr_workitem_id 2
  .amdhsa_exception_int_div_zero 1
.end_amdhsa_kernel
#= 00010000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000
#= 0500ace0 84100040 08040000 00000000

### a descriptor in .text on gfx1100: gfx1100
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 41
  .amdhsa_next_free_sgpr 27
  .amdhsa_group_segment_fixed_size 256
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_vgpr_workitem_id 2
  .amdhsa_exception_int_div_zero 1
  .amdhsa_inst_pref_size 5
.end_amdhsa_kernel
#= 00010000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 50000000
#= 0500ace0 84100040 08040000 00000000

### a descriptor in .text on gfx1200: gfx1200
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 41
  .amdhsa_next_free_sgpr 27
  .amdhsa_group_segment_fixed_size 256
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_vgpr_workitem_id 2
  .amdhsa_exception_int_div_zero 1
  .amdhsa_inst_pref_size 5
.end_amdhsa_kernel
#= 00010000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 50000000
#= 05000ce0 84100040 08040000 00000000

### a descriptor in .text on gfx1250: gfx1250
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 41
  .amdhsa_next_free_sgpr 27
  .amdhsa_group_segment_fixed_size 256
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_vgpr_workitem_id 2
  .amdhsa_exception_int_div_zero 1
  .amdhsa_named_barrier_count 3
.end_amdhsa_kernel
#= 00010000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00c00000
#= 02000cc0 84100040 08040000 00000000
