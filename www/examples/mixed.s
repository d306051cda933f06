; op_sel_hi says which sources are f16,
; and op_sel which half of the register each is in.
v_fma_mix_f32 v0, v1, v2, v3 op_sel:[0,1,0] op_sel_hi:[1,1,0]

; So this conversion can fold into the multiply-add.
v_cvt_f32_f16 v4, v1
v_fma_f32 v0, v4, v2, v3
