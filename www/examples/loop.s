; A branch counts dwords from the next instruction.
; Click an arrow, or press Ctrl+Enter, to follow it.
    s_cmp_eq_u32 s0, 0
    s_cbranch_scc1 done
loop:
    v_fmac_f32 v0, v1, v2
    s_sub_u32 s0, s0, 1
    s_cmp_lg_u32 s0, 0
    s_cbranch_scc1 loop
done:
    s_endpgm
