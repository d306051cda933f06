//! Analyses the kernel at the cursor while the Kernel pane is open, and fills its table in steps.

use super::compare::{PAUSE, SHORT};
use crate::deferred;
use crate::part::Part;
use crate::state::{Current, Effect, KernelAction, Session, Topic, View};
use wavebits_core::Register;
use wavebits_core::analysis::Summary;
use wavebits_core::document::SourceMap;
use wavebits_core::explain::FlowChart;

/// How many instructions are summed up between two frames.
const STEP: usize = 50_000;

impl Session {
    pub(super) fn act_on_kernel(&mut self, action: KernelAction) {
        let kernels = &mut self.kernel_pane;
        match action {
            KernelAction::Show(topic) => {
                kernels.topic = topic;
                self.continue_analyzing();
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
                self.restart_analysis();
            }
            KernelAction::SetDynamicLds(bytes) => {
                kernels.launch.dynamic_lds = bytes;
                self.restart_analysis();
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
        if self.view != View::Kernel {
            kernels.current = None;
        } else if self.document.line_count() <= SHORT {
            deferred::run(|| self.continue_analyzing());
        } else if !self.files.is_loading() {
            self.effects.push(if self.typing { PAUSE } else { Effect::Continue { milliseconds: 0 } });
        }
    }

    pub(super) fn continue_analyzing(&mut self) {
        let kernels = &mut self.kernel_pane;
        if std::mem::take(&mut kernels.is_stale) {
            kernels.functions = self.document.functions();
            kernels.summaries.clear();
            kernels.current = None;
            kernels.sources.iter_mut().for_each(|sources| sources.read_files(&self.document));
            self.follow_kernel();
        }
        let kernels = &mut self.kernel_pane;
        let mut budget = STEP;
        while let Some(function) = kernels.functions.get(kernels.summaries.len())
            && kernels.topic == Topic::Table
            && budget > 0
        {
            let summary = Summary::new(self.document.code(), function, kernels.launch);
            budget = budget.saturating_sub(summary.instructions + 50);
            kernels.summaries.push(summary);
        }
        if !self.files.is_loading() {
            let done = kernels.summaries.len() as f32 / kernels.functions.len() as f32;
            self.progress = (kernels.topic == Topic::Table && done < 1.0).then(|| ("Analysing".into(), done));
            self.effects.extend(self.progress.is_some().then_some(Effect::Continue { milliseconds: 10 }));
        }
    }

    /// Follows the cursor to its function, its instruction and its register.
    pub(super) fn follow_kernel(&mut self) {
        let line = self.line();
        let (document, kernels) = (&self.document, &mut self.kernel_pane);
        if self.view != View::Kernel || kernels.is_stale || kernels.functions.is_empty() {
            return;
        }
        let last = kernels.current.as_ref().map_or(kernels.functions.len() - 1, |current| current.index);
        let index = document.function_on(&kernels.functions, line).unwrap_or(last);
        if kernels.current.as_ref().is_none_or(|current| current.index != index) {
            let analysis = document.analyze(&kernels.functions[index], kernels.launch);
            let object = self.files.objects.get(self.files.chosen);
            let sources = kernels.sources.get_or_insert_with(|| SourceMap::new(document, object.as_slice()));
            let source = sources.lines(document, &analysis);
            kernels.current = Some(Current { index, analysis, source, step: 0, life: None });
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
        if let Some(current) = &mut self.kernel_pane.current {
            current.life = Some((register, current.analysis.life(register, current.step, is_result)));
        }
    }
}
