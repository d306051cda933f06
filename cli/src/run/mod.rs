//! `run`: runs a kernel on all cores, or other code as one wave.

mod kernel;
mod wave;

use crate::arguments::Arguments;
use crate::{Failure, Result, input, whole};
use clap::{Args, builder::PossibleValuesParser};
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use wavebits_core::analysis::{Function, choose_functions};
use wavebits_core::document::Document;
use wavebits_core::formats::printable;
use wavebits_core::machine::{Format, Input, MAX_MEMORY, Preset, Setup, Stop, parse_dimensions};

pub use wave::run_line;

#[derive(Args, Clone, Default)]
pub struct RunOptions {
    /// The kernel or function, or a part of its name
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// How many workgroups [default: 1]
    #[arg(long, value_name = "X[,Y,Z]", value_parser = parse_dimensions)]
    groups: Option<[u32; 3]>,
    /// The work-items of a workgroup [default: from the metadata]
    #[arg(long, value_name = "X[,Y,Z]", value_parser = parse_dimensions)]
    group_size: Option<[u32; 3]>,
    /// The next argument: zeros:BYTES, file:PATH or f32[N]:index for a buffer, or a value such as u32:7
    #[arg(long = "arg", value_name = "SPEC")]
    arguments: Vec<String>,
    /// Bytes of LDS beyond the descriptor's
    #[arg(long, value_name = "BYTES", default_value = "0")]
    dynamic_lds: u32,
    /// Start a register with a value, such as s0=5, v1=1.5 or exec=0xff
    #[arg(long = "set", value_name = "REGISTER=VALUE", value_parser = Preset::parse)]
    presets: Vec<Preset>,
    /// Write the buffer that was argument N to DIR/N.bin
    #[arg(short, long, value_name = "DIR", conflicts_with = "each_line")]
    output: Option<PathBuf>,
    /// Show what each instruction of the first wave changes
    #[arg(long, conflicts_with_all = ["each_line", "json"])]
    trace: bool,
    /// How to show values [default: hex]
    #[arg(long, value_parser = PossibleValuesParser::new(Format::ALL.map(Format::name)))]
    format: Option<String>,
    /// Stop once all waves together have run so many instructions
    #[arg(long, value_name = "COUNT")]
    max_steps: Option<u64>,
    /// How many workgroups run at once [default: one for each core]
    #[arg(long, value_name = "COUNT")]
    threads: Option<NonZeroUsize>,
}

impl RunOptions {
    fn files(&self) -> impl Iterator<Item = &Path> {
        self.arguments.iter().filter_map(|spec| file_of(spec))
    }

    fn format(&self) -> Format {
        self.format.as_deref().and_then(Format::from_name).unwrap_or_default()
    }

    fn setup(&self) -> Result<Setup> {
        let read = |spec: &String| match file_of(spec) {
            Some(path) => input::read_file(path, MAX_MEMORY)
                .map(Input::Buffer)
                .map_err(|error| Failure::Input(format!("cannot read {}: {error}", path.display()))),
            None => Input::parse(spec).map_err(|error| Failure::Usage(format!("--arg {spec:.60}: {error}"))),
        };
        let mut arguments = Vec::new();
        for spec in &self.arguments {
            arguments.push(read(spec)?);
            Input::check_total(&arguments).map_err(Failure::Usage)?;
        }
        let Self { groups, group_size, dynamic_lds, max_steps, .. } = *self;
        Ok(Setup { groups, group_size, arguments, dynamic_lds, presets: self.presets.clone(), max_steps })
    }
}

fn file_of(spec: &str) -> Option<&Path> {
    spec.strip_prefix("file:").map(Path::new)
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result {
    let options = &arguments.run;
    let (document, _) = whole::read(arguments, false)?;
    let function = choose(&document, options.kernel.as_deref())?;
    let dispatch = document.dispatch(&function, options.setup()?).map_err(Failure::Input)?;
    let job = Job { arguments, document: &document, function: &function };
    job.check_outputs(&dispatch)?;
    if function.has_descriptor() && !options.trace { job.run_kernel(&dispatch, out) } else { job.follow(dispatch, out) }
}

/// The one that is named, or else the only kernel, or else the first function.
fn choose(document: &Document, name: Option<&str>) -> Result<Function> {
    let mut functions = choose_functions(document.functions(), name);
    match functions.iter().any(Function::has_descriptor) {
        true => functions.retain(Function::has_descriptor),
        false if name.is_none() => functions.truncate(1),
        false => {}
    }
    match (&functions[..], name) {
        ([], Some(name)) => Err(whole::no_such_kernel(name)),
        ([], None) => Err(Failure::Input("there is no code to run".into())),
        ([_], _) => Ok(functions.remove(0)),
        ([first, second, ..], _) => Err(Failure::Usage(format!(
            "there are {} kernels, such as {:.80} and {:.80}: choose one with --kernel",
            functions.len(),
            first.name,
            second.name
        ))),
    }
}

struct Job<'a> {
    arguments: &'a Arguments,
    document: &'a Document,
    function: &'a Function,
}

impl Job<'_> {
    /// With its file and line, if it has one.
    fn located(&self, stop: &Stop) -> String {
        match stop.place.and_then(|place| self.document.line_of_place(place)) {
            Some(line) => format!("{}:{}: {stop}", printable(&self.document.options().name), line + 1),
            None => stop.to_string(),
        }
    }
}
