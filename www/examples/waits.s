; The hardware does not wait by itself. Each fault below has a button that mends it.
; Put the cursor on the wait, to see what it retires.
global_load_dword v4, v[0:1], off
global_load_dword v5, v[2:3], off
s_waitcnt vmcnt(1)
v_add_f32 v6, v4, v5
v_mov_b32_dpp v7, v6 row_shr:1 bound_ctrl:1
global_store_dword v[0:1], v7, off
s_endpgm
