//! Analyses the kernel at the cursor while the Kernel pane is open, and fills its table.

use crate::deferred;
use crate::part::Part;
use crate::state::{Current, Effect, JobKind, KernelAction, Session, Topic, View};
use std::rc::Rc;
use wavebits_core::analysis::Summary;
use wavebits_core::document::SourceMap;
use wavebits_core::explain::FlowChart;
use wavebits_core::{Register, pace};

const ANALYSING: &str = "Analysing";

impl Session {
    pub(super) fn act_on_kernel(&mut self, action: KernelAction) {
        let kernels = &mut self.kernel_pane;
        match action {
            KernelAction::Show(topic) => {
                kernels.topic = topic;
                self.fill_table();
            }
            KernelAction::Open(index) => {
                let Some(function) = kernels.functions.get(index).filter(|_| !kernels.is_stale) else { return };
                let line = self.document.line_of_function(function);
                kernels.topic = Topic::Summary;
                self.go_to(line, 0);
            }
            KernelAction::GoTo(step) => {
                let Some(current) = kernels.fresh() else { return };
                let Some(line) = self.document.line_of_step(&current.analysis, step) else { return };
                let row = step.saturating_sub(self.document.steps_on(&current.analysis, line).start);
                self.go_to(line, row);
            }
            KernelAction::Choose { register, is_result } => self.choose_register(register, is_result),
            KernelAction::SetWorkgroupSize(size) => {
                kernels.launch.workgroup_size = size;
                self.restart_pane();
            }
            KernelAction::SetDynamicLds(bytes) => {
                kernels.launch.dynamic_lds = bytes;
                self.restart_pane();
            }
            KernelAction::Filter(text) => {
                kernels.table.filter = text;
                kernels.table.more = 0;
            }
            KernelAction::Sort(column) => {
                let table = &mut kernels.table;
                table.is_reversed = table.sort.replace(column) == Some(column) && !table.is_reversed;
            }
            KernelAction::ShowMore => kernels.table.more += 1,
            KernelAction::SaveGraph { as_dot } => {
                let Some(report) = kernels.current.as_ref().map(|current| &current.analysis.report) else { return };
                let graph = if as_dot { Ok(FlowChart::dot(report)) } else { FlowChart::svg(&[report]) };
                let name = format!("{}.flow.{}", self.stem(), if as_dot { "dot" } else { "svg" });
                match graph {
                    Ok(text) => self.effects.push(Effect::Save(name, text.into())),
                    Err(why) => self.notices.push(format!("Nothing was saved, since {why}.")),
                }
            }
        }
    }

    /// Follows a change of the text or of the view.
    pub(super) fn restart_analysis(&mut self) {
        let kernels = &mut self.kernel_pane;
        kernels.is_stale = true;
        kernels.knows_functions = false;
        kernels.wanted = None;
        if self.view != View::Kernel {
            kernels.current = None;
        } else if self.is_current() {
            deferred::run(|| self.find_functions());
        }
    }

    fn find_functions(&mut self) {
        let document = self.document.clone();
        let work = async move { document.functions_paced().await };
        self.start((JobKind::Pane, ANALYSING), self.document.effort(), work, |session, functions| {
            let kernels = &mut session.kernel_pane;
            kernels.functions = functions.into();
            kernels.knows_functions = true;
            kernels.summaries.clear();
            kernels.sources.iter_mut().filter_map(Rc::get_mut).for_each(|it| it.read_files(&session.document));
            if kernels.functions.is_empty() {
                kernels.current = None;
                kernels.is_stale = false;
            }
            session.follow_kernel();
            session.fill_table();
        });
    }

    fn fill_table(&mut self) {
        let kernels = &self.kernel_pane;
        let is_due = kernels.topic == Topic::Table && kernels.knows_functions && kernels.summaries.is_empty();
        if !is_due || self.jobs.has(JobKind::Table) {
            return;
        }
        let document = self.document.clone();
        let functions = kernels.functions.clone();
        let launch = kernels.launch;
        let work = async move {
            let mut summaries = Vec::new();
            for function in functions.iter() {
                pace::pause().await;
                summaries.push(Summary::new_paced(document.code(), function, launch).await);
            }
            summaries
        };
        self.start((JobKind::Table, ANALYSING), self.document.effort(), work, |session, summaries| {
            session.kernel_pane.summaries = summaries;
        });
    }

    fn analyze(&mut self, index: usize) {
        self.jobs.stop(JobKind::Life);
        let document = self.document.clone();
        let kernels = &mut self.kernel_pane;
        kernels.wanted = Some(index);
        kernels.is_stale = true;
        let object = self.files.objects.get(self.files.chosen);
        let sources =
            kernels.sources.get_or_insert_with(|| Rc::new(SourceMap::new(&document, object.as_slice()))).clone();
        let function = kernels.functions[index].clone();
        let launch = kernels.launch;
        let effort = function.size() / 8;
        let work = async move {
            let analysis = Rc::new(document.analyze_paced(&function, launch).await);
            let source = sources.lines_paced(&document, &analysis).await;
            Current { index, analysis, source, step: 0, life: None }
        };
        self.start((JobKind::Pane, ANALYSING), effort, work, |session, current| {
            session.kernel_pane.current = Some(current);
            session.kernel_pane.is_stale = false;
            session.follow_kernel();
        });
    }

    /// Follows the cursor to its function, its instruction and its register.
    pub(super) fn follow_kernel(&mut self) {
        let line = self.line();
        let (document, kernels) = (&self.document, &mut self.kernel_pane);
        if self.view != View::Kernel || !kernels.knows_functions || kernels.functions.is_empty() {
            return;
        }
        let last = kernels.wanted.unwrap_or(kernels.functions.len() - 1);
        let index = document.function_on(&kernels.functions, line).unwrap_or(last);
        if kernels.wanted != Some(index) {
            return self.analyze(index);
        } else if kernels.is_stale {
            return;
        }
        let Some(current) = &mut kernels.current else { return };
        let steps = document.steps_on(&current.analysis, line);
        let step = (steps.start + self.row).min(steps.end.saturating_sub(1)).max(steps.start);
        current.step = step.min(current.analysis.pressure.len().saturating_sub(1));
        if let Some((register, is_result)) = self.register_at_cursor() {
            self.choose_register(register, is_result);
        }
    }

    /// The first register of the operand that the cursor is in, and whether the instruction writes it.
    fn register_at_cursor(&self) -> Option<(Register, bool)> {
        let current = self.kernel_pane.fresh().filter(|_| self.selection.head.1 > 0)?;
        let Part::Operand(index) = self.pointed()? else { return None };
        let operand = current.analysis.instruction(current.step)?.0.operands().find(|it| it.index == index)?;
        let register = operand.value.registers().first()?;
        Some((register, !operand.writes.is_empty()))
    }

    fn choose_register(&mut self, register: Register, is_result: bool) {
        let Some(current) = self.kernel_pane.fresh() else { return };
        let analysis = current.analysis.clone();
        let step = current.step;
        let effort = analysis.pressure.len();
        let work = async move { analysis.life_paced(register, step, is_result).await };
        self.start((JobKind::Life, ""), effort, work, move |session, life| {
            if let Some(current) = &mut session.kernel_pane.current {
                current.life = Some((register, life));
            }
        });
    }
}
