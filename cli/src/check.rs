//! `wavebits check`: findings in the form that compilers use, as JSON, or mended in the source.

use crate::arguments::Arguments;
use crate::input::{self, Input};
use crate::{Failure, Result, json, progress, report};
use anstyle::{AnsiColor, Style};
use std::collections::BTreeMap;
use std::io::{self, Write};
use wavebits_core::Level;
use wavebits_core::analysis::FindingKind;
use wavebits_core::code::Shape;
use wavebits_core::document::{Document, Edit, Finding, Options, Site, TargetSource, detect_shape};
use wavebits_core::formats::printable;

/// Of a source line or a name, in characters.
const MAX_SHOWN: usize = 160;
/// Of the warnings and notes of one rule.
const MAX_ALIKE: usize = 10;
/// A deep recursion shows this many calls.
const MAX_CALLS: usize = 8;
/// How many functions of a binary are checked between two reports of progress.
const BATCH: usize = 16;

pub fn run(arguments: &Arguments, mut options: Options, fix: bool, out: &mut dyn Write) -> Result {
    if arguments.common.each_line {
        return Err(Failure::Usage("`check` follows whole functions, so it does not take --each-line".into()));
    }
    for name in &arguments.ignore {
        FindingKind::check_name(name).map_err(|error| Failure::Usage(format!("--ignore: {error}")))?;
    }
    let bytes = input::bytes(arguments, &options)?;
    let original = fix.then(|| bytes.clone());
    let mut document = match input::open(arguments, &options, bytes)? {
        Input::Code(image, _) => Document::from_image(*image),
        Input::Text(text) => {
            // What is mended is a listing's text, which is also what `asm` takes.
            if fix && options.shape.is_none() && detect_shape(&text) == Shape::Listing {
                options.shape = Some(Shape::Assembly);
            }
            Document::new(text, options.clone())
        }
    };
    input::apply_modes(arguments, &mut document)?;
    let colours = arguments.colours_messages();
    if document.target_source() == TargetSource::Guess && document.totals().instructions > 0 {
        let example = document.target();
        return Err(Failure::Usage(format!("the input names no target: choose one, such as {example}")));
    }
    report::problems(colours, &document);
    if document.item_count() + document.totals().errors == 0 {
        report::note(colours, "the input holds no code");
    }
    let findings = match original {
        Some(_) if document.shape() != Shape::Assembly => {
            return Err(input::refuse(
                &options,
                "--fix needs assembly; `wavebits disasm` turns machine code into that",
            ));
        }
        Some(original) => mend(arguments, &document, &original, out)?,
        None => {
            let findings = findings(arguments, &document);
            match arguments.common.json {
                true => findings.iter().try_for_each(|finding| json::write_line(finding, out))?,
                false => write_all(&document, &options.name, &findings, arguments.colours_output(), out)?,
            }
            findings
        }
    };
    let has_errors = document.totals().errors > 0 || findings.iter().any(|finding| finding.level == Level::Error);
    if has_errors { Err(Failure::Reported) } else { Ok(()) }
}

fn findings(arguments: &Arguments, document: &Document) -> Vec<Finding> {
    let functions = document.functions();
    let mut findings = Vec::new();
    if document.text().is_empty() {
        progress::begin_counting("checking", functions.len(), "functions");
        for batch in functions.chunks(BATCH) {
            findings.extend(document.check_functions(batch));
            progress::advance(batch.len());
        }
        findings.sort_by_key(|finding| finding.site.item);
    } else {
        // A text is checked in one go, since a branch in one function can rule out a fix in another.
        progress::begin("checking");
        findings = document.check_functions(&functions);
    }
    findings.retain(|finding| !arguments.ignore.iter().any(|name| finding.is_called(name)));
    findings
}

/// Prints the mended source, and reports and returns the faults that are left in it.
fn mend(arguments: &Arguments, document: &Document, original: &[u8], out: &mut dyn Write) -> Result<Vec<Finding>> {
    progress::begin("mending");
    let edits = document.mend(&arguments.ignore);
    let text = document.with_lines(&edits);
    // Lines that stay keep their very bytes, unless the file is UTF-16 or ends its lines in another way.
    let has_same_lines =
        original.split(|&byte| byte == b'\n').count() == document.line_count() && !original.contains(&0);
    out.write_all(&if has_same_lines { apply(original, &edits) } else { text.clone().into() })?;
    let mended = Document::new(text, document.options().clone());
    let mut left = findings(arguments, &mended);
    left.retain(|finding| finding.level > Level::Info);
    let colours = arguments.colours_messages();
    progress::aside(|| write_all(&mended, &document.options().name, &left, colours, &mut io::stderr().lock()))?;
    Ok(left)
}

