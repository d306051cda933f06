//! Text as the dwords of descriptors and registers, and edits to their bits.

use crate::{errors, options, read_as};
use wavebits_core::assist;
use wavebits_core::code::WordKind;
use wavebits_core::document::{BitEditor, Document, Rewrite};
use wavebits_core::explain::diagram::dwords;
use wavebits_core::formats::{self, Contents};

#[test]
fn a_descriptor_is_read_however_it_was_copied() {
    for text in [
        "00001000 00000000 ffffffff 00020000",
        "1000 0 ffffffff 20000",
        "0x1000, 0, -1, 131072",
        "0x1000\n0 ; no stride\n4294967295\n0x20000\n",
        "0x0000000000001000 0x00020000ffffffff",
        "    s0: 00001000   s1: 00000000   s2: ffffffff   s3: 00020000",
        ">SGPRS[0..3] = { 00001000, 00000000, ffffffff, 00020000 }",
        "\t[   4..   7] = { 00001000, 00000000, ffffffff, 00020000 }",
        "$1 = {0x1000, 0x0, 0xffffffff, 0x20000}",
        "uint32_t rsrc[4] = {0x1000, 0, 0xffffffff, 0x20000};",
        ".long 4096, 0\n.long -1, 0x20000",
        "00 10 00 00 00 00 00 00 ff ff ff ff 00 00 02 00",
        "0010000000000000ffffffff00000200",
        "00000000: 0010 0000 0000 0000 ffff ffff 0000 0200  ................",
        "0x7ffe3a10:\t0x00001000\t0x00000000\t0xffffffff\t0x00020000",
    ] {
        let document = read_as("gfx942", "buffer", text);
        assert_eq!(errors(&document), [""; 0], "{text}");
        assert_eq!(
            (document.item_count(), &*dwords(document.bytes())),
            (1, "00001000 00000000 FFFFFFFF 00020000"),
            "{text}"
        );
    }
}

#[test]
fn the_order_of_bytes_does_not_depend_on_which_gives_an_instruction() {
    assert_eq!(dwords(read_as("gfx900", "STATUS", "000081bf").bytes()), "000081BF");
}

#[test]
fn bad_input_names_its_cause() {
    for (mcpu, kind, text, message) in [
        ("gfx900", "buffer", "1 2 3 4\n5 6 7", "this buffer descriptor has only 3 of its 4 dwords"),
        ("gfx900", "image", "1 2 3 4 5", "this image descriptor has only 5 of its 8 dwords"),
        ("gfx900", "MODE", "01 02 03 04 05", "this register has only 1 of its 4 bytes"),
        ("gfx900", "MODE", "s_nop 0", "`s_nop` is not hex"),
        ("gfx900", "MODE", "0x3c0 -4294967296", "`-4294967296` is not a dword, which has 8 hex digits"),
        ("gfx900", "MODE", "0x3c0 00020000", "`00020000` needs `0x`, since other numbers here have it"),
        ("gfx900", "MODE", "4294967295", "`4294967295` is not a dword, which has 8 hex digits"),
        ("gfx942", "image", "0 0 0 0", "gfx942 has no image descriptor"),
        ("gfx1200", "TRAPSTS", "0", "gfx1200 has no TRAPSTS"),
    ] {
        assert_eq!(errors(&read_as(mcpu, kind, text)), [message]);
    }
    assert!(WordKind::parse("samplr").unwrap_err().ends_with("try sampler"));
    let names = ["hw_reg_wave_mode", "ixSQ_WAVE_HW_ID1", "Buffer", "FLAT_SCRATCH_LO"];
    assert_eq!(names.map(|name| WordKind::parse(name).unwrap().name()), ["MODE", "HW_ID1", "buffer", "FLAT_SCR_LO"]);
}

fn apply(document: &mut Document, rewrite: Rewrite) {
    for edit in rewrite.edits.iter().rev() {
        let mut line = String::from(document.line(edit.line));
        line.replace_range(edit.columns.clone(), &edit.text);
        document.edit(edit.line..=edit.line, &line);
    }
}

#[test]
fn an_edit_changes_only_the_dword_that_holds_the_field() {
    let mut document = read_as("gfx1030", "buffer", "0 0 0 0\ns4: 0x1000 s5: 0 ; first\ns6: 256 s7: 0x31016fac");
    let mut editor = BitEditor::new(&document, 1).unwrap();
    let rewrite = editor.flip(&document, 0, 64);
    apply(&mut document, rewrite);
    let explanation = document.explain(1).unwrap();
    let format = explanation.fields.iter().find(|field| field.name == "FORMAT").unwrap();
    let choice = assist::named_values(format).find(|choice| choice.meaning == "8_8_8_8_UNORM").unwrap();
    let rewrite = editor.set(&document, 0, &assist::with_value(&explanation.bytes, format, choice.value));
    apply(&mut document, rewrite);
    assert_eq!(document.text(), "0 0 0 0\ns4: 0x1000 s5: 0 ; first\ns6: 257 s7: 0x31038fac");
    assert_eq!(document.words_around(2).unwrap().index(), 1);
}

#[test]
fn any_bit_that_is_flipped_reads_back() {
    for text in
        ["0 0 0 0", "0x0, 0, -1, 7", "s0: 00000001 s1: 10000000\ns2: 0 s3: 0", ".long 0, 0, 0, 0", "0x0 0xffffffff0 1"]
    {
        for bit in 0..128 {
            let mut document = read_as("gfx900", "buffer", text);
            let mut expected = document.bytes().to_vec();
            expected[bit / 8] ^= 1 << (bit % 8);
            let rewrite = BitEditor::new(&document, 0).unwrap().flip(&document, 0, bit as u32);
            apply(&mut document, rewrite);
            assert_eq!(document.bytes(), expected, "{}", document.text());
        }
    }
}

#[test]
fn a_kernel_descriptor_has_the_same_fields_whole_as_by_dwords() {
    let Contents::Objects(objects) = formats::open(include_bytes!("../objects/program.hsaco").into()).unwrap() else {
        panic!("it is a code object");
    };
    let image = objects[0].image(None).unwrap();
    let by_dwords = Document::from_image(image.clone());
    let pieces = by_dwords.items().filter(|item| !item.is_in_code()).take(16);
    let pieces = pieces.flat_map(|item| by_dwords.explain(item.index()).unwrap().fields);
    let whole = Document::of_words(image.clone(), WordKind::KERNEL).unwrap().explain(0).unwrap();
    assert!(whole.fields.iter().map(|it| (it.name, it.meaning.clone())).eq(pieces.map(|it| (it.name, it.meaning))));
    let pasted = read_as(image.target().processor().name(), "kernel", &dwords(&whole.bytes));
    assert_eq!(pasted.explain(0).unwrap().fields, whole.fields);
    assert!(Document::of_words(image, WordKind::BUFFER).is_err());
    assert_eq!(Document::new(dwords(&whole.bytes), options("gfx900")).word_kind(), None);
}
