//! Code objects and bundles. `objects/README.md` says how the files were made, and `llvm-objdump` gave the addresses.

use fastrand::Rng;
use wavebits_core::Status;
use wavebits_core::code::Image;
use wavebits_core::document::{Document, Options};
use wavebits_core::formats::{self, Contents, Object, listing};

const LINKED: &[u8] = include_bytes!("objects/waves.hsaco");
const RELOCATABLE: &[u8] = include_bytes!("objects/waves.o");
const BUNDLE: &[u8] = include_bytes!("objects/store.bundle");
const HOST: &[u8] = include_bytes!("objects/host.o");

fn objects(file: &[u8]) -> Result<Vec<Object>, String> {
    match formats::open(file.to_vec()).map_err(|error| error.to_string())? {
        Contents::Objects(objects) => Ok(objects),
        Contents::Text(_) => Err("text".into()),
    }
}

fn image(file: &[u8]) -> Image {
    objects(file).unwrap()[0].image(None).unwrap()
}

fn names(file: &[u8]) -> Vec<String> {
    objects(file).unwrap().iter().map(|object| object.name().into()).collect()
}

fn kernels(file: &[u8]) -> Vec<(String, u64)> {
    image(file).symbols().iter().filter(|it| it.is_kernel).map(|it| (it.name.clone(), it.address)).collect()
}

fn patched(file: &[u8], offset: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    file[offset..offset + bytes.len()].copy_from_slice(bytes);
    file
}

/// A thousand sections, which all take one long name.
fn with_long_section_names() -> Vec<u8> {
    // Section 1 is an SHT_STRTAB with the name, which follows the file's header.
    let names = [3 << 32, 0, 0, 64, 10_000, 0, 0, 0].map(u64::to_le_bytes).concat();
    let header = patched(&patched(&LINKED[..64], 40, &10_064u64.to_le_bytes()), 60, &[0xe8, 3, 1, 0]);
    [header, vec![b'x'; 9_999], vec![0; 1 + 64], names, vec![0; 998 * 64]].concat()
}

fn plain_bundle(id: &str, entry: &[u8]) -> Vec<u8> {
    let numbers = [1, 56 + id.len(), entry.len(), id.len()].map(|number| (number as u64).to_le_bytes());
    [b"__CLANG_OFFLOAD_BUNDLE__", numbers.as_flattened(), id.as_bytes(), entry].concat()
}

#[test]
fn each_kernel_has_its_own_wave_size() {
    for (file, base) in [(LINKED, 0x1400), (RELOCATABLE, 0)] {
        assert_eq!(kernels(file), [("narrow".into(), base), ("wide".into(), base + 0x100)]);
        let from_source = Document::new(listing::source(&image(file), usize::MAX).0, Options::default());
        assert_eq!(from_source.symbols().iter().filter(|label| label.is_kernel).count(), 2);
        for document in [Document::from_image(image(file)), from_source] {
            assert_eq!(document.item_at(base).unwrap().text(), "v_cmp_eq_u32_e32 vcc_lo, v0, v1");
            assert_eq!(document.item_at(base + 0x100).unwrap().text(), "v_cmp_eq_u32_e32 vcc, v0, v1");
        }
    }
}

#[test]
fn branches_are_named_by_symbol() {
    let document = Document::from_image(image(LINKED));
    let label = |address| document.explain(document.item_at(address).unwrap().index()).unwrap().branch.unwrap().label;
    assert_eq!([label(0x1404), label(0x1504)], [Some("narrow+0xc".into()), Some("odd name".into())]);
}

#[test]
fn descriptors_and_tables_are_data() {
    let document = Document::from_image(image(LINKED));
    assert_eq!(document.item_at(0x150c).unwrap().status(), Status::Data);
    let first = document.explain(document.item_at(0x2c0).unwrap().index()).unwrap();
    assert_eq!(first.status, Status::Data);
    assert_eq!((first.fields[0].name, first.fields[0].value), ("GROUP_SEGMENT_FIXED_SIZE", 128));
}

#[test]
fn a_listing_gives_the_text_section_back() {
    // `llvm-readelf -S` has .text at offset 0x400, with 0x114 bytes.
    let document = Document::new(listing::source(&image(LINKED), usize::MAX).0, Options::default());
    assert_eq!((document.bytes(), document.problems().next()), (&LINKED[0x400..0x514], None));
}

#[test]
fn bundles_give_an_object_for_each_target() {
    assert_eq!(names(BUNDLE), ["gfx1100", "gfx90a:xnack+"]);
    assert_eq!(names(HOST), ["gfx1100", "gfx90a:xnack+", "gfx1100", "gfx90a:xnack+"]);
    assert_eq!(kernels(HOST)[0].0, "store");
}

