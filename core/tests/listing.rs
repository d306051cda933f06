//! Any listing assembles back to its bytes.

use fastrand::Rng;
use wavebits_core::asm::assemble;
use wavebits_core::code::{Image, ItemKind};
use wavebits_core::document::{Document, Options};
use wavebits_core::formats::Object;
use wavebits_core::formats::listing::{self, Style};
use wavebits_core::{Processor, Status, Target};

fn raw(target: Target, words: &[u32]) -> Image {
    Object::raw(words.iter().flat_map(|word| word.to_le_bytes()).collect()).image(Some(target)).unwrap()
}

fn text(image: &Image, style: Style) -> String {
    let mut text = String::new();
    listing::write(image, style, &mut |piece| {
        text += piece;
        true
    });
    text
}

/// Words with a format's top bits and few others set are mostly instructions. Wholly random ones mostly are not.
fn word(random: &mut Rng) -> u32 {
    let dense = random.u32(..);
    let sparse = random.u32(..) & random.u32(..) & random.u32(..);
    match random.usize(..8) {
        0 => dense,
        1 | 2 => sparse,
        3 => 0xbf80_0000 | dense & 0x3f_0000 | random.u32(..160).wrapping_sub(80) & 0xffff,
        _ => dense & 0xfe00_0000 | 0x8000_0000 | sparse & 0x01ff_ffff,
    }
}

#[test]
fn any_bytes_assemble_back_on_every_processor() {
    let mut random = Rng::with_seed(3);
    for processor in Processor::all() {
        let target = Target::from(processor).with_wave64(random.bool()).with_true16(random.bool());
        let mut bytes: Vec<u8> = (0..2000).flat_map(|_| word(&mut random).to_le_bytes()).collect();
        // Repeats take the path through the listing's memo.
        bytes.extend_from_within(..2000);
        bytes.truncate(bytes.len() - random.usize(..4));
        let image = Object::raw(bytes.clone()).image(Some(target)).unwrap();
        for listing in [text(&image, Style::Dwords), text(&image, Style::Bytes), listing::source(&image, usize::MAX).0]
        {
            assert!(
                listing.lines().filter(|line| !line.contains(".long")).count() > 200,
                "{target}: too few instructions"
            );
            let program = assemble(&*listing, &Default::default());
            let wrong = program.code().items().find(|item| !bytes[item.address() as usize..].starts_with(item.bytes()));
            assert_eq!(
                wrong.map(|item| program.written(item.index()).unwrap().statement()),
                None,
                "{target}: {:?}",
                program.diagnostics().next()
            );
            assert!(program.text() == bytes && !program.has_errors(), "{target}");
            let document = Document::new(listing, Options::default());
            assert!(document.bytes() == bytes, "{target}, as a document");
            assert_eq!((document.target(), document.totals().errors), (target, 0));
        }
    }
}

#[test]
fn what_text_cannot_say_is_a_long_with_a_comment() {
    let image = raw(Target::new("gfx900", "").unwrap(), &[0xd1ff_0000, 0x040c_0401, 0xbf81_0000, 0x7e02_02ff]);
    let (source, _) = listing::source(&image, usize::MAX);
    assert!(
        source.contains("\t.long 0xd1ff0000, 0x040c0401 ; illegal: v_add3_u32 v0, s1, s2, v3\n\ts_endpgm\n"),
        "{source}"
    );
    let statuses: Vec<_> = Document::new(source, Options::default()).items().map(|item| item.status()).collect();
    assert_eq!(statuses, [Status::Illegal, Status::Ok, Status::Truncated]);
}

#[test]
fn a_branch_over_63_dwords_keeps_its_number_on_gfx1010() {
    let words: Vec<u32> = [0xbf82_003f].into_iter().chain([0xbf80_0001; 70]).collect();
    let (source, _) = listing::source(&raw(Target::new("gfx1010", "").unwrap(), &words), usize::MAX);
    assert_eq!(assemble(source, &Default::default()).text().len(), 4 * words.len());
}

