; Type or paste assembly, hex or a listing.
; Point at an operand, or flip a bit.
    s_load_b64 s[2:3], s[0:1], 0x10
    v_mov_b32 v1, 0x40490fdb
    s_waitcnt lgkmcnt(0)
again:
    v_fma_f32 v0, -v1, 1.5, s3
    v_add_f32 v1, v0, v1 row_shr:1
    s_add_i32 s2, s2, -1
    s_cmp_lg_u32 s2, 0
    s_cbranch_scc1 again
    global_store_b32 v[2:3], v1, off
    s_endpgm
