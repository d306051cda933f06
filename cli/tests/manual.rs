//! Follows the manual: runs each `console` block, and compares what the commands print with what the page shows.
#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Stands for any lines.
const GAP: &str = "…";

fn pages(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.flat_map(|path| if path.is_dir() { pages(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|it| it == "md")).collect()
}

fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        [GAP, rest @ ..] => (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..])),
        [line, rest @ ..] => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

/// A command goes on after a line that ends with `|` or `\`.
fn split_command(step: &str) -> (&str, &str) {
    let mut ends = step.match_indices('\n').map(|(at, _)| at);
    let end = ends.find(|&at| !step[..at].ends_with(['|', '\\']));
    end.map_or((step, ""), |end| (&step[..end], &step[end + 1..]))
}

/// Gives the number of commands. A block after a sentence such as "Save it as `a.s`:" is a file for them.
fn follow(page: &Path) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_wavebits")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    let text = fs::read_to_string(page).unwrap();
    let parts = Vec::from_iter(text.split("\n```"));
    let mut count = 0;
    let mut status = 0;
    for pair in parts.chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        if let Some((_, name)) = pair[0].strip_suffix("`:\n").and_then(|prose| prose.rsplit_once(" as `")) {
            fs::write(folder.path().join(name), format!("{block}\n")).unwrap();
        } else if language == "console" {
            for (command, shown) in block.strip_prefix("$ ").unwrap().split("\n$ ").map(split_command) {
                let mut shell = Command::new("sh");
                shell.arg("-c").arg(format!("exec 2>&1; (exit {status}); {command}"));
                let output = shell.current_dir(&folder).env("PATH", &path).env_remove("COLUMNS").output().unwrap();
                let printed = String::from_utf8(output.stdout).unwrap();
                assert!(fits(&lines(shown), &lines(&printed)), "{}: `{command}` prints:\n{printed}", page.display());
                status = output.status.code().unwrap();
                count += 1;
            }
        }
    }
    count
}

#[test]
fn commands_print_what_the_manual_shows() {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    for page in pages(&checkout.join("docs")).into_iter().chain([checkout.join("README.md")]) {
        let count = follow(&page);
        assert!(count > 0 || !page.parent().unwrap().ends_with("guides"), "{} has no command", page.display());
    }
}
