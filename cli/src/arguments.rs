//! The command line.

use crate::analyze::AnalyzeOptions;
use crate::diff::DiffOptions;
use crate::input::{Files, is_same_file};
use crate::run::RunOptions;
use crate::{Failure, Result, lanes, reference, report};
use clap::{Arg, Args, ColorChoice, Parser, Subcommand, builder::PossibleValuesParser};
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::{env, path::PathBuf, sync::Arc};
use wavebits_core::Target;
use wavebits_core::code::{ByteOrder, Shape, WordKind};
use wavebits_core::document::Options;
use wavebits_core::explain::tsflags::{self, Layout};
use wavebits_core::formats::{FileType, printable};

/// The value of `--from` for a file of machine code with no header.
pub const RAW: &str = "raw";

/// Assembles, disassembles, explains, checks, analyses and runs AMD GPU machine code
#[derive(Parser)]
#[command(name = "wavebits", version, after_help = "Exit status: 0 done, 1 the input has errors, 2 wrong usage.")]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Turn assembly into a listing of encodings, a code object or raw code
    Asm {
        /// Write a file: relocatable for .o, linked for .hsaco and .co, and else raw code. `-` is standard output
        #[arg(short, long, value_name = "OUT", conflicts_with_all = ["each_line", "json"])]
        output: Option<PathBuf>,
        /// The type of the file, whatever its name
        #[arg(long, value_name = "TYPE", requires = "output", value_parser = FileType::ALL.map(FileType::name))]
        filetype: Option<String>,
        #[command(flatten)]
        common: Common,
    },
    /// Turn any input into a listing that assembles back to the same bytes
    Disasm(Common),
    /// Show what every bit of every instruction means
    Explain {
        /// Print the diagrams as one SVG picture
        #[arg(long, conflicts_with_all = ["each_line", "json", "generations", "totals", "tsflags"])]
        svg: bool,
        /// With --lanes: print the place of each matrix element as CSV
        #[arg(long, requires = "lanes", conflicts_with_all = ["svg", "each_line", "json", "generations", "totals", "tsflags"])]
        csv: bool,
        /// For a wave dump: print only each wave, and the instruction at which it stands
        #[arg(long, conflicts_with_all = ["svg", "read_as", "each_line", "json", "generations", "lanes", "totals", "tsflags"])]
        waves: bool,
        /// Read dwords as a buffer, image, sampler or kernel descriptor, or as a hardware register such as STATUS
        #[arg(long = "as", value_name = "KIND", value_parser = WordKind::parse, conflicts_with_all = ["generations", "lanes", "tsflags"])]
        read_as: Option<WordKind>,
        #[command(flatten)]
        common: Common,
    },
    /// Find the instructions that move values between lanes in a pattern, such as `xor 4`
    Lanes(lanes::Query),
    /// Look up instructions, modifiers, registers and the rest, by name or by meaning
    Reference(reference::Query),
    /// Find missing waits, hazards and other faults
    #[command(mut_args(whole_kernels("Print one JSON object a line for each finding")))]
    Check {
        /// Print the source with its waits and hazards mended
        #[arg(long, conflicts_with = "json")]
        fix: bool,
        /// Leave out these kinds or rules, such as `hazard` or `mask-valu`
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        ignore: Vec<String>,
        #[command(flatten)]
        common: Common,
    },
    /// Show each kernel's resources, occupancy, loops and live registers
    #[command(mut_args(whole_kernels("Print one JSON object a line for each kernel")))]
    Analyze {
        #[command(flatten)]
        options: AnalyzeOptions,
        #[command(flatten)]
        common: Common,
    },
    /// Run a kernel, or other code as one wave
    #[command(mut_args(whole_kernels("Print the result as JSON")), mut_arg("each_line", |it| it.hide(false)))]
    Run {
        #[command(flatten)]
        common: Common,
        #[command(flatten, next_help_heading = "Running")]
        options: RunOptions,
    },
    /// Compare two builds or two targets, kernel by kernel. The exit status is 1 if they differ
    #[command(mut_args(whole_kernels("Print one JSON object a line for each kernel that differs")))]
    Diff {
        #[command(flatten)]
        common: Common,
        #[command(flatten, next_help_heading = "Comparing")]
        options: DiffOptions,
    },
}

/// Fits the help of the common options to a command that explains no single instructions.
fn whole_kernels(json: &'static str) -> impl Fn(Arg) -> Arg {
    move |option| match option.get_id().as_str() {
        "json" => option.help(json),
        "each_line" | "generations" | "lanes" | "totals" | "tsflags" | "layout" => option.hide(true),
        _ => option,
    }
}

