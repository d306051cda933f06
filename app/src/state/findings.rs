//! What `check` has found in the text, and what the inspected instruction waits for.

use std::{ops::Range, rc::Rc};
use wavebits_core::Level;
use wavebits_core::analysis::Function;
use wavebits_core::document::{Finding, Relative};

#[derive(Clone, Copy)]
pub enum CheckAction {
    /// The pause has passed.
    Run,
    /// Checks a long text in full.
    RunAll,
    Fix(usize),
    FixAll,
    /// Opens their list.
    List,
    ShowMore,
}

#[derive(Default)]
pub struct Findings {
    /// In the order of their lines. While they are stale, only those lines are kept up to date.
    pub all: Vec<Finding>,
    pub is_stale: bool,
    pub functions: Rc<[Function]>,
    /// The lines that were checked. In a long text they are those of one function.
    pub checked: Range<usize>,
    /// Whether those are all the lines.
    pub is_whole: bool,
    /// The item that was inspected at the last pause, and the instructions that are related to it.
    pub relatives: Option<(usize, Vec<Relative>)>,
    /// How many times more were asked for.
    pub more: usize,
}

fn line_of(finding: &Finding) -> usize {
    finding.site.line.unwrap_or(0)
}

impl Findings {
    /// The indices of those on a line.
    pub fn on(&self, line: usize) -> Range<usize> {
        self.all.partition_point(|it| line_of(it) < line)..self.all.partition_point(|it| line_of(it) <= line)
    }

    pub fn count(&self, level: Level) -> usize {
        self.all.iter().filter(|finding| finding.level == level).count()
    }

    /// The first line from `line` on that has an error or a warning.
    pub fn next(&self, line: usize) -> Option<usize> {
        self.all[self.on(line).start..].iter().find(|finding| finding.level > Level::Info).map(line_of)
    }

    /// Those of an item, if they are known.
    pub fn relatives_of(&self, item: usize) -> Option<&[Relative]> {
        self.relatives.as_ref().filter(|(own, _)| *own == item).map(|(_, relatives)| &relatives[..])
    }

    /// Keeps each finding with its line while `old` become `count` lines, so that nothing jumps until the next check.
    pub fn move_lines(&mut self, old: Range<usize>, count: usize) {
        self.all.drain(self.on(old.start).start..self.on(old.end).start);
        let lines = self.all.iter_mut().flat_map(|finding| [&mut finding.site].into_iter().chain(&mut finding.other));
        for line in lines.filter_map(|site| site.line.as_mut()).filter(|line| **line >= old.end) {
            *line = *line + count - old.len();
        }
    }
}