#[test]
fn every_version_of_the_compressed_header_is_read() {
    let plain = plain_bundle("hipv4-amdgcn-amd-amdhsa--gfx1100", LINKED);
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&plain, 6);
    let size = plain.len() as u32;
    let total = packed.len() as u32;
    for (version, sizes) in [(1, vec![size]), (2, vec![total + 24, size]), (3, vec![total + 32, 0, size, 0])] {
        let sizes: Vec<u8> = sizes.into_iter().flat_map(u32::to_le_bytes).collect();
        let file = [b"CCOB", &[version, 0, 0, 0][..], &sizes, &[0; 8], &packed].concat();
        assert_eq!(names(&file.repeat(2)), ["gfx1100"; 2], "version {version}");
    }
    assert_eq!(names(&plain), ["gfx1100"]);
}

#[test]
fn a_bad_file_is_refused_with_the_cause() {
    let section_table = u64::from_le_bytes(RELOCATABLE[40..48].try_into().unwrap()) as usize;
    for (file, cause) in [
        (LINKED[..40].to_vec(), "the ELF header should take 64 bytes"),
        (LINKED[..2000].to_vec(), "cut off"),
        (patched(LINKED, 60, &[0xfe, 0xff]), "the section table should take 4194176 bytes"),
        (patched(RELOCATABLE, section_table + 2 * 64 + 32, &[0xff; 8]), "the section .text should take"),
        (patched(LINKED, 18, &[62]), "x86-64 with no .hip_fatbin"),
        (patched(LINKED, 48, &[8]), "R600"),
        (BUNDLE[..500].to_vec(), "cut off"),
        (with_long_section_names(), "its names are many times longer than the file"),
        (patched(BUNDLE, 16, &[0, 0, 0, 0x3f]), "limit of 128 MiB"),
        ([patched(BUNDLE, 16, &[0, 0, 0, 0, 1]), vec![0; 4 << 20]].concat(), "limit of 1152 MiB"),
        (patched(BUNDLE, 16, &[0, 0, 0, 7]), "does not expand to the 117440512 bytes"),
        (patched(BUNDLE, 16, &[0, 1]), "does not expand to the 256 bytes"),
        (patched(BUNDLE, 4, &[9]), "version 9"),
        (plain_bundle("hip-amdgcn-amd-amdhsa--gfx900", b"BC\xc0\xde"), "bitcode"),
        (b"\x03\x02\x23\x07\0\0".to_vec(), "SPIR-V"),
    ] {
        let message = objects(&file).unwrap_err();
        assert!(message.contains(cause), "{cause}: {message}");
    }
}

#[test]
fn a_damaged_file_is_refused_or_gives_a_listing_that_assembles() {
    let mut random = Rng::with_seed(4);
    let mut listed = 0;
    for file in [LINKED, RELOCATABLE, BUNDLE, HOST].into_iter().cycle().take(3000) {
        let mut file = file.to_vec();
        for _ in 0..=random.usize(..4) {
            let at = 4 + random.usize(..file.len() - 4);
            file[at] = [0, 1, 0xff, random.u8(..)][random.usize(..4)];
        }
        for image in objects(&file).unwrap_or_default().iter().take(1).filter_map(|object| object.image(None).ok()) {
            let document = Document::new(listing::source(&image, usize::MAX).0, Options::default());
            let error = document.problems().find(|problem| problem.level == wavebits_core::Level::Error);
            assert_eq!(error, None, "{}", document.text());
            listed += 1;
        }
    }
    assert!(listed > 1000);
}

#[test]
fn raw_code_is_not_taken_for_text() {
    for bytes in [
        &[0, 0, 0x81, 0xbf][..],
        &[0xff, 0xfe, 0x82, 0xbf],
        &[0xfe, 0xff, 0x82, 0xbf, 0, 0, 0x81, 0xbf],
        &[10, 0, 0x80, 0xbf].repeat(20),
        &[0x80, 2, 2, 0x7e],
        &[0x7f, 0xc0, 0x8c, 0xbf],
        &LINKED[0x400..0x514],
    ] {
        assert_eq!(names(bytes), ["raw bytes"]);
    }
}

/// clang's zstd streams have no checksum, and some flipped bits leave them well formed.
#[test]
fn no_flipped_bit_of_a_compressed_bundle_gives_other_code() {
    let code = |file: Vec<u8>| {
        let Ok(Contents::Objects(objects)) = formats::open(file) else { return None };
        objects.iter().map(|object| object.bytes().ok().map(Vec::from)).collect::<Option<Vec<_>>>()
    };
    let sound = code(BUNDLE.into()).unwrap();
    for (at, byte) in BUNDLE.iter().enumerate().skip(32) {
        let damaged = code(patched(BUNDLE, at, &[byte ^ 1 << (at % 8)]));
        assert!(damaged.is_none_or(|damaged| damaged == sound), "byte {at}");
    }
}
