use super::{assemble, target};
use wavebits_core::assist::{choices, has_choices, with_field};
use wavebits_core::explain::{Explanation, Field, FieldRole};
use wavebits_core::{Instruction, Status};

#[test]
fn the_bytes_grow_and_shrink_with_the_literal() {
    let flip = |line: &str, bit: u32| {
        let (instruction, mut one_bit) = field("gfx900", line, "ENCODING");
        let old = instruction.bytes().get(bit as usize / 8).map_or(0, |byte| byte >> (bit % 8));
        one_bit.lo = bit;
        one_bit.hi = bit;
        with_field(&instruction, &one_bit, (!old & 1).into())
    };
    assert_eq!(flip("s_mov_b32 s0, exec_hi", 7), [0xff, 0, 0x80, 0xbe, 0, 0, 0, 0]);
    assert_eq!(flip("s_mov_b32 s0, 0x1234", 7), [0x7f, 0, 0x80, 0xbe]);
    assert_eq!(flip("v_fma_f32 v0, v1, v2, v3", 31).len(), 4);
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

#[test]
fn another_opcode_keeps_only_the_bits_that_it_has() {
    for (mcpu, old, new) in [
        ("gfx900", "v_fma_f32 v0, v1, v2, v3", "v_add_f32_e64 v0, v1, v2"),
        ("gfx900", "v_fma_f32 v0, -v1, |v2|, v3 mul:2", "v_and_b32_e64 v0, v1, v2"),
        ("gfx900", "s_mov_b32 s4, 0x12345", "s_getpc_b64 s[4:5]"),
        ("gfx900", "v_madmk_f32 v0, v1, 0x12345, v2", "v_add_f32 v0, v1, v2"),
        ("gfx900", "ds_write_b32 v1, v2 offset:16", "ds_read_b32 v0, v1 offset:16"),
        ("gfx1100", "s_waitcnt vmcnt(0)", "s_barrier"),
        ("gfx1100", "v_mov_b32 v5, v1", "v_nop"),
    ] {
        let (instruction, op) = field(mcpu, old, "OP");
        let (wanted, wanted_op) = field(mcpu, new, "OP");
        assert_eq!(with_field(&instruction, &op, wanted_op.value), wanted.bytes(), "{old} to {new}");
    }
}

#[test]
fn no_choice_of_opcode_leaves_a_stray_bit() {
    for (target, example) in super::examples(397) {
        let instruction = Instruction::decode(target, &assemble(target, &example.text).unwrap());
        for op in Explanation::new(&instruction, 0, None).fields.iter().filter(|field| field.name == "OP") {
            for choice in choices(&instruction, op) {
                let new = Instruction::decode(target, &with_field(&instruction, op, choice.value));
                let has_stray = Explanation::new(&new, 0, None).fields.iter().any(|it| it.role == FieldRole::Stray);
                assert!(!has_stray && new.status() != Status::Truncated, "{} to {new}", example.text);
            }
        }
    }
}
