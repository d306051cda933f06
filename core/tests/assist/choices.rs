use super::{assemble, target};
use wavebits_core::Instruction;
use wavebits_core::assist::{choices, has_choices, with_bit_flipped, with_field};
use wavebits_core::document::{Document, Options};
use wavebits_core::explain::{Explanation, Field};

/// The first line of `source` after some bits of its instruction are flipped, one at a time.
fn flipped(source: &str, bits: &[u32]) -> String {
    let mut options = Options::default();
    options.target = Some(target("gfx900"));
    let mut document = Document::new(source, options);
    for &bit in bits {
        let bytes = with_bit_flipped(&document.item(0).unwrap().instruction().unwrap(), bit);
        let (mut line, edit) = (document.line(0).to_string(), document.rewrite(0, &bytes).remove(0));
        line.replace_range(edit.columns, &edit.text);
        document.edit(0..=0, &line);
        assert_eq!(document.item(0).unwrap().bytes(), bytes, "{line}");
    }
    document.line(0).into()
}

#[test]
fn a_flipped_bit_rewrites_the_line_and_keeps_the_rest() {
    assert_eq!(flipped("top: v_mov_b32 v0, v1 ; why", &[17]), "top: v_mov_b32_e32 v1, v1 ; why");
    assert_eq!(flipped("s_cbranch_scc0 end\ns_nop 0\nend:", &[16]), "s_cbranch_scc1 end");
    assert_eq!(flipped("s_cbranch_scc0 end\ns_nop 0\nend:", &[1]), "s_cbranch_scc0 3");
    assert!(flipped("s_endpgm", &[22]).starts_with(".long 0xbfc10000"));
}

#[test]
fn the_bytes_grow_and_shrink_with_the_literal() {
    let flip = |line: &str, bit| {
        with_bit_flipped(&Instruction::decode(target("gfx900"), &assemble(target("gfx900"), line).unwrap()), bit)
    };
    assert_eq!(flip("s_mov_b32 s0, exec_hi", 7), [0xff, 0, 0x80, 0xbe, 0, 0, 0, 0]);
    assert_eq!(flip("s_mov_b32 s0, 0x1234", 7), [0x7f, 0, 0x80, 0xbe]);
    // As a VOP2 it has four bytes, and the other four are not lost.
    assert_eq!(flip("v_fma_f32 v0, v1, v2, v3", 31).len(), 8);
    assert_eq!(flip("s_endpgm", 500), [0, 0, 0x81, 0xbf]);
}

fn field(mcpu: &str, line: &str, name: &str) -> (Instruction, Field) {
    let instruction = Instruction::decode(target(mcpu), &assemble(target(mcpu), line).unwrap());
    let fields = Explanation::new(&instruction, 0, None).fields;
    let mut all = fields.iter().flat_map(|field| field.parts.iter().chain([field]));
    (instruction, all.find(|field| field.name == name).unwrap().clone())
}

fn values(mcpu: &str, line: &str, name: &str) -> Vec<u32> {
    let (instruction, field) = field(mcpu, line, name);
    choices(&instruction, &field).iter().map(|choice| choice.value).collect()
}

#[test]
fn the_choices_are_the_values_that_the_manual_names() {
    assert_eq!(values("gfx900", "v_add_f32_e64 v0, v1, v2", "OMOD"), [0, 1, 2, 3]);
    assert_eq!(values("gfx900", "v_mov_b32_sdwa v0, v1", "DST_SEL"), [0, 1, 2, 3, 4, 5, 6]);
    assert_eq!(values("gfx900", "s_cmp_eq_i32 s0, s1", "OP"), Vec::from_iter(0..20));
    assert_eq!(values("gfx600", "s_getreg_b32 s0, hwreg(1)", "ID"), [1, 2, 3, 4, 5, 6, 7]);
    assert_eq!(values("gfx1100", "s_delay_alu 1", "INSTSKIP"), [0, 1, 2, 3, 4, 5]);
    assert!(values("gfx900", "s_mov_b64 s[0:1], 0", "SDST").iter().all(|code| code % 2 == 0));
    assert_eq!(values("gfx900", "s_load_dword s0, s[0:1], 4", "OFFSET"), []);

    let sources = values("gfx900", "v_add_f32 v0, v1, v2", "SRC0");
    assert!([0, 106, 128, 242, 249, 250, 255, 511].iter().all(|code| sources.contains(code)), "{sources:?}");
    assert!(!sources.contains(&209) && !values("gfx900", "v_add_f32_e64 v0, v1, v2", "SRC0").contains(&255));
    let controls = values("gfx900", "v_mov_b32 v0, v1 row_shl:1", "DPP_CTRL");
    assert!(controls.contains(&0x142) && !controls.contains(&0x100) && !controls.contains(&0x150));
}

#[test]
fn a_part_of_a_field_can_be_chosen_by_name() {
    let (instruction, id) = field("gfx900", "s_getreg_b32 s0, hwreg(HW_REG_MODE, 4, 2)", "ID");
    let status = choices(&instruction, &id).into_iter().find(|choice| choice.meaning.contains("STATUS")).unwrap();
    let expected = assemble(target("gfx900"), "s_getreg_b32 s0, hwreg(HW_REG_STATUS, 4, 2)");
    assert_eq!(Some(with_field(&instruction, &id, status.value)), expected);
}

#[test]
fn a_field_with_choices_has_its_present_value_among_them() {
    for (target, example) in super::examples(251) {
        let instruction = Instruction::decode(target, &assemble(target, &example.text).unwrap());
        let fields = Explanation::new(&instruction, 0, None).fields;
        for field in fields.iter().flat_map(|field| field.parts.iter().chain([field])) {
            let present = choices(&instruction, field).into_iter().find(|choice| choice.value == field.value);
            let expected = has_choices(&instruction, field).then(|| field.meaning.clone());
            assert_eq!(present.map(|choice| choice.meaning), expected, "{}: {}", example.text, field.name);
        }
    }
}
