//! Reads the input and the files that it includes, and turns them into text or machine code.

use crate::arguments::{Arguments, RAW, Verb};
use crate::{Failure, Result, progress, report};
use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use wavebits_core::Target;
use wavebits_core::code::{Image, Includes};
use wavebits_core::document::{Document, Options, TargetSource};
use wavebits_core::formats::{self, Choice, Contents, MAX_FILE_SIZE, Object};

/// A file is read whole before `.incbin` can refuse it, so this bounds the memory that a refusal takes.
const MAX_INCLUDED_SIZE: usize = 128 << 20;

pub enum Input {
    Text(String),
    /// With the objects that it came from.
    Code(Box<Image>, Vec<Object>),
}

pub struct Files {
    /// Those of `-I`.
    pub directories: Vec<PathBuf>,
    /// What `-o` is to replace.
    pub output: Option<PathBuf>,
}

/// Whether writing `output` would destroy `input`, by whatever paths they are named.
pub fn is_same_file(input: &Path, output: &Path) -> bool {
    input.is_file() && same_file::is_same_file(input, output).unwrap_or(false)
}

impl Files {
    /// Looks where `llvm-mc` does, and then beside the file that asks.
    fn find(&self, name: &str, from: &str) -> Option<PathBuf> {
        let chosen = self.directories.iter().map(PathBuf::as_path);
        let directories = [Path::new("")].into_iter().chain(chosen).chain(Path::new(from).parent());
        // A device or a pipe may never end.
        directories.map(|directory| directory.join(name)).find(|path| path.is_file())
    }

    fn read_included(&self, path: &Path) -> Result<Vec<u8>, String> {
        if self.output.as_ref().is_some_and(|output| is_same_file(path, output)) {
            return Err("it is the output too, which would replace it".into());
        }
        read_file(path, MAX_INCLUDED_SIZE).map_err(|error| error.to_string())
    }
}

impl Includes for Files {
    fn read(&self, name: &str, from: &str) -> Result<Option<(String, String)>, String> {
        let Some(path) = self.find(name, from) else { return Ok(None) };
        let bytes = self.read_included(&path)?;
        let Contents::Text(bytes) = formats::open(bytes).map_err(|error| error.to_string())? else {
            return Err("it is not text".into());
        };
        Ok(Some((path.display().to_string(), decode(bytes))))
    }

    fn read_bytes(&self, name: &str, from: &str) -> Result<Option<Vec<u8>>, String> {
        self.find(name, from).map(|path| self.read_included(&path)).transpose()
    }

    /// It may also lie beside the output, or be the very file that the output replaces.
    fn read_object(&self, name: &str, from: &str) -> Option<Vec<u8>> {
        let name = Path::new(name).file_name()?.to_str()?;
        let beside_output = || self.find(name, self.output.as_ref()?.to_str()?);
        read_file(&self.find(name, from).or_else(beside_output)?, MAX_FILE_SIZE).ok()
    }
}

/// Reads UTF-8, or the encoding that a byte-order mark names. Bytes that do not fit become U+FFFD.
pub fn decode(bytes: Vec<u8>) -> String {
    // `from_utf8` only saves a copy.
    let text = String::from_utf8(bytes).unwrap_or_else(|error| encoding_rs::UTF_8.decode(error.as_bytes()).0.into());
    formats::normalise(text)
}

fn too_large(limit: usize) -> io::Error {
    io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20))
}

