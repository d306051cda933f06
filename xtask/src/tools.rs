//! Finds or installs what the web build needs. Tools go into a cache outside the checkout, which clones share.

use crate::debian::{self, Package};
use crate::shell::{self, Run, root};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::{env, fs, process::Command};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// For machines where rustup cannot add the wasm target. The target's library must match the compiler exactly.
const CONDA_RUST: &str = "1.96.0";
const OLDEST_NODE: u32 = 20;

/// `WAVEBITS_CACHE`, or `wavebits` in the user's cache.
pub fn cache() -> Result<PathBuf> {
    if let Some(folder) = env::var_os("WAVEBITS_CACHE") {
        return Ok(std::path::absolute(folder)?);
    }
    let user = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(user.context("there is no home folder; set WAVEBITS_CACHE to a folder for tools")?.join("wavebits"))
}

/// A `PATH` with Rust for wasm, Node and the npm packages' programs.
pub struct Tools {
    folders: Vec<PathBuf>,
}

impl Tools {
    /// Installs whatever is missing.
    pub fn ensure() -> Result<Self> {
        let mut tools = Self::on_path();
        tools.rust_for_wasm()?;
        tools.node()?;
        tools.npm_packages()?;
        Ok(tools)
    }

    /// Only cargo-fuzz, which is installed if it is missing.
    pub fn for_fuzzing() -> Result<Self> {
        let mut tools = Self::on_path();
        // Its newest dependencies need a newer Rust.
        tools.crate_program("cargo-fuzz", &["--locked"], None)?;
        Ok(tools)
    }

    fn on_path() -> Self {
        Self { folders: env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect() }
    }

    /// A command that runs in the root of the checkout and finds these tools.
    pub fn command(&self, program: &str) -> Command {
        let mut command = shell::command(self.find(program).unwrap_or_else(|| program.into()));
        command.env("PATH", env::join_paths(&self.folders).unwrap_or_default());
        // The wasm compiler may differ from the native one, and two compilers in one folder keep rebuilding.
        command.env("CARGO_TARGET_DIR", root().join("target/web")).env_remove("CARGO").env_remove("RUSTC");
        command
    }

    pub fn find(&self, program: &str) -> Option<PathBuf> {
        shell::find_in(&self.folders, program)
    }

    pub fn prefer(&mut self, prefix: &Path) {
        self.folders.insert(0, prefix.join("bin"));
    }

    /// Prefers conda-forge's `packages`, which are installed in the cache's folder `name` unless they are there. Returns
    /// false if that needs micromamba, and there is none.
    pub fn take_from_conda(&mut self, name: &str, packages: &[&str]) -> Result<bool> {
        let prefix = cache()?.join(name);
        if !is_complete(&prefix) {
            if shell::which("micromamba").is_none() {
                return Ok(false);
            }
            eprintln!("Installing {} into {} from conda-forge", packages.join(" "), prefix.display());
            if prefix.exists() {
                fs::remove_dir_all(&prefix)?;
            }
            let options = ["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"];
            shell::command("micromamba").args(options).arg(&prefix).args(packages).run()?;
            mark_complete(&prefix)?;
        }
        self.prefer(&prefix);
        Ok(true)
    }

    /// Takes a compiler with the wasm target from conda-forge, or else has rustup add the target.
    fn rust_for_wasm(&mut self) -> Result<()> {
        let library = self.command("rustc").args(["--print", "target-libdir", "--target", WASM_TARGET]).read()?;
        if Path::new(library.trim()).is_dir() {
            return Ok(());
        }
        let packages = [format!("rust={CONDA_RUST}"), format!("rust-std-{WASM_TARGET}={CONDA_RUST}")];
        if !self.take_from_conda(&format!("rust-{CONDA_RUST}"), &packages.each_ref().map(String::as_str))? {
            eprintln!("Installing the {WASM_TARGET} target with rustup");
            self.command("rustup").args(["target", "add", WASM_TARGET]).run().with_context(|| {
                format!("Rust lacks its wasm target. Run `rustup target add {WASM_TARGET}`, or install micromamba")
            })?;
        }
        Ok(())
    }

    /// Builds a program from crates.io, unless it is there in the right version. `options` go to `cargo install`.
    pub fn crate_program(&mut self, package: &str, options: &[&str], version: Option<&str>) -> Result<()> {
        let found = self.command(package.trim_end_matches("-cli")).arg("--version").read();
        if found.is_ok_and(|found| version.is_none_or(|version| found.split_whitespace().any(|word| word == version))) {
            return Ok(());
        }
        let prefix = cache()?.join(version.map_or(package.into(), |version| format!("{package}-{version}")));
        if !is_complete(&prefix) {
            eprintln!("Installing {package} into {} with cargo, which takes a few minutes", prefix.display());
            let mut install = shell::command("cargo");
            install.args(["install", "--force", package, "--root"]).arg(&prefix).args(options);
            install.args(version.iter().flat_map(|version| ["--version", version]));
            // Optimising only the crates that do the work saves most of the wait.
            install.args(["--config", "profile.release.opt-level=0"]);
            for busy in ["walrus", "wasmparser", "wasm-encoder", "wasm-bindgen-cli-support"] {
                install.args(["--config", &format!("profile.release.package.{busy}.opt-level=1")]);
            }
            install.run()?;
            mark_complete(&prefix)?;
        }
        self.prefer(&prefix);
        Ok(())
    }

    fn has_node(&self) -> bool {
        let version = self.command("node").arg("--version").read().unwrap_or_default();
        let major = version.trim_start_matches('v').split('.').next().and_then(|major| major.parse().ok());
        major.is_some_and(|major: u32| major >= OLDEST_NODE) && self.find("npm").is_some()
    }

    fn node(&mut self) -> Result<()> {
        if self.has_node() {
            return Ok(());
        }
        if !self.take_from_conda("node-22", &["nodejs=22"])? {
            debian::ensure(&[Package { name: "nodejs", proof: "node" }, Package { name: "npm", proof: "npm" }])?;
        }
        ensure!(self.has_node(), "Node.js is too old. Install version {OLDEST_NODE} or later from https://nodejs.org");
        Ok(())
    }

    fn npm_packages(&mut self) -> Result<()> {
        let lock = fs::read(root().join("package-lock.json"))?;
        let installed = root().join("node_modules/.installed-lock");
        if fs::read(&installed).ok().as_ref() != Some(&lock) {
            eprintln!("Installing the packages of package-lock.json with npm");
            self.command("npm").args(["ci", "--no-audit", "--no-fund", "--loglevel=error"]).run()?;
            fs::write(installed, lock)?;
        }
        self.folders.insert(0, root().join("node_modules/.bin"));
        Ok(())
    }
}

/// An interrupted install also leaves a folder, so only the mark shows that it finished.
fn is_complete(prefix: &Path) -> bool {
    prefix.join(".complete").exists()
}

fn mark_complete(prefix: &Path) -> Result<()> {
    Ok(fs::write(prefix.join(".complete"), "")?)
}

/// The version of `package` in `Cargo.lock`.
pub fn locked_version(package: &str) -> Result<String> {
    let lock = fs::read_to_string(root().join("Cargo.lock"))?;
    let version = lock.lines().skip_while(|line| *line != format!("name = \"{package}\"")).nth(1);
    Ok(version.and_then(|line| line.split('"').nth(1)).with_context(|| format!("Cargo.lock lacks {package}"))?.into())
}
