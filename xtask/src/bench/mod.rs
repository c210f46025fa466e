//! `bench`: times agnometer and its peers side by side, on the same input and cores.

mod fit;
mod formats;
mod harness;
mod lbol;
mod maps;
mod matching;
mod nh;
mod python;
mod scaling;

use std::path::PathBuf;

use anyhow::Result;

use harness::Bench;

/// A name, and the function that runs that topic's benchmarks.
type Topic = (&'static str, fn(&mut Bench) -> Result<()>);

const TOPICS: &[Topic] = &[
    ("formats", formats::run),
    ("lbol", lbol::run),
    ("maps", maps::run),
    ("match", matching::run),
    ("fit", fit::run),
    ("nh", nh::run),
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
    /// Take the best of this many runs, for anything that takes under ten seconds
    #[arg(long, default_value_t = 3)]
    repeats: usize,
    /// The folder of real data, for the benchmarks that need it
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let topics = crate::chosen(TOPICS, &options.topics)?;
    let mut bench = Bench::new(options)?;
    for (name, run) in topics {
        bench.begin(name)?;
        run(&mut bench)?;
    }
    bench.conclude()
}
