//! Runs LLVM 22's tools, and describes a code object by what they print.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, process::Command};

pub struct Folder(PathBuf);

impl Folder {
    pub fn new(name: &str) -> Self {
        let folder = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("output").join(name));
        fs::create_dir_all(&folder.0).unwrap();
        folder
    }

    /// Runs `line` on `input`, which is the file `in`. Gives the file `out` if the line names it, and else what it prints.
    pub fn try_run(&self, line: &str, input: impl AsRef<[u8]>) -> Result<Vec<u8>, String> {
        fs::write(self.0.join("in"), input).unwrap();
        let mut words = line.split_whitespace();
        let output = Command::new(words.next().unwrap()).args(words).current_dir(&self.0).output().expect(line);
        if !output.status.success() || line.contains("readelf") && !output.stderr.is_empty() {
            return Err(format!("{line}: {}", String::from_utf8_lossy(&output.stderr)));
        }
        Ok(if line.ends_with(" out") { fs::read(self.0.join("out")).unwrap() } else { output.stdout })
    }

    #[track_caller]
    pub fn run(&self, line: &str, input: impl AsRef<[u8]>) -> Vec<u8> {
        self.try_run(line, input).unwrap_or_else(|error| panic!("{error}"))
    }

    #[track_caller]
    pub fn print(&self, line: &str, input: impl AsRef<[u8]>) -> String {
        String::from_utf8_lossy(&self.run(line, input)).into()
    }

    #[track_caller]
    pub fn assemble(&self, options: &str, source: &str) -> Vec<u8> {
        let triple = if options.contains("-triple") { "" } else { "-triple=amdgcn-amd-amdhsa" };
        self.run(&format!("llvm-mc-22 {triple} {options} -filetype=obj in -o out"), source)
    }

    #[track_caller]
    pub fn link(&self, object: &[u8]) -> Vec<u8> {
        self.run("ld.lld-22 -shared in -o out", object)
    }

    /// The address and the bytes of each section that has any, but for the tables of symbols and relocations.
    pub fn sections(&self, file: &[u8]) -> BTreeMap<String, (u64, Vec<u8>)> {
        let mut sections = BTreeMap::new();
        for line in self.print("llvm-readelf-22 -S -W in", file).lines() {
            let words: Vec<_> = line.split_once(']').map_or("", |(_, rest)| rest).split_whitespace().collect();
            if let [name, "PROGBITS" | "NOTE" | "INIT_ARRAY", address, offset, size, ..] = words[..] {
                let bytes = &file[hex(offset) as usize..][..hex(size) as usize];
                sections.entry(name.into()).or_insert((hex(address), Vec::new())).1.extend(bytes);
            }
        }
        sections
    }

    /// All that a linker sees of a relocatable object, with no indices and no offsets in the file.
    pub fn describe_object(&self, file: &[u8]) -> Vec<String> {
        let mut lines: Vec<String> = self.header(file);
        for line in self.print("llvm-objdump-22 -r -t in", file).lines().skip(2) {
            lines.extend((!line.contains("df *ABS*")).then(|| line.into()));
        }
        for line in self.print("llvm-readelf-22 -S -W in", file).lines() {
            let words: Vec<_> = line.split_once(']').map_or("", |(_, rest)| rest).split_whitespace().collect();
            if let [
                name,
                kind @ ("PROGBITS" | "NOTE" | "NOBITS" | "INIT_ARRAY" | "GROUP"),
                _,
                _,
                size,
                rest @ ..,
                _,
                _,
                alignment,
            ] = &words[..]
            {
                lines.push(format!("{name} {kind} {size} {rest:?} {alignment}"));
            }
        }
        lines.extend(self.sections(file).into_iter().map(|section| format!("{section:x?}")));
        lines.sort();
        lines
    }

    fn header(&self, file: &[u8]) -> Vec<String> {
        let text = self.print("llvm-readelf-22 -h in", file);
        text.lines()
            .filter(|line| ["ABI", "Type:", "Flags:"].iter().any(|it| line.contains(it)))
            .map(String::from)
            .collect()
    }

    /// What a loader and a wave see of a linked object, with no addresses. Padding is left out, and so is `s_nop`.
    pub fn describe_linked(&self, file: &[u8], options: &str) -> Vec<String> {
        // It warns about any table that does not hold.
        self.run("llvm-readelf-22 -a --hash-symbols in", file);
        let view = View::new(self, file, options);
        let mut lines = self.header(file);
        let mut pc = None;
        let mut previous = 0;
        for (address, text, words) in &view.code {
            let mnemonic = text.split(' ').next().unwrap();
            let literal = words.get(1).map(|&low| i64::from(low as i32));
            lines.push(match (pc, literal) {
                _ if mnemonic.contains("branch") || mnemonic.starts_with("s_call") => {
                    format!(
                        "{mnemonic} {}",
                        view.place(address.wrapping_add_signed(4 + 4 * i64::from(words[0] as i16)))
                    )
                }
                (Some(start), Some(low)) if mnemonic.starts_with("s_add") => {
                    pc = None;
                    previous = low >> 63;
                    let extra = if mnemonic.ends_with("i32") { 4 } else { 0 };
                    format!("{mnemonic} {}", view.place(u64::wrapping_add_signed(start, low + extra)))
                }
                (_, Some(high)) if mnemonic.contains("addc") || mnemonic.contains("co_ci") => {
                    format!("{mnemonic} {}", high - previous)
                }
                _ => text.clone(),
            });
            pc = if mnemonic.contains("get") && mnemonic.contains("pc") { Some(address + 4) } else { pc };
        }
        let mut rest = Vec::new();
        for line in self.print("llvm-readelf-22 --hash-symbols in", file).lines() {
            let words: Vec<_> = line.split_whitespace().collect();
            let [_, _, value, size, kind, binding, visibility, section, name] = words[..] else { continue };
            let (Ok(start), Ok(size)) = (u64::from_str_radix(value, 16), size.parse::<u64>()) else { continue };
            let extent = match kind {
                _ if section == "UND" || section == "ABS" => value.into(),
                "FUNC" => format!("{} to {}", view.place(start), view.place(start + size)),
                _ if name.ends_with(".kd") => {
                    let bytes = view.bytes(start, 64);
                    let entry = start.wrapping_add(u64::from_le_bytes(bytes[16..24].try_into().unwrap()));
                    format!("{:x?} {} {} {}", &bytes[24..], view.place(entry), entry % 256, start % 64)
                }
                _ => format!("{size} {}", view.place(start)),
            };
            rest.push(format!("{name} {kind} {binding} {visibility} {extent}"));
        }
        rest.extend(view.imports.values().cloned());
        rest.extend(view.sections.get(".note").map(|note| format!("{:x?}", note.1)));
        rest.sort();
        // A symbol is printed once for each hash table.
        rest.dedup();
        [lines, rest].concat()
    }
}