#[derive(Args, Clone, Default)]
pub struct Common {
    /// The input. Without it, or with `-`, standard input is read
    pub file: Option<PathBuf>,
    /// The processor or target id, such as gfx1100, tonga or gfx90a:xnack+. `help` lists them
    #[arg(long, value_name = "NAME")]
    pub mcpu: Option<String>,
    /// Modes, as for llvm-mc: +wavefrontsize64, +real-true16, -real-true16, +xnack
    #[arg(long, value_name = "FEATURES", allow_hyphen_values = true)]
    mattr: Vec<String>,
    /// Read the input in this shape, not the one detected
    #[arg(long, value_name = "SHAPE", value_parser = PossibleValuesParser::new(Shape::all().map(Shape::name).chain([RAW])))]
    pub from: Option<String>,
    /// Read only this one of the file's code objects for the target, counted from 1
    #[arg(long, value_name = "NUMBER")]
    pub object: Option<NonZeroUsize>,
    /// Read only this one of a header's arrays
    #[arg(long, value_name = "NAME")]
    array: Option<String>,
    /// The address of the first byte
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    base: Option<u64>,
    /// Look for included files in DIR too
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a symbol before the first line
    #[arg(long, value_name = "NAME=VALUE", value_parser = symbol)]
    defsym: Vec<(String, i64)>,
    /// Treat every line as a case of its own, with one line of output
    #[arg(long)]
    pub each_line: bool,
    /// Print one JSON object a line for each instruction
    #[arg(long)]
    pub json: bool,
    /// When to use colour
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
    #[command(flatten)]
    pub detail: Detail,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "For explain and --json")]
pub struct Detail {
    /// Show each instruction's text and bytes on every generation
    #[arg(long)]
    pub generations: bool,
    /// Show which lane reads which, which bytes are taken, and where each matrix element lies
    #[arg(long)]
    pub lanes: bool,
    /// End with the total size, split by format
    #[arg(long, conflicts_with = "each_line")]
    pub totals: bool,
    /// Decode this TSFlags value, and read no input
    #[arg(long, value_name = "VALUE", value_parser = flags, conflicts_with = "file")]
    pub tsflags: Option<u64>,
    /// The layout of TSFlags: llvm-22 or r248657
    #[arg(long, value_name = "NAME", default_value = "llvm-22", value_parser = layout)]
    pub layout: Layout,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Asm,
    Disasm,
    Explain,
    Check { fix: bool },
    Analyze,
    Diff,
    Run,
}

#[derive(Clone)]
pub struct Arguments {
    pub verb: Verb,
    pub common: Common,
    pub output: Option<(PathBuf, FileType)>,
    pub svg: bool,
    pub csv: bool,
    pub waves: bool,
    /// The question of `lanes`, which reads no input.
    pub query: Option<lanes::Query>,
    /// The question of `reference`, which reads none either.
    pub lookup: Option<reference::Query>,
    /// The kinds and rules that `check` leaves out.
    pub ignore: Vec<String>,
    pub analyze: AnalyzeOptions,
    pub diff: DiffOptions,
    pub run: RunOptions,
    pub read_as: Option<WordKind>,
}

fn address(text: &str) -> Result<u64, String> {
    let lower = text.to_ascii_lowercase();
    let prefixed =
        |(prefix, radix)| lower.strip_prefix(prefix).filter(|rest| !rest.is_empty()).map(|rest| (rest, radix));
    let (digits, radix) = [("0x", 16), ("0b", 2), ("0", 8)].into_iter().find_map(prefixed).unwrap_or((&lower, 10));
    u64::from_str_radix(digits, radix).map_err(|_| "expected a number, such as 256 or 0x100".into())
}

fn symbol(text: &str) -> Result<(String, i64), String> {
    let (name, value) = text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("expected NAME=VALUE")?;
    let (sign, digits) = value.strip_prefix('-').map_or((1, value), |digits| (-1, digits));
    Ok((name.into(), (address(digits)? as i64).wrapping_mul(sign)))
}

fn flags(text: &str) -> Result<u64, String> {
    tsflags::parse(text).ok_or_else(|| "expected a number of up to 64 bits, such as 0x402".into())
}

fn layout(name: &str) -> Result<Layout, String> {
    let names: Vec<&str> = Layout::ALL.iter().map(|layout| layout.name()).collect();
    Layout::from_name(name).ok_or_else(|| format!("expected {}", names.join(" or ")))
}

/// The target of `--mcpu` and every `--mattr`.
pub fn target(mcpu: &str, mattr: &[String]) -> Result<Target> {
    Target::new(mcpu, &mattr.join(",")).map_err(|error| Failure::Usage(error.to_string()))
}

/// LLVM's tools take long options with one dash, and their users type them that way here too.
fn with_two_dashes(argument: OsString) -> OsString {
    match argument.to_str() {
        Some(text) if matches!(text.split('=').next(), Some("-mcpu" | "-mattr" | "-defsym" | "-filetype")) => {
            format!("-{text}").into()
        }
        _ => argument,
    }
}

/// clap quotes the argument at fault as it is, and that may be a file's name from a glob. So the message comes from a
/// second reading, with control characters spelled out.
fn parse() -> CommandLine {
    let arguments = || env::args_os().map(with_two_dashes);
    CommandLine::try_parse_from(arguments()).unwrap_or_else(|error| {
        let safe = arguments().map(|argument| printable(&argument.to_string_lossy()).into_owned());
        CommandLine::try_parse_from(safe).err().unwrap_or(error).exit()
    })
}

