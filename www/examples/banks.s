; Each lane stores to its own row of a tile.
; Rows of 128 bytes all start in one bank,
; so the lanes must take turns.
  v_mul_u32_u24 v1, 128, v0
  ds_store_b32 v1, v0

; One more dword a row spreads them over the banks.
  v_mul_u32_u24 v1, 132, v0
  ds_store_b32 v1, v0
  s_endpgm
