//! Reads an input, and gives its bytes, its listing and its explanations.

use crate::actions::files::decode;
use crate::columns;
use crate::json::to_js;
use js_sys::{Array, Reflect, Uint8Array};
use serde::Serialize;
use std::sync::Arc;
use wasm_bindgen::prelude::*;
use wavebits_core::code::{Includes, Shape, WordKind};
use wavebits_core::document::{self, Document, Item, Options, TargetSource};
use wavebits_core::formats::listing;
use wavebits_core::formats::{self, Choice, Contents, FileType, Object};
use wavebits_core::{DiagnosticKind, Level, Status, Target};

/// A text or a file, assembled or decoded.
#[wasm_bindgen]
pub struct Code {
    pub(super) document: Document,
    /// Whether it came from bytes whose target nothing named.
    is_guessed_file: bool,
    /// Those that it came from, which may have source lines.
    pub(super) objects: Vec<Object>,
}

/// Lines and columns count from 1, and columns in UTF-16 units, as JavaScript's strings do.
#[derive(Serialize)]
struct Diagnostic<'a> {
    level: Level,
    kind: DiagnosticKind,
    line: usize,
    column: usize,
    end_column: usize,
    message: &'a str,
    help: Option<&'a str>,
}

#[derive(Serialize)]
struct Row {
    size: usize,
    text: String,
    status: Status,
}

#[derive(Serialize)]
struct NamedArray {
    name: String,
    size: usize,
    mcpu: &'static str,
}

/// The file that a listing was made from.
struct Original(Option<Vec<u8>>);

impl Includes for Original {
    fn read(&self, _name: &str, _from: &str) -> Result<Option<(String, String)>, String> {
        Ok(None)
    }

    fn read_object(&self, _name: &str, _from: &str) -> Option<Vec<u8>> {
        self.0.clone()
    }
}

pub fn set(object: &JsValue, key: &str, value: impl Into<JsValue>) {
    _ = Reflect::set(object, &key.into(), &value.into());
}

fn options(mcpu: &str, mattr: &str, base: Option<u64>) -> Result<Options, String> {
    let mut options = Options::default();
    if !mcpu.is_empty() {
        options.target = Some(Target::new(mcpu, mattr).map_err(|error| error.to_string())?);
    }
    options.base = base;
    Ok(options)
}

const NEEDS_TARGET: &str = "descriptors and hardware registers differ between processors: choose one with `mcpu`";

fn word_kind(name: &str) -> Result<Option<WordKind>, String> {
    (!name.is_empty()).then(|| WordKind::parse(name)).transpose()
}

/// All the code objects for one target, in order, or `only` the one at that index.
fn choose<'a>(objects: &'a [Object], mcpu: &str, only: Option<usize>) -> Result<Choice<'a>, String> {
    let choice = Choice::new(objects, Some(mcpu).filter(|mcpu| !mcpu.is_empty())).map_err(|error| error.to_string())?;
    let choice = choice.unambiguous().map_err(|error| format!("{error} with `mcpu`"))?;
    if let Some(index) = only { choice.only(index) } else { Ok(choice) }.map_err(|error| error.to_string())
}

/// Refuses an input before it is copied into the wasm's memory.
#[wasm_bindgen(js_name = checkSize)]
pub fn check_size(size: f64, is_text: bool) -> Result<(), String> {
    let check = if is_text { formats::check_text_size } else { formats::check_file_size };
    check(size as usize).map_err(|error| error.to_string())
}

#[wasm_bindgen]
impl Code {
    /// Reads assembly, hex or a listing. Empty strings stand for options that were not given.
    #[wasm_bindgen(js_name = fromText)]
    #[expect(clippy::too_many_arguments, reason = "JavaScript passes each option by itself")]
    pub fn from_text(
        text: String,
        mcpu: &str,
        mattr: &str,
        from: &str,
        base: Option<u64>,
        array: Option<String>,
        read_as: &str,
        original: Option<Vec<u8>>,
    ) -> Result<Code, String> {
        check_size(text.len() as f64, true)?;
        let mut options = options(mcpu, mattr, base)?;
        options.array = array;
        options.read_as = word_kind(read_as)?;
        options.includes = Some(Arc::new(Original(original)));
        if !from.is_empty() {
            options.shape = Some(Shape::from_name(from).ok_or_else(|| format!("text has no shape `{from}`"))?);
        }
        let mut document = Document::new(text, options.clone());
        if mcpu.is_empty() && !mattr.is_empty() {
            options.target = Some(document.target().with_mattr(mattr).map_err(|error| error.to_string())?);
            if document.target_source() == TargetSource::Guess {
                return Err("`mattr` needs `mcpu`, since the input names no target".into());
            }
            document.set_options(options);
        }
        if !read_as.is_empty() && document.lacks_target_for_words() {
            return Err(NEEDS_TARGET.into());
        }
        Ok(Self { document, is_guessed_file: false, objects: Vec::new() })
    }

