; DPP reads the first source from another lane. SRC0 holds a
; marker, and a second dword names the register and the lane.
v_mov_b32 v0, v1 quad_perm:[1,0,3,2]

; Four shifts leave a running sum in each row of 16 lanes.
v_add_f32 v1, v1, v1 row_shr:1 bound_ctrl:1
v_add_f32 v1, v1, v1 row_shr:2 bound_ctrl:1
v_add_f32 v1, v1, v1 row_shr:4 bound_ctrl:1
v_add_f32 v1, v1, v1 row_shr:8 bound_ctrl:1

; DPP8 picks any lane of each eight.
v_mov_b32 v0, v1 dpp8:[7,6,5,4,3,2,1,0]