/// Each edit replaces a whole line, and takes over its line end.
fn apply(text: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut edits = edits.iter().peekable();
    let lines = text.split(|&byte| byte == b'\n').enumerate().map(|(number, line)| {
        match edits.next_if(|edit| edit.line == number) {
            Some(edit) if line.ends_with(b"\r") => (edit.text.replace('\n', "\r\n") + "\r").into(),
            Some(edit) => edit.text.clone().into(),
            None => line.to_vec(),
        }
    });
    lines.collect::<Vec<_>>().join(&b'\n')
}

fn write_all(
    document: &Document,
    path: &str,
    findings: &[Finding],
    colours: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut counts = BTreeMap::<_, usize>::new();
    for finding in findings {
        let count = counts.entry((finding.kind.name(), finding.rule)).or_default();
        *count += usize::from(finding.level < Level::Error);
        if *count <= MAX_ALIKE || finding.level == Level::Error {
            write_finding(document, &printable(path), finding, colours, out)?;
        }
    }
    for ((kind, rule), count) in counts.into_iter().filter(|&(_, count)| count > MAX_ALIKE) {
        writeln!(
            out,
            "{}: note: {} more of [{kind}/{rule}] are not shown; --json has all",
            printable(path),
            count - MAX_ALIKE
        )?;
    }
    Ok(())
}

fn shown(text: &str) -> String {
    printable(&text.trim().replace('\t', " ")).chars().take(MAX_SHOWN).collect()
}

fn write_finding(
    document: &Document,
    path: &str,
    finding: &Finding,
    colours: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let colour = match finding.level {
        Level::Error => AnsiColor::Red,
        Level::Warning => AnsiColor::Yellow,
        _ => AnsiColor::Green,
    };
    let style = if colours { colour.on_default().bold() } else { Style::new() };
    let Finding { message, rule, site, .. } = finding;
    let level = finding.level.name();
    writeln!(out, "{}: {style}{level}{style:#}: {message} [{}/{rule}]", place(path, site), finding.kind.name())?;
    write_site(document, site, out)?;
    if let Some(other) = &finding.other {
        let what = match finding.kind {
            FindingKind::Wait => "the access is here",
            FindingKind::Hazard => "the first instruction is here",
            FindingKind::Flow => "it lands in this",
            _ => "the descriptor is here",
        };
        writeln!(out, "{}: note: {what}", place(path, other))?;
        write_site(document, other, out)?;
    }
    if site.line.is_none() && !finding.function.is_empty() {
        writeln!(out, "    in {}", shown(&finding.function))?;
    }
    if let Some(help) = &finding.help {
        writeln!(out, "    help: {help}")?;
    }
    if let Some(Edit { line, columns, text, .. }) = &finding.fix {
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("`, `");
        match columns.is_empty() {
            true => writeln!(out, "    fix: put `{lines}` before line {}", line + 1)?,
            false => writeln!(out, "    fix: change line {} to `{lines}`", line + 1)?,
        }
    }
    Ok(())
}

fn place(path: &str, site: &Site) -> String {
    match site.line {
        Some(line) => format!("{path}:{}:{}", line + 1, site.span.start + 1),
        None => format!("{path}:{:#x}", site.address),
    }
}

/// The text at a site, and then the way from there into any macros.
fn write_site(document: &Document, site: &Site, out: &mut dyn Write) -> io::Result<()> {
    let item = document.item(site.item);
    match site.line.filter(|_| document.shape() == Shape::Assembly) {
        Some(line) => writeln!(out, "    {}", shown(document.line(line)))?,
        None if item.is_some_and(|item| item.instruction().is_none()) => {}
        None => writeln!(out, "    {}", item.map(|item| item.text()).unwrap_or_default())?,
    }
    for pair in site.trace.windows(2).rev().take(MAX_CALLS) {
        let [inner, call] = [&pair[0], &pair[1]];
        let name = shown(call.call.as_deref().unwrap_or_default());
        writeln!(out, "{}:{}:{}: note: in `{name}`", printable(&inner.path), inner.line + 1, inner.span.start + 1)?;
        writeln!(out, "    {}", shown(&inner.text))?;
    }
    Ok(())
}