    /// Reads a file as the command does: a code object, a bundle, raw machine code or text.
    #[wasm_bindgen(js_name = fromBytes)]
    #[expect(clippy::too_many_arguments, reason = "JavaScript passes each option by itself")]
    pub fn from_bytes(
        bytes: Vec<u8>,
        mcpu: &str,
        mattr: &str,
        from: &str,
        base: Option<u64>,
        array: Option<String>,
        read_as: &str,
        only: Option<usize>,
    ) -> Result<Code, String> {
        let target = options(mcpu, mattr, base)?.target;
        let objects = match from {
            "raw" => vec![Object::raw(bytes)],
            _ => match formats::open(bytes).map_err(|error| error.to_string())? {
                Contents::Text(bytes) => {
                    return Self::from_text(decode(&bytes), mcpu, mattr, from, base, array, read_as, None);
                }
                Contents::Objects(_) if !from.is_empty() => {
                    return Err(format!("machine code has no shape `{from}`, only `raw`"));
                }
                Contents::Objects(objects) => objects,
            },
        };
        let is_guessed_file = target.is_none() && objects.iter().all(|object| object.target().is_none());
        let choice = choose(&objects, mcpu, only)?;
        let mut image = choice.image(target).map_err(|error| error.to_string())?;
        let objects = choice.objects().cloned().collect();
        image.target().with_mattr(mattr).map_err(|error| error.to_string())?;
        image.retarget(&|target| target.with_mattr(mattr).unwrap_or(target));
        base.inspect(|&base| image.rebase(base));
        let document = match word_kind(read_as)? {
            Some(_) if is_guessed_file => return Err(NEEDS_TARGET.into()),
            Some(kind) => Document::of_words(image, kind)?,
            None => Document::from_image(image),
        };
        Ok(Self { document, is_guessed_file, objects })
    }

    pub fn mcpu(&self) -> String {
        self.document.target().processor().name().into()
    }

    /// Whether there are instructions, and nothing named their target.
    #[wasm_bindgen(js_name = isGuess)]
    pub fn is_guess(&self) -> bool {
        self.document.target_source() == TargetSource::Guess && self.document.totals().instructions > 0
    }

    pub fn assumptions(&self) -> Vec<String> {
        let guess = format!("the file names no target, and was read as {}, which fits best", self.mcpu());
        let others = self.document.assumptions().into_iter().map(|assumption| assumption.message);
        self.is_guessed_file.then_some(guess).into_iter().chain(others).collect()
    }

    pub fn arrays(&self) -> JsValue {
        let row = |array: document::Array| NamedArray {
            name: array.name,
            size: array.size,
            mcpu: array.target.processor().name(),
        };
        to_js(&self.document.arrays().into_iter().map(row).collect::<Vec<_>>())
    }

    #[wasm_bindgen(js_name = itemCount)]
    pub fn item_count(&self) -> usize {
        self.document.item_count()
    }

    #[wasm_bindgen(js_name = diagnosticCount)]
    pub fn diagnostic_count(&self) -> usize {
        self.document.problems().len()
    }

    /// The first error, if there is one.
    #[wasm_bindgen(js_name = firstError)]
    pub fn first_error(&self) -> Array {
        self.convert(self.document.problems().filter(|problem| problem.level == Level::Error).take(1))
    }

    pub fn diagnostics(&self) -> Array {
        self.convert(self.document.problems())
    }

    /// Gives `{bytes, warnings}`, or `{errors}`.
    pub fn save(&self, filetype: &str) -> Result<JsValue, String> {
        let unknown = || format!("`filetype` is `raw`, `obj` or `hsaco`, not `{filetype}`");
        let result = js_sys::Object::new().into();
        match self.document.save(FileType::from_name(filetype).ok_or_else(unknown)?) {
            Ok(output) => {
                set(&result, "bytes", Uint8Array::from(&output.bytes[..]));
                set(&result, "warnings", to_js(&output.warnings));
            }
            Err(errors) => set(&result, "errors", self.convert(errors.into_iter())),
        }
        Ok(result)
    }

    pub fn listing(&self) -> String {
        let mut text = String::new();
        listing::write(self.document.code(), listing::Style::Dwords, &mut |piece| {
            text.push_str(piece);
            true
        });
        text
    }

    pub fn rows(&self) -> Array {
        let all = Array::new();
        for item in self.document.items() {
            let row = to_js(&Row { size: item.bytes().len(), text: item.text(), status: item.status() });
            set(&row, "address", format!("{:#x}", item.address()));
            all.push(&self.placed(row, item));
        }
        all
    }

    /// The waves for which a dump shows no code.
    pub fn waves(&self) -> Result<JsValue, String> {
        if self.document.lacks_target_for_words() {
            return Err(NEEDS_TARGET.into());
        }
        Ok(to_js(&self.document.waves_without_code().map(|(_, wave)| wave).collect::<Vec<_>>()))
    }

    pub fn explanations(&self, with_lanes: bool) -> Array {
        let all = Array::new();
        for item in self.document.items() {
            for explanation in self.document.explain_pieces(item.index()) {
                let object = self.placed(to_js(&explanation), item);
                if with_lanes {
                    let report: js_sys::Object = to_js(&explanation.lanes_report()).unchecked_into();
                    js_sys::Object::assign(object.unchecked_ref::<js_sys::Object>(), &report);
                }
                all.push(&object);
            }
        }
        all
    }
}

impl Code {
    pub(super) fn convert(&self, problems: impl Iterator<Item = wavebits_core::Diagnostic>) -> Array {
        let all = Array::new();
        for problem in problems {
            let line = self.document.line(problem.line);
            let column = |at: usize| columns::column(line, at) + 1;
            all.push(&to_js(&Diagnostic {
                level: problem.level,
                kind: problem.kind,
                line: problem.line + 1,
                column: column(problem.span.start),
                end_column: column(problem.span.end),
                message: &problem.message,
                help: problem.help.as_deref(),
            }));
        }
        all
    }

    /// Adds the item's processor and line.
    fn placed(&self, object: JsValue, item: Item<'_>) -> JsValue {
        set(&object, "mcpu", item.target().processor().name());
        if !self.document.text().is_empty() {
            set(&object, "line", item.line() as u32 + 1);
        }
        object
    }
}
