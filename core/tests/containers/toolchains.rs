//! Makes each container with LLVM 22's tools, and compares its code with what `llvm-objdump` prints.

use crate::choice::pick;
use crate::files::*;
use crate::titles;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use wavebits_core::document::Document;
use wavebits_core::formats::Choice;

const HIP: &str = "clang-22 -O2 -nogpulib -nogpuinc";
const ARCHES: &str = "--offload-arch=gfx90a:xnack+ --offload-arch=gfx1100";
const WINDOWS: &str = "--target=x86_64-pc-windows-msvc";

/// The declarations stand in for HIP's headers.
const KERNEL: &str = r#"
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, __SIZE_TYPE__, void *);
extern "C" __attribute__((global)) void scale(float *p) { p[__builtin_amdgcn_workitem_id_x()] *= 3; }
"#;

struct Folder(PathBuf);

impl Folder {
    /// A new one with `k.hip`, and its code object for gfx1100 in `k.co`.
    fn new(name: &str) -> Self {
        let folder = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("containers").join(name));
        fs::remove_dir_all(&folder.0).ok();
        fs::create_dir_all(&folder.0).unwrap();
        folder.write("k.hip", KERNEL);
        folder.run(&format!("{HIP} --offload-arch=gfx1100 --cuda-device-only --no-gpu-bundle-output -c k.hip -o k.co"));
        folder
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.join(name)).unwrap()
    }

    fn command(&self, line: &str) -> std::process::Output {
        let mut words = line.split_whitespace();
        Command::new(words.next().unwrap()).args(words).current_dir(&self.0).output().expect(line)
    }

    fn run(&self, line: &str) -> String {
        let output = self.command(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The instructions that `llvm-objdump` finds in a code object.
    fn listing(&self, name: &str) -> Vec<String> {
        let output = self.run(&format!("llvm-objdump-22 -d -z {name}"));
        let lines = output.lines().filter_map(|line| Some(line.strip_prefix('\t')?.split_once("//")?.0.trim().into()));
        let lines: Vec<String> = lines.filter(is_not_padding).collect();
        assert!(lines.iter().any(|line| line == "s_endpgm"), "{output}");
        lines
    }

    /// Checks that `container` has, for gfx1100, the code of `code_object`, so many times.
    #[track_caller]
    fn check(&self, container: &str, code_object: &str, times: usize) {
        let expected = vec![self.listing(code_object); times].concat();
        assert_eq!(instructions(&self.read(container), Some("gfx1100")), expected, "{container}");
    }
}

/// clang's two drivers pad a kernel differently.
fn is_not_padding(line: &impl AsRef<str>) -> bool {
    line.as_ref() != "s_code_end"
}

fn instructions(file: &[u8], mcpu: Option<&str>) -> Vec<String> {
    let objects = objects(file).unwrap();
    let document = Document::from_image(Choice::new(&objects, mcpu).unwrap().image(None).unwrap());
    document
        .items()
        .filter(|item| item.instruction().is_some())
        .map(|item| item.text())
        .filter(is_not_padding)
        .collect()
}

#[test]
fn hip_objects_and_libraries() {
    let folder = Folder::new("hip");
    for (name, options) in [
        ("old.o", "-c --no-offload-new-driver"),
        ("new.o", "-c --offload-new-driver"),
        ("compressed.o", "-c --offload-compress"),
        ("device.hipfb", "-c --cuda-device-only"),
        ("old-rdc.so", "-fgpu-rdc --no-offload-new-driver -fPIC -shared -nostdlib -no-hip-rt"),
        ("new-rdc.so", "-fgpu-rdc --offload-new-driver -fPIC -shared -nostdlib -no-hip-rt"),
    ] {
        folder.run(&format!("{HIP} {ARCHES} {options} k.hip -o {name}"));
        folder.check(name, "k.co", 1);
    }
}

#[test]
fn objects_with_only_bitcode_say_so() {
    let folder = Folder::new("bitcode");
    for options in ["--no-offload-new-driver", "--offload-new-driver"] {
        for host in ["", WINDOWS] {
            folder.run(&format!("{HIP} {ARCHES} -fgpu-rdc {options} {host} -c k.hip -o k.o"));
            folder.run("llvm-ar-22 rc k.a k.o");
            assert!(objects(&folder.read("k.o")).unwrap_err().contains("its entry for gfx1100 is LLVM bitcode"));
            assert!(objects(&folder.read("k.a")).unwrap_err().contains("for gfx1100 in k.o is LLVM bitcode"));
        }
    }
}

#[test]
fn machine_code_in_the_sections_of_either_driver() {
    let folder = Folder::new("sections");
    folder.write("host.c", "int host;");
    folder.run("llvm-offload-binary-22 --image=file=k.co,triple=amdgcn-amd-amdhsa,arch=gfx1100,kind=hip -o k.bin");
    folder.check("k.bin", "k.co", 1);
    for host in ["", WINDOWS] {
        folder.run(&format!("clang-22 {host} -c host.c -o host.o"));
        let targets = "--targets=host-x86_64-unknown-linux-gnu,hip-amdgcn-amd-amdhsa--gfx1100";
        folder.run(&format!("clang-offload-bundler-22 --type=o {targets} --input=host.o --input=k.co --output=old.o"));
        folder.check("old.o", "k.co", 1);
        let embed = "-Xclang -fembed-offload-object=k.bin";
        folder.run(&format!("clang-22 {host} {embed} {embed} -c host.c -o new.o"));
        folder.check("new.o", "k.co", 2);
    }
}

#[test]
fn openmp() {
    let folder = Folder::new("openmp");
    folder.write("k.c", "void scale(float *p) {\n#pragma omp target map(p[:1])\n*p *= 3;\n}\n");
    let clang = "clang-22 -O2 -fopenmp -nogpulib --offload-arch=gfx1100 -fPIC";
    folder.run(&format!("{clang} -c k.c -o k.o"));
    assert!(objects(&folder.read("k.o")).unwrap_err().contains("is LLVM bitcode"));
    folder.run(&format!("{clang} -shared -nostdlib -Xoffload-linker --unresolved-symbols=ignore-all k.o -o k.so"));
    folder.run("llvm-offload-binary-22 k.so --image=file=extracted.co,arch=gfx1100");
    folder.check("k.so", "extracted.co", 1);
}

#[test]
fn windows_objects_and_libraries() {
    let folder = Folder::new("windows");
    folder.run(&format!("{HIP} {ARCHES} {WINDOWS} -c k.hip -o k.obj"));
    folder.run("llvm-lib-22 k.obj /out:static.lib");
    folder.run("lld-link-22 /dll /noentry /nodefaultlib /force:unresolved k.obj /out:k.dll");
    // LLVM writes the big format once there are too many sections for the small one.
    let sections: String = (0..66_000).map(|index| format!(".section .s{index},\"dr\"\n")).collect();
    folder.write("big.s", sections + ".section .hip_fatbin,\"dr\"\n.incbin \"k.hipfb\"\n");
    folder.run(&format!("{HIP} {ARCHES} --cuda-device-only -c k.hip -o k.hipfb"));
    folder.run("llvm-mc-22 -triple=x86_64-windows-msvc -filetype=obj big.s -o big.obj");
    assert!(folder.read("big.obj").starts_with(b"\0\0\xff\xff"));
    for name in ["k.obj", "static.lib", "k.dll", "big.obj"] {
        folder.check(name, "k.co", 1);
    }
    // The linker wrote an import library beside the DLL.
    assert!(objects(&folder.read("k.lib")).unwrap_err().contains("no AMD GPU machine code"));
}

#[test]
fn archives() {
    let folder = Folder::new("archives");
    let long = "an-object-with-a-long-name.o";
    folder.run(&format!("{HIP} {ARCHES} --offload-compress -c k.hip -o {long}"));
    for format in ["gnu", "bsd", "darwin", "coff", "bigarchive"] {
        folder.run(&format!("llvm-ar-22 rc --format={format} {format}.a k.hip {long} k.co"));
        folder.check(&format!("{format}.a"), "k.co", 2);
        let expected = [format!("gfx1100 in {long}"), format!("gfx90a:xnack+ in {long}"), "gfx1100 in k.co".into()];
        assert_eq!(titles(&folder.read(&format!("{format}.a"))), expected);
    }
    folder.run("llvm-ar-22 rc --thin thin.a k.co");
    assert!(objects(&folder.read("thin.a")).unwrap_err().contains("a thin archive"));
}

#[test]
fn tar_files() {
    let folder = Folder::new("tar");
    let long = format!("{}/{}.co", "d".repeat(70), "k".repeat(70));
    folder.run(&format!("install -D k.co {long}"));
    folder.run("ln -s k.co link.co");
    for format in ["ustar", "pax", "gnu"] {
        folder.run(&format!("tar --format={format} -cf k.tar k.hip link.co {} ./k.co", &long[..70]));
        folder.check("k.tar", "k.co", 2);
        assert_eq!(titles(&folder.read("k.tar")), [format!("gfx1100 in {long}"), "gfx1100 in k.co".into()]);
    }
    folder.run("tar --format=v7 -cf k.tar k.hip k.co");
    folder.check("k.tar", "k.co", 1);
    folder.run("tar -cf k.tar k.hip");
    assert!(objects(&folder.read("k.tar")).unwrap_err().contains("nothing in it is a code object"));
}

#[test]
fn a_bundle_too_large_to_expand_at_once() {
    let folder = Folder::new("large");
    // Padding gives the size, and this much noise keeps the ratio within the limit.
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..1 << 20).map(|_| random.u8(..)).collect();
    folder.write("large.co", [folder.read("k.co"), noise.repeat(70)].concat());
    let targets = ["gfx900", "gfx906", "gfx1100"].map(|name| format!("hipv4-amdgcn-amd-amdhsa--{name}")).join(",");
    let inputs = "--input=large.co --input=large.co --input=k.co";
    folder.run(&format!("clang-offload-bundler-22 --type=bc --compress --targets={targets} {inputs} --output=k.hipfb"));
    folder.run("rm large.co");
    assert_eq!(titles(&folder.read("k.hipfb")), ["gfx900", "gfx906", "gfx1100"]);
    folder.check("k.hipfb", "k.co", 1);
}