fn hex(digits: &str) -> u64 {
    u64::from_str_radix(digits, 16).unwrap()
}

struct View {
    sections: BTreeMap<String, (u64, Vec<u8>)>,
    /// The address, the text and the dwords of each instruction.
    code: Vec<(u64, String, Vec<u32>)>,
    /// What the loader writes, by its address.
    imports: BTreeMap<u64, String>,
}

impl View {
    fn new(folder: &Folder, file: &[u8], options: &str) -> Self {
        let mut code = Vec::new();
        for line in folder.print(&format!("llvm-objdump-22 -d -z {options} in"), file).lines() {
            let Some((text, (address, words))) =
                line.split_once("// ").and_then(|(text, rest)| Some((text.trim(), rest.split_once(": ")?)))
            else {
                continue;
            };
            let words: Vec<u32> = words.split(' ').map_while(|word| u32::from_str_radix(word, 16).ok()).collect();
            if words != [0] && text != "s_nop 0" && text != "s_code_end" {
                code.push((hex(address), text.into(), words));
            }
        }
        let mut view = Self { sections: folder.sections(file), code, imports: BTreeMap::new() };
        view.sections.retain(|_, section| section.0 != 0);
        let mut imports = BTreeMap::new();
        for line in folder.print("llvm-readelf-22 --dyn-relocations in", file).lines() {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [at, _, "R_AMDGPU_RELATIVE64", to] => {
                    imports.insert(hex(at), format!("address of {}", view.place(hex(to))))
                }
                [at, _, "R_AMDGPU_ABS64", _, name, "+", addend] => {
                    imports.insert(hex(at), format!("import {name}+{addend}"))
                }
                _ => None,
            };
        }
        view.imports = imports;
        view
    }

    fn bytes(&self, address: u64, size: usize) -> &[u8] {
        let rest = self
            .sections
            .values()
            .find_map(|(start, bytes)| bytes.get(address.checked_sub(*start)? as usize..).filter(|it| !it.is_empty()));
        rest.map_or(&[], |rest| &rest[..size.min(rest.len())])
    }

    fn place(&self, address: u64) -> String {
        let (start, text) = &self.sections[".text"];
        match self.imports.get(&address) {
            Some(import) => import.clone(),
            None if (*start..=start + text.len() as u64).contains(&address) => {
                format!("instruction {}", self.code.partition_point(|instruction| instruction.0 < address))
            }
            None => format!("data {:x?}", self.bytes(address, 4)),
        }
    }
}

/// Compares two descriptions, and shows the lines that only one has.
#[track_caller]
pub fn assert_same(ours: &[String], llvms: &[String], case: &str) {
    let only = |these: &[String], others: &[String]| {
        Vec::from_iter(these.iter().filter(|it| !others.contains(it)).take(6).cloned())
    };
    assert!(ours == llvms, "{case}\nonly ours: {:#?}\nonly LLVM's: {:#?}", only(ours, llvms), only(llvms, ours));
}
