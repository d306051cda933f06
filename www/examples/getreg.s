; SIMM16 packs a register, an offset and a width minus one.
s_getreg_b32 s0, hwreg(HW_REG_MODE, 4, 2)

; It loads no memory, yet has side effects, so the compiler
; neither moves nor merges these two reads of the clock.
s_getreg_b32 s1, hwreg(HW_REG_SHADER_CYCLES)
v_sqrt_f32 v0, v1
s_getreg_b32 s2, hwreg(HW_REG_SHADER_CYCLES)