#[test]
fn the_bundler_picks_the_same() {
    let folder = Folder::new("ids");
    folder.run(&format!("{HIP} --offload-arch=gfx90a --cuda-device-only --no-gpu-bundle-output -c k.hip -o any.co"));
    let bundler = "clang-offload-bundler-22 --type=bc --targets=hip-amdgcn-amd-amdhsa--gfx90a";
    for own in ["", ":xnack+", ":sramecc-", ":sramecc+:xnack-"] {
        folder.run(&format!("{bundler}{own} --input=any.co --output=k.hipfb"));
        for asked in [":sramecc+:xnack+", ":sramecc+:xnack-", ":sramecc-:xnack+", ":sramecc-:xnack-"] {
            let output = folder.command(&format!("{bundler}{asked} --unbundle --input=k.hipfb --output=out"));
            let picked = pick(&folder.read("k.hipfb"), Some(&format!("gfx90a{asked}")));
            assert_eq!(picked == format!("gfx90a{own}"), output.status.success(), "{asked} from {own}: {picked}");
        }
    }
}

/// No tool of LLVM's writes these, so `yaml2obj` wraps what `llvm-mc` made, as AMD's drivers did.
#[test]
fn opencl_binaries() {
    let folder = Folder::new("opencl");
    let code = ".text\ns_load_dword s0, s[4:5], 0x4\nv_add_u32 v0, vcc, s0, v0\ns_endpgm\n";
    folder.write("k.s", code);
    folder.run("llvm-mc-22 -triple=amdgcn -mcpu=fiji -filetype=obj k.s -o k.o");
    folder.run("llvm-objcopy-22 -O binary -j .text k.o k.bin");
    let wrap = |class: u8, machine: u16, device: u8, text: &[u8], symbols: &str| {
        let text: String = text.iter().map(|byte| format!("{byte:02x}")).collect();
        let header = format!("{{Class: ELFCLASS{class}, Data: ELFDATA2LSB, Type: ET_EXEC, Machine: {machine}}}");
        let section = format!("{{Name: .text, Type: SHT_PROGBITS, Flags: [SHF_EXECINSTR], Content: '{text}'}}");
        folder.write("k.yaml", format!("--- !ELF\nFileHeader: {header}\nSections: [{section}]\nSymbols: [{symbols}]"));
        folder.run("yaml2obj-22 k.yaml -o k.clo");
        // `e_flags`
        crate::patched(&folder.read("k.clo"), if class == 32 { 36 } else { 48 }, &[device])
    };

    // The code object names version 8.0.4 in a note, and no processor in its header.
    let note = ".section .note,\"\",@note\n.p2align 3\n.long 4, 16, 3\n.asciz \"AMD\"\n.long 0, 8, 0, 4\n";
    folder.write("inner.s", format!("{code}{note}"));
    folder.run("llvm-mc-22 -triple=amdgcn -mcpu=fiji -filetype=obj inner.s -o inner.o");
    let inner = crate::patched(&folder.read("inner.o"), 48, &[0, 0]);
    // A stub of 64 bytes, and an `amd_kernel_code_t` of 256.
    let header = crate::patched(&crate::patched(&[0; 320], 0, &[64]), 64 + 16, &[0, 1]);
    let kernel = [header, folder.read("k.bin")].concat();
    let symbol = |size| format!("{{Name: '__ISA_&__OpenCL_k_kernel_binary', Section: .text, Size: {size}}}");
    for (file, name) in [
        (wrap(64, 0xaf5b, 18, &inner, ""), "gfx803"),
        (wrap(32, 0xaf5a, 9, &inner, ""), "gfx802"),
        (wrap(64, 0xaf5b, 16, &kernel, &symbol(kernel.len())), "gfx803"),
    ] {
        assert_eq!(titles(&file), [name]);
        assert_eq!(instructions(&file, None), folder.listing("k.o"));
    }
    let short = objects(&wrap(64, 0xaf5b, 16, &kernel, &symbol(100))).unwrap();
    assert!(short[0].image(None).unwrap_err().to_string().contains("the sizes of the kernel k do not hold"));
    assert!(objects(&wrap(64, 0xaf5b, 16, &[], "")).unwrap_err().contains("no compiled kernels"));
}
