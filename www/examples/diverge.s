; Lanes cannot branch. The wave runs both sides,
; and EXEC says which lanes each side counts for.
; Press Step, or F10. v0 is the lane's number.
  v_and_b32 v1, 1, v0
  v_cmp_eq_u32 vcc_lo, 1, v1
  s_and_saveexec_b32 s0, vcc_lo
  s_cbranch_execz even
  v_mad_u32_u24 v2, v0, 3, 1
even:
  s_xor_b32 exec_lo, exec_lo, s0
  s_cbranch_execz done
  v_lshrrev_b32 v2, 1, v0
done:
  s_mov_b32 exec_lo, s0
  s_endpgm
