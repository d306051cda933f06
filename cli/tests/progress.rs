//! Progress, under a pseudo-terminal. A named pipe as the input makes the work last as long as a test needs.
#![cfg(unix)]

use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

const ERASE: &str = "\r\x1b[2K";
/// Well past the second after which progress shows.
const PAUSE: Duration = Duration::from_millis(1500);
/// It draws a warning, so that there is a message as well as output.
const SOURCE: &str = ".warning \"look\"\nds_read_b32 v1, v0\nv_mov_b32 v2, v1\ns_endpgm\n";

struct Session {
    child: Child,
    pieces: Receiver<Vec<u8>>,
    sent: Vec<u8>,
}

impl Session {
    /// All three streams are the terminal, unless `redirect` changes them.
    fn start(folder: &Path, arguments: &str, redirect: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let screen = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        pty::grantpt(&screen).and_then(|()| pty::unlockpt(&screen)).unwrap();
        let name = pty::ptsname(&screen, Vec::new()).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let terminal = || rustix::fs::open(&name, flags, Mode::empty()).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_wavebits"));
        command.args(arguments.split(' ')).args(["--mcpu=gfx900", "--color=never"]).current_dir(folder);
        command.env("TERM", "xterm").stdin(terminal()).stdout(terminal()).stderr(terminal());
        let child = redirect(&mut command).spawn().unwrap();
        let (sender, pieces) = mpsc::channel();
        thread::spawn(move || {
            let mut screen = File::from(screen);
            let mut piece = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut piece) {
                _ = sender.send(piece[..length].to_vec());
            }
        });
        Self { child, pieces, sent: Vec::new() }
    }

    fn wait_for(&mut self, text: &str) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !String::from_utf8_lossy(&self.sent).contains(text) {
            let piece = self.pieces.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            self.sent.extend(piece.unwrap_or_else(|_| panic!("no `{text}` in {}", self.sent.escape_ascii())));
        }
    }

    /// All that the terminal was sent.
    fn finish(mut self) -> String {
        self.sent.extend(self.pieces.iter().flatten());
        String::from_utf8_lossy(&self.sent).into()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// What stays on the screen.
fn visible(sent: &str) -> String {
    sent.split_inclusive('\n').filter_map(|line| line.rsplit(ERASE).next()).collect()
}

/// A folder in which `in.s` is a named pipe.
fn slow_input() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    assert!(Command::new("mkfifo").arg(folder.path().join("in.s")).status().unwrap().success());
    folder
}

#[test]
fn slow_work_shows_progress_and_leaves_the_screen_of_quick_work() {
    let compare = |arguments: &str| {
        let [quick, slow] = [tempfile::tempdir().unwrap(), slow_input()];
        fs::write(quick.path().join("in.s"), SOURCE).unwrap();
        for folder in [&quick, &slow] {
            fs::write(folder.path().join("other.s"), "s_endpgm").unwrap();
        }
        let expected = visible(&Session::start(quick.path(), arguments, |it| it).finish());
        let started = Instant::now();
        let mut session = Session::start(slow.path(), arguments, |it| it);
        session.wait_for("reading ");
        assert!(started.elapsed() >= Duration::from_secs(1), "{arguments}");
        fs::write(slow.path().join("in.s"), SOURCE).unwrap();
        assert!(!expected.is_empty() && !expected.lines().any(|line| line.starts_with("reading ")), "{expected}");
        assert_eq!(visible(&session.finish()), expected, "{arguments}");
    };
    let verbs = "asm,asm -o out.o,asm --each-line,disasm,explain,check,check --fix,analyze,run";
    thread::scope(|scope| {
        for arguments in verbs.split(',').map(|verb| format!("{verb} in.s")).chain(["diff in.s other.s".into()]) {
            scope.spawn(move || compare(&arguments));
        }
    });
}

#[test]
fn a_run_counts_its_workgroups() {
    // The workgroups after the third never end.
    let kernel = ".p2align 8\nk: s_cmp_ge_u32 s0, 3\ns_cbranch_scc1 k\ns_endpgm\n.rodata\n.p2align 6\n.amdhsa_kernel k\n\
        .amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel\n";
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("k.s"), kernel).unwrap();
    let arguments = "run k.s --groups=5 --threads=1 --max-steps=1000000000000";
    Session::start(folder.path(), arguments, |it| it.stdout(Stdio::piped())).wait_for("3 of 5 workgroups");
}

#[test]
fn nothing_is_drawn_into_a_file_or_while_others_may_have_the_terminal() {
    let folder = slow_input();
    let log = folder.path().join("log");
    let logged = Session::start(folder.path(), "asm in.s -o out.o", |it| it.stderr(File::create(&log).unwrap()));
    let mut waiting = Session::start(folder.path(), "asm -o other.o", |it| it.stdin(Stdio::piped()));
    // More output than a pipe holds, for a reader that takes its time, as `less` does.
    fs::write(folder.path().join("long.s"), "s_nop 0\n".repeat(2000)).unwrap();
    let mut paged = Session::start(folder.path(), "explain long.s", |it| it.stdout(Stdio::piped()));
    paged.child.stdout.as_mut().unwrap().read_exact(&mut [0; 1]).unwrap();
    // On a busy machine it may have shown progress before its first output.
    thread::sleep(PAUSE / 5);
    paged.pieces.try_iter().for_each(drop);
    thread::sleep(PAUSE);
    assert_eq!(paged.pieces.try_iter().count() + waiting.pieces.try_iter().count(), 0);
    waiting.child.stdin.take().unwrap().write_all(b"s_endpgm").unwrap();
    assert_eq!(visible(&waiting.finish()), "");
    fs::write(folder.path().join("in.s"), "s_endpgm").unwrap();
    assert_eq!(logged.finish() + &fs::read_to_string(log).unwrap(), "");
    assert!(folder.path().join("out.o").exists() && folder.path().join("other.o").exists());
}
