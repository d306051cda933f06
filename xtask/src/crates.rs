//! Tests the crates as someone with no checkout gets them.

use crate::shell::{Run, command, root};
use anyhow::{Result, ensure};
use std::fs;

pub fn test() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let outside = |program: &str, line: &str| {
        let mut command = command(program);
        command.current_dir(scratch.path()).args(line.split(' '));
        // Unoptimised builds are quicker, and sharing one folder compiles the dependencies once.
        command.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0").env("CARGO_TARGET_DIR", root().join("target/crates"));
        command
    };

    // A repository of the working tree tests changes that are not committed yet, too.
    outside("git", "init --quiet --bare origin").run()?;
    let identity = "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false";
    for step in ["add --all", "commit --quiet --no-verify --message=Test"] {
        outside("git", &format!("--git-dir=origin {identity} {step}")).env("GIT_WORK_TREE", root()).run()?;
    }

    // Cargo takes what it has built from git for unchanged, even if that was another commit.
    let clean = "clean --quiet --package wavebits-alu --package wavebits-core --package wavebits-cli --manifest-path";
    outside("cargo", clean).arg(root().join("Cargo.toml")).run()?;
    let url = format!("file://{}", scratch.path().join("origin").display());
    outside("cargo", "install --quiet --debug --locked --root installed wavebits-cli --git").arg(url).run()?;
    fs::write(scratch.path().join("add.s"), "v_add_f32 v0, 1.5, v1\n")?;
    let wavebits = scratch.path().join("installed/bin/wavebits");
    let bytes = outside(&wavebits.to_string_lossy(), "asm --mcpu=gfx942 --each-line add.s").read()?;
    // From `llvm-mc -show-encoding`.
    ensure!(bytes == "ff0200020000c03f\n", "the installed command printed {bytes:?}");

    outside("git", "clone --quiet origin clone").run()?;
    let package = "package --quiet --locked --manifest-path clone/Cargo.toml --package wavebits-core";
    outside("cargo", package).arg("--package=wavebits-alu").run()?;
    let files = outside("cargo", package).arg("--list").read()?;
    for name in ["README.md", "LICENSE-APACHE", "LICENSE-MIT", "NOTICE"] {
        ensure!(files.lines().any(|file| file == name), "the core crate lacks {name}");
    }
    eprintln!("The command installs from git, and the core crate packages.");
    Ok(())
}
