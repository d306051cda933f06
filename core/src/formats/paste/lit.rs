//! Reads the `RUN` and `CHECK` lines of one of LLVM's MC tests.

use super::syntax::{is_instruction, split_comment, split_labels};
use crate::isa::Target;
use alloc::{string::String, vec::Vec};
use core::ops::Range;

/// `RUN` lines stand among so many at the start.
const HEAD: usize = 64;

/// One call of `llvm-mc`, and the prefixes that FileCheck looks for in its output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub target: Target,
    pub prefixes: Vec<String>,
    /// Whether FileCheck gets each instruction with its encoding, straight from `llvm-mc`.
    pub shows_encodings: bool,
    /// Whether FileCheck gets the errors.
    pub shows_errors: bool,
    pub errors: Errors,
    /// Whether each instruction means what it does alone: the test has no symbols, macros or conditions, and no filter.
    pub is_plain: bool,
}

/// The errors that a run passes with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Errors {
    None,
    /// `not llvm-mc`, with `--implicit-check-not=error:`.
    Checked,
    /// `not llvm-mc`.
    Any,
}

impl Run {
    /// What a test with no `RUN` line is taken to have.
    pub fn assumed(target: Target) -> Self {
        let prefixes = Vec::from(["CHECK".into()]);
        Self { target, prefixes, shows_encodings: true, shows_errors: true, errors: Errors::Any, is_plain: false }
    }

    /// The check on `line`, if it has one of this run's prefixes.
    pub fn check<'a>(&self, line: &'a str) -> Option<Check<'a>> {
        let (head, pattern) = check(line)?;
        let suffixes = [("", Place::Later), ("-SAME", Place::SameLine), ("-NOT", Place::Nowhere)];
        let is_own = |suffix| self.prefixes.iter().any(|own| Some(&**own) == head.strip_suffix(suffix));
        suffixes.into_iter().find(|&(suffix, _)| is_own(suffix)).map(|(_, place)| Check { place, pattern })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Check<'a> {
    pub place: Place,
    pub pattern: &'a str,
}

/// Where a pattern must be, after the match before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Later,
    SameLine,
    /// Up to the next match.
    Nowhere,
}

impl Check<'_> {
    pub fn is_of_error(self) -> bool {
        self.pattern.contains("error:") || self.pattern == "error"
    }

    /// The number in `[[@LINE-1]]`.
    pub fn line_offset(self) -> Option<isize> {
        self.pattern.split_once("@LINE")?.1.split_once("]]")?.0.replace(' ', "").parse().ok()
    }
}

/// The text of a line that is only a comment.
pub(crate) fn comment(line: &str) -> Option<&str> {
    let line = line.trim_ascii();
    (line.starts_with([';', '#']) || line.starts_with("//"))
        .then(|| line.trim_start_matches([';', '#', '/', ' ', '\t']))
}

/// The prefix and the pattern of a line such as `// GFX9-NEXT: pattern`. A prefix may have dashes of its own.
pub(crate) fn check(line: &str) -> Option<(&str, &str)> {
    let (head, pattern) = comment(line)?.split_once(':')?;
    let prefix = ["-NEXT", "-DAG"].iter().find_map(|suffix| head.strip_suffix(suffix)).unwrap_or(head);
    let is_prefix = prefix.starts_with(|c: char| c.is_ascii_alphabetic()) && !prefix.contains([' ', '\t']);
    is_prefix.then(|| (prefix, pattern.trim_ascii()))
}

/// The instruction or the label that a check looks for.
pub(crate) fn checked_code(line: &str) -> Option<&str> {
    let (prefix, pattern) = check(line)?;
    let is_wanted = !prefix.contains(|c: char| c.is_ascii_lowercase()) && !prefix.ends_with("-NOT");
    let (labels, statement) = split_labels(split_comment(pattern).0);
    let is_label = labels.starts_with('.') && statement.is_empty();
    (is_wanted && (is_label || is_instruction(pattern))).then_some(pattern)
}

/// The command that assembles a listing of `amdgpu-dis`, which is its first line.
pub(crate) fn command(text: &str) -> Option<&str> {
    comment(text.trim_ascii_start().lines().next()?).filter(|line| line.starts_with("llvm-mc -"))
}

/// The call of `llvm-mc` that some hex is piped into, if it names a processor.
pub(crate) fn piped_run(text: &str) -> Option<Run> {
    let mut command = String::new();
    for line in text.lines().take(HEAD).skip_while(|line| !line.contains("llvm-mc")) {
        command.extend([line.trim_end_matches('\\'), " "]);
        if !line.ends_with('\\') {
            break;
        }
    }
    run(&command).filter(|_| command.contains("-mcpu"))
}

