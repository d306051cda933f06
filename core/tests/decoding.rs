//! Any bytes decode to something honest, and the next instruction is read in step.

use wavebits_core::{Generation, Instruction, Status, Target};

fn bytes(dwords: &str) -> Vec<u8> {
    dwords.split(' ').flat_map(|dword| u32::from_str_radix(dword, 16).unwrap().to_le_bytes()).collect()
}

#[test]
fn odd_words_get_their_status_size_and_text() {
    use Status::*;
    for (mcpu, mattr, dwords, status, size, text) in [
        ("gfx1100", "", "7E0202FF", Truncated, 4, "v_mov_b32_e32 v1, <missing>"),
        ("gfx900", "", "D1010002 0001FF01", Illegal, 8, "v_add_f32_e64 v2, v1, <reserved 255>"),
        (
            "gfx900",
            "",
            "7E0202F9 00071602",
            Illegal,
            8,
            "v_mov_b32_sdwa v1, v2 dst_sel:DWORD dst_unused:UNUSED_PRESERVE src0_sel:7",
        ),
        ("gfx700", "", "BF810000", Ok, 4, "s_endpgm"),
        ("gfx1030", "", "D76D8000 040E0501 BF810000", Noncanonical, 8, "v_add3_u32 v0, v1, v2, v3"),
        ("gfx1030", "", "D7610003 040D0E04", Noncanonical, 8, "v_writelane_b32 v3, s4, 7"),
        ("gfx1030", "", "640204FF 12344200", Noncanonical, 8, "v_add_f16_e32 v1, 0x4200, v2"),
        ("gfx803", "", "48000501 35480512", Noncanonical, 8, "v_madmk_f16 v0, v1, 0x35480512, v2"),
        ("gfx1030", "", "B08060AB", Ok, 4, "s_version (171|UC_VERSION_W64_BIT)|UC_VERSION_W32_BIT"),
        ("gfx1100", "", "B0800001", Ok, 4, "s_version 1"),
        ("gfx900", "", "4C0204F0", Ok, 4, "v_add_u16_e32 v1, 0.5, v2"),
        ("gfx900", "", "4C0204FF FFFFFFEF", Ok, 8, "v_add_u16_e32 v1, -17, v2"),
        ("gfx900", "", "4C0204FF 447A0000", Ok, 8, "v_add_u16_e32 v1, 1000.0, v2"),
        ("gfx1250", "", "7E0202FE 11111111 22222222", Illegal, 12, "v_mov_b32_e32 v1, 0x2222222211111111"),
        ("gfx900", "", "D1FF0000 040C0401", Illegal, 8, "v_add3_u32 v0, s1, s2, v3"),
        ("gfx1200", "", "65030702", Noncanonical, 4, "v_add_f16_e32 v1.h, v2.l, v3.h"),
        ("gfx1200", "+wavefrontsize64", "D434080A 00020501", Noncanonical, 8, "v_cmp_gt_i16_e64 s[10:11], v1, v2"),
        ("gfx900", "", "BE810100", Illegal, 4, "s_mov_b64 s[0:1], s[0:1]"),
        ("gfx1100", "", "3E020702", Unknown, 4, ".long 0x3e020702"),
        ("gfx1100", "", "3E0206FF 00000001", Unknown, 8, ".long 0x3e0206ff, 0x00000001"),
    ] {
        let instruction = Instruction::decode(Target::new(mcpu, mattr).unwrap(), &bytes(dwords));
        assert_eq!(
            (instruction.status(), instruction.bytes().len(), &instruction.to_string()[..]),
            (status, size, text),
            "{dwords}"
        );
    }
}

/// The lengths are those of the manuals' formats.
#[test]
fn an_unknown_opcode_keeps_the_length_of_its_format() {
    for (mcpu, dwords, size) in [
        ("gfx900", "D37F0000 00000000", 8),
        ("gfx900", "7E01FEFA 00000000", 8),
        ("gfx1030", "D7FF0000 000000FF 00000000", 12),
        ("gfx1030", "F1FC0007 00000000 00000000 00000000 00000000", 20),
        ("gfx1200", "EE3FC000 00000000 00000000", 12),
        ("gfx600", "DBFC0000 00000000", 8),
    ] {
        let instruction = Instruction::decode(Target::new(mcpu, "").unwrap(), &bytes(&format!("{dwords} BF810000")));
        assert_eq!((instruction.status(), instruction.bytes().len()), (Status::Unknown, size), "{dwords}");
    }
}

#[test]
fn every_cut_of_an_instruction_is_truncated_and_keeps_its_bytes() {
    for generation in Generation::all() {
        let target = generation.representative().into();
        for example in wavebits_core::reference::examples(target).step_by(7) {
            let mut whole = Vec::new();
            wavebits_core::asm::assemble_line(target, &example.text, &mut whole).unwrap();
            // The first 8 bytes of a scaled matrix instruction are an instruction by themselves.
            for length in (1..whole.len()).filter(|length| whole.len() < 16 || !(8..12).contains(length)) {
                let cut = Instruction::decode(target, &whole[..length]);
                assert_eq!(
                    (cut.status(), cut.bytes()),
                    (Status::Truncated, &whole[..length]),
                    "{target}: {}",
                    example.text
                );
            }
        }
    }
}
