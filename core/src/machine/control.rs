//! What a row can ask for beside values: to end the wave, to use a barrier, or to multiply matrices.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Control {
    End,
    Signal,
    SignalFirst,
    Wait,
    Init,
    Join,
    Leave,
    MultiplyMatrices,
}

/// Each with its name in a row, and words for a reader.
const CONTROLS: [(&str, &str, Option<Control>); 9] = [
    ("nothing", "nothing() leaves a run as it is. Any effect that the summary names is not modelled.", None),
    ("end", "end() ends the wave.", Some(Control::End)),
    (
        "signal",
        "signal(n) counts the wave as arrived at barrier n. That of the workgroup is -1.",
        Some(Control::Signal),
    ),
    (
        "signal_first",
        "signal_first(n) arrives at barrier n, and sets SCC if no wave has before.",
        Some(Control::SignalFirst),
    ),
    ("wait", "wait(n) holds the wave until all members have arrived at barrier n.", Some(Control::Wait)),
    ("init", "init(n) resets a named barrier. Bits 22 to 16 of n give its number of members.", Some(Control::Init)),
    ("join", "join(n) makes a named barrier the one that the wave waits at.", Some(Control::Join)),
    (
        "leave",
        "leave() takes the wave out of its named barrier, and sets SCC if it was the last.",
        Some(Control::Leave),
    ),
    (
        "multiply_matrices",
        "multiply_matrices() is D = A × B + C, for the matrices that the lanes hold together.",
        Some(Control::MultiplyMatrices),
    ),
];

impl Control {
    pub fn find(name: &str) -> Option<&'static (&'static str, &'static str, Option<Self>)> {
        CONTROLS.iter().find(|row| row.0 == name)
    }
}
