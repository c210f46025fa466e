//! `simulate surveys`: the files that a paper's sample is made from, in the surveys' own layouts.

mod cases;
mod chen;
mod files;
mod infrared;
mod silver;

use std::path::PathBuf;

use pipeline::{
    Blame, Checker, Context, Mistake, OutputFile, Result, Step, StepOptions, Summary,
    absolute_text, refuse, values::choose,
};
use serde::{Deserialize, Serialize};

use self::files::Files;

/// The files are made in memory.
const MAX_SOURCES: u64 = 1_000_000;

/// A paper, its files, and the function that makes them for a number of sources and a seed.
type Study = (
    &'static str,
    &'static [&'static str],
    fn(u64, u64, &mut Files) -> Result<()>,
);

const STUDIES: [Study; 2] = [
    ("chen2025", &chen::FILES, chen::simulate),
    ("silver2023", &silver::FILES, silver::simulate),
];

/// Simulate the survey files that a paper's pipeline reads, with planted faults
#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    /// Whose files: chen2025 or silver2023
    #[arg(required = true)]
    paper: Option<String>,
    /// How many sources
    #[arg(short, long, default_value_t = 1000)]
    n: u64,
    /// The same seed gives the same sources
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// The folder to write them in
    #[arg(short, long, value_name = "DIR", required = true)]
    output: Option<PathBuf>,
    /// Replace existing files
    #[arg(long)]
    overwrite: bool,
    /// In a pipeline: do nothing unless this folder, which the later steps read, is the output
    #[arg(skip)]
    only_for: Option<PathBuf>,
}

pipeline::default_from_flags!(Options);

struct Surveys {
    study: Study,
    sources: u64,
    seed: u64,
    /// One for each of the study's files, or none if real files are used instead.
    outputs: Vec<OutputFile>,
}

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        let study = choose(self.paper.as_deref().unwrap_or(""), &STUDIES, |study| {
            study.0
        })
        .in_option("paper")?;
        if !(100..=MAX_SOURCES).contains(&self.n) {
            refuse!("n", "it must be from 100 to {MAX_SOURCES}");
        }
        let folder = self
            .output
            .as_ref()
            .ok_or_else(|| Mistake::new("output", "it is needed: a folder"))?;
        let made = absolute_text(&checker.path("output", folder));
        let wanted = self
            .only_for
            .as_ref()
            .is_none_or(|read| absolute_text(&checker.path("only_for", read)) == made);
        let names = study.1.iter().filter(|_| wanted);
        let outputs =
            names.map(|name| checker.output_file("output", &folder.join(name), self.overwrite));
        Ok(Box::new(Surveys {
            study,
            sources: self.n,
            seed: self.seed.into(),
            outputs: outputs.collect::<Result<_, _>>()?,
        }))
    }
}

impl Step for Surveys {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        if self.outputs.is_empty() {
            summary.note("skipped", "the pipeline reads another folder");
            return Ok(());
        }
        context.observer.start(&context.title, None);
        let (_, names, simulate) = self.study;
        let mut files = Files::default();
        simulate(self.sources, self.seed, &mut files)?;
        for (name, output) in names.iter().zip(&self.outputs) {
            context.go_on()?;
            summary.note(
                name,
                format!("{} simulated rows", files.write(name, output)?),
            );
        }
        Ok(())
    }
}

/// A position `arcsec` away, in a direction that changes from source to source.
fn moved(position: (f64, f64), arcsec: f64, source: u64) -> (f64, f64) {
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    let (east, north) = (GOLDEN_ANGLE * source as f64).sin_cos();
    crossmatch::displaced(position, arcsec * east, arcsec * north)
}