impl Arguments {
    /// Exits with status 2 if the command line is wrong.
    pub fn from_command_line() -> Self {
        let plain = |verb, common| Self {
            verb,
            common,
            output: None,
            svg: false,
            csv: false,
            waves: false,
            query: None,
            lookup: None,
            ignore: Vec::new(),
            analyze: AnalyzeOptions::default(),
            diff: DiffOptions::default(),
            run: RunOptions::default(),
            read_as: None,
        };
        match parse().command {
            Command::Asm { common, output, filetype } => {
                let named = filetype.as_deref().and_then(FileType::from_name);
                let file_type = |path: &PathBuf| named.unwrap_or_else(|| FileType::of_file(&path.to_string_lossy()));
                Self { output: output.map(|path| (path.clone(), file_type(&path))), ..plain(Verb::Asm, common) }
            }
            Command::Disasm(common) => plain(Verb::Disasm, common),
            Command::Explain { common, svg, csv, waves, read_as } => {
                Self { svg, csv, waves, read_as, ..plain(Verb::Explain, common) }
            }
            Command::Check { common, fix, ignore } => Self { ignore, ..plain(Verb::Check { fix }, common) },
            Command::Lanes(query) => Self { query: Some(query), ..plain(Verb::Explain, Common::default()) },
            Command::Reference(query) => {
                let common = Common { mcpu: query.mcpu.clone(), color: query.color, ..Common::default() };
                Self { lookup: Some(query), ..plain(Verb::Explain, common) }
            }
            Command::Analyze { common, options } => Self { analyze: options, ..plain(Verb::Analyze, common) },
            Command::Run { common, options } => Self { run: options, ..plain(Verb::Run, common) },
            Command::Diff { common, options } => Self { diff: options, ..plain(Verb::Diff, common) },
        }
    }

    /// Those for the second input of `diff`.
    pub fn for_other_input(&self) -> Self {
        let mut other = self.clone();
        let DiffOptions { other: file, other_mcpu, other_mattr, .. } = self.diff.clone();
        other.common.file = file.or(other.common.file);
        other.common.mcpu = other_mcpu.or(other.common.mcpu);
        if !other_mattr.is_empty() {
            other.common.mattr = other_mattr;
        }
        other
    }

    /// The file to read, unless it is standard input.
    pub fn file(&self) -> Option<&PathBuf> {
        self.common.file.as_ref().filter(|path| path.as_os_str() != "-")
    }

    pub fn options(&self) -> Result<Options> {
        let mut options = Options::default();
        if let Some(mcpu) = &self.common.mcpu {
            options.target = Some(target(mcpu, &self.common.mattr)?);
            Target::note_on(mcpu).inspect(|note| report::note(self.colours_messages(), note));
        }
        options.shape = self.common.from.as_deref().and_then(Shape::from_name);
        options.read_as = self.read_as;
        options.array = self.common.array.clone();
        options.base = self.common.base;
        options.name = self.file().map_or("<stdin>".into(), |path| path.display().to_string());
        options.symbols = self.common.defsym.clone();
        options.includes = Some(Arc::new(Files {
            directories: self.common.include.clone(),
            output: self.output.as_ref().map(|(path, _)| path.clone()),
        }));
        if self.file().zip(self.output.as_ref()).is_some_and(|(input, (output, _))| is_same_file(input, output)) {
            return Err(Failure::Usage(format!(
                "{} is the input, so it cannot be the output",
                printable(&options.name)
            )));
        }
        Ok(options)
    }

    /// The byte order that `--from` implies.
    pub fn order(&self) -> Option<ByteOrder> {
        match Shape::from_name(self.common.from.as_deref()?)? {
            Shape::Bytes => Some(ByteOrder::Memory),
            Shape::Dwords => Some(ByteOrder::Number),
            _ => None,
        }
    }

    /// Whether a line needs more than its target to assemble.
    pub fn has_context(&self) -> bool {
        !self.common.include.is_empty() || !self.common.defsym.is_empty()
    }

    /// Whether `--mattr` has to wait for the input to name its processor.
    pub fn has_only_modes(&self) -> bool {
        self.common.mcpu.is_none() && !self.common.mattr.is_empty()
    }

    pub fn with_modes(&self, target: Target) -> Result<Target> {
        target.with_mattr(&self.common.mattr.join(",")).map_err(|error| Failure::Usage(error.to_string()))
    }

    pub fn colours_output(&self) -> bool {
        self.colours(&io::stdout())
    }

    pub fn colours_messages(&self) -> bool {
        self.colours(&io::stderr())
    }

    fn colours(&self, stream: &impl IsTerminal) -> bool {
        let is_wanted = || {
            env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                && env::var_os("TERM").is_none_or(|name| name != "dumb")
        };
        match self.common.color {
            ColorChoice::Auto => stream.is_terminal() && is_wanted(),
            choice => choice == ColorChoice::Always,
        }
    }
}
