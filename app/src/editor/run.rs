//! What the editor shows of a run: where the wave stands, the breakpoints, and what each line did.

use crate::state::Session;

/// The classes of a line's margin.
pub fn marks(session: &Session, line: usize) -> String {
    let run = session.runs.run().filter(|run| run.aim.is_none());
    let is_here = run.and_then(|run| session.document.line_of_place(run.place()?)) == Some(line);
    let here = if run.is_some_and(|run| run.debugger.stop().is_some()) { " halted" } else { " next" };
    let breakpoint = if session.runs.inputs.breakpoints.contains(&line) { " breakpoint" } else { "" };
    [if is_here { here } else { "" }, breakpoint].concat()
}

/// What a line wrote when it last ran.
pub fn result(session: &Session, line: usize) -> Option<String> {
    let run = session.runs.run().filter(|run| run.aim.is_none())?;
    let (_, effect) = run.results.iter().find(|result| result.0 == line)?;
    Some(effect.brief(session.runs.format())).filter(|brief| !brief.is_empty())
}
