; gfx10.1 mishandles a branch whose offset is 0x3f. The
; assembler adds an s_nop, which makes the offset 0x40.
; Choose gfx1030 to see it go.
    s_cbranch_scc0 far
.rept 63
    v_nop
.endr
far:
    s_endpgm
