; A few values have codes of their own in a source field.
; Any other takes a dword after the instruction.
v_mul_f32 v0, 2.0, v1     ; inline
v_mul_f32 v0, 3.0, v1     ; literal
v_add_nc_u32 v0, 64, v1   ; the largest inline integer
v_add_nc_u32 v0, 65, v1   ; literal
v_mul_f16 v0.l, 0.1, v1.l ; rounded to 16 bits

; Operands with the same literal share its dword.
v_fma_f32 v0, 3.0, v1, 3.0