/// The runs whose target is known.
pub(crate) fn runs(text: &str) -> Vec<Run> {
    if let Some(mut run) = command(text).and_then(run) {
        // It turns on both wave sizes, so only the code tells.
        if command(text).is_some_and(|line| line.contains("+wavefrontsize32") && line.contains("+wavefrontsize64")) {
            let is_wave64 = [" vcc,", " vcc ", " exec,"].iter().any(|mask| text.contains(mask));
            run.target = run.target.with_wave64(is_wave64);
        }
        return Vec::from([run]);
    }
    let mut runs = Vec::new();
    let mut command = String::new();
    for line in text.split('\n').take(HEAD) {
        let Some(("RUN", part)) = check(line) else { continue };
        command.extend([part.trim_end_matches('\\'), " "]);
        if !part.ends_with('\\') {
            runs.extend(run(&core::mem::take(&mut command)));
        }
    }
    if !runs.is_empty() && text.lines().any(affects_other_lines) {
        runs.iter_mut().for_each(|run| run.is_plain = false);
    }
    runs
}

fn affects_other_lines(line: &str) -> bool {
    let code = split_comment(line).0.trim_ascii_start();
    code.contains('=') || [".set", ".equ", ".if", ".macro", ".irp", ".end", "/*"].iter().any(|it| code.starts_with(it))
}

/// The values of an option, which may have one dash or two, and `=` or a blank before its value.
fn values<'a>(command: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    let words = command.split([' ', '\t', '=']).filter(|word| !word.is_empty());
    let pairs = words.clone().zip(words.skip(1));
    pairs
        .filter(move |(option, _)| option.strip_prefix('-').is_some_and(|it| it.trim_start_matches('-') == name))
        .flat_map(|(_, value)| value.trim_matches(['"', '\'']).split(','))
}

fn run(command: &str) -> Option<Run> {
    let mc = command.split('|').find(|stage| stage.contains("llvm-mc"))?;
    // Without a processor, LLVM takes the features of the first generation.
    let mcpu = values(mc, "mcpu").last().or(mc.contains("amdgcn").then_some("gfx600"))?;
    let mut target = Target::new(mcpu, "").ok()?;
    for feature in values(mc, "mattr") {
        target = target.with_mattr(&feature.to_ascii_lowercase()).unwrap_or(target);
    }
    let named = values(command, "check-prefix").chain(values(command, "check-prefixes"));
    let mut prefixes: Vec<String> = named.map(String::from).collect();
    if prefixes.is_empty() && command.contains("FileCheck") {
        prefixes.push("CHECK".into());
    }
    let (before, after) = command.split_once(mc)?;
    let errors = match mc.trim_ascii_start().starts_with("not ") {
        false => Errors::None,
        true if values(after, "implicit-check-not").any(|pattern| pattern.starts_with("error")) => Errors::Checked,
        true => Errors::Any,
    };
    let is_direct = after.trim_start_matches(['|', '&', ' ']).starts_with("FileCheck");
    Some(Run {
        target,
        prefixes,
        shows_encodings: is_direct && mc.contains("-show-encoding") && !mc.contains("-filetype"),
        shows_errors: mc.contains("2>&1") || after.starts_with("|&"),
        errors,
        is_plain: before.is_empty() && mc.contains("%s") && !mc.contains("-defsym"),
    })
}

/// Where FileCheck could find `pattern` in `output`. A regular expression or a variable stands for any text.
pub(crate) fn find(pattern: &str, output: &str) -> Option<Range<usize>> {
    let pattern = pattern.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    let mut rest = &*pattern;
    let mut start = None;
    let mut end = 0;
    loop {
        let (fixed, after) = rest.split_at(wildcard(rest).unwrap_or(rest.len()));
        end += output[end..].find(fixed)?;
        let start = *start.get_or_insert(end);
        end += fixed.len();
        let Some((_, next)) = after.split_once(if after.starts_with('{') { "}}" } else { "]]" }) else {
            return Some(start..end);
        };
        rest = next;
    }
}

/// Where the first regular expression or variable of `pattern` starts.
pub(crate) fn wildcard(pattern: &str) -> Option<usize> {
    pattern.as_bytes().windows(2).position(|pair| pair == b"{{" || pair == b"[[")
}
