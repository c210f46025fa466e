//! `dist`: the binary archive and the Python wheel.

use std::{
    env::consts::{ARCH, OS},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};
use clap_complete::Shell;
use flate2::{Compression, write::GzEncoder};

use crate::shell::{self, root};

/// Build the binary archive and the Python wheel
#[derive(clap::Args)]
pub(crate) struct Options {
    /// Where to put them [default: dist in the repository]
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let output = std::path::absolute(
        options
            .output
            .clone()
            .unwrap_or_else(|| root().join("dist")),
    )?;
    fs::create_dir_all(&output)?;
    let name = format!("agnometer-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let staging = tempfile::tempdir()?;
    stage(staging.path())?;

    let path = output.join(format!("{name}.tar.gz"));
    let mut archive = tar::Builder::new(GzEncoder::new(
        catalog_io::AtomicFile::create(&path, true)?,
        Compression::default(),
    ));
    archive.mode(tar::HeaderMode::Deterministic);
    archive.append_dir_all(&name, staging.path())?;
    archive.into_inner()?.finish()?.commit()?;
    println!("{}", path.display());

    println!("{}", wheel(&output)?.display());
    Ok(())
}

/// Builds the wheel in `folder`, and returns its path.
pub(crate) fn wheel(folder: &Path) -> Result<PathBuf> {
    let mut maturin = Command::new(shell::python(&["maturin"])?);
    shell::output(
        maturin
            .current_dir(root())
            .args(["-m", "maturin", "build", "--quiet", "--release", "--out"])
            .arg(folder),
    )?;
    files(
        folder,
        &format!("agnometer-{}-*.whl", env!("CARGO_PKG_VERSION")),
    )?
    .pop()
    .context("maturin made no wheel")
}

/// Fills `folder` with what the archive holds.
fn stage(folder: &Path) -> Result<()> {
    let binary = shell::release_binary()?;
    fs::copy(
        &binary,
        folder.join(binary.file_name().context("the binary has a name")?),
    )?;
    for pattern in [
        "README.md",
        "CHANGELOG.md",
        "LICENSE",
        "config/*.toml",
        "docs/**/*.*",
    ] {
        for file in files(root(), pattern)? {
            let copy = folder.join(file.strip_prefix(root())?);
            fs::create_dir_all(copy.parent().unwrap_or(folder))?;
            fs::copy(file, copy)?;
        }
    }
    let [completions, manual] = ["completions", "man"].map(|name| folder.join(name));
    fs::create_dir(&completions)?;
    fs::create_dir(&manual)?;
    for shell in [Shell::Bash, Shell::Fish, Shell::Zsh] {
        clap_complete::generate_to(
            shell,
            &mut agnometer_cli::command(),
            "agnometer",
            &completions,
        )?;
    }
    clap_mangen::generate_to(agnometer_cli::command(), &manual)?;

    let notices = files(root(), "crates/*/data/NOTICE.md")?
        .into_iter()
        .map(fs::read_to_string)
        .collect::<Result<Vec<_>, _>>()?;
    Ok(fs::write(folder.join("NOTICES.md"), notices.join("\n"))?)
}

fn files(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let folder = glob::Pattern::escape(&folder.to_string_lossy());
    Ok(glob::glob(&format!("{folder}/{pattern}"))?.collect::<Result<_, _>>()?)
}
