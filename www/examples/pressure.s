; The margin counts the VGPRs that are live.
; Loads that are in flight together hide latency,
; but each holds its registers until its last use.
; Click a register to see where its value lives.
  global_load_dwordx2 v[2:3], v0, s[0:1]
  global_load_dwordx2 v[4:5], v0, s[0:1] offset:8
  s_waitcnt vmcnt(0)
  v_add_f32 v2, v2, v3
  v_add_f32 v4, v4, v5
  v_add_f32 v1, v2, v4

; Only some lanes run the v_mov, so the sum
; in v1 stays live for the others.
  v_cmp_gt_f32 vcc, 0, v2
  s_and_saveexec_b64 s[4:5], vcc
  v_mov_b32 v1, 0
  s_or_b64 exec, exec, s[4:5]
  global_store_dword v0, v1, s[2:3]
  s_endpgm
