//! Crates that are written for one measure, and built with Cargo's default profiles.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::work::write;

pub fn benches() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the package is in the workspace")
}

pub fn target() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| benches().join("target"), PathBuf::from)
}

pub fn scratch() -> PathBuf {
    target().join("bench-crates")
}

/// Runs a command that must succeed, and gives its standard output.
pub fn run(command: &mut Command) -> String {
    let output = command.output().expect("the command starts");
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn cargo(folder: &Path, target: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(folder).env("CARGO_TARGET_DIR", target);
    // What Cargo tells this program about its own package would count as a change to build scripts.
    for (name, _) in
        std::env::vars().filter(|(name, _)| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
    {
        cargo.env_remove(name);
    }
    cargo
}

pub fn in_process(optimised: bool, arguments: &[&str]) {
    let profile = if optimised { "release" } else { "dev" };
    print!(
        "{}",
        run(cargo(benches(), &target()).args(["run", "-p", "in-process", "--profile", profile, "--"]).args(arguments))
    );
}

pub struct Crate {
    pub folder: PathBuf,
    pub target: PathBuf,
    name: String,
    main: String,
}

impl Crate {
    /// `ROOT` in `dependencies` is the repository.
    pub fn new(name: &str, dependencies: &str, main: &str) -> Self {
        let folder = scratch().join(name);
        let dependencies =
            dependencies.replace("ROOT", &benches().parent().expect("it is in the repository").to_string_lossy());
        write(
            folder.join("Cargo.toml"),
            format!("[workspace]\n[package]\nname = \"{name}\"\nedition = \"2024\"\n[dependencies]\n{dependencies}"),
        );
        std::fs::copy(benches().join("Cargo.lock"), folder.join("Cargo.lock")).expect("the lock file is copied");
        let new = Self { folder, target: target(), name: name.into(), main: main.into() };
        new.touch();
        new
    }

    pub fn touch(&self) {
        write(self.folder.join("src/main.rs"), &self.main);
    }

    pub fn cargo(&self, arguments: &[&str], incremental: bool) -> String {
        run(cargo(&self.folder, &self.target)
            .args(arguments)
            .env("CARGO_INCREMENTAL", if incremental { "1" } else { "0" }))
    }

    pub fn program(&self, profile: &str) -> Command {
        Command::new(self.target.join(profile).join(&self.name))
    }
}
