//! The findings of `check`, by line, and what a wait does.

use super::mend::Mender;
use super::{Document, Edit, Item};
use crate::analysis::check::{self, FindingKind, Relation};
use crate::analysis::{Function, functions};
use crate::pace;
use crate::sorting::CompactSort;
use crate::syntax::{Frame, Level};
use alloc::{string::String, sync::Arc, vec::Vec};
use core::ops::Range;

/// In a comment, it silences the findings of its line: all, or those whose kinds or rules follow it.
const SILENCER: &str = "wavebits-ignore";

/// A missing wait, a hazard or another fault of a program that assembles.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What it is about.
    pub kind: FindingKind,
    /// Which of its kind it is, such as `vgpr-dpp`.
    pub rule: &'static str,
    /// What cannot be proved is at most a warning. A wait that is too strict is [`Level::Info`].
    pub level: Level,
    /// One line: the two instructions, the register, what is needed and what is there.
    pub message: String,
    /// The reason or the source, where the message does not tell it.
    pub help: Option<String>,
    /// The name of its kernel or function, which may be empty.
    pub function: Arc<str>,
    /// The instruction at fault, or the descriptor.
    pub site: Site,
    /// The earlier instruction, the one that a branch lands in, or the descriptor.
    pub other: Option<Site>,
    /// The least change that mends it, if the text is assembly and nothing else would have to change.
    pub fix: Option<Edit>,
}

/// Where an instruction or a descriptor is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// Its index among the items.
    pub item: usize,
    /// Its address.
    pub address: u64,
    /// Its line, or that of the outermost call that led to it. A binary file has none.
    pub line: Option<usize>,
    /// The bytes of that line that it takes.
    pub span: Range<usize>,
    /// In a macro, a loop or an included file: where it is written, and then each call, innermost first.
    pub trace: Vec<Frame>,
}

/// An instruction that a wait or an access has to do with.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Relative {
    /// Its index among the items.
    pub item: usize,
    /// What it is to the one that was asked about.
    pub relation: Relation,
    /// The counter that relates them, such as `vmcnt`. A first use has none.
    pub counter: Option<&'static str>,
}

impl Finding {
    /// Whether `name` is its kind, its rule, or both as `kind/rule`.
    pub fn is_called(&self, name: &str) -> bool {
        self.kind.is_called(self.rule, name)
    }
}

impl Document {
    /// Checks every kernel and function. The findings are in the order of the text.
    ///
    /// ```
    /// use wavebits_core::{Target, document::Document};
    ///
    /// let source = "global_load_dword v4, v[0:1], off\nv_mov_b32 v5, v4";
    /// let findings = Document::new(source, Target::new("gfx942", "")?.into()).check();
    /// assert_eq!(findings[0].site.line, Some(1));
    /// assert_eq!(findings[0].fix.as_ref().unwrap().text, "s_waitcnt vmcnt(0)\n");
    /// # Ok::<(), wavebits_core::TargetError>(())
    /// ```
    pub fn check(&self) -> Vec<Finding> {
        self.check_functions(&functions(self.code()))
    }

    /// As [`check`](Self::check), for some of the document's functions.
    pub fn check_functions(&self, functions: &[Function]) -> Vec<Finding> {
        pace::finish(self.check_paced(functions))
    }

    /// As [`check_functions`](Self::check_functions), [in slices](pace).
    pub async fn check_paced(&self, functions: &[Function]) -> Vec<Finding> {
        let found = check::check(self.code(), functions, &self.gaps()).await;
        let has_fixes = found.iter().any(|(_, finding)| finding.fix.is_some());
        let mender = if has_fixes { Mender::new(self, functions).await } else { None };
        let locate = |(function, found): check::InFunction| {
            let site = self.site(self.item_holding(found.offset)?);
            let edit = mender.as_ref().zip(found.fix.as_ref()).map(|(mender, fix)| mender.edit(fix));
            let help = match &edit {
                Some(Err(reason)) if found.level > Level::Info => Some(String::from(*reason)),
                _ => found.help,
            };
            Some(Finding {
                kind: found.kind,
                rule: found.rule,
                level: found.level,
                message: found.message,
                help,
                function,
                site,
                other: found.other.and_then(|offset| self.item_holding(offset)).map(|item| self.site(item)),
                fix: edit.and_then(Result::ok),
            })
        };
        let mut findings = Vec::new();
        for (index, found) in found.into_iter().enumerate() {
            pace::step(index).await;
            findings.extend(locate(found).filter(|it| !self.is_silenced(it)));
        }
        findings.compact_sort_by_key(|finding| finding.site.item);
        findings
    }

