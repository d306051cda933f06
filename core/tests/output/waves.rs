//! Code with no descriptor is read in the wave size that it was compiled for.

use crate::image;
use crate::tools::Folder;
use wavebits_core::document::Document;

/// A function that branches on a comparison, as `name` with a calling convention and a wave size.
fn function(convention: &str, name: &str, lanes: u32) -> String {
    format!(
        "define {convention} void @{name}(i32 %x) \"target-features\"=\"+wavefrontsize{lanes}\" {{\n%c = icmp eq i32 %x, 1\n\
         br i1 %c, label %a, label %b\na:\nstore volatile i32 %x, ptr addrspace(1) null\nbr label %b\nb:\nret void\n}}\n"
    )
}

fn lanes(file: &[u8]) -> Vec<(String, u32)> {
    let document = Document::from_image(image(file));
    let lanes = |address| if document.item_at(address).unwrap().target().is_wave64() { 64 } else { 32 };
    document.symbols().iter().map(|symbol| (symbol.name.clone(), lanes(symbol.address))).collect()
}

#[test]
fn each_stage_of_a_pal_pipeline_has_its_own() {
    let folder = Folder::new("pal-stages");
    // With no comparison, only the metadata can tell.
    let stage = |convention: &str, lanes: u32| {
        format!(
            "define amdgpu_{convention} void @_amdgpu_{convention}_main() \"target-features\"=\"+wavefrontsize{lanes}\" {{ ret void }}\n"
        )
    };
    for version in [1, 2, 3] {
        for sizes in [[32, 64, 32, 64], [64, 32, 64, 32]] {
            let stages = ["gs", "ps", "cs", "hs"].into_iter().zip(sizes);
            // From version 3 on, the front end states the sizes. Before that, the compiler sets bits of registers.
            let stated = stages.clone().map(|(name, lanes)| format!("\\A3.{name}\\81\\AF.wavefront_size\\{lanes:02X}"));
            let stated = if version == 3 { format!("\\84{}", String::from_iter(stated)) } else { "\\80".into() };
            let root = format!(
                "\\82\\B0amdpal.pipelines\\91\\81\\B0.hardware_stages{stated}\\AEamdpal.version\\92\\0{version}\\00"
            );
            let metadata = match version {
                1 => "!amdgpu.pal.metadata = !{!0}\n!0 = !{i32 1, i32 2}\n".into(),
                _ => format!("!amdgpu.pal.metadata.msgpack = !{{!0}}\n!0 = !{{!\"{root}\"}}\n"),
            };
            let source: String =
                stages.clone().map(|(name, lanes)| stage(name, lanes)).chain([metadata.clone()]).collect();
            let object = folder.run("llc-22 -mtriple=amdgcn-amd-amdpal -mcpu=gfx1100 -filetype=obj in -o out", source);
            let expected: Vec<_> = stages.map(|(name, lanes)| (format!("_amdgpu_{name}_main"), lanes)).collect();
            assert_eq!(lanes(&object), expected, "{metadata}");
        }
    }
}

#[test]
fn a_function_shows_its_own_by_its_masks() {
    let folder = Folder::new("functions");
    for mcpu in ["gfx1010", "gfx1100", "gfx1200"] {
        for (triple, convention) in [("amd-amdhsa", ""), ("mesa-mesa3d", "amdgpu_ps")] {
            let expected = [("a", 64), ("b", 32), ("c", 64)].map(|(name, lanes)| (name.to_string(), lanes));
            let source: String = expected.iter().map(|(name, lanes)| function(convention, name, *lanes)).collect();
            let object =
                folder.run(&format!("llc-22 -mtriple=amdgcn-{triple} -mcpu={mcpu} -filetype=obj in -o out"), source);
            assert_eq!(lanes(&object), expected, "{mcpu} {triple}");
        }
    }
}

#[test]
fn a_function_that_does_not_show_it_says_what_was_assumed() {
    let object =
        Folder::new("open").assemble("-mcpu=gfx1100 -mattr=+wavefrontsize64", "v_cmp_eq_u32 vcc, v0, v1\ns_endpgm");
    assert!(crate::listings(&object)[0].contains("tells this function's wave size, so it is read as wave32"));
}
