//! What the Run pane shows.

use super::run_inputs::{InputKey, RunInputs};
use wavebits_core::analysis::Function;
use wavebits_core::machine::{Debugger, Effect, Format, Place, Preset};

/// The parts of the pane.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum RunTopic {
    #[default]
    Step,
    Registers,
    Memory,
    Launch,
}

impl RunTopic {
    /// Each value, its name in links and among a widget's panels, and its title.
    pub const ALL: &[(Self, &str, &str)] = &[
        (Self::Step, "step", "Last step"),
        (Self::Registers, "registers", "Registers"),
        (Self::Memory, "memory", "Memory"),
        (Self::Launch, "launch", "Launch"),
    ];
}

/// LDS, or a buffer by its index among those of the dispatch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Region {
    Lds,
    Buffer(usize),
}

#[derive(Clone)]
pub enum RunAction {
    Restart,
    Back,
    Step,
    ToCursor,
    Continue,
    ToggleBreakpoint(usize),
    Show(RunTopic),
    Type(InputKey, String),
    TypeArgument(usize, String),
    /// Gives a register a value now, or else before the last step.
    Edit {
        preset: String,
        is_before: bool,
    },
    /// Shows the vector registers from this row on.
    TurnTo(usize),
    /// Shows memory from this offset on.
    Look(Region, usize),
    Save(Region),
}

/// Where the wave is on its way to.
pub enum Aim {
    Step(u64),
    /// Just before the first of these places that it meets after step `from`, or else the end of the dispatch.
    Places {
        places: Vec<Place>,
        from: u64,
    },
    /// Just after this line.
    Line(usize),
}

/// A launched function, and the wave that is followed.
pub struct Run {
    pub debugger: Debugger,
    pub aim: Option<Aim>,
    /// Values for registers, each with the step after which it is set.
    pub edits: Vec<(u64, Preset)>,
    /// What each line did when it last ran, for the lines that ran lately.
    pub results: Vec<(usize, Effect)>,
    /// The step that `results` reaches.
    pub noted: u64,
    /// Whether the cursor is to follow the wave when it arrives.
    pub leads_cursor: bool,
}

#[derive(Default)]
pub struct Runs {
    pub inputs: RunInputs,
    pub topic: RunTopic,
    /// Whether `functions` and `launched` are those of the present text and inputs.
    pub is_fresh: bool,
    pub functions: Vec<Function>,
    /// The one that runs.
    pub function: Option<Function>,
    /// The run, or why it cannot start.
    pub launched: Option<Result<Box<Run>, String>>,
    pub first_row: usize,
    /// The memory on show. Without a choice, it is where the last step went.
    pub window: Option<(Region, usize)>,
}

impl Runs {
    /// The run, unless its lines may have moved.
    pub fn run(&self) -> Option<&Run> {
        self.launched.as_ref().filter(|_| self.is_fresh)?.as_deref().ok()
    }

    pub fn run_mut(&mut self) -> Option<&mut Run> {
        self.launched.as_mut().filter(|_| self.is_fresh)?.as_deref_mut().ok()
    }

    /// `None` picks one for each value.
    pub fn format(&self) -> Option<Format> {
        Format::from_name(self.inputs.get(InputKey::Format))
    }
}

impl Run {
    pub fn can_step(&self) -> bool {
        self.debugger.next().is_some() && self.debugger.stop().is_none()
    }

    pub fn can_continue(&self) -> bool {
        !self.debugger.is_finished() && self.debugger.stop().is_none()
    }

    /// The instruction that stopped the run, or else the one that the wave runs next.
    pub fn place(&self) -> Option<Place> {
        self.debugger.stop().and_then(|stop| stop.place).or(self.debugger.next())
    }
}
