; Scalar values reach the vector unit over the constant bus,
; which carries one an instruction here, and two from gfx10.
v_add3_u32 v0, s1, s1, v3   ; s1 counts once
v_add3_u32 v0, s1, s2, v3   ; refused

; The compiler mends this after selection, with a copy. That
; is why VOP3 has hasPostISelHook and a plain VOP2 does not.
v_mov_b32 v2, s2
v_add3_u32 v0, s1, v2, v3
v_add_u32 v0, s1, v2
