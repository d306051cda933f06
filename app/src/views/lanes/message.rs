//! What the reader can do to the figures.

#[derive(Clone, Copy)]
pub enum Message {
    Resized,
    /// A picture, and a cell of it.
    Point(usize, usize),
    /// Points at a cell, or turns its lane on or off if it is pointed at already.
    Press(usize, usize),
    /// The keys name only their picture, since several may come before it is drawn again.
    Arrive(usize),
    Step(usize, [isize; 2]),
    Enter(usize),
    Clear,
    ActivateAll,
    ToggleRegisters,
    CopyFormulas,
    CopyCsv,
}
