//! `refit`: regenerates what the crates embed from real data.

mod lbol;
mod nh;
mod population;
mod torus;
mod xray;

use std::path::{Path, PathBuf};

use anyhow::Result;

/// A name, and the function that rewrites that part's files from a data folder.
type Part = (&'static str, fn(&Path) -> Result<()>);

/// In order: later parts are fitted with the earlier ones.
const PARTS: &[Part] = &[
    ("cross-sections", xray::cross_sections),
    ("torus", xray::torus),
    ("responses", xray::responses),
    ("lbol", lbol::run),
    ("population", population::run),
    ("nh", nh::run),
];

/// Regenerate the embedded responses and models
#[derive(clap::Args)]
pub(crate) struct Options {
    /// The folder of real data
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// The parts to refit [default: all]
    parts: Vec<String>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    for (name, refit) in crate::chosen(PARTS, &options.parts)? {
        println!("refitting {name}");
        refit(&options.data)?;
    }
    Ok(())
}
