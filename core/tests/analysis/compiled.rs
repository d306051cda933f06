//! Compiled kernels, as sources and as objects. The compiler's comments and LLVM's tools give the answers.

use crate::tools::Folder;
use crate::{all, document};
use wavebits_core::analysis::{Analysis, Change, DiffOptions, SourceLine, pair_functions};
use wavebits_core::document::{Document, SourceMap};
use wavebits_core::formats::{Contents, Object, listing, open};

pub const KERNELS: &str = include_str!("kernels.cl");

pub fn compile(folder: &Folder, mcpu: &str, options: &str) -> Vec<u8> {
    let line = format!("clang-22 -x cl --target=amdgcn-amd-amdhsa -mcpu={mcpu} -nogpulib -O2 {options} in -o out");
    folder.run(&line, KERNELS)
}

pub fn read(file: Vec<u8>) -> (Document, Object) {
    let Ok(Contents::Objects(mut objects)) = open(file) else { panic!("no code object") };
    (Document::from_image(objects[0].image(None).unwrap()), objects.remove(0))
}

fn named(document: &Document, name: &str) -> Analysis {
    all(document).into_iter().find(|analysis| analysis.report.summary.name == name).unwrap()
}

fn remarks(analysis: &Analysis) -> Vec<&str> {
    (0..analysis.pressure.len()).filter_map(|step| analysis.remark(step)).collect()
}

#[test]
fn sources_objects_and_listings_agree_with_the_compilers_comments_and_each_other() {
    let folder = Folder::new("compiled");
    for mcpu in ["gfx700", "gfx942", "gfx1030", "gfx1200"] {
        let text = String::from_utf8(compile(&folder, mcpu, "-S -cl-kernel-arg-info")).unwrap();
        let linked = read(compile(&folder, mcpu, "-cl-kernel-arg-info")).0;
        let listed = document(mcpu, &listing::source(linked.code(), usize::MAX).0);
        let documents =
            [document(mcpu, &text), read(compile(&folder, mcpu, "-c -cl-kernel-arg-info")).0, linked, listed];
        for document in &documents {
            for name in ["gemm", "branchy", "collatz"] {
                let own = text.split_once(&format!("\n{name}:")).unwrap().1.split("; WaveLimiterHint").next().unwrap();
                let said = |key: &str| {
                    own.split_once(&format!("; {key}: ")).unwrap().1.split_whitespace().next().unwrap().parse().ok()
                };
                let report = named(document, name).report;
                let ours = [
                    Some(report.summary.used.vgprs),
                    report.summary.lds,
                    report.summary.scratch,
                    Some(report.occupancy.waves),
                ];
                assert_eq!(ours, ["NumVgprs", "LDSByteSize", "ScratchSize", "Occupancy"].map(said), "{mcpu} {name}");
                let headers = own.split("Loop Header: Depth=").skip(1).map(|rest| rest[..1].parse::<usize>().unwrap());
                assert_eq!(
                    Vec::from_iter(report.loops.iter().map(|it| it.depth)),
                    Vec::from_iter(headers),
                    "{mcpu} {name}"
                );
            }
            let loads = remarks(&named(document, "gemm")).join(", ").replace("loads ", "");
            let names = Vec::from_iter(loads.split(", "));
            assert!(["a", "b", "c", "depth", "alpha"].iter().all(|name| names.contains(name)), "{mcpu}: {loads}");
            assert!(remarks(&named(document, "calling")).contains(&"calls helper"), "{mcpu}");

            let functions = [documents[0].functions(), document.functions()];
            for pair in pair_functions(&functions[0], &functions[1]) {
                let pair = [0, 1].map(|side| pair[side].map(|index| &functions[side][index]));
                let difference = documents[0].diff(document, pair, DiffOptions::default());
                assert_eq!(difference.change, Change::Same, "{mcpu}: {difference:?}");
            }
        }
    }
}

#[test]
fn a_pasted_objdump_listing_has_the_same_kernels_and_loops() {
    let folder = Folder::new("pasted");
    let file = compile(&folder, "gfx942", "-g");
    let pasted = document("gfx942", &folder.print("llvm-objdump-22 -d -l in", &file));
    let facts = |document: &Document| {
        let facts = |it: Analysis| {
            (it.report.summary.name, it.report.summary.used, it.report.summary.mix, it.report.loops.len())
        };
        Vec::from_iter(all(document).into_iter().map(facts))
    };
    let (linked, object) = read(file);
    assert_eq!(facts(&pasted), facts(&linked));
    let last_line = |document: &Document, objects: &[&Object]| {
        let analysis = named(document, "branchy");
        SourceMap::new(document, objects).lines(document, &analysis).of(analysis.pressure.len() - 1)[0].line
    };
    assert_eq!(last_line(&pasted, &[]), last_line(&linked, &[&object]));
}

