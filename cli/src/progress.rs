//! Shows on a terminal what the command is doing, once it has printed nothing for a second.
//!
//! The work only stores a number, and a thread of its own draws the line. Everything else that may reach the terminal goes
//! through [`aside`] or [`stdout`], which take the line away first.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::{self, IsTerminal, LineWriter, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

const DELAY: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_millis(100);

/// It is `None` where there is no terminal, and after [`finish`].
static LINE: Mutex<Option<Line>> = Mutex::new(None);
/// How much of the stage is done.
static DONE: AtomicU64 = AtomicU64::new(0);

/// How much work a stage has.
#[derive(Clone, Copy)]
pub enum Amount {
    Unknown,
    /// So many of something, such as `kernels`.
    Of(u64, &'static str),
    /// Parts that mean nothing to a user, who sees a percentage.
    Parts(u64),
}

struct Line {
    stage: &'static str,
    amount: Amount,
    start: Instant,
    quiet_since: Instant,
    /// Whether the output has stopped within a line, which drawing would erase.
    is_in_use: bool,
    bar: Option<ProgressBar>,
}

impl Line {
    fn new_bar(&self) -> ProgressBar {
        let (total, middle) = match self.amount {
            Amount::Unknown => (None, "{spinner}".into()),
            Amount::Of(total, unit) => (Some(total), format!("{{wide_bar}} {{human_pos}} of {{human_len}} {unit},")),
            Amount::Parts(total) => (Some(total), "{wide_bar} {percent}%,".into()),
        };
        let style = ProgressStyle::with_template(&format!("{} {middle} {{elapsed}}", self.stage));
        ProgressBar::with_draw_target(total, ProgressDrawTarget::stderr())
            .with_style(style.expect("a valid template"))
            .with_elapsed(self.start.elapsed())
    }

    fn draw(&mut self) {
        if !self.is_in_use && self.quiet_since.elapsed() >= DELAY {
            let bar = self.bar.take().unwrap_or_else(|| self.new_bar());
            self.bar.insert(bar).set_position(DONE.load(Relaxed));
        }
    }

    fn clear(&mut self) {
        self.bar.take().inspect(ProgressBar::finish_and_clear);
    }
}

fn line() -> MutexGuard<'static, Option<Line>> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does nothing unless standard error is a terminal.
pub fn start() {
    if !io::stderr().is_terminal() {
        return;
    }
    let start = Instant::now();
    *line() = Some(Line {
        stage: "working",
        amount: Amount::Unknown,
        start,
        quiet_since: start,
        is_in_use: false,
        bar: None,
    });
    // The work can do without it.
    _ = thread::Builder::new().spawn(|| {
        thread::sleep(DELAY);
        while line().as_mut().map(Line::draw).is_some() {
            thread::sleep(INTERVAL);
        }
    });
}

/// Takes the line away for good.
pub fn finish() {
    let mut line = line();
    line.take().as_mut().map(Line::clear);
}

/// Begins a stage, such as `checking`. `amount` is worked out only for a terminal.
pub fn begin_with(stage: &'static str, amount: impl FnOnce() -> Amount) {
    if let Some(line) = &mut *line() {
        line.clear();
        line.stage = stage;
        line.amount = amount();
        DONE.store(0, Relaxed);
    }
}

/// Begins a stage of unknown length.
pub fn begin(stage: &'static str) {
    begin_with(stage, || Amount::Unknown);
}

/// Begins a stage that goes through `count` of `unit`.
pub fn begin_counting(stage: &'static str, count: usize, unit: &'static str) {
    begin_with(stage, || Amount::Of(count as u64, unit));
}

/// Says that so much more of the stage is done. Any thread may call it.
pub fn advance(count: usize) {
    DONE.fetch_add(count as u64, Relaxed);
}

/// Says how much of the stage is done in all.
pub fn reach(done: u64) {
    DONE.store(done, Relaxed);
}

/// Takes each of `items` as done once the next is asked for.
pub fn counted<T>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
    items.into_iter().zip(0..).map(|(item, done)| {
        reach(done);
        item
    })
}

/// Gives the terminal to `action`, which must not call this module.
pub fn aside<T>(action: impl FnOnce() -> T) -> T {
    with_terminal(|_| action())
}

/// `action` may say that it has left a line unfinished.
fn with_terminal<T>(action: impl FnOnce(&mut bool) -> T) -> T {
    let mut line = line();
    let Some(line) = &mut *line else { return action(&mut false) };
    line.clear();
    let result = action(&mut line.is_in_use);
    line.quiet_since = Instant::now();
    result
}

/// Standard output, which stays clear of the line. Call it after [`start`].
pub fn stdout() -> Box<dyn Write> {
    let out = io::stdout().lock();
    match line().is_some() {
        true if out.is_terminal() => Box::new(LineWriter::with_capacity(32 << 10, Terminal(out))),
        true if !is_stored() => Box::new(Pipe(out)),
        _ => Box::new(out),
    }
}

/// Whether standard output, which is no terminal, goes to a file or a device and not to a program.
fn is_stored() -> bool {
    let Ok(metadata) = same_file::Handle::stdout().and_then(|handle| handle.as_file().metadata()) else { return false };
    #[cfg(unix)]
    if std::os::unix::fs::FileTypeExt::is_char_device(&metadata.file_type()) {
        return true;
    }
    metadata.is_file()
}

struct Terminal(io::StdoutLock<'static>);

impl Write for Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        with_terminal(|is_in_use| {
            *is_in_use = !bytes.ends_with(b"\n");
            self.0.write_all(bytes).map(|()| bytes.len())
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        aside(|| self.0.flush())
    }
}

/// Once a program such as `less` or `grep` has some of the output, it may use the terminal at any moment.
struct Pipe(io::StdoutLock<'static>);

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        finish();
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
