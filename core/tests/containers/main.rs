//! Files that hold code objects. `../objects/README.md` says how the samples were made.

mod choice;
mod files;
#[cfg(feature = "llvm-tests")]
mod toolchains;

use fastrand::Rng;
use files::*;
use wavebits_core::formats::Object;

const RELOCATABLE: &[u8] = include_bytes!("../objects/waves.o");
const BUNDLE: &[u8] = include_bytes!("../objects/store.bundle");
const HOST: &[u8] = include_bytes!("../objects/host.o");
const MIXED: &[u8] = include_bytes!("../objects/mixed.tar");
const BITCODE: &[u8] = b"BC\xc0\xde\x35\x14\0\0";

fn titles(file: &[u8]) -> Vec<String> {
    objects(file).unwrap().iter().map(Object::title).collect()
}

fn patched(file: &[u8], offset: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    file[offset..offset + bytes.len()].copy_from_slice(bytes);
    file
}

fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut file = b"!<arch>\n".to_vec();
    for (name, bytes) in members {
        file.extend(format!("{:48}{:<10}`\n", format!("{name}/"), bytes.len()).bytes());
        file.extend(*bytes);
        file.resize(file.len().next_multiple_of(2), b'\n');
    }
    file
}

/// A member of `mixed.tar`. A tar header starts with the name, and the data follows it.
fn member(name: &str) -> &'static [u8] {
    let header = MIXED.chunks(512).position(|block| block.starts_with(name.as_bytes())).unwrap();
    let size = usize::from_str_radix(str::from_utf8(&MIXED[512 * header + 124..][..11]).unwrap(), 8).unwrap();
    &MIXED[512 * (header + 1)..][..size]
}

fn coff_object() -> &'static [u8] {
    let library = member("lib/store.lib");
    let header = library.windows(10).position(|window| window == b"store.obj/").unwrap();
    &library[header + 60..]
}

#[test]
fn nested_members_are_told_apart() {
    assert_eq!(
        titles(MIXED),
        [
            "gfx1100 #1 in lib/libstore.a/a-member-with-a-long-name.o",
            "gfx90a:xnack+ #1 in lib/libstore.a/a-member-with-a-long-name.o",
            "gfx1100 #2 in lib/libstore.a/a-member-with-a-long-name.o",
            "gfx90a:xnack+ #2 in lib/libstore.a/a-member-with-a-long-name.o",
            "gfx1100 in lib/libstore.a/waves.o",
            "gfx1100 in lib/store.lib/store.obj",
            "gfx90a:xnack+ in lib/store.lib/store.obj",
            "gfx1100 in store.dll",
            "gfx90a:xnack+ in store.dll",
            "gfx1100 in waves.offload",
        ]
    );
    let objects = objects(MIXED).unwrap();
    assert_eq!(objects[4].bytes().unwrap(), RELOCATABLE);
    assert_eq!(objects[9].bytes().unwrap(), RELOCATABLE);
    assert!(objects.iter().all(|object| !object.is_raw() && object.image(None).is_ok()));
}

#[test]
fn concatenated_files_are_all_read() {
    let offload = member("waves.offload");
    let file = [LINKED, &[0; 13], RELOCATABLE, BUNDLE, coff_object(), offload, offload, HOST, MIXED, MIXED].concat();
    let found = objects(&file).unwrap();
    assert_eq!(found.len(), 1 + 1 + 2 + 2 + 1 + 1 + 4 + 10 + 10);
    assert_eq!(found[0].bytes().unwrap(), LINKED);
    assert_eq!(found[1].bytes().unwrap(), RELOCATABLE);
}

#[test]
fn bytes_after_the_last_object_stay_with_it() {
    let signed = [LINKED, b"a signature"].concat();
    assert_eq!(objects(&signed).unwrap()[0].bytes().unwrap(), signed);
}

#[test]
fn an_offload_binary_of_version_2_has_many_entries() {
    // The header, two entries, and one string for both.
    let image = 32 + 2 * 40 + 24 + 16;
    let size = image + LINKED.len() + RELOCATABLE.len();
    let numbers = [
        &[size, 32, 2][..],
        &[1, 112, 1, image, LINKED.len()],
        &[1, 112, 1, image + LINKED.len(), RELOCATABLE.len()],
        &[136, 141, 7],
    ];
    let numbers: Vec<u8> = numbers.concat().into_iter().flat_map(|number| (number as u64).to_le_bytes()).collect();
    let file = [b"\x10\xff\x10\xad\x02\0\0\0", &numbers[..], b"arch\0gfx1100\0\0\0\0", LINKED, RELOCATABLE].concat();
    assert_eq!(titles(&file), ["gfx1100 #1", "gfx1100 #2"]);
}

#[test]
fn members_with_no_machine_code_are_passed_over() {
    let host = patched(LINKED, 18, &[62]);
    let narrow_host = patched(&host, 4, &[1]);
    let members = [("a.txt", &b"s_endpgm\n"[..]), ("b.bc", BITCODE), ("c.o", &host), ("d.o", &narrow_host)];
    assert_eq!(titles(&archive(&[&members[..], &[("e\x1b.co", LINKED)]].concat())), ["gfx1100 in e\\u{1b}.co"]);
    assert!(objects(&archive(&members)).unwrap_err().contains("since b.bc is LLVM bitcode"));
}

