use wavebits_core::assist::{Token, hex_tokens, tokens};

fn marked(line: &str, tokens: Vec<Token>) -> String {
    let pieces = tokens.into_iter().map(|token| format!("{}<{}>", &token.kind.name()[..3], &line[token.span]));
    pieces.collect::<Vec<_>>().join(" ")
}

#[test]
fn colours_assembly() {
    for (line, expected) in [
        (
            "top: V_ADD_F32_e64 v0, -|v[1]|, 1.5e-3 clamp ; hi",
            "lab<top> mne<V_ADD_F32_e64> reg<v0> reg<v[1]> num<1.5e-3> mod<clamp> com<; hi>",
        ),
        (
            "s_load_dword s0, s[base:base+1], 0xe-1 glc",
            "mne<s_load_dword> reg<s0> reg<s> num<1> num<0xe> num<1> mod<glc>",
        ),
        ("s_getreg_b32 m0, hwreg(HW_REG_MODE)", "mne<s_getreg_b32> reg<m0> mod<hwreg> mod<HW_REG_MODE>"),
        ("s_cbranch_scc0 .LBB0_1 // back", "mne<s_cbranch_scc0> lab<.LBB0_1> com<// back>"),
        (
            "v_dual_mov_b32 v0, N :: v_dual_mov_b32 v1, 0",
            "mne<v_dual_mov_b32> reg<v0> mne<v_dual_mov_b32> reg<v1> num<0>",
        ),
        ("exp mrt0 v0, off, off, off done", "mne<exp> mod<mrt0> reg<v0> mod<off> mod<off> mod<off> mod<done>"),
        (
            r#""a b": .ascii "x;\"y", 'c' /* z */ 1"#,
            r#"lab<"a b"> dir<.ascii> str<"x;\"y"> str<'c'> com</* z */> num<1>"#,
        ),
        ("size = 4 * count", "lab<size> num<4>"),
        ("my_macro v1.l, clamp", "reg<v1.l>"),
        ("# note", "com<# note>"),
    ] {
        assert_eq!(marked(line, tokens(line)), expected);
    }
}

#[test]
fn colours_hex() {
    for (line, expected) in [
        ("0010: BF810000 7e ; end", "lab<0010> num<BF810000> num<7e> com<; end>"),
        ("uint32_t code[] = { 0xbf810000u }; ", "num<0xbf810000u> com<; >"),
    ] {
        assert_eq!(marked(line, hex_tokens(line)), expected);
    }
}

#[test]
fn every_word_that_is_printed_has_a_colour() {
    for (_, example) in super::examples(3) {
        let mut rest = example.text.clone();
        for token in tokens(&example.text) {
            rest.replace_range(token.span.clone(), &" ".repeat(token.span.len()));
        }
        assert!(!rest.contains(char::is_alphanumeric), "{}: {rest}", example.text);
    }
}
