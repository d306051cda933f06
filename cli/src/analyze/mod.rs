//! `wavebits analyze`.

mod page;

use crate::arguments::Arguments;
use crate::{Failure, Result, json, progress, report, whole};
use clap::{Args, builder::PossibleValuesParser};
use std::io::{self, Write};
use std::thread;
use wavebits_core::analysis::{Analysis, Function, Launch, Report, Summary, choose_functions};
use wavebits_core::document::{AnalysisRow, Document, SourceMap};
use wavebits_core::explain::FlowChart;

/// How many functions each thread takes between two writes.
const BATCH: usize = 256;

#[derive(Args, Clone, Default)]
pub struct AnalyzeOptions {
    /// Only the kernel of this name, or else those whose names hold it
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<String>,
    /// Also list each instruction, with its live registers, the argument that it loads and its source line
    #[arg(long)]
    listing: bool,
    /// Print only the table of kernels
    #[arg(long, conflicts_with_all = ["listing", "json"])]
    table: bool,
    /// Sort that table by a column, largest first
    #[arg(long, value_name = "COLUMN", conflicts_with = "json", value_parser = PossibleValuesParser::new(Summary::COLUMNS.map(|it| it.0)))]
    sort: Option<String>,
    /// Print the flow graph as an SVG picture
    #[arg(long, conflicts_with_all = ["listing", "table", "sort", "json", "dot"])]
    svg: bool,
    /// Print the flow graph for Graphviz
    #[arg(long, conflicts_with_all = ["listing", "table", "sort", "json"])]
    dot: bool,
    /// The work-items in a workgroup, in place of the metadata's
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..=i64::from(Launch::MAX_WORKGROUP_SIZE)))]
    group_size: Option<u32>,
    /// The bytes of LDS that the dispatch adds
    #[arg(long, value_name = "BYTES", default_value = "0")]
    dynamic_lds: u32,
}

#[derive(serde::Serialize)]
struct Listed<'a> {
    #[serde(flatten)]
    report: &'a Report,
    listing: &'a [AnalysisRow],
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result {
    let (document, objects) = &whole::read(arguments, false)?;
    let options = &arguments.analyze;
    let functions = choose_functions(document.functions(), options.kernel.as_deref());
    if let Some(name) = options.kernel.as_ref().filter(|_| functions.is_empty()) {
        return Err(whole::no_such_kernel(name));
    }
    let launch = Launch { workgroup_size: options.group_size, dynamic_lds: options.dynamic_lds };
    progress::begin_counting("analysing", functions.len(), "functions");
    let analyses = progress::counted(&functions).map(|function| document.analyze(function, launch));
    let colours = arguments.colours_output();
    let is_json = arguments.common.json;
    let write = |report: &Report, out: &mut dyn Write| match is_json {
        true => json::write_line(report, out),
        false => page::write_report(report, colours, out),
    };
    let mut summaries = Vec::new();
    if options.svg {
        let reports = Vec::from_iter(analyses.map(|analysis| analysis.report));
        let svg = FlowChart::svg(&Vec::from_iter(&reports)).map_err(Failure::Input)?;
        out.write_all(svg.as_bytes())?;
    } else if options.dot {
        analyses.into_iter().try_for_each(|analysis| out.write_all(FlowChart::dot(&analysis.report).as_bytes()))?;
    } else if options.table {
        summaries.extend(progress::counted(&functions).map(|function| Summary::new(document.code(), function, launch)));
    } else if options.listing {
        let sources = SourceMap::new(document, &Vec::from_iter(objects));
        sources.problems.iter().for_each(|problem| report::warning(arguments.colours_messages(), problem));
        for analysis in analyses {
            let listing = &document.analysis_rows(&analysis, &sources);
            if is_json {
                json::write_line(&Listed { report: &analysis.report, listing }, out)?;
            } else {
                write(&analysis.report, out)?;
                page::write_listing(&analysis.report, listing, colours, out)?;
            }
            summaries.push(analysis.report.summary);
        }
    } else if document.text().is_empty() {
        summaries = in_parallel(document, &functions, launch, &write, out)?;
    } else {
        for analysis in analyses {
            write(&analysis.report, out)?;
            summaries.push(analysis.report.summary);
        }
    }
    if !is_json && summaries.len() > usize::from(!options.table) {
        let column = Summary::COLUMNS.iter().position(|column| Some(column.0) == options.sort.as_deref());
        summaries.sort_by_key(|summary| std::cmp::Reverse(column.map(|column| summary.figures()[column])));
        page::write_table(&summaries, colours, out)?;
    }
    Ok(())
}

/// A binary has no lines, so its functions need only the code, which threads can share.
fn in_parallel(
    document: &Document,
    functions: &[Function],
    launch: Launch,
    write: &(dyn Fn(&Report, &mut dyn Write) -> io::Result<()> + Sync),
    out: &mut dyn Write,
) -> io::Result<Vec<Summary>> {
    let image = document.code();
    let work = |batch: &[Function]| {
        let mut text = Vec::new();
        let summary = |function| {
            let report = Analysis::new(image, function, launch).report;
            progress::advance(1);
            write(&report, &mut text).map(|()| report.summary)
        };
        batch.iter().map(summary).collect::<io::Result<Vec<_>>>().map(|summaries| (text, summaries))
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let mut all = Vec::new();
    for round in functions.chunks(BATCH * cores) {
        let results: Vec<_> = thread::scope(|scope| {
            let batches = round.chunks(round.len().div_ceil(cores));
            let workers = Vec::from_iter(batches.map(|batch| scope.spawn(move || work(batch))));
            workers.into_iter().map(|worker| worker.join().expect("a worker has panicked")).collect()
        });
        for result in results {
            let (text, summaries) = result?;
            out.write_all(&text)?;
            all.extend(summaries);
        }
    }
    Ok(all)
}
