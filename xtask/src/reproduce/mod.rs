//! `cargo xtask reproduce`: the papers' results, made by the product and set beside the papers'.

mod agn;
mod chen_cells;
mod chen_map;
mod chen_relations;
mod chen_sample;
mod chen_training;
mod decompose;
mod finding;
mod lbol_catalogues;
mod lbol_integral;
mod lbol_posterior;
mod lbol_sample;
mod matching;
mod nh_flux_limited;
mod nh_luminosity;
mod nh_posterior;
mod nh_surveys;
mod nh_transfer;
mod pipelines;
mod readme;
mod silver_inputs;
mod silver_results;
mod silver_unlabelled;
mod silver_worth;
mod spectra;
mod study;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

pub(crate) use decompose::unseen_nuclei;
use finding::{Finding, Origin};
use study::Study;

/// A named piece of a reproduction.
type Part = (&'static str, fn(&mut Study) -> Result<()>);

/// The parts on bolometric luminosities, in the order of their page.
const CHEN: &[Part] = &[
    ("matching", matching::run),
    ("pipeline", pipelines::quasars),
    ("sample", chen_sample::run),
    ("integral", lbol_integral::run),
    ("relations", chen_relations::run),
    ("map", chen_map::run),
    ("posterior", lbol_posterior::run),
    ("catalogues", lbol_catalogues::run),
    ("decompose", decompose::run),
];

/// The parts on column densities, in the order of their page.
const SILVER: &[Part] = &[
    ("inputs", silver_inputs::run),
    ("regression", silver_results::run),
    ("unlabelled", silver_unlabelled::run),
    ("pipeline", pipelines::bat_agn),
    ("spectra", spectra::run),
    ("posterior", nh_posterior::run),
    ("surveys", nh_surveys::run),
    ("transfer", nh_transfer::run),
    ("flux-limited", nh_flux_limited::run),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Paper {
    /// Bolometric luminosities.
    Chen2025,
    /// Column densities.
    Silver2023,
    /// Both together, and the shares of a population.
    Agn,
}

/// Make a paper's tables and figures, and compare them with the published ones.
#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// The paper to reproduce.
    paper: Paper,
    /// The folder of real catalogues. Without it, simulated ones are used.
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Fail if a result leaves its tolerance.
    #[arg(long)]
    check: bool,
    /// Also remake this paper's figure for the README, in docs/figures.
    #[arg(long, requires = "data")]
    readme: bool,
    /// Run only these parts.
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    only: Vec<String>,
    /// Where the page, figures and results go [default: target/reproduce/PAPER].
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    if let Some(data) = &options.data {
        ensure!(
            data.is_dir(),
            "the data folder {} does not exist",
            data.display()
        );
    }

    let (folder, title, parts) = match options.paper {
        Paper::Chen2025 => ("chen2025", "Chen et al. 2025, reproduced", CHEN),
        Paper::Silver2023 => ("silver2023", "Silver et al. 2023, reproduced", SILVER),
        Paper::Agn => ("agn", "The whole AGN, checked", agn::PARTS),
    };
    let parts = crate::chosen(parts, &options.only)?;
    let mut study = Study::new(title, options.data.clone())?;
    for (name, part) in parts {
        let start = Instant::now();
        part(&mut study).with_context(|| format!("in the part {name}"))?;
        study.flush();
        eprintln!("({name} took {:.1} s)", start.elapsed().as_secs_f64());
    }
    if options.readme {
        readme::save(study.figures())?;
    }
    let default_out =
        || PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/../target/reproduce")).join(folder);
    let findings = study.finish(&options.out.clone().unwrap_or_else(default_out))?;
    let verdict = finding::check(&findings);
    match &verdict {
        Ok(held) => println!("All {held} results that have a tolerance lie within it."),
        Err(miss) if !options.check => println!("{miss}"),
        Err(_) => {}
    }
    if options.check {
        verdict.map(drop)
    } else {
        Ok(())
    }
}
