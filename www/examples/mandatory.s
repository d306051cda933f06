; v_madak_f32 has no field for its last operand, so that
; takes a dword even when it could be an inline constant.
v_madak_f32 v0, v1, v2, 1.0
v_madmk_f32 v0, v1, 1.0, v2

; The VOP3 form has a field for it, and is no longer.
v_mad_f32 v0, v1, v2, 1.0