    /// For a wait, the accesses that it retires and those that it leaves in flight. For an access, its waits and the
    /// first uses of its result. `function` is the one that holds the item.
    pub fn relatives(&self, function: &Function, item: usize) -> Vec<Relative> {
        pace::finish(self.relatives_paced(function, item))
    }

    /// As [`relatives`](Self::relatives), [in slices](pace).
    pub async fn relatives_paced(&self, function: &Function, item: usize) -> Vec<Relative> {
        let Some(item) = self.item(item) else { return Vec::new() };
        let found = check::relatives(self.code(), function, item.code.extent().start).await;
        let relative = |(offset, relation, counter): (usize, Relation, &'static str)| {
            let counter = Some(counter).filter(|name| !name.is_empty());
            Some(Relative { item: self.item_holding(offset)?.index(), relation, counter })
        };
        found.into_iter().filter_map(relative).collect()
    }

    /// The offset of the code that follows each line with an error, which may be meant as any instruction.
    fn gaps(&self) -> Vec<usize> {
        let has_errors = self.count(Level::Error) > 0;
        let errors = has_errors.then(|| self.problems().filter(|problem| problem.level == Level::Error));
        let next = |line| self.item(self.items_on(line).start).map_or(usize::MAX, |item| item.code.extent().start);
        errors.into_iter().flatten().map(|error| next(error.line)).collect()
    }

    pub(super) fn item_holding(&self, offset: usize) -> Option<Item<'_>> {
        self.item(self.code().items.at(offset)?)
    }

    fn site(&self, item: Item<'_>) -> Site {
        let line = (!self.text.is_empty()).then(|| item.line());
        let text = line.map_or("", |line| self.line(line));
        let trace = item.written().map(|written| written.trace()).unwrap_or_default();
        let own = || item.written()?.columns();
        let span = trace.last().map(|call| call.span.clone()).or_else(own).or_else(|| self.statement_on(line?));
        let span = span.filter(|span| text.get(span.clone()).is_some()).unwrap_or(0..text.len());
        let end = span.start + text[span.clone()].trim_end().len();
        Site { item: item.index(), address: item.address(), line, span: span.start..end, trace }
    }

    fn is_silenced(&self, finding: &Finding) -> bool {
        let lines = finding.site.line.map(|line| self.line(line)).into_iter();
        let lines = lines.chain(finding.site.trace.iter().map(|frame| &*frame.text));
        lines.filter_map(|line| line.split_once(SILENCER)).any(|(_, rest)| match rest.strip_prefix('(') {
            Some(list) => {
                list.split(')').take(1).flat_map(|list| list.split(',')).any(|name| finding.is_called(name.trim()))
            }
            None => true,
        })
    }
}

#[cfg(feature = "serde")]
mod json {
    use super::{Finding, Site};
    use alloc::vec::Vec;
    use serde::{Serialize, Serializer};

    /// Lines and columns count from 1, as in messages.
    #[derive(Serialize)]
    struct Place<'a> {
        line: Option<usize>,
        column: Option<usize>,
        #[serde(serialize_with = "crate::code::json::hex")]
        address: u64,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        trace: Vec<Step<'a>>,
    }

    #[derive(Serialize)]
    struct Step<'a> {
        path: &'a str,
        line: usize,
        column: usize,
        call: Option<&'a str>,
    }

    #[derive(Serialize)]
    struct Change<'a> {
        line: usize,
        column: usize,
        end_column: usize,
        text: &'a str,
    }

    #[derive(Serialize)]
    struct Object<'a> {
        kind: &'a str,
        rule: &'a str,
        level: &'a str,
        #[serde(flatten)]
        place: Place<'a>,
        function: &'a str,
        message: &'a str,
        help: Option<&'a str>,
        other: Option<Place<'a>>,
        fix: Option<Change<'a>>,
    }

    fn place(site: &Site) -> Place<'_> {
        let trace = site.trace.iter().map(|frame| Step {
            path: &frame.path,
            line: frame.line + 1,
            column: frame.span.start + 1,
            call: frame.call.as_deref(),
        });
        let column = site.line.map(|_| site.span.start + 1);
        Place { line: site.line.map(|line| line + 1), column, address: site.address, trace: trace.collect() }
    }

    impl Serialize for Finding {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let object = Object {
                kind: self.kind.name(),
                rule: self.rule,
                level: self.level.name(),
                place: place(&self.site),
                function: &self.function,
                message: &self.message,
                help: self.help.as_deref(),
                other: self.other.as_ref().map(place),
                fix: self.fix.as_ref().map(|edit| Change {
                    line: edit.line + 1,
                    column: edit.columns.start + 1,
                    end_column: edit.columns.end + 1,
                    text: &edit.text,
                }),
            };
            object.serialize(serializer)
        }
    }
}
