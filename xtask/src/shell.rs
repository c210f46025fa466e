//! The repository's folders, and other programs.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

/// The root of the repository.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask is in the workspace")
}

/// Cargo's target folder.
pub(crate) fn target() -> Result<PathBuf> {
    Ok(std::env::current_exe()?
        .ancestors()
        .nth(2)
        .context("xtask runs from the target folder")?
        .to_owned())
}

/// Runs a program that must succeed, and returns its standard output.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot start {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?} ended with {}",
        output.status
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Builds the release binary, and returns where it is.
pub(crate) fn release_binary() -> Result<PathBuf> {
    // Naming xtask too keeps the dependencies' features as they were built for it.
    output(Command::new(env!("CARGO")).current_dir(root()).args([
        "build",
        "--quiet",
        "--release",
        "-p",
        "agnometer-cli",
        "-p",
        "xtask",
    ]))?;
    Ok(target()?
        .join("release")
        .join(format!("agnometer{}", std::env::consts::EXE_SUFFIX)))
}

/// A Python with `packages`: the one that `AGNOMETER_PYTHON` names, or that of an environment kept
/// in the target folder.
pub(crate) fn python(packages: &[&str]) -> Result<PathBuf> {
    let python = match std::env::var_os("AGNOMETER_PYTHON") {
        Some(python) => python.into(),
        None => {
            let folder = target()?.join("python");
            if !folder.exists() {
                output(Command::new("python3").args(["-m", "venv"]).arg(&folder))?;
            }
            folder.join("bin/python")
        }
    };
    if !packages.is_empty() {
        output(
            Command::new(&python)
                .args(["-m", "pip", "install", "--quiet"])
                .args(packages),
        )?;
    }
    Ok(python)
}
