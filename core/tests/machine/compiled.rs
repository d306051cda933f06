//! Kernels that clang compiles, against the host and against plain arithmetic.

use crate::tools::Folder;
use crate::{dwords, reach, setup};
use wavebits_core::analysis::{Function, Launch};
use wavebits_core::document::Document;
use wavebits_core::formats::{self, Contents};
use wavebits_core::machine::{Debugger, Dispatch, Goal, Input, Preset, Setup};
use wavebits_core::{RegisterFile, RegisterSet};

const SOURCE: &str = include_str!("kernels.c");
const CLANG: &str = "clang-22 -x c -O2 -w -ffp-contract=off -fno-math-errno -Xclang -ffloat16-excess-precision=none";
const PAIRS: usize = 4096;

fn compile(folder: &Folder, options: &str) -> Document {
    let gpu = "--target=amdgcn-amd-amdhsa -nogpulib -Xclang -fdenormal-fp-math-f32=ieee";
    let file = folder.run(&format!("{CLANG} {gpu} -mcpu={options} in -o out"), SOURCE);
    match formats::open(file).unwrap() {
        Contents::Objects(objects) => Document::from_image(objects[0].image(None).unwrap()),
        Contents::Text(text) => Document::new(String::from_utf8(text).unwrap(), Default::default()),
    }
}

fn kernel(document: &Document, name: &str) -> Function {
    document.functions().into_iter().find(|function| function.name == name).unwrap()
}

/// The first argument is a buffer of so many dwords.
fn launch(document: &Document, name: &str, grid: [u32; 2], size: usize, inputs: &[&[u8]]) -> Dispatch {
    let arguments =
        [vec![0; 4 * size]].into_iter().chain(inputs.iter().map(|bytes| bytes.to_vec())).map(Input::Buffer).collect();
    let setup = Setup { groups: Some([grid[0], 1, 1]), group_size: Some([grid[1], 1, 1]), arguments, ..setup("") };
    document.dispatch(&kernel(document, name), setup).unwrap()
}

fn result(dispatch: &Dispatch) -> Vec<u32> {
    let buffer = dispatch.buffers().find(|buffer| buffer.argument == Some(0)).unwrap();
    dwords(&buffer.read(0..buffer.len()))
}

fn run(dispatch: Dispatch) -> Vec<u32> {
    std::thread::scope(|scope| (0..2).for_each(|_| _ = scope.spawn(|| dispatch.run(&|_| true).unwrap())));
    result(&dispatch)
}

/// Many have an exponent at either end of its range, where a division has to scale.
fn pairs() -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(3);
    let mut dword = || match random.u32(..8) {
        0 => random.u32(..) & 0x81ff_ffff,
        1 => random.u32(..) & 0x801f_ffff,
        2 => random.u32(..) | 0x7e00_0000,
        3 => random.u32(..) & 0x803f_ffff | 0x7fc0_0000,
        4 => random.u32(..) & 0x87ff_ffff | 0x3c00_0000,
        5 => [0, 1, 1 << 31, 0x7f80_0000, 0x7ff0_0000, 0x3f80_0000][random.usize(..6)],
        _ => random.u32(..),
    };
    (0..2 * PAIRS).flat_map(|_| dword().to_le_bytes()).collect()
}

#[test]
fn compiled_kernels_give_the_right_results() {
    let folder = Folder::new("machine");
    let pairs = pairs();
    folder.run(&format!("{CLANG} in -lm -o host"), SOURCE);
    let wanted = dwords(&folder.run("env ./host", &pairs));
    let small = Vec::from_iter(dwords(&pairs).into_iter().map(|dword| dword % 1000).take(1024));
    // Small integers, as f16 and as numbers.
    let halves = |skip| Vec::from_iter(pairs[skip..].iter().step_by(4).take(2048).map(|&byte| usize::from(byte % 5)));
    let [a, b] = [halves(0), halves(1)];
    let bytes = |matrix: &[usize]| Vec::from_iter(matrix.iter().flat_map(|&n| [0, [0, 0x3c, 0x40, 0x42, 0x44][n]]));
    let product = Vec::from_iter(
        (0..1024)
            .map(|at| ((0..64).map(|k| a[at / 32 * 64 + k] * b[k * 32 + at % 32]).sum::<usize>() as f32).to_bits()),
    );

    for (options, matrix_lanes) in [
        ("gfx700", 0),
        ("gfx803 -mcode-object-version=4", 0),
        ("gfx900 -c", 0),
        ("gfx908", 64),
        ("gfx90a -S", 64),
        ("gfx942 -mllvm -amdgpu-kernarg-preload-count=8", 64),
        ("gfx950", 64),
        ("gfx1010 -O0", 0),
        ("gfx1030 -mwavefrontsize64", 0),
        ("gfx1100", 32),
        ("gfx1200", 32),
        ("gfx1250", 32),
    ] {
        let document = compile(&folder, options);
        let got = run(launch(&document, "each", [PAIRS as u32 / 128, 128], 8 * PAIRS, &[&pairs]));
        // LLVM keeps gfx7's f16 in an f32.
        let wrong = (0..got.len()).find(|&at| got[at] != wanted[at] && (options != "gfx700" || at % 8 != 6));
        assert_eq!(
            wrong.map(|at| format!(
                "out[{}] of {:x?}: {:#x}, not {:#x}",
                at % 8,
                &dwords(&pairs)[at / 8 * 2..][..2],
                got[at],
                wanted[at]
            )),
            None,
            "{options}"
        );
        let numbers = Vec::from_iter(small.iter().flat_map(|number| number.to_le_bytes()));
        assert_eq!(run(launch(&document, "total", [4, 256], 1, &[&numbers])), [small.iter().sum::<u32>()], "{options}");
        if matrix_lanes > 0 {
            assert!(
                run(launch(&document, "gemm", [4, matrix_lanes], 1024, &[&bytes(&a), &bytes(&b)])) == product,
                "{options}"
            );
        }
    }
}

#[test]
fn scrambling_dead_registers_changes_no_result() {
    let folder = Folder::new("dead");
    let pairs = pairs();
    let mut random = fastrand::Rng::with_seed(4);
    for (mcpu, lanes) in [("gfx803", 64), ("gfx942", 64), ("gfx1030", 32), ("gfx1100", 32), ("gfx1250", 32)] {
        let document = compile(&folder, mcpu);
        let start = || launch(&document, "each", [1, lanes], 8 * lanes as usize, &[&pairs]);
        let analysis = document.analyze(&kernel(&document, "each"), Launch::default());
        let steps = Vec::from_iter((0..).map_while(|step| analysis.instruction(step)));
        let used = steps.iter().fold(RegisterSet::default(), |used, (instruction, _)| used | instruction.writes());
        let mut debugger = Debugger::new(start(), 0, 0).unwrap();
        let mut count = 0;
        while let Some(next) = debugger.next().filter(|_| debugger.stop().is_none()) {
            let dead =
                steps.iter().position(|step| step.1 == next.address).map(|step| used - analysis.live_before(step));
            for register in dead.unwrap_or_default().iter().filter(|register| register.file() <= RegisterFile::Sgpr) {
                debugger.set(Preset::parse(&format!("{register}={}", random.u32(..))).unwrap()).unwrap();
                count += 1;
            }
            let step = debugger.steps() + 1;
            reach(&mut debugger, Goal::Step(step));
        }
        assert!(count > 1000 && debugger.stop().is_none(), "{mcpu}: {count} {:?}", debugger.stop());
        assert!(result(debugger.dispatch()) == run(start()), "{mcpu}");
    }
}
