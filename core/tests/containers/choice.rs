//! Which code objects a target id picks.

use crate::HOST;
use crate::files::*;
use wavebits_core::Processor;
use wavebits_core::formats::{Choice, Object};

/// A bundle with an entry for each target id. Its ELF headers have only the processor, by AMDGPUUsage's numbers.
fn bundle_for(ids: &str) -> Vec<u8> {
    let entry = |id: &str| {
        let mut elf = LINKED.to_vec();
        elf[48] = match id.split(':').next().unwrap() {
            "gfx906" => 0x2f,
            "gfx90a" => 0x3f,
            "gfx940" => 0x40,
            "gfx1100" => 0x41,
            "gfx942" => 0x4c,
            "gfx9-generic" => 0x51,
            "gfx11-generic" => 0x54,
            _ => 0xfe,
        };
        (format!("hipv4-amdgcn-amd-amdhsa--{id}"), elf)
    };
    let entries: Vec<_> = ids.split(' ').map(entry).collect();
    bundle(&entries.iter().map(|(id, elf)| (id.as_str(), elf.as_slice())).collect::<Vec<_>>())
}

/// The names of what is picked, or the error.
pub fn pick(file: &[u8], mcpu: Option<&str>) -> String {
    let objects = objects(file).unwrap();
    match Choice::new(&objects, mcpu).and_then(Choice::unambiguous) {
        Ok(choice) => choice.objects().map(Object::name).collect::<Vec<_>>().join(" "),
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_target_id_picks_the_best_of_each_bundle() {
    // A bar parts the bundles of one file.
    for (bundles, mcpu, expected) in [
        ("gfx90a gfx1100", "gfx90a:xnack+", "gfx90a"),
        ("gfx90a gfx1100", "gfx90a:sramecc+:xnack-", "gfx90a"),
        ("gfx90a:xnack+ gfx90a:xnack-", "gfx90a:sramecc+:xnack-", "gfx90a:xnack-"),
        (
            "gfx90a:xnack+ gfx1100",
            "gfx90a:xnack-",
            "the file has no code for gfx90a:xnack-, only for gfx1100, gfx90a:xnack+",
        ),
        ("gfx90a gfx90a:xnack+", "gfx90a:xnack+", "gfx90a:xnack+"),
        ("gfx90a gfx90a:xnack+", "gfx90a:xnack-", "gfx90a"),
        ("gfx90a:xnack+ gfx90a", "gfx90a", "gfx90a"),
        ("gfx90a:xnack+ gfx90a:sramecc-:xnack+", "gfx90a:xnack+:sramecc-", "gfx90a:sramecc-:xnack+"),
        ("gfx90a:sramecc+:xnack+ gfx90a", "gfx90a:xnack+", "gfx90a"),
        ("gfx90a:xnack+ gfx1100", "amdgcn-amd-amdhsa--gfx90a:xnack+", "gfx90a:xnack+"),
        // A setting that the id leaves open.
        ("gfx90a:xnack+ gfx1100", "gfx90a", "gfx90a:xnack+"),
        (
            "gfx90a:xnack+ gfx90a:xnack-",
            "gfx90a",
            "the file has code for several targets: choose one of gfx90a:xnack+, gfx90a:xnack-",
        ),
        // Generic processors.
        ("gfx11-generic gfx1100", "gfx1100", "gfx1100"),
        ("gfx11-generic gfx1100", "gfx1151", "gfx11-generic"),
        ("gfx11-generic gfx1100", "gfx11-generic", "gfx11-generic"),
        (
            "gfx9-generic gfx1100",
            "gfx11-generic",
            "the file has no code for gfx11-generic, only for gfx1100, gfx9-generic",
        ),
        ("gfx9-generic gfx1100", "gfx90a", "the file has no code for gfx90a, only for gfx1100, gfx9-generic"),
        ("gfx9-generic gfx906:xnack+", "gfx906:xnack-", "gfx9-generic"),
        ("gfx9-generic:xnack+ gfx9-generic:xnack-", "gfx900:xnack-", "gfx9-generic:xnack-"),
        // Processors that LLVM has dropped, or does not know.
        ("gfx940 gfx942", "gfx942", "gfx942"),
        ("gfx940 gfx942", "gfx940", "gfx940"),
        ("gfx1100 gfx1399", "gfx1399", "gfx1399"),
        // Translation units that were built for different targets.
        ("gfx1100 gfx11-generic|gfx11-generic|gfx906", "gfx1100", "gfx1100 gfx11-generic"),
        ("gfx90a:xnack+ gfx90a:xnack-|gfx90a", "gfx90a:xnack-", "gfx90a:xnack- gfx90a"),
    ] {
        let file: Vec<u8> = bundles.split('|').flat_map(bundle_for).collect();
        assert_eq!(pick(&file, Some(mcpu)), expected, "{mcpu} from {bundles}");
    }
}

#[test]
fn loose_objects_count_as_one_bundle() {
    let mut generic = LINKED.to_vec();
    generic[48] = 0x54;
    assert_eq!(pick(&[&generic, LINKED, LINKED].concat(), Some("gfx1100")), "gfx1100 gfx1100");
}

#[test]
fn with_no_target_on_either_side_everything_fits() {
    assert!(pick(HOST, None).ends_with("choose one of gfx1100, gfx90a:xnack+"));
    assert_eq!(pick(&LINKED.repeat(2), None), "gfx1100 gfx1100");
    assert_eq!(pick(&LINKED[0x400..0x514], Some("gfx900")), "raw bytes");
}

#[test]
fn the_image_has_all_that_was_picked() {
    let objects = objects(HOST).unwrap();
    let choice = Choice::new(&objects, Some("gfx90a")).unwrap();
    assert_eq!(choice.first(), 1);
    assert_eq!(choice.image(None).unwrap().symbols().iter().filter(|symbol| symbol.is_kernel).count(), 2);
}

#[test]
fn each_generic_processor_stands_for_processors_of_its_own() {
    let generics: Vec<_> = Processor::all().filter(|processor| processor.is_generic()).collect();
    for &generic in &generics {
        let members = Processor::all().filter(|&other| other != generic && other.runs_code_for(generic));
        let members: Vec<_> = members.collect();
        assert!(members.len() > 1, "{}", generic.name());
        for member in members {
            assert_eq!(member.version()[0], generic.version()[0]);
            assert_eq!(generics.iter().filter(|&&other| member.runs_code_for(other)).count(), 1);
        }
    }
}
