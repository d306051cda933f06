//! What the Kernel pane shows.

use std::rc::Rc;
use wavebits_core::Register;
use wavebits_core::analysis::{Analysis, Function, Launch, Life, Summary};
use wavebits_core::document::{SourceLines, SourceMap};

/// How many of a kernel's arguments a table shows. More would bury the rest, and only a damaged file has more.
pub const MOST_ARGUMENTS: usize = 500;

/// The parts of the pane.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Topic {
    #[default]
    Summary,
    Findings,
    Registers,
    Flow,
    Table,
}

impl Topic {
    /// Each value, its name in links, and its title.
    pub const ALL: &[(Self, &str, &str)] = &[
        (Self::Summary, "", "Summary"),
        (Self::Findings, "findings", "Findings"),
        (Self::Registers, "registers", "Live registers"),
        (Self::Flow, "flow", "Flow"),
        (Self::Table, "table", "All kernels"),
    ];
}

#[derive(Clone)]
pub enum KernelAction {
    Show(Topic),
    /// Goes to a function, by its index.
    Open(usize),
    /// Goes to an instruction of the function on show.
    GoTo(usize),
    /// Follows the value that a register has before the cursor's instruction, or after it.
    Choose {
        register: Register,
        is_result: bool,
    },
    SetWorkgroupSize(Option<u32>),
    SetDynamicLds(u32),
    Filter(String),
    /// Sorts by a column or by name, or turns that order around.
    Sort(Option<usize>),
    ShowMore,
    SaveGraph {
        as_dot: bool,
    },
}

/// The function that the cursor is in.
pub struct Current {
    pub index: usize,
    pub analysis: Rc<Analysis>,
    pub source: SourceLines,
    /// The cursor's instruction.
    pub step: usize,
    pub life: Option<(Register, Life)>,
}

#[derive(Default)]
pub struct Kernels {
    pub topic: Topic,
    pub launch: Launch,
    /// Whether `functions` are those of the present text.
    pub knows_functions: bool,
    pub functions: Rc<[Function]>,
    /// The index of the function that `current` is for, or is being made for.
    pub wanted: Option<usize>,
    /// Whether the text has changed, or the cursor has left its function, since `current` was made.
    pub is_stale: bool,
    pub current: Option<Current>,
    /// Read at its first use, since DWARF takes time.
    pub sources: Option<Rc<SourceMap>>,
    /// One for each function, once the table has asked for them.
    pub summaries: Vec<Summary>,
    pub table: Table,
}

/// How the table of kernels is set.
#[derive(Default)]
pub struct Table {
    pub filter: String,
    /// The column that it is sorted by, where `Some(None)` is the name.
    pub sort: Option<Option<usize>>,
    pub is_reversed: bool,
    /// How many times more rows were asked for.
    pub more: usize,
}

impl Kernels {
    /// For another text, or another object of the file.
    pub fn forget_code(&mut self) {
        self.current = None;
        self.sources = None;
    }

    /// The function on show, unless its lines may have moved.
    pub fn fresh(&self) -> Option<&Current> {
        self.current.as_ref().filter(|_| !self.is_stale)
    }

    /// The indices of the table's rows. Figures go from the largest, and names from the first.
    pub fn rows(&self) -> Vec<usize> {
        let Table { filter, sort, is_reversed, .. } = &self.table;
        let all = &self.summaries;
        let mut rows =
            Vec::from_iter((0..all.len()).filter(|&row| filter.is_empty() || all[row].matches(filter.trim())));
        if let Some(column) = sort {
            rows.sort_unstable_by(|&one, &other| {
                let order = match *column {
                    Some(column) => all[other].figures()[column].cmp(&all[one].figures()[column]),
                    None => all[one].demangled.cmp(&all[other].demangled),
                };
                if *is_reversed { order.reverse() } else { order }.then(one.cmp(&other))
            });
        }
        rows
    }
}
