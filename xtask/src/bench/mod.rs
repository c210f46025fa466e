//! `bench`: times agnometer and its peers side by side, on the same input and cores.

mod agn;
mod decompose;
mod fit;
mod formats;
mod harness;
mod lbol;
mod maps;
mod matching;
mod nh;
mod python;
mod scaling;

use std::{path::PathBuf, process::Command};

use anyhow::{Result, ensure};

use harness::Bench;

/// A name, and the function that runs that topic's benchmarks.
type Topic = (&'static str, fn(&mut Bench) -> Result<()>);

const TOPICS: &[Topic] = &[
    ("formats", formats::run),
    ("lbol", lbol::run),
    ("decompose", decompose::run),
    ("maps", maps::run),
    ("match", matching::run),
    ("fit", fit::run),
    ("nh", nh::run),
    ("agn", agn::run),
    ("python", python::run),
    ("scaling", scaling::run),
];

/// Time agnometer beside its peers, after checking that their answers agree
#[derive(clap::Args)]
pub(crate) struct Options {
    /// The topics to run [default: all]
    topics: Vec<String>,
    /// Multiply every input size by this; targets are judged only at 1
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// Take the best of this many runs, or of three times as many under 2 s; above 20 s there is one
    #[arg(long, default_value_t = 3)]
    repeats: usize,
    /// The folder of real data, for the benchmarks that need it
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let topics = crate::chosen(TOPICS, &options.topics)?;
    if let [(name, run)] = topics[..] {
        let mut bench = Bench::begin(name, options)?;
        run(&mut bench)?;
        return bench.conclude();
    }
    // Each topic has a process of its own, so that none is charged for memory that another kept.
    let mut failed = Vec::new();
    for (name, _) in topics {
        let mut command = Command::new(std::env::current_exe()?);
        command.args([
            "bench",
            name,
            &format!("--scale={}", options.scale),
            &format!("--repeats={}", options.repeats),
        ]);
        if let Some(data) = &options.data {
            command.arg("--data").arg(data);
        }
        if !command.status()?.success() {
            failed.push(name.to_owned());
        }
    }
    ensure!(
        failed.is_empty(),
        "these topics failed or missed a target: {}",
        failed.join(", ")
    );
    Ok(())
}
