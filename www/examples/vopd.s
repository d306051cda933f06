; VOPD issues two operations at once in wave32. The second
; destination has no low bit: it is the opposite of the first's.
v_dual_mul_f32 v0, v4, v5 :: v_dual_add_f32 v1, v7, v6

; Matching sources must lie in different banks (number mod 4).
v_dual_mul_f32 v0, v4, v5 :: v_dual_add_f32 v1, v8, v6
