//! Analyses of a document's kernels, with the lines of its text.

use super::Document;
use super::source_lines::SourceMap;
use crate::analysis::{self, Analysis, DiffOptions, Difference, Function, Launch, Registers, Side, SourceLine, Spot};
use crate::pace;
use crate::syntax::{Diagnostic, Level};
use alloc::{string::String, vec::Vec};

/// An instruction of a function, with what the analyses say of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct AnalysisRow {
    /// Where it is.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub at: Spot,
    /// Its text, with a label or an address for a branch's offset.
    pub text: String,
    /// The index of its block.
    pub block: usize,
    /// How many registers are live before it.
    pub live: Registers,
    /// The argument that it loads, or where it calls or jumps to.
    pub remark: Option<String>,
    /// Its source line, and then that of each inlined call around it.
    pub source: Vec<SourceLine>,
    /// Whether that line starts here.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub starts_source: bool,
}

impl Document {
    /// The line of a byte of the code, counted from 1.
    pub(super) fn line_of_byte(&self, offset: usize) -> Option<usize> {
        let items = &self.code().items;
        let item = items.at(offset).filter(|_| !self.text.is_empty())?;
        Some(self.line_of(items.all[item].origin) + 1)
    }

    /// The first error on a line that gave no bytes, so that an analysis would miss an instruction. A branch to a label
    /// that an excerpt leaves out is no such line.
    pub fn missing_code(&self) -> Option<Diagnostic> {
        let is_missing = |problem: &Diagnostic| problem.level == Level::Error && self.items_on(problem.line).is_empty();
        (!self.text.is_empty() && self.totals().errors > 0).then(|| self.problems().find(is_missing))?
    }

    /// Its kernels and functions.
    pub fn functions(&self) -> Vec<Function> {
        analysis::functions(self.code())
    }

    /// As [`functions`](Self::functions), [in slices](pace).
    pub async fn functions_paced(&self) -> Vec<Function> {
        analysis::functions_paced(self.code()).await
    }

    /// The line of a function's first instruction.
    pub fn line_of_function(&self, function: &Function) -> usize {
        self.line_of_byte(function.bytes.start).map_or(0, |line| line - 1)
    }

    /// Which of its `functions` a line has to do with: the one that has its code or its descriptor, or else the next one.
    pub fn function_on(&self, functions: &[Function], line: usize) -> Option<usize> {
        let items = &self.code().items.all;
        let setting = self.bit_of_setting(line).map(|(item, _)| item.index());
        let offset = items.get(setting.unwrap_or(self.items_on(line).start))?.offset as usize;
        let by_code = functions.partition_point(|function| function.bytes.end <= offset);
        let describes = |function: &Function| {
            function.descriptor.is_some_and(|(at, bytes)| (at..at + bytes.len()).contains(&offset))
        };
        functions.iter().position(describes).or((by_code < functions.len()).then_some(by_code))
    }

    /// Analyses one of its [`functions`](Self::functions).
    pub fn analyze(&self, function: &Function, launch: Launch) -> Analysis {
        pace::finish(self.analyze_paced(function, launch))
    }

    /// As [`analyze`](Self::analyze), [in slices](pace).
    pub async fn analyze_paced(&self, function: &Function, launch: Launch) -> Analysis {
        Analysis::with_lines(self.code(), function, launch, &|offset| self.line_of_byte(offset)).await
    }

    /// The line of an instruction of `analysis`, counted from 0.
    pub fn line_of_step(&self, analysis: &Analysis, index: usize) -> Option<usize> {
        Some(self.line_of_byte(analysis.graph.steps.all.get(index)?.offset)? - 1)
    }

    /// The instructions of `analysis` that start on a line.
    pub fn steps_on(&self, analysis: &Analysis, line: usize) -> core::ops::Range<usize> {
        let items = &self.code().items.all[self.items_on(line)];
        let Some((first, last)) = items.first().zip(items.last()) else { return 0..0 };
        let index = |offset: u32| analysis.graph.steps.all.partition_point(|step| step.offset < offset as usize);
        index(first.offset)..index(last.offset + last.size).max(index(first.offset))
    }

    /// Every instruction of `analysis`.
    pub fn analysis_rows(&self, analysis: &Analysis, sources: &SourceMap) -> Vec<AnalysisRow> {
        let lines = sources.lines(self, analysis);
        let row = |(index, step): (usize, &analysis::Step)| AnalysisRow {
            at: Spot { address: step.address, line: self.line_of_byte(step.offset) },
            text: analysis::text(self.code(), &analysis.graph, index),
            block: analysis.block_of(index),
            live: analysis.pressure[index],
            remark: analysis.remark(index).map(String::from),
            source: lines.of(index).into(),
            starts_source: lines.starting_at(index).is_some(),
        };
        analysis.graph.steps.all.iter().enumerate().map(row).collect()
    }

    /// Compares one of its functions with one of `other`'s. Either may be missing.
    pub fn diff(&self, other: &Self, functions: [Option<&Function>; 2], options: DiffOptions) -> Difference {
        pace::finish(self.diff_paced(other, functions, options))
    }

    /// As [`diff`](Self::diff), [in slices](pace).
    pub async fn diff_paced(
        &self,
        other: &Self,
        functions: [Option<&Function>; 2],
        options: DiffOptions,
    ) -> Difference {
        let documents = [self, other];
        let mut analyses = [None, None];
        for side in [0, 1] {
            if let Some(function) = functions[side] {
                analyses[side] = Some(documents[side].analyze_paced(function, Launch::default()).await);
            }
        }
        let lines = documents.map(|document| move |offset| document.line_of_byte(offset));
        let side = |side: usize| {
            Some(Side { image: documents[side].code(), analysis: analyses[side].as_ref()?, line_of: &lines[side] })
        };
        Difference::new([0, 1].map(side), options).await
    }
}
