//! Runs another of our commands at the lowest priority, and shows what it printed once it has ended.

use crate::shell::{command, which};
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::{self, Seek};
use std::process::{Child, Stdio};

pub struct Background {
    child: Child,
    log: File,
}

impl Background {
    pub fn start(arguments: impl Iterator<Item = String>) -> Result<Self> {
        let own = std::env::current_exe()?;
        let mut command = match which("nice") {
            Some(nice) => {
                let mut nice = command(nice);
                nice.args(["-n", "19"]).arg(own);
                nice
            }
            None => command(own),
        };
        let log = tempfile::tempfile()?;
        command.args(arguments).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
        Ok(Self { child: command.spawn().context("cannot start the work in the background")?, log })
    }

    pub fn finish(mut self) -> Result<()> {
        let status = self.child.wait()?;
        self.log.rewind()?;
        io::copy(&mut self.log, &mut io::stderr())?;
        ensure!(status.success(), "the work in the background failed ({status})");
        Ok(())
    }
}

/// It must not outlive a command that fails before it.
impl Drop for Background {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