#[test]
fn source_lines_are_those_of_llvm_symbolizer() {
    let folder = Folder::new("lines");
    let file = compile(&folder, "gfx1100", "-g");
    let (linked, object) = read(file.clone());
    let gemm = named(&linked, "gemm");
    let steps = 0..gemm.pressure.len();
    let addresses = Vec::from_iter(steps.clone().map(|step| format!("{:#x}", gemm.instruction(step).unwrap().1)));
    let printed = folder.print(&format!("llvm-symbolizer-22 --obj=in --functions=none {}", addresses.join(" ")), file);
    let line = |frame: &str| frame.rsplit(':').nth(1).unwrap().parse::<u32>().unwrap();
    let frames = |frames: &str| Vec::from_iter(frames.lines().map(line).take_while(|&line| line > 0));
    let expected = Vec::from_iter(printed.trim().split("\n\n").map(frames));
    assert!(expected.iter().any(|frames| frames.len() > 2));

    let lines = |document: &Document, objects: &[&Object]| {
        let analysis = named(document, "gemm");
        let lines = SourceMap::new(document, objects).lines(document, &analysis);
        Vec::from_iter((0..analysis.pressure.len()).map(|step| lines.of(step).to_vec()))
    };
    let numbers =
        |all: Vec<Vec<SourceLine>>| Vec::from_iter(all.iter().map(|it| Vec::from_iter(it.iter().map(|it| it.line))));
    let found = lines(&linked, &[&object]);
    assert!(found.iter().any(|frames| SourceLine::describe(frames).starts_with("in:14 ← ")
        && frames[0].function.as_deref() == Some("scaled")));
    assert_eq!(numbers(found), expected);
    for options in ["-g -c", "-g -c -ffunction-sections", "-gdwarf-4 -c"] {
        let (relocatable, object) = read(compile(&folder, "gfx1100", options));
        assert_eq!(numbers(lines(&relocatable, &[&object])), expected, "{options}");
    }

    // `.loc` does not change where only the call does.
    let source = document("gfx1100", &String::from_utf8(compile(&folder, "gfx1100", "-g -S")).unwrap());
    let found = numbers(lines(&source, &[]));
    assert!(
        found.iter().map(|it| it.first()).eq(expected.iter().map(|it| it.first()))
            && found.iter().any(|it| it.len() > 2)
    );

    // An instruction that is added to the listing has no line, and the others keep theirs.
    let text = listing::source(linked.code(), usize::MAX).0;
    let (before, after) = text.split_once("\ngemm:").unwrap();
    let edited = document(
        "gfx1100",
        &format!("{before}\ngemm:{}", after.replacen("\n\ts_barrier", "\n\ts_sleep 9\n\ts_barrier", 1)),
    );
    let mut found = numbers(lines(&edited, &[&object]));
    let added = steps.into_iter().find(|&step| gemm.instruction(step).unwrap().0.to_string() == "s_barrier").unwrap();
    assert_eq!(found.remove(added), []);
    assert_eq!(found, expected);
}

/// The compiler's own record of where it expects each input.
#[test]
fn registers_at_entry_are_where_llvm_expects_them() {
    let folder = Folder::new("entry");
    let source = "define amdgpu_kernel void @k(ptr addrspace(1) %out) {
        %x = call i32 @llvm.amdgcn.workgroup.id.x()
        store volatile i32 %x, ptr addrspace(1) %out
        ret void }";
    let inputs = [
        ("kernargSegmentPtr", "the address of the arguments"),
        ("dispatchPtr", "the address of the dispatch packet"),
        ("dispatchID", "the id of the dispatch"),
        ("workGroupIDX", "the workgroup's id in x"),
        ("workGroupIDZ", "the workgroup's id in z"),
        ("workItemIDZ", "work-item's id"),
    ];
    for mcpu in ["gfx700", "gfx908", "gfx942", "gfx1030", "gfx1100"] {
        let llc =
            |more| folder.print(&format!("llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu={mcpu} {more} in -o -"), source);
        let record = llc("-stop-after=finalize-isel");
        let entry = named(&document(mcpu, &llc("")), "k").report.entry;
        for (key, words) in inputs {
            let register = record.split_once(&format!("{key}:")).unwrap().1.split(['$', '\'', '_']).nth(2).unwrap();
            let ours = entry.iter().rfind(|value| value.holds.contains(words)).unwrap().registers.first().unwrap();
            assert_eq!(ours.to_string(), register.replace("gpr", ""), "{mcpu} {key}");
        }
    }
}
