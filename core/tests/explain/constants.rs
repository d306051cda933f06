//! Literals and inline constants.

use super::{assert_says, explain};
use wavebits_core::explain::Literal;

fn literal(name: &str, input: &str) -> Literal {
    explain(name, input).literal.unwrap_or_else(|| panic!("`{input}` has no literal"))
}

#[test]
fn a_literal_reads_as_its_operands_type() {
    for (name, input, read_as, value) in [
        ("gfx900", "v_add_f32 v0, 0x40490fdb, v1", "f32", "3.1415927"),
        ("gfx900", "v_add_f32 v0, 0x7f800000, v1", "f32", "inf"),
        ("gfx900", "v_add_f32 v0, 0x00000100, v1", "f32", "3.59e-43"),
        ("gfx900", "v_add_f16 v0, 0x7bff, v1", "f16", "65504.0"),
        ("gfx900", "v_add_f16 v0, 0x2e66, v1", "f16", "0.1"),
        ("gfx900", "v_add_u16 v0, 0xff00, v1", "16-bit integer", "-256"),
        ("gfx900", "v_mov_b32 v0, 1.5", "32-bit integer", "1069547520 (1.5 as an f32)"),
        ("gfx1250", "v_cvt_f32_bf16 v0, 0x4040", "bf16", "3.0"),
        ("gfx1100", "v_pk_add_f16 v0, 0xc0003e00, v1", "packed f16", "low 1.5, high -2.0"),
        ("gfx1100", "v_add_f64 v[0:1], 0x40240000, v[2:3]", "high half of an f64", "10.0"),
        ("gfx1250", "v_add_f64 v[0:1], 0.1, v[2:3]", "f64", "0.1"),
        ("gfx1100", "s_mov_b64 s[0:1], -17", "64-bit integer, zero-extended", "4294967279 (0x00000000ffffffef)"),
        ("gfx1100", "s_ashr_i64 s[0:1], -17, 1", "64-bit integer, sign-extended", "-17 (0xffffffffffffffef)"),
        ("gfx1100", "CC200000 040A02FF 3FC00000", "f32", "1.5"),
    ] {
        let literal = literal(name, input);
        assert_eq!((literal.read_as, literal.value.as_str()), (read_as, value), "{input}");
    }
}

#[test]
fn a_float_opens_into_mantissa_exponent_and_sign() {
    let parts = |literal: Literal| literal.parts.into_iter().map(|part| (part.hi, part.meaning)).collect::<Vec<_>>();
    let six = literal("gfx900", "v_add_f32 v0, -6.0, v1");
    assert_eq!((six.signed.as_str(), six.unsigned.as_str()), ("-1061158912", "3233808384"));
    assert_eq!(parts(six), [(22, "1.5".into()), (30, "× 2^2".into()), (31, "-".into())]);
    let ten = literal("gfx1100", "v_add_f64 v[0:1], 10.0, v[2:3]");
    assert_eq!(parts(ten), [(19, "1.25".into()), (30, "× 2^3".into()), (31, "+".into())]);
}

#[test]
fn says_what_became_of_the_typed_number() {
    assert_says(&literal("gfx1100", "v_add_f64 v[0:1], 0.1, v[2:3]").rounding, "0.09999996423721313");
    assert_says(&literal("gfx1100", "s_mov_b64 s[0:1], -17").rounding, "0x00000000FFFFFFEF");
    assert_says(&literal("gfx900", "v_add_f16 v0, 0.1, v1").rounding, "0.0999755859375");
    assert_says(&explain("gfx900", "v_add_f16 v0, 1.0001, v1").inline_constants[0].rounding, "sees 1.0");
    assert_eq!(literal("gfx900", "v_add_f32 v0, 1.5, v1").rounding, "");
    assert_eq!(literal("gfx1250", "v_add_f64 v[0:1], 0.1, v[2:3]").rounding, "");
}

#[test]
fn says_why_a_value_is_not_inline() {
    for (name, input, words) in [
        ("gfx900", "v_mov_b32 v0, 65", "no inline constant"),
        ("gfx900", "v_mov_b32 v0, lit(1.0)", "could be the inline constant `1.0`"),
        ("gfx900", "v_madak_f32 v0, v1, v2, 1.0", "even if its value could be inline"),
        ("gfx900", "v_mov_b32 v0, later\nlater = 1", "not known"),
        ("gfx700", "v_add_f32 v0, 0.15915494, v1", "only from gfx8"),
        ("gfx700", "s_load_dword s0, s[0:1], 0x100", "too large for its field"),
        ("gfx900", "s_add_u32 s0, 100, 100", "pay for it once"),
    ] {
        assert_says(&literal(name, input).reason, words);
    }
}

#[test]
fn names_an_inline_constant() {
    let explanation = explain("gfx900", "v_fma_f32 v0, 0.5, -16, v1");
    let [half, integer] = &explanation.inline_constants[..] else { panic!("there are two") };
    assert_eq!(
        (half.bits, half.size, integer.bits, explanation.literal.is_none()),
        (0x3f00_0000, 0, 0xffff_fff0, true)
    );
    assert_says(&half.reason, "code 240");
    assert_says(&explain("gfx1250", "v_pk_add_bf16 v0, 1.0, v1").inline_constants[0].reason, "AMD's manual");
    assert_eq!(explain("gfx900", "4C0204F0").text, "v_add_u16_e32 v1, 0.5, v2");
}
