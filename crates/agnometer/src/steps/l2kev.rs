//! `l2kev`: each quasar's absorption-corrected luminosity at rest 2 keV, from X-ray band fluxes.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use survey::{TwoKevColumns, TwoKevSettings};

use crate::{
    Mistake, Result, Summary,
    augment::{Augment, TASK_ROWS},
    check::Checker,
    context::Context,
    cosmology::CosmologyOptions,
    foregrounds::ForegroundPlan,
    request::{Step, StepOptions},
    tables::{Input, InputOptions, Output, OutputOptions},
};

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
    /// One Galactic column for all rows, in cm^-2 [default: the table's nh_gal, else the built-in map]
    #[arg(long, value_name = "N")]
    nh_gal: Option<f64>,
    /// A HEALPix map of the Galactic column to use for all rows
    #[arg(long, value_name = "FILE")]
    nh_gal_map: Option<PathBuf>,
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

impl Default for Options {
    fn default() -> Self {
        crate::values::flag_defaults()
    }
}

struct L2kev {
    input: Input,
    settings: TwoKevSettings,
    galactic: ForegroundPlan,
    output: Output,
}

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        if !(0.0..=5.0).contains(&self.photon_index) {
            return Err(Mistake::new("photon_index", "it must lie between 0 and 5"));
        }
        if !(0.0..=1e3).contains(&self.min_snr) {
            return Err(Mistake::new("min_snr", "it must lie between 0 and 1000"));
        }
        let cosmology = self.cosmology.check()?;
        let absorber = self
            .absorber
            .parse()
            .map_err(|cause| Mistake::new("absorber", cause))?;
        let input = checker.input(&self.input)?;
        Ok(Box::new(L2kev {
            settings: TwoKevSettings {
                photon_index: self.photon_index,
                min_snr: self.min_snr,
                absorber,
                cosmology,
            },
            galactic: ForegroundPlan::check(
                checker,
                "nh_gal",
                self.nh_gal,
                self.nh_gal_map.as_deref(),
            )?,
            output: checker.output(&self.output, Some(&input))?,
            input,
        }))
    }
}

impl Step for L2kev {
    fn run(&self, context: &Context) -> Result<Summary> {
        let stream = context.open(&self.input)?;
        let layout = stream.layout()?;
        let columns = TwoKevColumns::new(&layout, self.galactic.load()?, self.settings)
            .map_err(|cause| stream.blame(cause))?;
        columns
            .check(&stream.sample()?)
            .map_err(|cause| stream.blame(cause))?;

        let mut summary = Summary::default();
        summary.note_surveys(&layout);
        summary.note("bands", columns.describe_bands());
        summary.note("Galactic N_H", &columns.galactic);
        let job = Augment {
            task_rows: TASK_ROWS,
            stream: &stream,
            output: &self.output,
            columns: &TwoKevColumns::results(),
            model: None,
        };
        let rows = job.run(
            context,
            |batch| columns.estimate(batch),
            |batch, rows| {
                rows.iter().for_each(|row| {
                    summary.count(row.status.0, row.status.1, !row.log_l2kev.is_nan())
                });
                summary.note_bad_cells(&layout, batch);
            },
        )?;
        Ok(Summary {
            rows_in: Some(rows),
            rows_out: Some(rows),
            ..summary
        })
    }
}
