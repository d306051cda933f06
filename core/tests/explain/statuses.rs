//! Bytes that are not quite an instruction say what is wrong with them.

use super::{assert_says, explain, explain_all, field, notes};
use wavebits_core::Status::{self, Illegal, Noncanonical, Truncated, Unknown};
use wavebits_core::explain::FieldRole;

#[test]
fn notes_name_the_fault() {
    let cases: [(&str, &str, Status, usize, &str); 14] = [
        ("gfx1100", "7E0202FF", Truncated, 4, "literal is missing"),
        ("gfx1100", "D6130000", Truncated, 4, "after 4 of 8"),
        ("gfx900", "D1010002 0001FF01", Illegal, 8, "VOP3 takes no literal before gfx10"),
        ("gfx900", "7E0202F9 00071602", Illegal, 8, "SRC0_SEL 7 is reserved"),
        ("gfx900", "D1FF0000 040C0401", Illegal, 8, "reads 2 scalar values (s1 and s2)"),
        ("gfx900", "BE800103", Illegal, 4, "starts at s3, and must start at a multiple of 2"),
        ("gfx900", "D2890081 00000101", Illegal, 8, "takes an SGPR, and not the constant `1`"),
        ("gfx942", "D2900005 00020A83", Illegal, 8, "even number"),
        ("gfx1030", "D7610003 040D0E04", Noncanonical, 8, "(SRC2 = 0x103)"),
        ("gfx1030", "640204FF 12344200", Noncanonical, 8, "upper half, 0x1234, is unused"),
        ("gfx1200", "65030702", Noncanonical, 4, "true16 (+real-true16)"),
        ("gfx1200 +wavefrontsize64", "D434080A 00020501", Noncanonical, 8, "v1.h, v2.l"),
        ("gfx900", "D3A30000 1C0E0501", Unknown, 8, "It is `v_dot2_f32_f16` on gfx906"),
        ("gfx1100", "FFFFFFFF", Unknown, 4, "No format of gfx1100"),
    ];
    for (name, dwords, status, size, words) in cases {
        let explanation = explain(name, dwords);
        assert_eq!((explanation.status, explanation.size), (status, size), "{dwords}");
        assert_says(&notes(&explanation), words);
    }
}

#[test]
fn a_cut_off_instruction_keeps_the_fields_that_it_has() {
    let explanation = explain("gfx1100", "7E0202FF");
    assert_eq!(field(&explanation, "OP").meaning, "v_mov_b32");
    assert_eq!(field(&explanation, "SRC0").meaning, "literal");
    assert_eq!((explanation.literal, explanation.max_size), (None, 8));
}

#[test]
fn stray_bits_are_marked_and_the_next_instruction_stays_in_step() {
    let [odd, next] = &explain_all("gfx1030", "D76D8000 040E0501 BF810000")[..] else { panic!("lost step") };
    assert_eq!((odd.size, field(odd, "CLMP").role, next.text.as_str()), (8, FieldRole::Stray, "s_endpgm"));
    assert_says(&notes(odd), "bit 15 (CLMP");
    assert_eq!(field(&explain("gfx1030", "D7610003 040D0E04"), "SRC2").role, FieldRole::Stray);
}

#[test]
fn a_long_literal_is_shown_whole() {
    let explanation = explain("gfx1250", "7E0202FE 11111111 22222222");
    assert_eq!((explanation.size, field(&explanation, "LITERAL_HI").value), (12, 0x2222_2222));
    assert_eq!(explanation.literal.unwrap().bits, 0x2222_2222_1111_1111);
}
