//! Reads the input and the files that it includes, and turns them into text or machine code.

use crate::arguments::{Arguments, RAW, Verb};
use crate::{Failure, Result, report};
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use wavebits_core::Target;
use wavebits_core::code::{Image, Includes};
use wavebits_core::document::Options;
use wavebits_core::formats::{self, Choice, Contents, MAX_FILE_SIZE, Object};

/// A file is read whole before `.incbin` can refuse it, so this bounds the memory that a refusal takes.
const MAX_INCLUDED_SIZE: usize = 128 << 20;

pub enum Input {
    Text(String),
    Code(Image),
}

/// The directories of `-I`.
pub struct Files(pub Vec<PathBuf>);

impl Files {
    /// Looks where `llvm-mc` does, and then beside the file that asks.
    fn find(&self, name: &str, from: &str) -> Option<PathBuf> {
        let directories =
            [Path::new("")].into_iter().chain(self.0.iter().map(PathBuf::as_path)).chain(Path::new(from).parent());
        // A device or a pipe may never end.
        directories.map(|directory| directory.join(name)).find(|path| path.is_file())
    }
}

impl Includes for Files {
    fn read(&self, name: &str, from: &str) -> Result<Option<(String, String)>, String> {
        let Some(path) = self.find(name, from) else { return Ok(None) };
        let bytes = read_file(&path, MAX_INCLUDED_SIZE).map_err(|error| error.to_string())?;
        let Contents::Text(bytes) = formats::open(bytes).map_err(|error| error.to_string())? else {
            return Err("it is not text".into());
        };
        Ok(Some((path.display().to_string(), decode(bytes))))
    }

    fn read_bytes(&self, name: &str, from: &str) -> Result<Option<Vec<u8>>, String> {
        let bytes = self.find(name, from).map(|path| read_file(&path, MAX_INCLUDED_SIZE));
        bytes.transpose().map_err(|error| error.to_string())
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

fn read_file(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_stream(file, size, limit)
}

pub fn bytes(arguments: &Arguments, options: &Options) -> Result<Vec<u8>> {
    match arguments.file() {
        Some(path) => read_file(path, MAX_FILE_SIZE),
        None => read_stream(io::stdin().lock(), 0, MAX_FILE_SIZE),
    }
    .map_err(|error| Failure::Input(format!("cannot read {}: {error}", formats::printable(&options.name))))
}

pub fn read(arguments: &Arguments, options: &Options) -> Result<Input> {
    let bytes = bytes(arguments, options)?;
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
    // With only one target in the file there is nothing to pick, and `--mcpu` overrules it.
    let has_one_target = objects.iter().all(|object| object.name() == objects[0].name());
    let mcpu = arguments.common.mcpu.as_deref().filter(|_| !has_one_target);
    let choice = Choice::new(&objects, mcpu).map_err(|error| Failure::Input(error.to_string()))?;
    let choice = choice.unambiguous().map_err(|error| Failure::Usage(format!("{error} with --mcpu")))?;
    let mut image = choice.image(options.target).map_err(|error| refuse(options, error))?;
    retarget(arguments, &objects[choice.first()], options.target, &mut image)?;
    if let Some(base) = options.base {
        image.rebase(base);
    }
    Ok(Input::Code(image))
}

pub fn refuse(options: &Options, cause: impl Display) -> Failure {
    Failure::Input(format!("{}: {cause}", formats::printable(&options.name)))
}

/// Lets `--mcpu` and `--mattr` overrule the file, and says so where that is a surprise.
fn retarget(arguments: &Arguments, object: &Object, wanted: Option<Target>, image: &mut Image) -> Result {
    let colours = arguments.colours_messages();
    match (object.target(), wanted) {
        (Some(own), Some(wanted)) if own.processor() != wanted.processor() => {
            report::warning(
                colours,
                &format!("the file is for {}, but is read as {}", object.name(), wanted.processor().name()),
            );
            let keeps_wave = own.processor().has_both_wave_sizes();
            image.retarget(&|target| if keeps_wave { wanted.with_wave64(target.is_wave64()) } else { wanted });
        }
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
