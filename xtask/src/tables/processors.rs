//! What LLVM says of each processor.

use super::oracle::Oracle;
use super::rows::{Processors, Set};
use super::table::{Table, spell_set};
use anyhow::{Result, ensure};

/// The subtarget features that `core` asks about, or that `--mattr` may name where they are on already.
const FEATURES: &str = "16-bit-insts 64-bit-literals architected-flat-scratch \
    fma-mix-bf16-insts fma-mix-insts g16 gfx10-insts gfx11-insts gfx12-insts gfx1250-insts gfx9-insts gfx90a-insts \
    gfx940-insts gfx950-insts inv-2pi-inline-imm mad-mac-f32-insts mad-mix-insts offset-3f-bug real-true16 true16 \
    unpacked-d16-vmem vop3-literal wavefrontsize32 wavefrontsize64 xnack-support sramecc-support 1024-addressable-vgprs \
    cumode sgpr-init-bug mai-insts";

pub struct Processor {
    pub name: String,
    /// Its place in `generations.txt`.
    pub number: usize,
    pub version: [u32; 3],
    elf_machine: u32,
    features: String,
    older_names: Vec<String>,
}

impl Processor {
    fn has(&self, feature: &str) -> bool {
        self.features.split(' ').any(|word| word.strip_prefix('+') == Some(feature))
    }

    /// The modes that it can run in, numbered as for [`features`](super::survey::features).
    pub fn modes(&self) -> Vec<usize> {
        let waves: &[usize] = match () {
            _ if !self.has("gfx10-insts") => &[1],
            _ if self.has("gfx1250-insts") => &[0],
            _ => &[0, 1],
        };
        let halves: &[usize] = if self.has("true16") { &[0, 2] } else { &[0] };
        halves.iter().flat_map(|half| waves.iter().map(move |wave| half + wave)).collect()
    }
}

pub fn describe(oracle: &mut Oracle, listed: &Processors) -> Result<Vec<Processor>> {
    let mut processors = Vec::new();
    let mut older = Vec::new();
    let names = oracle.ask("processors".into());
    for name in names.split_whitespace().filter(|name| !name.starts_with("generic")) {
        oracle.choose(name, "");
        let reply = oracle.ask("describe".into());
        let columns: Vec<&str> = reply.split('\t').collect();
        if !name.starts_with("gfx") {
            older.push((name, columns[0].to_string()));
            continue;
        }
        ensure!(listed.names.iter().any(|known| known == name), "add {name} to generations.txt");
        let version: Vec<u32> = columns[2].split('.').map(str::parse).collect::<Result<_, _>>()?;
        processors.push(Processor {
            name: name.into(),
            number: listed.index(name),
            version: [version[0], version[1], version[2]],
            elf_machine: columns[1].parse()?,
            features: columns[3].into(),
            older_names: Vec::new(),
        });
    }
    ensure!(processors.len() == listed.names.len(), "generations.txt lists a processor that LLVM lacks");
    processors.sort_by_key(|processor| processor.number);
    for (name, canonical) in older {
        processors[listed.index(&canonical)].older_names.push(name.into());
    }
    Ok(processors)
}

pub fn tables(oracle: &mut Oracle, processors: &[Processor], listed: &Processors) -> Result<[Table; 2]> {
    let mut table = Table::new(
        "processors",
        "The processors. `ttmp0` is the operand code of the first trap temporary. Modes are as in forms.txt.",
        "name version elf sgprs ttmp0 ttmps modes older-names",
    );
    for processor in processors {
        oracle.choose(&processor.name, "");
        let mut codes = |file: &str| -> Vec<u128> {
            (0..128)
                .map_while(|at| Some(oracle.assemble(&format!("s_mov_b32 s0, {file}{at}")).ok()?.bits & 0xff))
                .collect()
        };
        let sgprs = codes("s").len();
        let ttmps = codes("ttmp");
        let [major, minor, stepping] = processor.version;
        let modes: String = processor.modes().iter().map(usize::to_string).collect();
        table.row(format!(
            "{} {major}.{minor}.{stepping} {:#x} {sgprs} {} {} {modes} {}",
            processor.name,
            processor.elf_machine,
            ttmps[0],
            ttmps.len(),
            processor.older_names.join(" ")
        ));
    }
    let mut features =
        Table::new("features", "LLVM's subtarget features, where they are on by default.", "name processors");
    for feature in FEATURES.split(' ') {
        let set: Set = processors.iter().filter(|p| p.has(feature)).map(|p| p.number).collect();
        ensure!(!set.is_empty(), "no processor has the feature {feature}");
        features.row(format!("{feature} {}", spell_set(listed, &set)));
    }
    Ok([table, features])
}
