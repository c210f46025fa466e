//! The options of `l2kev`, and the step that they check into.

use pipeline::{
    Blame, Checker, Context, Input, InputOptions, Mistake, Output, OutputOptions, Result, Step,
    StepOptions, Summary, refuse,
};
use serde::{Deserialize, Serialize};
use xray_model::two_kev::Settings;

use super::{job::L2kevJob, sentences::Account};
use crate::common::{self, CosmologyOptions, ForegroundPlan, GalacticOptions};

/// Add each quasar's rest 2 keV luminosity from its X-ray fluxes, for lbol to use
#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    /// The photon index of every source
    #[arg(long, value_name = "GAMMA", default_value_t = xray_model::two_kev::PHOTON_INDEX)]
    photon_index: f64,
    /// The signal-to-noise ratio at which a flux with an error counts as detected
    #[arg(long, value_name = "RATIO", default_value_t = 2.0)]
    min_snr: f64,
    /// The cross-sections: phabs, phabs-bcmc, tbabs, wabs or mm83
    #[arg(long, value_name = "NAME", default_value = "phabs")]
    absorber: String,
    #[command(flatten)]
    #[serde(flatten)]
    galactic: GalacticOptions,
    #[command(flatten)]
    #[serde(flatten)]
    cosmology: CosmologyOptions,
    #[command(flatten)]
    #[serde(flatten)]
    input: InputOptions,
    #[command(flatten)]
    #[serde(flatten)]
    output: OutputOptions,
}

pipeline::default_from_flags!(Options);

struct L2kev {
    input: Input,
    settings: Settings,
    galactic: ForegroundPlan,
    output: Output,
}

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        if !(0.0..=5.0).contains(&self.photon_index) {
            refuse!("photon_index", "it must lie between 0 and 5");
        }
        if !(0.0..=1e3).contains(&self.min_snr) {
            refuse!("min_snr", "it must lie between 0 and 1000");
        }
        let cosmology = self.cosmology.check()?;
        let absorber = self.absorber.parse().in_option("absorber")?;
        let input = checker.input(&self.input)?;
        Ok(Box::new(L2kev {
            settings: Settings {
                photon_index: self.photon_index,
                min_snr: self.min_snr,
                absorber,
                cosmology,
            },
            galactic: self.galactic.check(checker)?,
            output: checker.output(&self.output, Some(&input))?,
            input,
        }))
    }
}

impl Step for L2kev {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        let stream = context.open(&self.input)?;
        let layout = common::layout(&stream)?;
        let blame = |cause| stream.blame(cause);
        let job =
            L2kevJob::new(&stream, &layout, self.galactic.load()?, self.settings).map_err(blame)?;
        let sample = stream.sample()?;
        job.check(&sample).map_err(blame)?;
        let is_flux = |column: &survey::Column| column.kind == survey::Kind::EnergyFlux;
        common::check_slips(&stream, &layout, &sample, is_flux, summary)?;

        common::note_surveys(summary, &layout);
        summary.note("bands", job.estimator.describe_bands());
        summary.note("Galactic N_H", &job.galactic);
        context.add_columns(&job, &self.output, summary, |_| {
            Account::new(self.settings, &job.galactic)
        })
    }
}
