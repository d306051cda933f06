//! Writing raw code and code objects, and listings that can be edited.

#[cfg(feature = "llvm-tests")]
mod descriptors;
#[cfg(feature = "llvm-tests")]
mod listings;
#[cfg(feature = "llvm-tests")]
mod objects;
mod pasted;
mod raw;
#[cfg(feature = "llvm-tests")]
mod tools;
#[cfg(feature = "llvm-tests")]
mod waves;

use std::sync::Arc;
use wavebits_core::Target;
use wavebits_core::code::{Image, Includes, Options};
use wavebits_core::document::Document;
use wavebits_core::formats::{self, Contents, FileType, Output, listing};

fn options(mcpu: &str) -> Options {
    if mcpu.is_empty() { Options::default() } else { Target::new(mcpu, "").unwrap().into() }
}

/// The file, or the first error after its line, counted from 1.
fn save(source: &str, options: Options, file_type: FileType) -> Result<Output, String> {
    Document::new(source, options)
        .save(file_type)
        .map_err(|errors| format!("{}: {}", errors[0].line + 1, errors[0].message))
}

fn dwords(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&dword| u32::from_le_bytes(dword)).collect()
}

fn image(file: &[u8]) -> Image {
    let Contents::Objects(objects) = formats::open(file.to_vec()).unwrap() else { panic!("this is text") };
    objects[0].image(None).unwrap()
}

/// The listing of the command, and that of the page.
fn listings(file: &[u8]) -> [String; 2] {
    let image = image(file);
    let mut annotated = String::new();
    listing::write(&image, listing::Style::Dwords, &mut |piece| {
        annotated.push_str(piece);
        true
    });
    [annotated, listing::source(&image, usize::MAX).0]
}

struct Original(Vec<u8>);

impl Includes for Original {
    fn read(&self, _: &str, _: &str) -> Result<Option<(String, String)>, String> {
        Ok(None)
    }

    fn read_object(&self, _: &str, _: &str) -> Option<Vec<u8>> {
        Some(self.0.clone())
    }
}

fn with_original(file: &[u8]) -> Options {
    let mut options = Options::default();
    options.includes = Some(Arc::new(Original(file.to_vec())));
    options
}

#[test]
fn a_save_that_moves_nothing_changes_only_the_edited_bytes() {
    let linked: &[u8] = include_bytes!("../objects/waves.hsaco");
    let relocatable: &[u8] = include_bytes!("../objects/waves.o");
    for (file, file_type) in [(linked, FileType::Linked), (relocatable, FileType::Relocatable)] {
        for listing in listings(file) {
            assert_eq!(save(&listing, with_original(file), file_type).unwrap().bytes, file);
            let edited = save(&listing.replacen("s_nop 1", "s_nop 7", 1), with_original(file), file_type).unwrap();
            let changes: Vec<_> = file.iter().zip(&edited.bytes).filter(|(old, new)| old != new).collect();
            assert_eq!((changes, edited.bytes.len()), (vec![(&1, &7)], file.len()));
        }
    }
}

#[test]
fn a_part_of_a_listing_is_no_code_object() {
    let (start, is_complete) = listing::source(&image(include_bytes!("../objects/waves.hsaco")), 3);
    let [_, whole] = listings(include_bytes!("../objects/waves.hsaco"));
    assert!(!is_complete && whole.starts_with(&start[..start.find("s_cbranch").unwrap()]), "{start}");
    assert!(save(&start, options(""), FileType::Linked).unwrap_err().ends_with("the listing is cut short"));
}

#[test]
fn a_code_object_is_refused_with_the_cause() {
    let metadata = |yaml: &str| format!("s_nop 0\n.amdgpu_metadata\n{yaml}\n.end_amdgpu_metadata");
    let cases = [
        ("s_add_u32 s0, s0, f@rel32@lo".into(), "1: `f` is not defined"),
        ("f: s_mov_b32 s0, f@abs32@lo".into(), "1: `f` has no address until it is loaded"),
        (".rodata\nf: .quad f".into(), "2: `f` has no address until it is loaded"),
        (".amdgpu_lds l, 4\ns_mov_b32 s0, l@abs32@lo".into(), "2: `l` is in LDS"),
        (".globl f\ns_branch f\n.fill 40000, 4, 0\nf:".into(), "2: `f` is too far away for a branch"),
        (".amdhsa_code_object_version 3".into(), "1: this is for code object version 3"),
        ("s_nop 0\n.reloc 0, R_AMDGPU_NONE".into(), "2: `.reloc` cannot be written"),
        (".bss\n.long 1".into(), "2: `.bss` can hold only zeros"),
        (".short f".into(), "1: only the linker knows this, and it needs 4 bytes, not 2"),
        (metadata("a: 1\n b: 2"), "4: the metadata is not YAML"),
        (metadata("a: 1\na: 2"), "3: this map has the key `a` twice"),
        (metadata("amdhsa.version: [1, 2]"), "2: the metadata has no `amdhsa.kernels`"),
        (
            metadata("amdhsa.version: [1, 2]\namdhsa.kernels: [{}]"),
            "2: the metadata, in entry 1 of `amdhsa.kernels`, has no `.name`",
        ),
        (metadata(&"[".repeat(100)), "limit"),
    ];
    for (source, expected) in cases {
        let error = save(&source, options("gfx900"), FileType::Linked).unwrap_err();
        assert!(error.contains(expected), "{source}: {error}");
    }
    let mixed = "; wavebits --mcpu=gfx900\ns_nop 0\n; wavebits --mcpu=gfx1100\ns_nop 0";
    assert!(
        save(mixed, options(""), FileType::Linked).unwrap_err().starts_with("4: a code object is for one processor")
    );
}
