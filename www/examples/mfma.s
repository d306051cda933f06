; One instruction computes D = A * B + C across the wave.
; ACC_CD puts C and D in the accumulator registers.
v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], a[0:3]
v_mfma_f32_16x16x16_f16 v[4:7], a[8:9], v[2:3], v[4:7]

; CBSZ and ABID broadcast a block of A, and BLGP permutes B.
v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v1, a[0:3] cbsz:2 abid:1 blgp:3