#[test]
fn nesting_has_a_limit() {
    let nested = |depth| (0..depth).fold(LINKED.to_vec(), |inner, _| archive(&[("a", &inner)]));
    assert_eq!(titles(&nested(8)), ["gfx1100 in a/a/a/a/a/a/a/a"]);
    assert!(objects(&nested(9)).unwrap_err().ends_with("nested deeper than the limit of 8"));
    let wrap = |inner: Vec<u8>, _| zlib_bundle(&[table(&[]), inner].concat());
    assert!(objects(&(0..200).fold(Vec::new(), wrap)).unwrap_err().ends_with("nested deeper than the limit of 8"));
}

#[test]
fn a_bad_container_is_refused_with_the_cause() {
    let offload = member("waves.offload");
    let twice = table(&[("a--gfx1100", 4096, LINKED.len()); 4]);
    let overlapping = [&twice[..], &vec![0; 4096 - twice.len()], LINKED].concat();
    for (file, cause) in [
        (b"!<thin>\n//              ".to_vec(), "a thin archive"),
        (b"!<arch>\n".to_vec(), "nothing in it is a code object"),
        (archive(&[("k.s", b"s_endpgm\n")]), "nothing in it is a code object"),
        (archive(&[("k.co", LINKED)])[..1000].to_vec(), "the member k.co should take 2640 bytes"),
        (archive(&[("k.co", LINKED)])[..30].to_vec(), "the archive is cut off or damaged"),
        (archive(&[("l.a", &archive(&[("k.co", &LINKED[..2000])]))]), "l.a/k.co: the file is cut off"),
        (MIXED[..2000].to_vec(), "the member lib/libstore.a should take"),
        (MIXED[..300].to_vec(), "no sound header at offset 0"),
        (patched(MIXED, 3, b"?"), "no sound header at offset 0"),
        (offload[..20].to_vec(), "the offload binary's header should take 32 bytes"),
        (offload[..500].to_vec(), "the offload binary should take"),
        (patched(offload, 4, &[7]), "version 7"),
        (coff_object()[..500].to_vec(), "the COFF file is cut off"),
        (member("store.dll")[..1500].to_vec(), "the section .hip_fat should take"),
        (overlapping, "its parts overlap"),
        (bundle(&[("hip-amdgcn-amd-amdhsa--gfx900", BITCODE)]), "its entry for gfx900 is LLVM bitcode"),
        (bundle(&[("hip-spirv64-amd-amdhsa--amdgcnspirv", b"\x03\x02\x23\x07")]), "amdgcnspirv is SPIR-V"),
        (patched(LINKED, 18, &[0xfe, 3]), "OpenCL 1.2"),
    ] {
        let message = objects(&file).unwrap_err();
        assert!(message.contains(cause), "{cause}: {message}");
    }
}

#[test]
fn a_cut_container_is_never_raw_code_or_text() {
    let files = [member("lib/libstore.a"), member("waves.offload"), coff_object(), BUNDLE, HOST];
    // A tar file has its magic number at offset 257, and this DLL at 120.
    let starts = files.map(|file| (file, 24)).into_iter().chain([(MIXED, 265), (member("store.dll"), 124)]);
    for (file, start) in starts {
        for size in (start..file.len()).step_by(7) {
            match objects(&file[..size]) {
                Ok(objects) => assert!(!objects[0].is_raw(), "{size}"),
                Err(message) => assert_ne!(message, TEXT, "{size}"),
            }
        }
    }
}

#[test]
fn code_and_text_that_start_like_a_container_are_not_one() {
    // `v_cndmask_b32 v0, s100, v67, vcc` starts with the machine of an x86-64 COFF object.
    let code = [&[0x64, 0x86, 0, 0][..], &[0, 0, 0x80, 0xbf].repeat(3), &[0, 0, 0x81, 0xbf].repeat(30)].concat();
    assert!(objects(&code).unwrap()[0].is_raw());
    let text = format!(";{:255}mustard\n{}", "", "s_nop 0\n".repeat(100));
    assert_eq!(objects(text.as_bytes()).unwrap_err(), TEXT);
}

#[test]
fn an_object_with_the_magic_number_of_tar_among_its_bytes_is_an_object() {
    assert_eq!(titles(&patched(RELOCATABLE, 257, b"ustar\x0000")), titles(RELOCATABLE));
}

#[test]
fn a_damaged_container_is_refused_or_read() {
    let mut random = Rng::with_seed(14);
    let mut outcomes = [0; 2];
    let files = [MIXED, member("lib/store.lib"), member("store.dll"), member("waves.offload")];
    for file in files.into_iter().cycle().take(4000) {
        let mut file = file.to_vec();
        for _ in 0..=random.usize(..4) {
            // Most of the structure is near the start.
            let end = 1 + random.usize(..file.len());
            file[random.usize(..end)] = [0, 1, 0xff, random.u8(..)][random.usize(..4)];
        }
        let is_read = objects(&file).is_ok_and(|objects| objects.iter().all(|object| object.image(None).is_ok()));
        outcomes[usize::from(is_read)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 400), "{outcomes:?}");
}
