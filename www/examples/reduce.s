; Four shifted additions leave the sum of each
; row of 16 in its last lane. Step through them,
; and then change v1 in the field "Set".
  v_add_f32 v1, v1, v1 row_shr:1
  v_add_f32 v1, v1, v1 row_shr:2
  v_add_f32 v1, v1, v1 row_shr:4
  v_add_f32 v1, v1, v1 row_shr:8
; DPP stays within a row, so a scalar joins the two.
  v_readlane_b32 s0, v1, 15
  v_add_f32 v1, s0, v1
  v_readlane_b32 s0, v1, 31
  s_endpgm
