//! Installs system packages, or names the command where we may not.

use crate::shell::{Run, command, which};
use anyhow::{Context, Result, bail};
use std::process::Command;

/// What the table generator and the comparisons with LLVM need, each with a file that shows it is there.
pub const LLVM: &[Package] = &[
    Package { name: "llvm-22", proof: "llvm-mc-22" },
    Package { name: "llvm-22-dev", proof: "/usr/lib/llvm-22/lib/libLLVMAMDGPUDesc.a" },
    Package { name: "clang-22", proof: "clang-22" },
    Package { name: "lld-22", proof: "ld.lld-22" },
    Package { name: "libzstd-dev", proof: "/usr/include/zstd.h" },
    Package { name: "zlib1g-dev", proof: "/usr/include/zlib.h" },
    Package { name: "g++", proof: "g++" },
];

/// A Debian package.
pub struct Package {
    pub name: &'static str,
    /// A program on `PATH`, or an absolute path, that exists once it is installed.
    pub proof: &'static str,
}

/// Installs those of `packages` that are missing.
pub fn ensure(packages: &[Package]) -> Result<()> {
    let missing: Vec<_> = packages.iter().filter(|package| which(package.proof).is_none()).map(|p| p.name).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let names = missing.join(" ");
    let advice = format!("install these packages, then try again:\n    sudo apt-get install {names}");
    if which("apt-get").is_none() {
        bail!("this system has no apt-get. With its own package manager, {advice}");
    }
    let is_root = command("id").arg("-u").read().is_ok_and(|id| id.trim() == "0");
    if !is_root && !command("sudo").args(["-n", "true"]).succeeds() {
        bail!("installing needs root, so please {advice}");
    }
    eprintln!("Installing {names} with apt-get");
    // One unreachable source fails the update, though the others may hold all that we need.
    if let Err(error) = apt_get(is_root).arg("update").run() {
        eprintln!("warning: {error}");
    }
    apt_get(is_root).args(["install", "--yes", "--no-install-recommends"]).args(&missing).run().context(advice)
}

fn apt_get(is_root: bool) -> Command {
    let mut apt_get = command(if is_root { "env" } else { "sudo" });
    apt_get.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
    apt_get
}
