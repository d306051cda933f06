//! A long program reuses the bytes of lines that it has seen, which must never show.

use wavebits_core::Target;
use wavebits_core::asm::assemble;

/// Enough lines that have no short cut for reuse to begin, then the same line twice with `between` them. Returns the two dwords.
fn twice(line: &str, between: &str) -> [u32; 2] {
    let source =
        format!("x = 1\n{}{line}\n{between}\n{line}\n{}", "s_waitcnt vmcnt(0)\n".repeat(3000), "; end\n".repeat(15));
    let program = assemble(source, &Target::new("gfx1100", "").unwrap().into());
    assert_eq!(program.diagnostics().next(), None);
    let dwords = program.text()[12_000..].as_chunks::<4>().0;
    [dwords[0], dwords[dwords.len() - 1]].map(u32::from_le_bytes)
}

/// The dwords are those of `llvm-mc`.
#[test]
fn a_repeated_line_follows_its_symbols() {
    assert_eq!(twice("s_mov_b32 s1,2 ; plain", ""), [0xbe81_0082, 0xbe81_0082]);
    assert_eq!(twice("s_mov_b32 s1, x", "x = 2"), [0xbe81_0081, 0xbe81_0082]);
    assert_eq!(twice("s_mov_b32 s[x], 0", "x = 2"), [0xbe81_0080, 0xbe82_0080]);
    assert_eq!(twice("1: s_branch 1b", "s_nop 0"), [0xbfa0_ffff, 0xbfa0_ffff]);
    assert_eq!(twice("s_nop 1+x", "x = 2"), [0xbf80_0002, 0xbf80_0003]);
}

#[test]
fn a_repeated_line_follows_the_mode_and_warns_each_time() {
    let compare = "v_cmp_eq_u32 vcc_lo,v0,  v1\n".repeat(3000);
    let cut = "s_nop 0x10000\n".repeat(3);
    let source = format!("{compare}{cut}; wavebits --mcpu=gfx1100 --mattr=+wavefrontsize64\n{}", &compare[..28 * 2]);
    let program = assemble(source, &Target::new("gfx1100", "").unwrap().into());
    assert_eq!((program.text().len(), program.diagnostics().len()), (4 * 3003, 5));
}
