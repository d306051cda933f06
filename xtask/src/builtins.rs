//! `cargo xtask builtins`: compiles a call of each of clang's builtins, and writes what came out to
//! `core/tables/builtins.txt`.

use crate::debian::{self, Package};
use crate::shell::{Run, command, root};
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

const DEFINITIONS: &str = "/usr/lib/llvm-22/include/clang/Basic/BuiltinsAMDGPU.def";
const INTRINSICS: [&str; 2] =
    ["/usr/include/llvm-22/llvm/IR/IntrinsicsAMDGPU.h", "/usr/include/llvm-22/llvm/IR/IntrinsicEnums.inc"];
const SOURCE: &str = "target/builtins.c";
const TARGETS: [&str; 9] =
    ["gfx906", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1100 -mwavefrontsize64", "gfx1200", "gfx1250"];

/// Builtins of every architecture that are one instruction here, with their types in clang's code.
const PORTABLE: &str = "popcount:iUi clz:iUi ctz:iUi bitreverse32:UiUi bswap32:UiUi rotateright32:UiUiUi fmaf:ffff \
    fma:dddd fminf:fff fmaxf:fff floorf:ff floor:dd ceilf:ff ceil:dd truncf:ff trunc:dd rintf:ff rint:dd ldexpf:ffi \
    ldexp:ddi copysignf:fff readcyclecounter:WUi readsteadycounter:WUi trap:v debugtrap:v";

/// What a call needs around it: moves of arguments and results, waits, and the return.
const GLUE: &str = "s_wait s_nop s_delay_alu s_clause s_setpc s_set_pc s_code_end s_set_vgpr_msb s_mov_b v_mov_b v_nop \
    v_dual_mov v_accvgpr v_readfirstlane v_and_b32 v_cndmask v_cmp_eq s_and s_xor s_cbranch s_endpgm";

/// The values to try for the arguments that must be constants.
const CONSTANTS: [u32; 4] = [1, 0, 4, 2];

#[derive(Clone)]
struct Call {
    name: String,
    types: String,
    /// Which of `CONSTANTS` it has.
    attempt: usize,
}

/// Reads one type of clang's code. Also says whether the argument must be a constant.
fn read_type(code: &mut &str) -> (String, bool) {
    let is_constant = code.starts_with('I');
    *code = code.trim_start_matches('I');
    let number = |code: &mut &str| {
        let (digits, rest) = code.split_at(code.bytes().take_while(u8::is_ascii_digit).count());
        *code = rest;
        digits.to_string()
    };
    let mut name = String::new();
    let mut length = None;
    loop {
        let (letter, rest) = code.split_at(if code.starts_with('Q') { 2 } else { 1 });
        *code = rest;
        match letter {
            "V" | "E" => length = Some(number(code)),
            "Z" => {}
            "U" => name += "unsigned ",
            "S" => name += "signed ",
            "L" | "W" => name += "long ",
            _ => {
                let bases = "v:void b:_Bool c:char s:short i:int f:float d:double h:__fp16 x:_Float16 y:__bf16 \
                    Qb:__amdgpu_buffer_rsrc_t Qt:__amdgpu_texture_t";
                name += bases.split(' ').find_map(|row| row.strip_prefix(letter)?.strip_prefix(':')).unwrap_or("int");
                break;
            }
        }
    }
    match length {
        Some(length) => name = format!("__typeof__({name} __attribute__((ext_vector_type({length}))))"),
        None => name = name.replace("__fp16", "_Float16"),
    }
    while let Some(mark) = code.chars().next().filter(|mark| "*CD".contains(*mark)) {
        *code = &code[1..];
        name += &match (mark, number(code)) {
            ('*', space) if space.is_empty() => " *".into(),
            ('*', space) => format!(" __attribute__((address_space({space}))) *"),
            ('C', _) => " const".into(),
            _ => " volatile".into(),
        };
    }
    (name, is_constant)
}

impl Call {
    /// A function on one line.
    fn source(&self) -> String {
        let mut code = self.types.trim_end_matches('.');
        let result = read_type(&mut code).0;
        let mut parameters = Vec::new();
        let mut arguments = Vec::new();
        while !code.is_empty() {
            let (kind, is_constant) = read_type(&mut code);
            // Image builtins want constants that their types do not mark: the first integer, and the last flags.
            let is_first = kind == "int" && parameters.len() == arguments.len();
            if is_constant || self.types.contains("Qt") && (is_first || code.len() < 3 && kind.len() <= "_Bool".len()) {
                arguments.push(CONSTANTS[self.attempt].to_string());
            } else {
                arguments.push(format!("a{}", parameters.len()));
                parameters.push(format!("{kind} a{}", parameters.len()));
            }
        }
        let name = &self.name;
        format!("{result} call{name}({}) {{ return {name}({}); }}\n", parameters.join(", "), arguments.join(", "))
    }
}

fn clang(target: &str, source: &str, options: &[&str]) -> Result<String> {
    fs::write(root().join(SOURCE), source)?;
    // clang never ends on some calls that a processor cannot do.
    let mut clang = command("prlimit");
    clang.args(["--cpu=10", "clang-22"]);
    clang.args(["--target=amdgcn-amd-amdhsa", "-nogpulib", "-O2", "-w", "-ferror-limit=0", "-fno-crash-diagnostics"]);
    clang.args(format!("-mcpu={target}").split(' ')).args(options).args([SOURCE, "-o", "-"]).read()
}

/// The IR and the assembly of those calls that compile, in pieces. `refused` gets the others.
fn compile(target: &str, calls: &[Call], refused: &mut Vec<Call>) -> Result<Vec<[String; 2]>> {
    let source: String = calls.iter().map(Call::source).collect();
    let error = match clang(target, &source, &["-S"]) {
        Ok(assembly) => return Ok(vec![[clang(target, &source, &["-S", "-emit-llvm"])?, assembly]]),
        Err(error) => error.to_string(),
    };
    let is_blamed = |&(line, call): &(usize, &Call)| {
        calls.len() == 1
            || error.contains(&format!("{SOURCE}:{}:", line + 1))
            || error.contains(&format!("'@call{}'", call.name))
    };
    let (blamed, rest): (Vec<_>, Vec<_>) = calls.iter().enumerate().partition(is_blamed);
    let rest = Vec::from_iter(rest.into_iter().map(|(_, call)| call.clone()));
    let size = if blamed.is_empty() { rest.len().div_ceil(2) } else { 64 };
    refused.extend(blamed.into_iter().map(|(_, call)| call.clone()));
    let pieces = rest.chunks(size).map(|chunk| compile(target, chunk, refused));
    Ok(pieces.collect::<Result<Vec<_>>>()?.concat())
}

/// Those of a function's instructions that do the work of `call`.
fn essential(call: &Call, body: &str) -> Vec<String> {
    let words = body.lines().filter_map(|line| line.strip_prefix('\t')?.split(' ').next());
    let words = BTreeSet::from_iter(words.filter(|word| word.starts_with(|c: char| c.is_ascii_lowercase())));
    let bare =
        |word: &str| ["_dpp", "_sdwa", "_e64", "_e32"].iter().fold(word, |it, end| it.trim_end_matches(end)).into();
    let own = call.name.trim_start_matches("__builtin_").trim_start_matches("amdgcn_");
    let shared = |word: &&str| word.split('_').filter(|part| part.len() > 2 && own.contains(part)).count();
    let is_named = |word: &str| own.contains(word[2..].trim_end_matches("_b32")) && !own.contains("_wait_");
    let is_work = |word: &&str| {
        word.ends_with("_dpp") || is_named(word) || !GLUE.split_whitespace().any(|glue| word.starts_with(glue))
    };
    let mut work = Vec::from_iter(words.into_iter().filter(is_work));
    // With no arguments, an instruction of another name only fetches what the calling convention passes.
    let takes_nothing = call.source().contains("() {") && call.name.contains("amdgcn") && !own.starts_with("s_");
    let most = work.iter().map(shared).max().unwrap_or(0);
    if work.len() > 1 || takes_nothing {
        work.retain(|word| shared(word) == most && most > 0);
    }
    if work.len() > 2 { Vec::new() } else { work.into_iter().map(bare).collect() }
}

pub fn run() -> Result<()> {
    debian::ensure(debian::LLVM)?;
    debian::ensure(&[Package { name: "libclang-22-dev", proof: DEFINITIONS }])?;
    let headers = INTRINSICS.iter().map(fs::read_to_string).collect::<Result<String, _>>()?;
    let intrinsics =
        BTreeSet::from_iter(headers.lines().filter_map(|line| line.split_once("// ")?.1.split(' ').next()));
    let definitions = fs::read_to_string(DEFINITIONS)?;
    let defined = definitions.lines().filter_map(|line| {
        let (name, rest) = line.split_once("BUILTIN(__builtin_")?.1.split_once(',')?;
        Some((name, rest.split('"').nth(1)?))
    });
    // A reduction becomes a loop, which no single instruction stands for.
    let defined = defined.filter(|(name, _)| !name.contains("wave_reduce"));
    let all = defined.chain(PORTABLE.split_whitespace().filter_map(|row| row.split_once(':')));
    let all = Vec::from_iter(all.map(|(name, types)| Call {
        name: format!("__builtin_{name}"),
        types: types.into(),
        attempt: 0,
    }));

    let mut rows = BTreeMap::<&str, [BTreeSet<String>; 2]>::new();
    for target in TARGETS {
        let probe: String =
            all.iter().map(|call| format!("#if __has_builtin({0})\n{0};\n#endif\n", call.name)).collect();
        let present = clang(target, &probe, &["-E"])?;
        let mut calls = Vec::from_iter(all.iter().filter(|call| present.contains(&format!("{};", call.name))).cloned());
        for attempt in 0..CONSTANTS.len() {
            calls.iter_mut().for_each(|call| call.attempt = attempt);
            let mut refused = Vec::new();
            for [ir, assembly] in compile(target, &calls, &mut refused)? {
                for call in &all {
                    let Some((_, body)) = assembly.split_once(&format!("\ncall{}:", call.name)) else { continue };
                    let work = essential(call, body.split(".Lfunc_end").next().unwrap_or_default());
                    let function = ir.split_once(&format!("@call{}(", call.name)).context("the IR lacks a function")?.1;
                    let called = function.split("\n}").next().unwrap_or_default().split('@').filter_map(|rest| {
                        let name = rest.split('(').next()?;
                        intrinsics.iter().rfind(|known| format!("{name}.").starts_with(&format!("{known}.")))
                    });
                    if !work.is_empty() {
                        let row = rows.entry(&call.name).or_default();
                        row[0].extend(called.map(|name| name.to_string()));
                        row[1].extend(work);
                    }
                }
            }
            calls = refused;
        }
        eprintln!("{target}: {} builtins do not compile", calls.len());
    }
    let mut text = String::from(
        "# Generated from clang 22 by `cargo xtask builtins`. Do not edit.\n#\n\
         # A builtin without `__builtin_`, the intrinsics that a call of it becomes without `llvm.`, and the instructions that\n\
         # do its work on some processor. One that takes more than two is left out.\n",
    );
    for (name, sets) in rows {
        let [called, work] = sets.map(|set| if set.is_empty() { "-".into() } else { Vec::from_iter(set).join(",") });
        text += &format!("{} {} {work}\n", name.trim_start_matches("__builtin_"), called.replace("llvm.", ""));
    }
    Ok(fs::write(root().join("core/tables/builtins.txt"), text)?)
}
