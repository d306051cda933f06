//! What the fuzz targets share.

use wavebits_core::analysis::{Change, DiffOptions, Launch};
use wavebits_core::code::{Image, Note};
use wavebits_core::document::{Document, Options, SourceMap};
use wavebits_core::explain::FlowChart;
use wavebits_core::formats::{self, Contents, FileType, Object, listing};
use wavebits_core::{DiagnosticKind, Level, Processor, Target, asm};

/// Inputs that make more bytes than this are only read, since looking at all of their output would slow the search.
pub const MOST_BYTES: usize = 1 << 14;

/// Splits an input into the target that its first byte picks, and the rest.
pub fn target_and_bytes(data: &[u8]) -> Option<(Target, &[u8])> {
    let (&choice, rest) = data.split_first()?;
    let processor = Processor::all().nth(usize::from(choice & 63) % Processor::all().count())?;
    let target = Target::from(processor).with_wave64(choice & 64 != 0).with_true16(choice & 128 != 0);
    Some((target, rest))
}

/// The same, where the rest is text.
pub fn target_and_text(data: &[u8]) -> Option<(Target, &str)> {
    let (target, text) = target_and_bytes(data)?;
    Some((target, str::from_utf8(text).ok()?))
}

/// The listing of `image` assembles back to its code, and can be written.
pub fn check_listing(image: Image) {
    let (source, _) = listing::source(&image, usize::MAX);
    let again = asm::assemble(&*source, &Default::default());
    let mut errors = again.diagnostics().filter(|diagnostic| diagnostic.level == Level::Error);
    if let Some(error) = errors.next() {
        // A file may state a `.bss` of any size.
        return assert!(error.kind == DiagnosticKind::Limit, "{error:?} in\n{source}");
    }
    let document = Document::from_image(image);
    if !document.code().items().any(|item| item.notes().any(|note| matches!(note, Note::Relocation(_)))) {
        assert!(code_of(document.code()) == code_of(again.code()), "other bytes from\n{source}");
    }
    check_files(again.code());
}

fn code_of(image: &Image) -> Vec<u8> {
    let mut items: Vec<_> = image.items().filter(|item| item.is_in_code()).collect();
    // A listing goes back to `.text`, which an assembler has first.
    items.sort_by_key(|item| item.section() != ".text");
    items.iter().flat_map(|item| item.bytes()).copied().collect()
}

/// Each type of file is refused, or opens again with all the code.
fn check_files(image: &Image) {
    for file_type in FileType::ALL {
        let Ok(output) = formats::write(image, file_type, &Options::default()) else { continue };
        if file_type == FileType::Raw {
            assert!(output.bytes.len() >= image.size());
        } else if image.size() > 0 {
            let Ok(Contents::Objects(objects)) = formats::open(output.bytes) else {
                panic!("{file_type:?} does not open")
            };
            let again = objects[0].image(Some(image.target())).unwrap_or_else(|error| panic!("{file_type:?}: {error}"));
            assert!(again.size() >= image.size(), "{file_type:?} has lost code");
        }
    }
}

/// Asks a document for what the page shows of it.
pub fn look_at(document: &Document) {
    for problem in document.problems() {
        assert!(document.line(problem.line).get(problem.span.clone()).is_some(), "{problem:?}");
    }
    std::hint::black_box((
        document.assumptions(),
        document.symbols(),
        document.items().filter_map(|item| item.destination()).count(),
    ));
    for item in document.items().take(4) {
        assert!(document.items_on(item.line()).contains(&item.index()));
        std::hint::black_box(document.explain(item.index()));
    }
}

/// The options of the page, whose picker says `target`.
pub fn page_options(target: Target) -> Options {
    let mut options = Options::default();
    options.default_target = Some(target);
    options
}

/// Analyses and checks the first few functions, each of which must equal itself.
/// `objects` are those that the document came from.
pub fn analyze(document: &Document, objects: &[&Object]) {
    let sources = SourceMap::new(document, objects);
    for function in document.functions().iter().take(8) {
        let analysis = document.analyze(function, Launch::default());
        std::hint::black_box((document.analysis_rows(&analysis, &sources), FlowChart::svg(&[&analysis.report]).ok()));
        for finding in document.check_functions(std::slice::from_ref(function)) {
            std::hint::black_box(document.relatives(function, finding.site.item));
        }
        let options = DiffOptions { ignores_renaming: true, context: 1 };
        assert_eq!(document.diff(document, [Some(function); 2], options).change, Change::Same);
    }
}
