//! Runs every analysis on one function, and answers questions about its instructions.

use super::graph::{Edge, Graph};
use super::life::{self, Life};
use super::liveness::Liveness;
use super::loops::Loops;
use super::outside::Outside;
use super::pointers::{self, Use};
use super::report::{self, Jump, Pressure, Report, Spot};
use super::{Function, Launch, Registers, SizeSource, Summary, entry, jumps};
use crate::code::{Image, descriptor};
use crate::codec::{Instruction, Register, RegisterSet};
use crate::pace;
use alloc::{format, string::String, vec::Vec};

/// One kernel or function, analysed. Its instructions count from 0.
pub struct Analysis {
    /// What was found.
    pub report: Report,
    /// How many registers are live before each instruction.
    pub pressure: Vec<Registers>,
    pub(crate) graph: Graph,
    pub(super) descriptor: Option<[u8; descriptor::SIZE]>,
    liveness: Liveness,
    /// What some instructions load or jump to, in order.
    remarks: Vec<(usize, String)>,
}

impl Analysis {
    /// Analyses `function`, which is one of those of `image`.
    pub fn new(image: &Image, function: &Function, launch: Launch) -> Self {
        pace::finish(Self::with_lines(image, function, launch, &|_| None))
    }

    /// `line_of` gives the line of a byte of the image, counted from 1.
    pub(crate) async fn with_lines(
        image: &Image,
        function: &Function,
        launch: Launch,
        line_of: &dyn Fn(usize) -> Option<usize>,
    ) -> Self {
        let graph = Graph::new(image, function).await;
        let spot = |step: usize| match graph.steps.all.get(step) {
            Some(step) => Spot { address: step.address, line: line_of(step.offset) },
            None => Spot { address: function.address, line: line_of(function.bytes.start) },
        };
        let entry = entry::values(function);
        let liveness = Liveness::new(&graph, Outside::new(&graph, function, &entry)).await;
        let pressure = liveness.pressure(&graph).await;
        let peak = (0..pressure.len()).rev().max_by_key(|&step| pressure[step].vectors()).unwrap_or(0);
        let sgprs = pressure.iter().map(|live| live.sgprs).max().unwrap_or(0);
        let live = Registers { sgprs, ..pressure.get(peak).copied().unwrap_or_default() };

        let mut uses = pointers::follow(image, &graph, entry::kernarg_pointer(function)).await.into_iter().peekable();
        let mut remarks = Vec::new();
        let mut all_jumps = Vec::new();
        // The long jumps come in order too, and a last round takes the uses after them.
        for long_jump in report::long_jumps(&graph).map(Some).chain([None]) {
            let mut add_jump = |step, is_call, place| {
                let jump = Jump { at: spot(step), is_call, to: report::name_of(image, &place) };
                all_jumps.push(jump.clone());
                (step, jump.describe())
            };
            while let Some((step, found)) = uses.next_if(|found| long_jump.is_none_or(|step| found.0 < step)) {
                remarks.push(match found {
                    Use::Arguments(bytes) => (step, format!("loads {}", function.name_arguments(bytes))),
                    Use::Call(place) => add_jump(step, true, place),
                });
            }
            remarks.extend(long_jump.map(|step| add_jump(step, false, jumps::destination(image, &graph.steps, step))));
        }

        let loops = Loops::new(&graph);
        pace::pause().await;
        let summary = Summary::of(&graph.steps, function, launch);
        pace::pause().await;
        let mut report = Report {
            start: spot(0),
            occupancy: summary.demand.occupancy(),
            arguments: function.metadata.as_ref().map(|it| it.arguments.clone()).unwrap_or_default(),
            entry,
            pressure: Pressure { live, peak: spot(peak) },
            loops: report::loops(&graph, &loops, &spot),
            blocks: report::blocks(image, &graph, &loops, &spot),
            jumps: all_jumps,
            caveats: Vec::new(),
            summary,
        };
        pace::pause().await;
        report.caveats = caveats(&report, &graph, &loops, launch);
        Self { report, pressure, graph, descriptor: function.descriptor.map(|it| it.1), liveness, remarks }
    }

    /// The instruction at `index`, and its address.
    pub fn instruction(&self, index: usize) -> Option<(Instruction, u64)> {
        self.graph.steps.all.get(index).map(|step| (step.instruction, step.address))
    }

    /// The index of the block that holds an instruction.
    pub fn block_of(&self, index: usize) -> usize {
        self.graph.block_of(index)
    }

    /// The argument that an instruction loads, or where it calls or jumps to.
    pub fn remark(&self, index: usize) -> Option<&str> {
        Some(&self.remarks[self.remarks.binary_search_by_key(&index, |remark| remark.0).ok()?].1)
    }

    /// The registers that are live before an instruction.
    pub fn live_before(&self, index: usize) -> RegisterSet {
        if index < self.pressure.len() { self.liveness.before(&self.graph, index) } else { RegisterSet::default() }
    }

    /// The life of the value that `register` has before an instruction, or after it if `is_result`.
    pub fn life(&self, register: Register, index: usize, is_result: bool) -> Life {
        pace::finish(self.life_paced(register, index, is_result))
    }

    /// As [`life`](Self::life), [in slices](pace).
    pub async fn life_paced(&self, register: Register, index: usize, is_result: bool) -> Life {
        if index >= self.pressure.len() {
            return Life::default();
        }
        let is_live = self.liveness.of_register(&self.graph, register).await;
        life::trace(&self.graph, &is_live, register, index, is_result).await
    }
}

fn caveats(report: &Report, graph: &Graph, loops: &Loops, launch: Launch) -> Vec<String> {
    let summary = &report.summary;
    let has_edge = |wanted: fn(Edge) -> bool| graph.blocks.iter().flat_map(|block| block.edges()).any(wanted);
    let is_dynamic = |kind: &str| kind == "dynamic_shared_pointer" || kind == "hidden_dynamic_lds_size";
    let unknown = summary.mix.counts()[super::Mix::KINDS.len() - 1];
    let all = [
        (
            has_edge(|edge| matches!(edge, Edge::Indirect | Edge::Middle(_))),
            "A jump cannot be followed. Loops through it are missing, and every register counts as live there.",
        ),
        (
            has_edge(|edge| matches!(edge, Edge::Outside | Edge::RunsOff)),
            "The code goes on beyond what is here, so every register counts as live where it leaves.",
        ),
        (
            report.jumps.iter().any(|jump| jump.is_call),
            "Registers that only a callee uses are not counted as used. Those that could carry an argument count as live \
             at a call.",
        ),
        (has_edge(|edge| edge == Edge::Return), "Registers that could carry a result count as live at a return."),
        (
            graph.steps.all.iter().any(|step| super::outside::is_indexed(&step.instruction)),
            "An index chooses some registers. All that it could reach count as live, and it may pass those counted as used.",
        ),
        (loops.is_irreducible, "A cycle can be entered at several blocks, so it is not listed as a loop."),
        (unknown > 0, "Some opcodes are unknown on this target, so their registers are missing from every count."),
        (
            summary.allocated.is_none(),
            "There is no kernel descriptor, so occupancy goes by what the code or its metadata uses.",
        ),
        (
            summary.workgroup_size_from == SizeSource::Assumed && summary.allocated.is_some(),
            "No metadata gives the size of a workgroup, on which occupancy depends.",
        ),
        (
            launch.dynamic_lds == 0 && report.arguments.iter().any(|argument| is_dynamic(&argument.kind)),
            "A dispatch adds LDS, which may lower the occupancy.",
        ),
    ];
    all.into_iter().filter(|row| row.0).map(|row| row.1.into()).collect()
}