fn read_stream(stream: impl Read, expected: u64, limit: usize) -> io::Result<Vec<u8>> {
    if expected > limit as u64 {
        return Err(too_large(limit));
    }
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    stream.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

pub fn read_file(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if file.is_terminal() { progress::aside(|| read_stream(file, size, limit)) } else { read_stream(file, size, limit) }
}

pub fn bytes(arguments: &Arguments, options: &Options) -> Result<Vec<u8>> {
    progress::begin("reading");
    match arguments.file() {
        Some(path) => read_file(path, MAX_FILE_SIZE),
        // The user may be typing, or the program before this one may have the terminal.
        None => progress::aside(|| read_stream(io::stdin().lock(), 0, MAX_FILE_SIZE)),
    }
    .map_err(|error| Failure::Input(format!("cannot read {}: {error}", formats::printable(&options.name))))
}

pub fn read(arguments: &Arguments, options: &Options) -> Result<Input> {
    open(arguments, options, bytes(arguments, options)?)
}

pub fn open(arguments: &Arguments, options: &Options, bytes: Vec<u8>) -> Result<Input> {
    let objects = match arguments.common.from.as_deref() {
        Some(RAW) => vec![Object::raw(bytes)],
        _ => match formats::open(bytes).map_err(|error| refuse(options, error))? {
            Contents::Text(bytes) => return Ok(Input::Text(decode(bytes))),
            Contents::Objects(objects) => objects,
        },
    };
    if arguments.verb == Verb::Asm {
        return Err(refuse(options, "this is not text; to read machine code, use `wavebits disasm`"));
    }
    // With only one processor in the file there is nothing to pick, and `--mcpu` overrules it.
    let own = objects[0].target().map(Target::processor);
    let has_one_target = objects.iter().all(|object| object.name() == objects[0].name());
    let is_overruled = has_one_target && options.target.is_none_or(|wanted| Some(wanted.processor()) != own);
    let mcpu = arguments.common.mcpu.as_deref().filter(|_| !is_overruled);
    let choice = Choice::new(&objects, mcpu).map_err(|error| Failure::Input(error.to_string()))?;
    let mut choice = choice.unambiguous().map_err(|error| Failure::Usage(format!("{error} with --mcpu")))?;
    if let Some(number) = arguments.common.object {
        choice = choice.only(number.get() - 1).map_err(|error| Failure::Usage(error.to_string()))?;
    }
    let mut image = choice.image(options.target).map_err(|error| refuse(options, error))?;
    image.name_file(&arguments.file().and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy());
    retarget(arguments, &objects[choice.first()], options.target, &mut image)?;
    if let Some(base) = options.base {
        image.rebase(base);
    }
    Ok(Input::Code(image.into(), choice.objects().cloned().collect()))
}

pub fn refuse(options: &Options, cause: impl Display) -> Failure {
    Failure::Input(format!("{}: {cause}", formats::printable(&options.name)))
}

pub fn needs_target() -> Failure {
    Failure::Usage("descriptors and hardware registers differ between processors: choose one with --mcpu".into())
}

/// Lets `--mcpu` and `--mattr` overrule the file, and says so where that is a surprise.
fn retarget(arguments: &Arguments, object: &Object, wanted: Option<Target>, image: &mut Image) -> Result {
    let colours = arguments.colours_messages();
    match (object.target(), wanted) {
        (Some(own), Some(wanted)) if !wanted.processor().runs_code_for(own.processor()) => {
            report::warning(
                colours,
                &format!("the file is for {}, but is read as {}", object.name(), wanted.processor().name()),
            );
            let keeps_wave = own.processor().has_both_wave_sizes();
            image.retarget(&|target| if keeps_wave { wanted.with_wave64(target.is_wave64()) } else { wanted });
        }
        (None, None) if arguments.read_as.is_some() => return Err(needs_target()),
        (None, None) => {
            let guess = image.target().processor().name();
            report::note(
                colours,
                &format!("the file names no target, and was read as {guess}, which fits best; choose with --mcpu"),
            );
        }
        _ => {}
    }
    arguments.with_modes(image.target())?;
    image.retarget(&|target| arguments.with_modes(target).unwrap_or(target));
    Ok(())
}

/// Applies `--mattr` to the processor that the text names.
pub fn apply_modes(arguments: &Arguments, document: &mut Document) -> Result {
    if arguments.has_only_modes() && document.target_source() == TargetSource::Text {
        let mut options = document.options().clone();
        options.target = Some(arguments.with_modes(document.target())?);
        document.set_options(options);
    }
    Ok(())
}