#[test]
fn source_labels_branches_folds_padding_and_keeps_its_base() {
    let words: Vec<u32> = [0xbf80_0001, 0xbf82_fffe].into_iter().chain([0xbf9f_0000; 48]).collect();
    let mut image = raw(Target::new("gfx1030", "").unwrap(), &words);
    image.rebase(0x1600);
    let (source, is_complete) = listing::source(&image, usize::MAX);
    let body = ".L1600:\n\ts_nop 1\n\ts_branch .L1600\n\t.fill 48, 4, 0xbf9f0000 ; padding: s_code_end\n";
    assert!(is_complete && source.ends_with(body), "{source}");
    let document = Document::new(source, Options::default());
    assert_eq!(document.item(1).unwrap().branch_target(), Some(0x1600));
    assert_eq!((document.item(2).unwrap().kind(), document.explain_pieces(2).count()), (ItemKind::Padding, 48));
}

/// A long listing is written in pieces, and a run can lie across any of their ends.
#[test]
fn folded_padding_keeps_its_length_wherever_it_lies() {
    for padding in [0, 0xbf80_0000, 0xbf9f_0000] {
        for (before, count) in [(1020, 11), (1023, 4), (1021, 5), (3, 5000), (1024, 1024)] {
            let words = [vec![0xbf80_0001; before], vec![padding; count], vec![0xbfb0_0000]].concat();
            let (source, _) = listing::source(&raw(Target::new("gfx1100", "").unwrap(), &words), usize::MAX);
            let bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
            assert!(assemble(&*source, &Default::default()).text() == bytes, "{count} of {padding:#x} after {before}");
        }
    }
}

/// `llvm-objdump` gives an address 12 digits, and more if it needs them.
#[test]
fn an_address_keeps_all_its_digits() {
    let mut image = raw(Target::new("gfx900", "").unwrap(), &[0xbf81_0000]);
    for (base, digits) in [(0x1a00, "000000001A00"), (0x7f12_0000_ab00, "7F120000AB00"), (!0xff, "FFFFFFFFFFFFFF00")] {
        image.rebase(base);
        assert!(text(&image, Style::Dwords).ends_with(&format!(" // {digits}: BF810000\n")), "{base:#x}");
    }
}

#[test]
fn the_start_of_a_source_assembles_without_its_end() {
    let image = raw(Target::new("gfx900", "").unwrap(), &[0xbf82_0002, 0xbf80_0001, 0xbf80_0002, 0xbf81_0000]);
    let (source, is_complete) = listing::source(&image, 2);
    assert_eq!(
        (assemble(source, &Default::default()).text(), is_complete),
        (&[2, 0, 0x82, 0xbf, 1, 0, 0x80, 0xbf][..], false)
    );
}

#[test]
fn the_shares_of_a_listing_make_up_the_whole() {
    let mut random = Rng::with_seed(4);
    let target = Target::new("gfx1030", "").unwrap();
    let words: Vec<u32> = (0..25_000).map(|_| word(&mut random)).collect();
    // A share steps through raw bytes, and jumps from label to label.
    let function = |number: usize| {
        format!("f{number}:\n{}s_branch f{number}\n.long 7\n", "v_mov_b32 v0, 99\n".repeat(number * 7 % 700))
    };
    let mut options = Options::default();
    options.target = Some(target);
    let labelled = Document::new((0..120).map(function).collect::<String>(), options);
    for image in [&raw(target, &words), labelled.code()] {
        let pieces = |share, shares| {
            let mut pieces = Vec::new();
            listing::Listing::new(image, Style::Dwords).write_share(share, shares, &mut |piece| {
                pieces.push(piece.to_string());
                true
            });
            pieces
        };
        let whole = pieces(0, 1);
        let shares = [0, 1, 2].map(|share| pieces(share, 3));
        assert!(whole.len() > 6 && whole.len() == shares.iter().map(Vec::len).sum::<usize>());
        assert!(whole.iter().enumerate().all(|(index, piece)| *piece == shares[index % 3][index / 3]));
    }
}
